"""Reads and writes unknown fields, as plain records."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterable, Sequence, Set
from typing import Any, Final, TypeAlias

from .. import backend, state, storage, wire
from ..errors import InvalidProtocolBufferException
from ..schema.layout import Layout
from ..state import UNKNOWN, State
from .decoding import decode
from .splicing import ITEM, ITEM_NUMBER, ITEM_VALUE

Record: TypeAlias = tuple[int, int, Any]
"""A field number, a wire type and a value. A group's value is a list of records."""

_WRITE_ORDER: Final = (wire.VARINT, wire.FIXED32, wire.FIXED64, wire.LENGTH, wire.GROUP)

_NONE: Final[Set[int]] = frozenset()

_pieces: Final = storage.ListAccess()
"""Once they are edited, a message's unknown fields are an `_Index` and then one encoded
record each. None says that the base has some, and that they are still as parsed."""
_pieces.key = UNKNOWN


class _Index(bytes):
    """An empty piece that saves each setter from parsing the others.

    Versions of a message share it and add to it, so it may hold more than they do.
    """

    def __init__(self) -> None:
        self.numbers: set[int] = set()
        self.entries: dict[tuple[int, Any], set[tuple[int, bytes]]] = {}
        """By a map's number and a key, each piece that is its entry, with its place."""


def records_of(source: State) -> list[Record]:
    """The unknown fields of a message or builder, in the order of their arrival."""
    if _pieces.edited(source) is None:
        return records_in(state.parts(source)[0])
    return parse_records(b"".join(_pieces.frozen(source)))


def records_in(base: backend.Raw) -> list[Record]:
    found = backend.unknown_records(base)
    return _records(found) if found else []


def without_unknown(layout: Layout, data: bytes) -> backend.Raw | None:
    """A new base for an encoding, if it can hold all of it and has no unknown field."""
    try:
        base = layout.raw.FromString(data)
    except (backend.DecodeError, UnicodeDecodeError):
        return None
    base.DiscardUnknownFields()
    return base if base.ByteSize() == len(data) else None


def set_unknown(builder: State, records: Sequence[Record]) -> None:
    _pieces.store(builder, (_Index(),))
    add_unknown(builder, records)


def add_unknown(builder: State, records: Sequence[Record]) -> None:
    if not records:
        return
    layout, pieces = state.layout_of(builder), _edited_pieces(builder)
    added = [encode_records([record]) for record in records]
    index = pieces[0]
    index.numbers |= _numbers(layout, records)
    for place, (record, piece) in enumerate(zip(records, added, strict=True)):
        if (key := _entry_key(layout, record)) is not None:
            places = index.entries.setdefault((record[0], key), set())
            places.add((len(pieces) + place, piece))
    _pieces.extend(builder, added)


def drop_unknown(builder: State, *numbers: int) -> None:
    """Before a field is set or cleared: drop the unknown values under its number.

    They would be written after the field, so a newer reader would take them instead.
    """
    if not _unknown_numbers(builder).isdisjoint(numbers):
        layout, found = state.layout_of(builder), records_of(builder)
        left = [each for each in found if addressed(layout, each)[0] not in numbers]
        set_unknown(builder, left)


def drop_entry(builder: State, number: int, key: Any) -> None:
    """The same for one key of a map, whose value a closed enum may lack."""
    if number in _unknown_numbers(builder):
        pieces = _edited_pieces(builder)
        for place, piece in list(pieces[0].entries.get((number, key), ())):
            if place < len(pieces) and pieces[place] == piece:
                _pieces.replace(builder, place, b"")


def _unknown_numbers(builder: State) -> Set[int]:
    """At least those under which it has unknown values."""
    if UNKNOWN not in builder._values:
        if not backend.unknown_records(builder._base):
            return _NONE
        # The back end copies them all to answer, so it is asked only once.
        _pieces.store(builder, None)
    if (pieces := _pieces.edited(builder)) is None:
        return _pieces.once(builder, _parsed_numbers, _parsed_numbers)
    index: _Index = pieces[0]
    return index.numbers


def _edited_pieces(builder: State) -> Any:
    if _pieces.edited(builder) is None:
        set_unknown(builder, records_of(builder))
    return _pieces.stored(builder)


def _parsed_numbers(message: State) -> set[int]:
    return _numbers(state.layout_of(message), records_of(message))


def _numbers(layout: Layout, records: Iterable[Record]) -> set[int]:
    return {addressed(layout, record)[0] for record in records}


def _entry_key(layout: Layout, record: Record) -> Any:
    number, wire_type, value = record
    field: Any = layout.by_number.get(number)
    if field and field.key_type is not None and wire_type == wire.LENGTH:
        with contextlib.suppress(InvalidProtocolBufferException):
            return field.child.fields[0].stored(decode(field.child, value))
    return None


def addressed(layout: Layout, record: Record) -> tuple[int, list[Record]]:
    """The number that a record is for, and its value, which a MessageSet wraps."""
    number, wire_type, value = record
    if not layout.message_set:
        return number, [record]
    if wire_type == wire.LENGTH:
        return number, [(ITEM_VALUE, wire.LENGTH, value)]
    if (number, wire_type) != (ITEM, wire.GROUP):
        return number, []
    numbers = [r[2] for r in value if r[:2] == (ITEM_NUMBER, wire.VARINT)]
    payloads = [r for r in value if r[:2] == (ITEM_VALUE, wire.LENGTH)]
    return numbers[0] if numbers else 0, payloads[:1]


def in_order(records: Iterable[Record]) -> tuple[Record, ...]:
    """As Java keeps them: by number, then by wire type, then by arrival."""
    nested = (
        (number, kind, in_order(value) if kind == wire.GROUP else value)
        for number, kind, value in records
    )
    return tuple(sorted(nested, key=lambda r: (r[0], _WRITE_ORDER.index(r[1]))))


def _records(found: Any) -> list[Record]:
    return [
        (
            item.field_number,
            item.wire_type,
            _records(item.data) if item.wire_type == wire.GROUP else item.data,
        )
        for item in found
    ]


@functools.cache
def _fieldless_class() -> Any:
    pool = backend.new_pool()
    file = backend.file_proto(name="unknown", message_type=[{"name": "Unknown"}])
    pool.AddSerializedFile(file.SerializeToString())
    return backend.class_for(pool.FindMessageTypeByName("Unknown"))


def parse_records(data: bytes) -> list[Record]:
    try:
        return records_in(_fieldless_class().FromString(data))
    except (backend.DecodeError, RecursionError):
        raise InvalidProtocolBufferException(
            "cannot parse unknown fields: the data is truncated or corrupt"
        ) from None


def encode_records(records: Iterable[Record]) -> bytes:
    rope = wire.Rope()
    for number, wire_type, value in records:
        tag = number << 3 | wire_type
        if wire_type == wire.GROUP:
            rope.add_record(tag, wire.Rope(encode_records(value)))
        elif wire_type == wire.LENGTH:
            rope.add_record(tag, wire.Rope(value))
        elif wire_type == wire.VARINT:
            rope.add(wire.varint(tag) + wire.varint(value % 2**64))
        else:
            width = 4 if wire_type == wire.FIXED32 else 8
            rope.add(wire.varint(tag) + value.to_bytes(width, "little"))
    return rope.join()
