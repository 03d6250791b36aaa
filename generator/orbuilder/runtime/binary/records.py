"""Reads and writes unknown fields, as plain records."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import Any, Final, TypeAlias

from .. import backend, state, storage, wire
from ..errors import InvalidProtocolBufferException
from ..schema.layout import UNKNOWN
from ..state import State

Record: TypeAlias = tuple[int, int, Any]
"""A field number, a wire type and a value. A group's value is a list of records."""

_WRITE_ORDER: Final = (wire.VARINT, wire.FIXED32, wire.FIXED64, wire.LENGTH, wire.GROUP)

_pieces: Final = storage.ListAccess()
"""Once they are edited, a message's unknown fields are a list of encoded pieces."""
_pieces.key = UNKNOWN


def records_of(source: State) -> list[Record]:
    """The unknown fields of a message or builder, in the order of their arrival."""
    if _pieces.is_parsed(source):
        return records_in(state.parts(source)[0])
    return parse_records(b"".join(_pieces.frozen(source)))


def records_in(base: backend.Raw) -> list[Record]:
    return _records(backend.unknown_records(base))


def set_unknown(builder: State, data: bytes) -> None:
    _pieces.store(builder, [data])


def add_unknown(builder: State, data: bytes) -> None:
    if data:
        if _pieces.is_parsed(builder):
            set_unknown(builder, encode_records(records_of(builder)))
        _pieces.draft(builder).append(data)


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
