"""Fields that hold a message or a list of them.

In a builder, any of these messages may have been replaced by a live child builder.
"""

from __future__ import annotations

import operator
import weakref
from collections.abc import Iterable
from typing import Any, Generic, TypeVar, cast

from .. import packages, state
from ..containers import ImmutableList
from ..hints import ABSENT
from ..schema.values import ValueType
from ..state import S, State, WrappingAccess
from ..wire import GROUP, LENGTH
from .repeated import ListField
from .singular import SingularField

M = TypeVar("M", bound=State)
MB = TypeVar("MB", bound=State)


class MessageType(ValueType[M], Generic[M, MB]):
    def __init__(self, cls: type[M], builder: type[MB], *, group: bool = False) -> None:
        super().__init__(*(("group", GROUP) if group else ("message", LENGTH)))
        self.cls = cls
        self.builder: Any = builder

    def check(self, value: Any) -> M:
        if type(value) is self.cls:
            return cast(M, value)
        expected = f"expected {self.cls.__module__}.{self.cls.__qualname__}"
        if type(value) is self.builder:
            raise TypeError(f"{expected}; call build() on the builder")
        raise TypeError(expected + packages.way_out(self.cls, value))

    def check_or_build(self, value: Any) -> M:
        return self.check(value.build() if type(value) is self.builder else value)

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
        self.cls = type.cls
        self.required = required

    def link(self) -> None:
        self.default = self.type.layout.default

    def parsed(self, message: State) -> Any:
        if not self.is_set(message):
            return self.default
        return (
            self.cached(message) or self.wrapper(message)([self.unwrapped(message)])[0]
        )

    def public(self, source: State) -> M:
        return self.type.reflect(self.stored(source))

    get = public

    def get_or_builder(self, source: State) -> M | MB:
        value: M | MB = self.stored(source)
        return value

    def get_builder(self, builder: State) -> MB:
        value = self.stored(builder)
        if type(value) is self.cls:
            self.put(builder, value)
            value = state.open_child(value, state.ParentLink(weakref.ref(builder)))
            self.store_live(builder, value)
        child: MB = value
        return child

    def put(self, builder: S, stored: Any) -> S:
        return super().put(builder, self.adopt(builder, stored))

    def set_or_build(self, builder: S, value: Any) -> S:
        return self.overwrite(builder, self.checked(self.type.check_or_build, value))

    def merge_value(self, builder: S, value: Any) -> S:
        value = self.checked(self.type.check, value)
        if not self.has(builder):
            return self.put(builder, value)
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
        value = self.checked(
            self.type.check_or_build, first if second is ABSENT else second
        )
        if second is ABSENT:
            return self.extend(builder, (value,))
        at = self.position(first, self.count(builder) + 1)
        self.draft(builder).insert(at, self.adopt(builder, value))
        return builder

    def add_builder(self, builder: State, index: Any = ABSENT) -> MB:
        size = self.count(builder)
        at = size if index is ABSENT else self.position(index, size + 1)
        draft = self.draft(builder)
        draft.insert(at, self.adopt(builder, self.type.layout.default))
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
