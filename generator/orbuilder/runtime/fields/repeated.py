"""Fields that hold a list of scalars, and what they share with lists of messages."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from .. import limits, storage
from ..backend import Raw, list_to_edit
from ..containers import LAZY, ImmutableList, ListView
from ..schema.values import E, EnumType, Text, ValueType, as_utf8
from ..state import ONLY_BASE, FieldAccess, S, State, are_small
from ..storage import WHOLE, chunks
from .base import REFUSALS, CheckedField

T = TypeVar("T")


class ListField(storage.ListAccess, CheckedField):
    repeated = True

    def item(self, source: State, index: Any) -> Any:
        items = self.stored(source)
        if type(index) is int and 0 <= index < len(items):
            return items[index]
        return items[self.position(index, len(items))]

    def assign(self, message: State, value: Any) -> None:
        items: Sequence[Any] = self.check_all(value, self.type.check)
        if self.cls is not None:
            items = self.adopted(message, items)
        if items and not self.fold(message._base, items):
            self.keep(message, storage.new_list(items))

    def reset(self, builder: State, value: Any) -> object:
        return self.extend(builder, self.check_all(value, self.type.check))

    def merge(self, builder: State, other: State) -> None:
        self.extend(builder, self.stored(other)[WHOLE])

    def check_all(self, values: Any, check: Callable[[Any], Any]) -> tuple[Any, ...]:
        items = tuple(values) if type(values) is list else self.items_of(values)
        try:
            return self.type.check_quickly(items) or tuple(map(check, items))
        except REFUSALS:
            return tuple([self.checked(check, item) for item in items])

    def set_checked(
        self, builder: S, index: Any, check: Callable[[Any], Any], value: Any
    ) -> S:
        stored, items = self.checked(check, value), self.stored(builder)
        self.replace_in(builder, items, self.position(index, len(items)), stored)
        return builder

    def reflect(self, source: State) -> Any:
        return ImmutableList(map(self.type.reflect, self.frozen(source)))

    def reflect_at(self, source: State, index: int) -> Any:
        return self.type.reflect(self.item(source, index))

    def set_reflected(self, builder: State, value: Any) -> None:
        items = self.check_all(value, self.type.check_reflected)
        self.extend(self.clear(builder), items)

    def add_reflected(self, builder: State, value: Any) -> None:
        self.extend(builder, (self.checked(self.type.check_reflected, value),))

    def set_reflected_at(self, builder: State, index: int, value: Any) -> None:
        self.set_checked(builder, index, self.type.check_reflected, value)


class RepeatedScalarField(ListField, Generic[T]):
    stored = FieldAccess.stored

    def __init__(
        self, number: int, name: str, type: ValueType[T], *, packed: bool = False
    ) -> None:
        super().__init__(number, name, type)
        self.packed, self._exact = packed, type.exact
        self.cls = None
        self._members = type.read if type.cls else None

    def assign(self, message: State, value: Any) -> None:
        if type(value) is not list or len(value) > chunks.SHORT:
            return super().assign(message, value)
        exact: Any = self._exact
        large = limits.large_size
        for item in value:
            if type(item) is not exact or exact is str and len(item) >= large:
                return super().assign(message, value)
        try:
            if value:
                list_to_edit(message._base, self.key).extend(value)
        except REFUSALS:
            self.check_all(value, self.type.check)
            raise

    def fold(self, base: Raw, stored: Any) -> bool:
        if len(stored) > chunks.SHORT or not are_small(items := stored[WHOLE]):
            return False
        list_to_edit(base, self.key).extend(items)
        return True

    def read(self, source: State) -> Any:
        if source._values is not ONLY_BASE:
            return super().read(source)
        items = getattr(source._base, self.key)
        if (size := len(items)) > LAZY:
            return super().read(source)
        items = items[WHOLE] if size else ()
        if self._members is not None:
            items = map(self._members, items)
        setattr(source, self.cache, listed := ImmutableList(items))
        return listed

    def public(self, source: State) -> ImmutableList[T]:
        read = self.type.read
        is_number = read is None and self._exact is not str
        return self.numbers(source) if is_number else self.listed(source, read)

    get_list = public

    def numbers(self, source: State) -> ImmutableList[Any]:
        view: Any = self.count(source) > LAZY and ListView(self.frozen(source))
        return view or self.listed(source)

    def get(self, source: State, index: Any) -> T:
        value: T = self.item(source, index)
        if type(value) is str or (read := self.type.read) is None:
            return value
        public: T = read(value)
        return public

    def set(self, builder: S, index: Any, value: Any) -> S:
        return self.set_checked(builder, index, self.type.check, value)

    def add(self, builder: S, value: Any) -> S:
        try:
            stored = self.type.check(value)
        except REFUSALS as error:
            raise self.refusal(error, value) from None
        return self.extend(builder, (stored,))

    def add_all(self, builder: S, values: Any) -> S:
        return self.extend(builder, self.check_all(values, self.type.check))


class RepeatedStringField(RepeatedScalarField[str]):
    type: Text

    def get_bytes(self, source: State, index: Any) -> bytes:
        return as_utf8(self.item(source, index))

    def add_bytes(self, builder: S, value: Any) -> S:
        return self.extend(builder, (self.checked(self.type.check_utf8, value),))


class RepeatedEnumField(RepeatedScalarField[E]):
    type: EnumType[E]

    def get_value_list(self, source: State) -> ImmutableList[int]:
        return self.numbers(source)

    def get_value(self, source: State, index: Any) -> int:
        number: int = self.item(source, index)
        return number

    def set_value(self, builder: S, index: Any, value: Any) -> S:
        return self.set_checked(builder, index, self.type.check_number, value)

    def add_value(self, builder: S, value: Any) -> S:
        return self.extend(builder, (self.checked(self.type.check_number, value),))

    def add_all_values(self, builder: S, values: Any) -> S:
        return self.extend(builder, self.check_all(values, self.type.check_number))
