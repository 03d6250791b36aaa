"""Fields that hold one scalar, and the oneofs that group singular fields."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from ..binary.records import drop_unknown
from ..schema.enums import OneofCase
from ..schema.values import E, EnumType, Text, ValueType, as_utf8
from ..state import S, State
from .base import CheckedField

T = TypeVar("T")
C = TypeVar("C", bound=OneofCase)


class SingularField(CheckedField):
    def has(self, source: State) -> bool:
        if self.implicit:
            return not self.type.is_zero(self.stored(source))
        return self.is_set(source)

    def put(self, builder: S, stored: Any) -> S:
        if self.rivals and not self.is_set(builder):
            for rival in self.rivals:
                rival.clear(builder)
        unset = self.implicit and self.type.is_zero(stored)
        return self.store(builder, None if unset else stored)

    def overwrite(self, builder: S, stored: Any) -> S:
        """Unlike `put`, leave nothing of the former value among the unknown fields."""
        for field in self, *self.rivals:
            drop_unknown(builder, field.number)
        return self.put(builder, stored)

    def set(self, builder: S, value: Any) -> S:
        return self.overwrite(builder, self.checked(self.type.check, value))

    def assign(self, target: State, value: Any) -> None:
        for rival in self.rivals:
            if rival.has(target):
                raise self.misuse(f"and {rival.name} are in one oneof; give only one")
        self.put(target, self.checked(self.type.check, value))

    def replace(self, builder: State, index: Any, stored: Any) -> None:
        self.put(builder, stored)

    def reflect(self, source: State) -> Any:
        return self.type.reflect(self.stored(source))

    def set_reflected(self, builder: State, value: Any) -> None:
        self.overwrite(builder, self.checked(self.type.check_reflected, value))


class ScalarField(SingularField, Generic[T]):
    def __init__(
        self,
        number: int,
        name: str,
        type: ValueType[T],
        *,
        implicit: bool = False,
        required: bool = False,
        default: str | None = None,
    ) -> None:
        super().__init__(number, name, type)
        self.implicit = implicit
        self.required = required
        self.declared_default = default

    def link(self) -> None:
        self.default = getattr(self.owner.empty, self.key)

    def get(self, source: State) -> T:
        read = self.type.read
        value: T = self.stored(source)
        return value if read is None else read(value)

    def merge(self, builder: State, other: State) -> None:
        self.overwrite(builder, self.stored(other))


class BytesField(ScalarField[bytes]):
    def get_view(self, source: State) -> memoryview:
        return memoryview(self.stored(source))


class StringField(ScalarField[str]):
    type: Text

    def get_bytes(self, source: State) -> bytes:
        return as_utf8(self.stored(source))

    def set_bytes(self, builder: S, value: Any) -> S:
        return self.overwrite(builder, self.checked(self.type.check_utf8, value))


class EnumField(ScalarField[E]):
    type: EnumType[E]
    members: Any

    def link(self) -> None:
        super().link()
        self.members = self.type.members

    def get_value(self, source: State) -> int:
        number: int = self.stored(source)
        return number

    def set_value(self, builder: S, value: Any) -> S:
        return self.overwrite(builder, self.checked(self.type.check_number, value))


class Oneof(Generic[C]):
    def __init__(self, cases: type[C], *fields: SingularField) -> None:
        self._cases = cases
        self._fields = fields
        for field in fields:
            field.oneof = self
            field.rivals = tuple(other for other in fields if other is not field)

    def get_case(self, source: State) -> C:
        for field in self._fields:
            if field.has(source):
                return self._cases(field.number)
        return self._cases(0)

    def get(self, source: State, renamed: Mapping[str, str] | None = None) -> Any:
        """The property of the field that is set, by name and value, or None.

        `renamed` has the properties whose names are not those of their fields.
        """
        for field in self._fields:
            if field.has(source):
                name = renamed.get(field.name, field.name) if renamed else field.name
                return name, getattr(source, name)
        return None

    def clear(self, builder: S) -> S:
        for field in self._fields:
            field.clear(builder)
        return builder
