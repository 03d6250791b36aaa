"""Java's view of the fields that a schema does not declare."""

from __future__ import annotations

import bisect
import operator
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from . import wire
from .binary import streams
from .binary.records import Record, encode_records, in_order, parse_records
from .containers import ImmutableList, MapView
from .hints import Buffer, Readable, Writable
from .schema import values

# Not `typing.Self`, which jedi takes for the class that declares the method.
Self = TypeVar("Self", bound="_RecordsBuilder")

_MAX_NUMBER = 2**29 - 1


def _unsigned(value: int, bits: int) -> int:
    """Java passes these as signed numbers, so either form is taken."""
    signed, unsigned = (
        (values.INT32, values.UINT32) if bits == 32 else (values.INT64, values.UINT64)
    )
    return (signed if value < 0 else unsigned).check(value) % (1 << bits)


def _field_number(number: int) -> int:
    if not 1 <= values.INT64.check(number) <= _MAX_NUMBER:
        raise ValueError(f"{number} is not a valid field number")
    return int(number)


class _Records:
    """An immutable value that consists of records."""

    __slots__ = ("_records",)

    def __init__(self, _records: Iterable[Record] = ()) -> None:
        self._records = in_order(_records)

    def equals(self, other: object) -> bool:
        """The same as `==`."""
        return self == other

    def hashCode(self) -> int:
        """A 32-bit hash that agrees with `equals`."""
        return hash(self) % 2**32 - 2**31

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _Records) or type(other) is not type(self):
            return NotImplemented
        return self._records == other._records

    def __hash__(self) -> int:
        return hash(self._records)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._records,)


class _RecordsBuilder:
    __slots__ = ("_by_number",)

    def __init__(self) -> None:
        self._by_number: dict[int, list[Record]] = {}

    def clear(self: Self) -> Self:
        """Remove everything."""
        self._by_number = {}
        return self

    def clone(self: Self) -> Self:
        """An independent copy."""
        return type(self)()._add(*self._listed())

    def _add(self: Self, *records: Record) -> Self:
        for record in records:
            self._by_number.setdefault(record[0], []).append(record)
        return self

    def _listed(self) -> list[Record]:
        return [record for records in self._by_number.values() for record in records]

    # Pickles of every release hold one flat list, under this name.
    def __getstate__(self) -> tuple[None, dict[str, list[Record]]]:
        return None, {"_records": self._listed()}

    def __setstate__(self, state: tuple[None, dict[str, list[Record]]]) -> None:
        self.clear()._add(*state[1]["_records"])


def _records_in(value: object, cls: type[_Records]) -> tuple[Record, ...]:
    if not isinstance(value, cls):
        raise TypeError(f"expected {cls.__qualname__}, got {type(value).__qualname__}")
    return value._records


class UnknownFieldSet(_Records):
    """The fields of a message that its schema does not declare, by number."""

    __slots__ = ()

    class Field(_Records):
        """The values that arrived under one field number. Numbers are unsigned."""

        __slots__ = ()

        class Builder(_RecordsBuilder):
            """Collects the values of one unknown field."""

            __slots__ = ()

            def addVarint(self, value: int) -> UnknownFieldSet.Field.Builder:
                """Add a varint."""
                return self._add((0, wire.VARINT, _unsigned(value, 64)))

            def addFixed32(self, value: int) -> UnknownFieldSet.Field.Builder:
                """Add a 32-bit value."""
                return self._add((0, wire.FIXED32, _unsigned(value, 32)))

            def addFixed64(self, value: int) -> UnknownFieldSet.Field.Builder:
                """Add a 64-bit value."""
                return self._add((0, wire.FIXED64, _unsigned(value, 64)))

            def addLengthDelimited(
                self, value: Buffer
            ) -> UnknownFieldSet.Field.Builder:
                """Add a string, bytes or an encoded message."""
                return self._add((0, wire.LENGTH, bytes(values.BYTES.check(value))))

            def addGroup(self, value: UnknownFieldSet) -> UnknownFieldSet.Field.Builder:
                """Add a group."""
                return self._add((0, wire.GROUP, _records_in(value, UnknownFieldSet)))

            def mergeFrom(
                self, other: UnknownFieldSet.Field
            ) -> UnknownFieldSet.Field.Builder:
                """Add all the values of `other`."""
                return self._add(*_records_in(other, UnknownFieldSet.Field))

            def build(self) -> UnknownFieldSet.Field:
                """The values so far."""
                return UnknownFieldSet.Field(self._listed())

        @classmethod
        def getDefaultInstance(cls) -> UnknownFieldSet.Field:
            """The field with no values."""
            return cls()

        @classmethod
        def newBuilder(
            cls, copyFrom: UnknownFieldSet.Field | None = None
        ) -> UnknownFieldSet.Field.Builder:
            """A builder, empty or with the values of `copyFrom`."""
            return cls.Builder().mergeFrom(cls() if copyFrom is None else copyFrom)

        def getVarintList(self) -> Sequence[int]:
            """The varints."""
            return self._values(wire.VARINT)

        def getFixed32List(self) -> Sequence[int]:
            """The 32-bit values."""
            return self._values(wire.FIXED32)

        def getFixed64List(self) -> Sequence[int]:
            """The 64-bit values."""
            return self._values(wire.FIXED64)

        def getLengthDelimitedList(self) -> Sequence[bytes]:
            """The strings, bytes and encoded messages."""
            return self._values(wire.LENGTH)

        def getGroupList(self) -> Sequence[UnknownFieldSet]:
            """The groups."""
            return ImmutableList(map(UnknownFieldSet, self._values(wire.GROUP)))

        def toByteString(self, fieldNumber: int) -> bytes:
            """The values, encoded under that number."""
            builder = UnknownFieldSet.newBuilder().addField(fieldNumber, self)
            return builder.build().toByteArray()

        def getSerializedSize(self, fieldNumber: int) -> int:
            """The length of `toByteString(fieldNumber)`."""
            return len(self.toByteString(fieldNumber))

        def _values(self, wire_type: int) -> Sequence[Any]:
            return ImmutableList(v for _, kind, v in self._records if kind == wire_type)

    class Builder(_RecordsBuilder):
        """Collects unknown fields."""

        __slots__ = ()

        def hasField(self, number: int) -> bool:
            """Whether any value has that number."""
            return number in self._by_number

        def asMap(self) -> Mapping[int, UnknownFieldSet.Field]:
            """The fields so far, by number."""
            return self.build().asMap()

        def clearField(self, number: int) -> UnknownFieldSet.Builder:
            """Remove the values with that number."""
            self._by_number.pop(number, None)
            return self

        def addField(
            self, number: int, field: UnknownFieldSet.Field
        ) -> UnknownFieldSet.Builder:
            """Replace the values with that number."""
            added = UnknownFieldSet.Builder().mergeField(number, field)
            return self.clearField(number)._add(*added._listed())

        def mergeField(
            self, number: int, field: UnknownFieldSet.Field
        ) -> UnknownFieldSet.Builder:
            """Add values under that number."""
            number = _field_number(number)
            records = _records_in(field, UnknownFieldSet.Field)
            return self._add(*((number, kind, value) for _, kind, value in records))

        def mergeVarintField(self, number: int, value: int) -> UnknownFieldSet.Builder:
            """Add a varint under that number."""
            field = UnknownFieldSet.Field.Builder().addVarint(value)
            return self.mergeField(number, field.build())

        def mergeLengthDelimitedField(
            self, number: int, value: Buffer
        ) -> UnknownFieldSet.Builder:
            """Add bytes under that number."""
            field = UnknownFieldSet.Field.Builder().addLengthDelimited(value)
            return self.mergeField(number, field.build())

        def mergeFrom(
            self, other: UnknownFieldSet | Buffer | Readable
        ) -> UnknownFieldSet.Builder:
            """Add the fields of another set, or of an encoded one."""
            if not isinstance(other, UnknownFieldSet):
                other = UnknownFieldSet.parseFrom(other)
            return self._add(*other._records)

        def build(self) -> UnknownFieldSet:
            """The fields so far."""
            return UnknownFieldSet(self._listed())

        def buildPartial(self) -> UnknownFieldSet:
            """The same as `build`."""
            return self.build()

    @classmethod
    def getDefaultInstance(cls) -> UnknownFieldSet:
        """The empty set."""
        return cls()

    @classmethod
    def newBuilder(
        cls, copyFrom: UnknownFieldSet | None = None
    ) -> UnknownFieldSet.Builder:
        """A builder, empty or with the fields of `copyFrom`."""
        return cls.Builder().mergeFrom(cls() if copyFrom is None else copyFrom)

    @classmethod
    def parseFrom(cls, data: Buffer | Readable) -> UnknownFieldSet:
        """Every field of an encoded message."""
        return cls(parse_records(bytes(streams.read_source(data))))

    def toBuilder(self) -> UnknownFieldSet.Builder:
        """A builder that starts with these fields."""
        return self.newBuilder(self)

    def isEmpty(self) -> bool:
        """Whether there are no fields."""
        return not self._records

    def asMap(self) -> Mapping[int, UnknownFieldSet.Field]:
        """The fields, by number."""
        grouped: dict[int, list[Record]] = {}
        for number, kind, value in self._records:
            grouped.setdefault(number, []).append((0, kind, value))
        return MapView(grouped, self.Field)

    def hasField(self, number: int) -> bool:
        """Whether any value has that number."""
        return bool(self.getField(number)._records)

    def getField(self, number: int) -> UnknownFieldSet.Field:
        """The values with that number, which may be none."""
        start, stop = (
            bisect.bisect_left(self._records, limit, key=operator.itemgetter(0))
            for limit in (number, number + 1)
        )
        return self.Field((0, *record[1:]) for record in self._records[start:stop])

    def toByteArray(self) -> bytes:
        """The fields, encoded in number order."""
        return encode_records(self._records)

    def toByteString(self) -> bytes:
        """The same as `toByteArray`."""
        return self.toByteArray()

    def getSerializedSize(self) -> int:
        """The length of `toByteArray()`."""
        return len(self.toByteArray())

    def writeTo(self, output: Writable) -> None:
        """Write `toByteArray()` to a binary file."""
        streams.write(wire.Rope(self.toByteArray()), output)

    def __repr__(self) -> str:
        return f"<UnknownFieldSet with numbers {list(self.asMap())}>"
