"""Fields that hold a message or a list of them.

In a builder, any of these messages may have been replaced by a live child builder.
"""

from __future__ import annotations

import operator
import weakref
from collections.abc import Iterable, Mapping
from typing import Any, Final, Generic, TypeVar

from .. import packages, state
from ..backend import Raw
from ..containers import ImmutableList
from ..hints import ABSENT
from ..limits import MAX_DEPTH
from ..schema.values import ValueType
from ..state import (
    NO_DETAILS,
    ONLY_BASE,
    S,
    State,
    WrappingAccess,
    fold_children,
    new,
    small_encoding,
)
from ..storage import WHOLE, chunks
from ..wire import GROUP, LENGTH
from .repeated import ListField
from .singular import SingularField

M = TypeVar("M", bound=State)
MB = TypeVar("MB", bound=State)

_append: Final[Any] = list.append


class MessageType(ValueType[M], Generic[M, MB]):
    def __init__(self, cls: type[M], builder: type[MB], *, group: bool = False) -> None:
        super().__init__(*(("group", GROUP) if group else ("message", LENGTH)))
        self.cls = cls
        self.builder: Any = builder

    def check(self, value: Any) -> M:
        cls = self.cls
        if type(value) is cls:
            return value  # type: ignore[no-any-return]
        known: Any = cls
        made: M | None = known.__from_python__(value)
        if made is not None:
            return made
        expected = f"expected {cls.__module__}.{cls.__qualname__}"
        if type(value) is self.builder:
            raise TypeError(f"{expected}; call build() on the builder")
        if isinstance(value, Mapping):
            raise TypeError(f"{expected}, which {cls.__qualname__}.parseDict makes")
        raise TypeError(expected + packages.way_out(cls, value))

    def check_or_build(self, value: Any) -> M:
        built: M = value.build() if type(value) is self.builder else self.check(value)
        return built

    def check_quickly(self, values: tuple[Any, ...]) -> tuple[Any, ...] | None:
        for value in values:
            if type(value) is not self.cls:
                return None
        return values

    def reflect(self, stored: Any) -> M:
        message: M = stored if type(stored) is self.cls else state.snapshot(stored)
        return message


def message(cls: type[M], *, group: bool = False) -> MessageType[M, Any]:
    """The type of a generated class, which holds its builder's."""
    return MessageType(cls, vars(cls)["Builder"], group=group)


class MessageField(SingularField, WrappingAccess, Generic[M, MB]):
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
        self.cls, self._hold = type.cls, type.cls.__hold__
        self.required = required

    def link(self) -> None:
        self.default = self.type.layout.default

    def assign(self, message: State, value: Any) -> None:
        if self.rivals and (message._values or message._base.WhichOneof(self.oneof)):
            self.require_alone(message)
        if type(value) is not self.cls or value.__details__ is not NO_DETAILS:
            value = self.adopt(message, self.checked(self.type.check, value))
        if not self.fold(message._base, value):
            self.keep(message, value)

    def fold(self, base: Raw, stored: Any) -> bool:
        if (data := small_encoding(stored)) is None:
            return False
        if len(data) >= 2 * MAX_DEPTH:  # A level takes two bytes at least.
            return fold_children(self, base, (stored,))
        getattr(base, self.key).CopyFrom(stored._base)
        return True

    def read(self, source: State) -> Any:
        details = source.__details__
        if source._values is not ONLY_BASE or details.memo is not None:
            return super().read(source)
        if (base := source._base).HasField(self.key):
            self._hold(
                child := new(self.cls), getattr(base, self.key), ONLY_BASE, details
            )
        else:
            child = self.default
        setattr(source, self.cache, child)
        return child

    def parsed(self, message: State) -> Any:
        if not self.is_set(message):
            return self.default
        base, details = self.unwrapped(message), state.details_of_parts(message)
        return self.cached(message) or state.wrap(self.cls, base, details)

    def public(self, source: State) -> M:
        return self.type.reflect(self.stored(source))

    get = public

    def get_or_builder(self, source: State) -> M | MB:
        value: M | MB = self.stored(source)
        return value

    def get_builder(self, builder: State) -> MB:
        value = self.stored(builder)
        if type(value) is self.cls:
            self.replace(builder, 0, value)
            link = state.ParentLink()
            link.builder = weakref.ref(builder)
            self.store_live(builder, value := state.open_child(value, link))
        child: MB = value
        return child

    def set_or_build(self, builder: S, value: Any) -> S:
        if type(value) is not self.cls or value.__details__ is not NO_DETAILS:
            value = self.adopt(builder, self.checked(self.type.check_or_build, value))
        return self.set(builder, value, False)

    def reset(self, builder: State, value: Any) -> object:
        return super().reset(
            builder, self.adopt(builder, self.checked(self._check, value))
        )

    def set_reflected(self, builder: State, value: Any) -> None:
        self.set_or_build(builder, self.checked(self.type.check, value))

    def replace(self, builder: State, index: Any, stored: Any) -> None:
        super().replace(builder, index, self.adopt(builder, stored))

    def merge_value(self, builder: S, value: Any) -> S:
        value = self.checked(self.type.check, value)
        if not self.has(builder):
            self.replace(builder, 0, value)
        else:
            child: Any = self.get_builder(builder)
            child.mergeFrom(value)
        return builder

    def merge(self, builder: State, other: State) -> None:
        self.merge_value(builder, self.stored(other))

    def children(self, source: State) -> Iterable[tuple[Any, M]]:
        return [(0, self.stored(source))] if self.has(source) else ()

    def detached(self, stored: Any, copy: State) -> Any:
        return state.detached(stored)


class RepeatedMessageField(ListField, Generic[M, MB]):
    type: MessageType[M, MB]

    def __init__(self, number: int, name: str, type: MessageType[M, MB]) -> None:
        super().__init__(number, name, type)
        self.cls, self.builder_class = type.cls, type.builder
        self._hold = type.cls.__hold__

    def assign(self, message: State, value: Any) -> None:
        if type(value) is not list or len(value) > chunks.SHORT:
            return super().assign(message, value)
        for item in value:
            if type(item) is not self.cls or item.__details__ is not NO_DETAILS:
                return super().assign(message, value)
        if value and not fold_children(self, message._base, value):
            self.keep(message, tuple(value))

    def fold(self, base: Raw, stored: Any) -> bool:
        is_short = len(stored) <= chunks.SHORT
        return is_short and fold_children(self, base, stored)

    def read(self, source: State) -> Any:
        details = source.__details__
        if source._values is not ONLY_BASE or details.memo is not None:
            return super().read(source)
        cls, hold, bases = self.cls, self._hold, getattr(source._base, self.key)
        children: ImmutableList[M] = ImmutableList()
        for base in bases[WHOLE] if bases else ():
            hold(child := new(cls), base, ONLY_BASE, details)
            _append(children, child)
        setattr(source, self.cache, children)
        return children

    def public(self, source: State) -> ImmutableList[M]:
        return self.listed(source)

    get_list = public

    def get(self, source: State, index: Any) -> M:
        return self.type.reflect(self.item(source, index))

    def get_or_builder(self, source: State, index: Any) -> M | MB:
        value: M | MB = self.item(source, index)
        return value

    def get_or_builder_list(self, source: State) -> ImmutableList[M | MB]:
        return self.or_builders(source)

    def get_builder_at(self, builder: State, index: Any) -> MB:
        value = self.item(builder, index)
        if type(value) is self.cls:
            value = self.draft(builder).child_builder(operator.index(index))
        child: MB = value
        return child

    def get_builder_list(self, builder: State) -> ImmutableList[MB]:
        if not self.count(builder):
            return ImmutableList()
        return self.draft(builder).child_builders()

    def set(self, builder: S, index: Any, value: Any) -> S:
        return self.set_checked(builder, index, self.type.check_or_build, value)

    def add(self, builder: S, first: Any, second: Any = ABSENT) -> S:
        """Append `first`, or insert `second` at the index `first`."""
        value = first if second is ABSENT else second
        if type(value) is not self.cls:
            value = self.checked(self.type.check_or_build, value)
        if second is ABSENT:
            return self.extend(builder, (value,))
        at = self.position(first, self.count(builder) + 1)
        self.draft(builder).insert(at, self.adopt(builder, value))
        return builder

    def add_builder(self, builder: State, index: Any = ABSENT) -> MB:
        size = self.count(builder)
        at = size if index is ABSENT else self.position(index, size + 1)
        draft = self.draft(builder)
        draft.insert(at, self.type.layout.default)
        child: MB = draft.child_builder(at)
        return child

    def add_all(self, builder: S, values: Any) -> S:
        return self.extend(builder, self.check_all(values, self.type.check_or_build))

    def remove(self, builder: S, index: Any) -> S:
        at = self.position(index, self.count(builder))
        self.draft(builder).remove(at)
        return builder

    def children(self, source: State) -> Iterable[tuple[Any, M]]:
        return enumerate(self.stored(source))
