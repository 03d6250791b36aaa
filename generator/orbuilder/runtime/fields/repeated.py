"""Fields that hold a list of scalars.

An edited list is a tuple, which messages and builders share, or a `list`, which
belongs to one builder.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ..containers import SHORT, FrozenList, ListView, read_only
from ..values import E, EnumType, Text, ValueType, as_text, as_utf8
from ..wire import Rope
from .base import B, Field

if TYPE_CHECKING:
    from ..builder import Builder
    from ..message import Message
    from ..reader import MessageOrBuilder

T = TypeVar("T")

_HASHED_ITEMS = 1024
_WHOLE = slice(None)
_join = "".join


class ListField(Field):
    """What lists of scalars and lists of messages have in common."""

    repeated = True

    def count(self, source: MessageOrBuilder) -> int:
        return len(self.stored(source))

    def has(self, source: MessageOrBuilder) -> bool:
        return self.count(source) > 0

    def item(self, source: MessageOrBuilder, index: int) -> Any:
        items = self.stored(source)
        return items[self.position(index, len(items))]

    def clear(self, builder: B) -> B:
        builder._values[self.key] = ()
        return builder

    def owned(self, builder: MessageOrBuilder) -> list[Any]:
        """The items, as a list that only this builder holds."""
        items = builder._values.get(self.key)
        if type(items) is not list:
            items = builder._values[self.key] = list(self.stored(builder))
            builder._flat = False
        return items

    def frozen(self, source: MessageOrBuilder) -> Any:
        """The items, in a form that never changes."""
        items = self.stored(source)
        return self.freeze(source, items, 0) if type(items) is list else items

    def extend(self, builder: B, items: tuple[Any, ...]) -> B:
        """Append checked items."""
        raise NotImplementedError

    def check_all(self, values: Any, check: Callable[[Any], Any]) -> tuple[Any, ...]:
        items = self.items_of(values)
        return self.type.check_quickly(items) or tuple(
            [self.checked(check, item) for item in items]
        )

    def add_all(self, builder: B, values: Any) -> B:
        return self.extend(builder, self.check_all(values, self.type.check))

    def assign(self, target: MessageOrBuilder, value: Any) -> object:
        return self.add_all(target, value)

    def same(self, left: Any, right: Any) -> bool:
        return len(left) == len(right) and self.type.same_items(left, right)

    def lower(self, stored: Any) -> Any:
        if self.type.flat and not isinstance(self.type, Text):
            return stored
        return self.framed(list(map(self.type.lower, stored)))

    def framed(self, lowered: list[Any]) -> Any:
        """The lowered items as they are or, if one is a rope, all as records."""
        if Rope not in map(type, lowered):
            return lowered
        records = Rope()
        for item in lowered:
            records.add_record(self.tag, self.type.rope(item))
        return records

    def reflect(self, source: MessageOrBuilder) -> Any:
        return read_only(self.frozen(source), self.type.reflect)

    def reflect_at(self, source: MessageOrBuilder, index: int) -> Any:
        return self.type.reflect(self.item(source, index))

    def set_reflected(self, builder: MessageOrBuilder, value: Any) -> None:
        items = self.check_all(value, self.type.check_reflected)
        self.extend(self.clear(builder), items)

    def add_reflected(self, builder: MessageOrBuilder, value: Any) -> None:
        self.extend(builder, (self.checked(self.type.check_reflected, value),))

    def set_reflected_at(
        self, builder: MessageOrBuilder, index: int, value: Any
    ) -> None:
        self.set_checked(builder, index, self.type.check_reflected, value)

    def set_checked(
        self, builder: B, index: Any, check: Callable[[Any], Any], value: Any
    ) -> B:
        stored = self.checked(check, value)
        self.replace(builder, self.position(index, self.count(builder)), stored)
        return builder


class RepeatedScalarField(ListField, Generic[T]):
    def __init__(
        self, number: int, name: str, type: ValueType[T], *, packed: bool = False
    ) -> None:
        super().__init__(number, name, type)
        self.packed = packed

    def get_list(self, source: MessageOrBuilder) -> Sequence[T]:
        return read_only(self.frozen(source), self.type.read)

    def get(self, source: MessageOrBuilder, index: Any) -> T:
        read = self.type.read
        value: T = self.item(source, index)
        return value if read is None else read(value)

    def set(self, builder: B, index: Any, value: Any) -> B:
        return self.set_checked(builder, index, self.type.check, value)

    def add(self, builder: B, value: Any) -> B:
        return self.extend(builder, (self.checked(self.type.check, value),))

    def extend(self, builder: B, items: tuple[Any, ...]) -> B:
        values = builder._values
        if builder._flat:
            # Nothing is parsed or owned yet, and a short tuple is cheap to grow.
            held = values.get(self.key, ())
            if len(held) < SHORT:
                values[self.key] = held + items
                builder._flat = self.type.flat
                return builder
        self.owned(builder).extend(items)
        return builder

    def replace(self, builder: MessageOrBuilder, index: Any, stored: Any) -> None:
        self.owned(builder)[index] = stored

    def merge(self, builder: Builder[Any], other: Message) -> None:
        self.owned(builder).extend(self.stored(other)[:])

    def freeze(self, builder: MessageOrBuilder, live: Any, depth: int) -> Any:
        frozen = builder._values[self.key] = tuple(live)
        return frozen

    def token(self, stored: Any) -> Hashable:
        # A long list of scalars is a tensor's weights: its start says enough.
        return len(stored), *map(self.type.token, stored[:_HASHED_ITEMS])


def strings(items: Any) -> Sequence[str]:
    """What `read_only(items, as_text)` gives, in fewer steps."""
    if len(items) > SHORT:
        return ListView(items, as_text)
    items = items[_WHOLE]
    try:
        _join(items)  # The quickest way to find an item that is held as bytes.
    except TypeError:
        return FrozenList(map(as_text, items))
    return FrozenList(items)


class RepeatedStringField(RepeatedScalarField[str]):
    type: Text

    # These three repeat the general case in line: they are the hottest calls.

    def assign(self, target: MessageOrBuilder, value: Any) -> object:
        if type(value) is list and self.type.flat:
            items = tuple(value)
            for item in items:
                if type(item) is not str or not item.isascii():
                    break
            else:
                target._values[self.key] = items
                return target
        return self.add_all(target, value)

    def get_list(self, source: MessageOrBuilder) -> Sequence[str]:
        if source._values:
            return strings(self.frozen(source))
        return strings(getattr(source._base, self.key))

    def add(self, builder: B, value: Any) -> B:
        if type(value) is str and value.isascii() and builder._flat and self.type.flat:
            values, key = builder._values, self.key
            if key not in values:
                values[key] = (value,)
                return builder
            if len(held := values[key]) < SHORT:
                values[key] = held + (value,)
                return builder
        return super().add(builder, value)

    def get_bytes(self, source: MessageOrBuilder, index: Any) -> bytes:
        return as_utf8(self.item(source, index))

    def add_bytes(self, builder: B, value: Any) -> B:
        stored = self.checked(self.type.check_utf8, value)
        self.owned(builder).append(stored)
        return builder


class RepeatedEnumField(RepeatedScalarField[E]):
    type: EnumType[E]

    def get_value_list(self, source: MessageOrBuilder) -> Sequence[int]:
        return read_only(self.frozen(source))

    def get_value(self, source: MessageOrBuilder, index: Any) -> int:
        number: int = self.item(source, index)
        return number

    def set_value(self, builder: B, index: Any, value: Any) -> B:
        return self.set_checked(builder, index, self.type.check_number, value)

    def add_value(self, builder: B, value: Any) -> B:
        return self.extend(builder, (self.checked(self.type.check_number, value),))

    def add_all_values(self, builder: B, values: Any) -> B:
        return self.extend(builder, self.check_all(values, self.type.check_number))
