"""Reads and writes unknown fields, as plain records."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Final, TypeAlias

from . import backend, wire
from .errors import InvalidProtocolBufferException

if TYPE_CHECKING:
    from .reader import MessageOrBuilder

UNKNOWN: Final = "?"
"""The key under which a message's values hold its unknown fields, encoded."""

Record: TypeAlias = tuple[int, int, Any]
"""A field number, a wire type and a value. A group's value is a list of records."""


def records_of(source: MessageOrBuilder) -> list[Record]:
    """The unknown fields of a message or builder, in the order of their arrival."""
    if UNKNOWN in source._values:
        return parse_records(source._values[UNKNOWN])
    return _records(backend.unknown_records(source._base))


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
        return _records(backend.unknown_records(_fieldless_class().FromString(data)))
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
