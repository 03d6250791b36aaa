"""Fields that hold one scalar, and the oneofs that group singular fields."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from .. import limits
from ..backend import unknown_records
from ..binary.records import drop_unknown
from ..schema.enums import OneofCase
from ..schema.values import E, EnumType, Text, ValueType, as_utf8
from ..state import PLAIN, UNKNOWN, S, State, touch
from .base import REFUSALS, CheckedField

T = TypeVar("T")
C = TypeVar("C", bound=OneofCase)


class SingularField(CheckedField):
    def __init__(self, number: int, name: str, type: ValueType[Any]) -> None:
        super().__init__(number, name, type)
        self._check, self.rivals, self.implicit = type.check, (), False

    def has(self, source: State) -> bool:
        if self.implicit:
            return not self.type.is_zero(self.stored(source))
        return self.is_set(source)

    def set(
        self, builder: S, stored: Any, checks: bool = True, overwrites: bool = True
    ) -> S:
        """A value that overwrites leaves none for this field among the unknown ones."""
        try:
            stored = self._check(stored) if checks else stored
        except REFUSALS as error:
            raise self.refusal(error, stored) from None
        base, values = builder._base, builder._values
        is_parsed = base is not self.owner.empty
        if UNKNOWN in values or is_parsed and unknown_records(base):
            self._drop_unknown(builder, overwrites)
        if self.rivals and (values or is_parsed):
            if (member := self.oneof_member(builder)) not in (None, self):
                member.store(builder, None)
        if not stored and self.implicit and self.type.is_zero(stored):
            stored = None
        if builder.__built__ is not None:
            touch(builder)
        builder._values[self.key] = stored
        return builder

    def _drop_unknown(self, builder: State, overwrites: bool) -> None:
        if overwrites or self.rivals and not self.is_set(builder):
            fields = (self, *self.rivals) if overwrites else self.rivals
            drop_unknown(builder, *[field.number for field in fields])

    def reset(self, builder: State, value: Any) -> object:
        if self.rivals:
            self.require_alone(builder)
        return self.set(builder, value)

    def require_alone(self, message: State) -> None:
        if (rival := self.oneof_member(message)) is not None:
            raise self.misuse(f"and {rival.name} are in one oneof; give only one")

    def replace(self, builder: State, index: Any, stored: Any) -> None:
        self.set(builder, stored, checks=False, overwrites=False)

    def reflect(self, source: State) -> Any:
        stored = self.stored(source)
        return stored if type(stored) is self.type.exact else self.type.reflect(stored)

    def set_reflected(self, builder: State, value: Any) -> None:
        if self.type.cls is not None:
            value = self.checked(self.type.check_reflected, value)
        self.set(builder, value, checks=self.type.cls is None)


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
        self._exact = type.exact

    def link(self) -> None:
        self.default = getattr(self.owner.empty, self.key)

    def assign(self, message: State, value: Any) -> None:
        if self.rivals and (message._values or message._base.WhichOneof(self.oneof)):
            self.require_alone(message)
        try:
            if type(value) is not self._exact:
                value = self._check(value)
                if type(value) not in PLAIN:
                    return self.keep(message, value)
                if not value and self.implicit and self.type.is_zero(value):
                    return
            if type(value) is str and len(value) >= limits.large_size:
                return self.keep(message, self._check(value))
            setattr(message._base, self.key, value)
        except REFUSALS:
            self.checked(self._check, value)
            raise

    def get(self, source: State) -> T:
        read = self.type.read
        value: T = self.stored(source)
        return value if read is None else read(value)

    public = get

    def merge(self, builder: State, other: State) -> None:
        self.set(builder, self.stored(other), checks=False)


class BytesField(ScalarField[bytes]):
    def get_view(self, source: State) -> memoryview:
        return memoryview(self.stored(source))


class StringField(ScalarField[str]):
    type: Text

    def get_bytes(self, source: State) -> bytes:
        return as_utf8(self.stored(source))

    def set_bytes(self, builder: S, value: Any) -> S:
        return self.set(
            builder, self.checked(self.type.check_utf8, value), checks=False
        )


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
        return self.set(
            builder, self.checked(self.type.check_number, value), checks=False
        )


class Oneof(Generic[C]):
    def __init__(self, cases: type[C], *fields: SingularField) -> None:
        self._cases = cases
        self._fields = fields
        for field in fields:
            field.oneof = f"oneof_{fields[0].number}"
            field.rivals = tuple(other for other in fields if other is not field)

    def get_case(self, source: State) -> C:
        field = self._fields[0].oneof_member(source)
        return self._cases(0 if field is None else field.number)

    def get(self, source: State, renamed: Mapping[str, str] | None = None) -> Any:
        """The property of the field that is set, by name and value, or None.

        `renamed` has the properties whose names are not those of their fields.
        """
        if (field := self._fields[0].oneof_member(source)) is None:
            return None
        name = renamed.get(field.name, field.name) if renamed else field.name
        return name, getattr(source, name)

    def clear(self, builder: S) -> S:
        for field in self._fields:
            field.clear(builder)
        return builder
