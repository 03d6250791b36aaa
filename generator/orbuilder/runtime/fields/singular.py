"""Fields that hold one scalar, and the oneofs that group singular fields."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ..enums import OneofCase
from ..values import E, EnumType, Text, ValueType, as_text, as_utf8
from ..wire import Rope
from .base import B, Field

if TYPE_CHECKING:
    from ..builder import Builder
    from ..message import Message
    from ..reader import MessageOrBuilder

T = TypeVar("T")
C = TypeVar("C", bound=OneofCase)


class SingularField(Field):
    def has(self, source: MessageOrBuilder) -> bool:
        if self.implicit:
            return not self.type.is_zero(self.stored(source))
        values = source._values
        if self.key in values:
            return values[self.key] is not None
        present: bool = source._base.HasField(self.key)
        return present

    def put(self, builder: B, stored: Any) -> B:
        values = builder._values
        for rival in self.rivals:
            values[rival.key] = None
        values[self.key] = stored
        if not self.type.flat:
            builder._flat = False
        return builder

    def set(self, builder: B, value: Any) -> B:
        return self.put(builder, self.checked(self.type.check, value))

    def assign(self, target: MessageOrBuilder, value: Any) -> object:
        for rival in self.rivals:
            if rival.has(target):
                raise self.misuse(f"and {rival.name} are in one oneof; give only one")
        return self.set(target, value)

    def lower(self, stored: Any) -> Any:
        if self.implicit and self.type.is_zero(stored):
            return None
        lowered = self.type.lower(stored)
        if type(lowered) is not Rope:
            return lowered
        record = Rope()
        record.add_record(self.tag, lowered)
        return record

    def item(self, source: MessageOrBuilder, index: int) -> Any:
        return self.stored(source)

    def replace(self, builder: MessageOrBuilder, index: Any, stored: Any) -> None:
        self.put(builder, stored)

    def reflect(self, source: MessageOrBuilder) -> Any:
        return self.type.reflect(self.stored(source))

    def set_reflected(self, builder: MessageOrBuilder, value: Any) -> None:
        self.put(builder, self.checked(self.type.check_reflected, value))


class ScalarField(SingularField, Generic[T]):
    default: Any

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

    def stored(self, source: MessageOrBuilder) -> Any:
        values = source._values
        if self.key not in values:
            return getattr(source._base, self.key)
        value = values[self.key]
        return self.default if value is None else value

    def get(self, source: MessageOrBuilder) -> T:
        read = self.type.read
        value: T = self.stored(source)
        return value if read is None else read(value)

    def merge(self, builder: Builder[Any], other: Message) -> None:
        self.put(builder, self.stored(other))


class BytesField(ScalarField[bytes]):
    def get_view(self, source: MessageOrBuilder) -> memoryview:
        return memoryview(self.stored(source))


class StringField(ScalarField[str]):
    type: Text
    stores_ascii: bool
    """Whether setting it to an ASCII `str` needs nothing but an entry in `_values`."""

    def link(self) -> None:
        super().link()
        self.stores_ascii = self.type.flat and not self.rivals

    # These three repeat the general case in line: they are the hottest calls.

    def assign(self, target: MessageOrBuilder, value: Any) -> object:
        if type(value) is str and self.stores_ascii and value.isascii():
            target._values[self.key] = value
            return target
        return super().assign(target, value)

    def get(self, source: MessageOrBuilder) -> str:
        if source._values:
            value = self.stored(source)
        else:
            value = getattr(source._base, self.key)
        return value if type(value) is str else as_text(value)

    def set(self, builder: B, value: Any) -> B:
        if type(value) is str and self.stores_ascii and value.isascii():
            builder._values[self.key] = value
            return builder
        return super().set(builder, value)

    def put(self, builder: B, stored: Any) -> B:
        if type(stored) is not str:
            builder._flat = False
        return super().put(builder, stored)

    def get_bytes(self, source: MessageOrBuilder) -> bytes:
        return as_utf8(self.stored(source))

    def set_bytes(self, builder: B, value: Any) -> B:
        return self.put(builder, self.checked(self.type.check_utf8, value))


class EnumField(ScalarField[E]):
    type: EnumType[E]

    def get_value(self, source: MessageOrBuilder) -> int:
        number: int = self.stored(source)
        return number

    def set_value(self, builder: B, value: Any) -> B:
        return self.put(builder, self.checked(self.type.check_number, value))


class Oneof(Generic[C]):
    def __init__(self, cases: type[C], *fields: SingularField) -> None:
        self._cases = cases
        self._fields = fields
        for field in fields:
            field.oneof = self
            field.rivals = tuple(other for other in fields if other is not field)

    def get_case(self, source: MessageOrBuilder) -> C:
        for field in self._fields:
            if field.has(source):
                return self._cases(field.number)
        return self._cases(0)

    def clear(self, builder: B) -> B:
        for field in self._fields:
            field.clear(builder)
        return builder
