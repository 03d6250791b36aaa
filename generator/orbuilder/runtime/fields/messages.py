"""Fields that hold a message or a list of them.

In a builder, any of these messages may have been replaced by a live child builder.
"""

from __future__ import annotations

import itertools
import operator
from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from .. import encoding, wire
from ..containers import FrozenList, ListView
from ..hints import ABSENT
from ..layout import Layout
from ..values import ValueType
from .base import B
from .message_lists import Draft, Flat, Gathered, Parsed, Patched
from .repeated import ListField
from .singular import SingularField

if TYPE_CHECKING:
    from ..builder import Builder
    from ..message import Message
    from ..reader import MessageOrBuilder

M = TypeVar("M", bound="Message")
MB = TypeVar("MB", bound="Builder[Any]")

_height = operator.attrgetter("_height")

_BATCH = 512
"""A long list is encoded so many at a time, for the back end to reuse its memory."""


class MessageType(ValueType[M], Generic[M, MB]):
    flat = False

    def __init__(self, cls: type[M], builder: type[MB], *, group: bool = False) -> None:
        super().__init__(
            *(("group", wire.GROUP) if group else ("message", wire.LENGTH))
        )
        self.cls = cls
        self.builder = builder

    @property
    def layout(self) -> Layout:
        return self.cls._layout

    def check(self, value: Any) -> M:
        if type(value) is self.cls:
            return value
        expected = f"expected {self.cls.__module__}.{self.cls.__qualname__}"
        if type(value) is self.builder:
            raise TypeError(f"{expected}; call build() on the builder")
        if type(value).__name__ == self.cls.__name__:
            raise TypeError(f"{expected}; convertFrom() takes another flavour's")
        raise TypeError(expected)

    def check_or_build(self, value: Any) -> M:
        return self.check(value.build() if type(value) is self.builder else value)

    def check_quickly(self, values: tuple[Any, ...]) -> tuple[Any, ...] | None:
        return values if set(map(type, values)) == {self.cls} else None

    def reflect(self, stored: Any) -> M:
        message: M = stored._snapshot()
        return message

    def same_items(self, left: Sequence[Any], right: Sequence[Any]) -> bool:
        return all(map(operator.eq, left, right))

    def lower(self, stored: Any) -> Any:
        return encoding.lower(stored)

    def rope(self, lowered: Any) -> wire.Rope:
        return encoding.as_rope(self.layout, lowered)


class MessageField(SingularField, Generic[M, MB]):
    type: MessageType[M, MB]

    def __init__(
        self,
        number: int,
        name: str,
        type: MessageType[M, MB],
        *,
        required: bool = False,
    ) -> None:
        super().__init__(number, name, type)
        self.required = required

    def stored(self, source: MessageOrBuilder) -> Any:
        values = source._values
        if self.key in values:
            value = values[self.key]
            if value is not None:
                return value
        elif source._base.HasField(self.key):
            return self.type.layout.wrap(getattr(source._base, self.key))
        return self.type.layout.default

    def get(self, source: MessageOrBuilder) -> M:
        return self.type.reflect(self.stored(source))

    def get_or_builder(self, source: MessageOrBuilder) -> M | MB:
        value: M | MB = self.stored(source)
        return value

    def get_builder(self, builder: MessageOrBuilder) -> MB:
        value = self.stored(builder)
        if type(value) is not self.type.builder:
            value = self.type.builder(value)
            self.put(builder, value)
        return value

    def put(self, builder: B, stored: Any) -> B:
        self.hold(builder, stored._height)
        return super().put(builder, stored)

    def set_or_build(self, builder: B, value: Any) -> B:
        return self.put(builder, self.checked(self.type.check_or_build, value))

    def merge_value(self, builder: B, value: Any) -> B:
        value = self.checked(self.type.check, value)
        if self.has(builder):
            self.get_builder(builder)._merge(value)
            return builder
        return self.put(builder, value)

    def merge(self, builder: Builder[Any], other: Message) -> None:
        self.merge_value(builder, self.stored(other))

    def freeze(self, builder: MessageOrBuilder, live: Any, depth: int) -> Any:
        message = live._snapshot(depth + self.levels)
        self.hold(builder, message._height)
        return message

    def children(self, source: Message) -> Iterable[tuple[Any, Message]]:
        return [(0, self.stored(source))] if self.has(source) else ()


class RepeatedMessageField(ListField, Generic[M, MB]):
    type: MessageType[M, MB]

    def __init__(self, number: int, name: str, type: MessageType[M, MB]) -> None:
        super().__init__(number, name, type)

    def stored(self, source: MessageOrBuilder) -> Any:
        values = source._values
        if self.key not in values:
            return Parsed(getattr(source._base, self.key), self.type.layout)
        items = values[self.key]
        if type(items) is Gathered:
            items = values[self.key] = list(map(self.type.layout.flat_message, items))
        return items

    def count(self, source: MessageOrBuilder) -> int:
        values = source._values
        return len(
            values[self.key] if self.key in values else getattr(source._base, self.key)
        )

    def frozen(self, source: MessageOrBuilder) -> Any:
        items = self.stored(source)
        return self.freeze(source, items, 0) if type(items) in (list, Draft) else items

    def get_list(self, source: MessageOrBuilder) -> Sequence[M]:
        items = self.frozen(source)
        return items if isinstance(items, ListView) else ListView(items)

    def get(self, source: MessageOrBuilder, index: Any) -> M:
        return self.type.reflect(self.item(source, index))

    def get_or_builder(self, source: MessageOrBuilder, index: Any) -> M | MB:
        value: M | MB = self.item(source, index)
        return value

    def get_or_builder_list(self, source: MessageOrBuilder) -> Sequence[M | MB]:
        items = self.stored(source)
        if type(items) in (list, Draft):
            return ListView(tuple(items))
        return self.get_list(source)

    def get_builder_at(self, builder: MessageOrBuilder, index: Any) -> MB:
        value = self.item(builder, index)
        if type(value) is not self.type.builder:
            value = self.type.builder(value)
            self.replace(builder, operator.index(index), value)
        return value

    def get_builder_list(self, builder: MessageOrBuilder) -> Sequence[MB]:
        indexes = range(self.count(builder))
        return FrozenList([self.get_builder_at(builder, at) for at in indexes])

    def replace(self, builder: MessageOrBuilder, index: Any, stored: Any) -> None:
        self.hold(builder, stored._height)
        items = self.stored(builder)
        if type(items) is list:
            items[index] = stored
            return
        if type(items) is Patched:
            items = Draft(items.source, items.patches.copy())
        elif type(items) is not Draft:
            items = Draft(items, {})
        items.patches[index] = stored
        builder._values[self.key] = items

    def set(self, builder: B, index: Any, value: Any) -> B:
        return self.set_checked(builder, index, self.type.check_or_build, value)

    def add(self, builder: B, first: Any, second: Any = ABSENT) -> B:
        """Append `first`, or insert `second` at the index `first`."""
        value = first if second is ABSENT else second
        items = builder._values.get(self.key)
        if type(value) is self.type.builder:
            if second is ABSENT and value._flat and value is not builder:
                if items is None:
                    items = self._start_gathering(builder)
                if type(items) is Gathered:
                    items.append(value._values.copy())
                    return builder
            value = value.build()
            # Building freezes the lists of the builder itself, if that is the value.
            items = builder._values.get(self.key)
        elif type(value) is not self.type.cls:
            value = self.checked(self.type.check, value)
        if second is ABSENT and type(items) is list and value._height < builder._height:
            items.append(value)
        else:
            self._insert(builder, ABSENT if second is ABSENT else first, value)
        return builder

    def _start_gathering(self, builder: MessageOrBuilder) -> Gathered | None:
        if self.count(builder) or self.type.layout.can_be_partial:
            return None
        self.hold(builder, 0)
        items = builder._values[self.key] = Gathered()
        return items

    def add_builder(self, builder: MessageOrBuilder, index: Any = ABSENT) -> MB:
        child = self.type.builder()
        self._insert(builder, index, child)
        return child

    def _insert(self, builder: MessageOrBuilder, index: Any, value: Any) -> None:
        if index is ABSENT:
            self.owned(builder).append(value)
        else:
            at = self.position(index, self.count(builder) + 1)
            self.owned(builder).insert(at, value)
        if value._height >= builder._height:
            self.hold(builder, value._height)

    def extend(self, builder: B, items: tuple[Any, ...]) -> B:
        if items:
            self.owned(builder).extend(items)
            self.hold(builder, max(map(_height, items)))
        return builder

    def remove(self, builder: B, index: Any) -> B:
        at = self.position(index, self.count(builder))
        del self.owned(builder)[at]
        return builder

    def merge(self, builder: Builder[Any], other: Message) -> None:
        self.extend(builder, tuple(self.stored(other)))

    def freeze(self, builder: MessageOrBuilder, live: Any, depth: int) -> Any:
        if type(live) is Gathered:
            flat = Flat(tuple(live), self.type.layout.flat_message)
            builder._values[self.key] = flat
            return flat
        is_list = type(live) is list
        items = list(live if is_list else live.patches.values())
        has_builders = self.type.builder in map(type, items)
        if has_builders:
            for at, item in enumerate(items):
                if type(item) is not self.type.cls:
                    items[at] = item._snapshot(depth + 1)
            self.hold(builder, max(map(_height, items)))
        frozen = (
            tuple(items)
            if is_list
            else Patched(live.source, dict(zip(live.patches, items, strict=True)))
        )
        if not has_builders:
            builder._values[self.key] = frozen
        return frozen

    def lower(self, stored: Any) -> Any:
        if type(stored) is not Patched or type(stored.source) is not Parsed:
            return self._lower_all(stored)
        replacements = encoding.Replacements()
        for index, item in stored.patches.items():
            replacements[index] = record = wire.Rope()
            record.add_record(self.tag, encoding.encode(item))
        return replacements

    def _lower_all(self, stored: Any) -> Any:
        is_flat = type(stored) is Flat
        items = iter(stored.lowered()) if is_flat else map(encoding.lower, stored)
        if len(stored) <= _BATCH:
            return self.framed(list(items))
        records = wire.Rope()
        while batch := list(itertools.islice(items, _BATCH)):
            lowered = self.framed(batch)
            if lowered is batch:
                lowered = encoding.as_rope(self.owner, {self.key: batch})
            records.extend(lowered)
        return records

    def token(self, stored: Any) -> Hashable:
        return tuple(map(hash, stored))

    def children(self, source: Message) -> Iterable[tuple[Any, Message]]:
        return enumerate(self.stored(source))
