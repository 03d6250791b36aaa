"""Puts values that we frame ourselves into the back end's output."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .. import limits, wire
from ..backend import Raw, serialize, unknown_records
from ..buffers import Bytes
from ..schema.layout import Field
from ..wire import Rope

# A MessageSet sends each extension as a group that holds its number and its value.
ITEM, ITEM_NUMBER, ITEM_VALUE = 1, 2, 3


def fill(raw: Raw, holes: dict[Field, Any], unknown: Iterable[bytes] | None) -> Rope:
    """The fields in number order, and then the unknown ones, or those given."""
    data = serialize(raw)
    known = _known_size(data, len(unknown_records(raw)))
    spans: dict[int, list[int]] = {}
    for series in wire.scan(data, 0, known):
        # The back end writes a field's records side by side.
        spans.setdefault(series.tag >> 3, [series.start, 0])[1] = series.stop
    fields = {n: Rope(_slice(data, *span)) for n, span in spans.items()}
    for field, found in holes.items():
        if type(found) is not Rope:
            replace = _replace if field.key_type is None else _replace_entries
            found = replace(field, data, *spans[field.number], bodies=found)
        fields[field.number] = found
    rope = Rope()
    for number in sorted(fields):
        rope.extend(fields[number])
    rope.add(_slice(data, known, len(data)) if unknown is None else b"".join(unknown))
    return rope if rope.size >= limits.large_size else Rope(rope.join())


def extension(field: Field, records: Rope) -> Rope:
    """An extension's records, as its owner writes them."""
    if not field.owner.message_set or not records.size:
        return records
    number = wire.varint(ITEM_NUMBER << 3) + wire.varint(field.number)
    item = Rope()
    item.add_record(ITEM << 3 | wire.GROUP, Rope(number, *records.chunks))
    return item


def _known_size(data: bytes, unknown: int) -> int:
    """Where the unknown records start: the back end writes them last."""
    if not unknown:
        return len(data)
    found = list(wire.scan(data, 0, len(data)))
    while unknown > found[-1].records:
        unknown -= found.pop().records
    return wire.skip(data, found[-1].start, found[-1].records - unknown)


def _slice(data: Bytes, start: int, stop: int) -> Bytes:
    """A view if it is large, or else a copy, which lets the rest be freed."""
    if stop - start >= limits.large_size:
        return memoryview(data)[start:stop]
    return bytes(data[start:stop])


def _replace(field: Field, data: bytes, *span: int, bodies: dict[int, Rope]) -> Rope:
    rope, (at, end), passed = Rope(), span, 0
    for index in sorted(bodies):
        start = wire.skip(data, at, index - passed)
        rope.add(_slice(data, at, start))
        rope.add_record(field.tag, bodies[index])
        at, passed = wire.skip(data, start, 1), index + 1
    rope.add(_slice(data, at, end))
    return rope


def _replace_entries(
    field: Field, data: bytes, *span: int, bodies: dict[Any, Rope]
) -> Rope:
    rope, entry = Rope(), field.child
    assert entry is not None
    name = entry.fields[0].key
    for series in wire.scan(data, span[0], span[1], large=0):
        key = getattr(entry.raw.FromString(data[series.body : series.stop]), name)
        if key in bodies:
            body = Rope(serialize(entry.raw(**{name: key})))
            body.add_record(wire.ENTRY_VALUE, bodies[key])
            rope.add_record(field.tag, body)
        else:
            rope.add(_slice(data, series.start, series.stop))
    return rope
