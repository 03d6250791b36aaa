"""Reads and writes unknown fields, as plain records."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Final, TypeAlias

from .. import backend, state, storage, wire
from ..errors import InvalidProtocolBufferException
from ..schema.layout import Layout
from ..state import UNKNOWN, State
from .splicing import ITEM, ITEM_NUMBER, ITEM_VALUE

Record: TypeAlias = tuple[int, int, Any]
"""A field number, a wire type and a value. A group's value is a list of records."""

_WRITE_ORDER: Final = (wire.VARINT, wire.FIXED32, wire.FIXED64, wire.LENGTH, wire.GROUP)

_pieces: Final = storage.ListAccess()
"""Once they are edited, a message's unknown fields are a list of encoded pieces."""
_pieces.key = UNKNOWN


class _FirstPiece(bytes):
    numbers: set[int]
    """The field numbers in all the pieces, which saves each setter from parsing them.

    Versions of a message share it and add to it, so it may hold more than that.
    """


def records_of(source: State) -> list[Record]:
    """The unknown fields of a message or builder, in the order of their arrival."""
    if _pieces.is_parsed(source):
        return records_in(state.parts(source)[0])
    return parse_records(b"".join(_pieces.frozen(source)))


def records_in(base: backend.Raw) -> list[Record]:
    return _records(backend.unknown_records(base))


def set_unknown(builder: State, records: Iterable[Record]) -> None:
    first = _FirstPiece(encode_records(records := list(records)))
    first.numbers = _numbers(builder, records)
    _pieces.store(builder, [first])


def add_unknown(builder: State, records: Sequence[Record]) -> None:
    if records:
        if _pieces.is_parsed(builder):
            set_unknown(builder, records_of(builder))
        _pieces.stored(builder)[0].numbers |= _numbers(builder, records)
        _pieces.draft(builder).append(encode_records(records))


def drop_unknown(
    builder: State, number: int, only: Callable[[Record], bool] = bool
) -> None:
    """Before a field is set or cleared: drop the unknown values under its number.

    They would be written after the field, so a newer reader would take them instead.
    """
    if _pieces.is_parsed(builder):
        if not backend.unknown_records(state.parts(builder)[0]):
            return
        set_unknown(builder, records_of(builder))
    if number in _pieces.stored(builder)[0].numbers:
        layout, found = state.layout_of(builder), records_of(builder)
        kept = (r for r in found if addressed(layout, r)[0] != number or not only(r))
        set_unknown(builder, kept)


def _numbers(source: State, records: Iterable[Record]) -> set[int]:
    layout = state.layout_of(source)
    return {addressed(layout, record)[0] for record in records}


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
