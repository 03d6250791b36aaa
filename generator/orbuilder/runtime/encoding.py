"""Turns a message into bytes without copying its large values.

A message is first lowered: to its parsed base if it is unedited, to keyword arguments
if the back end can build it in bulk, and otherwise to a rope that we splice together
from the back end's output.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import limits, wire
from .backend import serialize, unknown_records
from .buffers import Bytes
from .errors import LimitExceededError
from .records import UNKNOWN
from .wire import Rope

if TYPE_CHECKING:
    from .layout import Layout
    from .message import Message


class Replacements(dict[int, Rope]):
    """The records that replace some items of a list in the base, by index."""


def encode(message: Message) -> Rope:
    """The encoding, at any size."""
    return as_rope(message._layout, lower(message))


def encode_checked(message: Message) -> Rope:
    """The encoding, if a parser would accept its size."""
    rope = encode(message)
    if rope.size > limits.MAX_SIZE:
        raise LimitExceededError(
            f"{message._layout.full_name}: {limits.too_large(rope.size)}; keep the"
            " large values outside it (for ONNX, helpers.save with external_data)"
        )
    return rope


def as_rope(layout: Layout, lowered: Any) -> Rope:
    if type(lowered) is Rope:
        return lowered
    return Rope(serialize(layout.raw(**lowered) if type(lowered) is dict else lowered))


def lower(message: Message) -> Any:
    values = message._values
    if not values:
        return message._base
    if message._flat:
        return values
    layout = message._layout
    small: dict[str, Any] = {}
    framed: dict[int, Rope | Replacements] = {}
    for key, value in values.items():
        if value is None or key == UNKNOWN:
            continue
        field = layout.by_key[key]
        lowered = field.lower(value)
        if isinstance(lowered, (Rope, Replacements)):
            framed[field.number] = lowered
        else:
            small[key] = lowered
    if message._base is layout.empty and not framed and not values.get(UNKNOWN):
        return small
    return _splice(message, small, framed)


def _splice(
    message: Message, small: dict[str, Any], framed: dict[int, Rope | Replacements]
) -> Rope:
    """Fields in number order, each from its newest source, then the unknown ones."""
    layout, values = message._layout, message._values
    base = serialize(message._base)
    known = _known_size(base, len(unknown_records(message._base)))
    original = _fields_in(base, known)
    edited = {layout.by_key[key].number for key in values if key != UNKNOWN}
    parts = {n: Rope(chunk) for n, chunk in original.items() if n not in edited}
    if small:
        fresh = serialize(layout.raw(**small))
        parts |= {n: Rope(chunk) for n, chunk in _fields_in(fresh, len(fresh)).items()}
    for number, part in framed.items():
        parts[number] = (
            part if isinstance(part, Rope) else _replace(original[number], part)
        )
    rope = Rope()
    for number in sorted(parts):
        rope.extend(parts[number])
    rope.add(values[UNKNOWN] if UNKNOWN in values else _slice(base, known, len(base)))
    return rope if rope.size >= limits.large_size else Rope(rope.join())


def _known_size(data: bytes, unknown: int) -> int:
    """Where the unknown records start: the back end writes them last."""
    if not unknown:
        return len(data)
    runs = list(wire.scan(data, 0, len(data)))
    while unknown > runs[-1].records:
        unknown -= runs.pop().records
    return wire.skip(data, runs[-1].start, runs[-1].records - unknown)


def _fields_in(data: bytes, end: int) -> dict[int, Bytes]:
    """Each field's records, which the back end writes side by side."""
    spans: dict[int, list[int]] = {}
    for run in wire.scan(data, 0, end):
        spans.setdefault(run.tag >> 3, [run.start, 0])[1] = run.stop
    return {number: _slice(data, *span) for number, span in spans.items()}


def _slice(data: Bytes, start: int, stop: int) -> Bytes:
    """A view if it is large, or else a copy, which lets the rest be freed."""
    if stop - start >= limits.large_size:
        return memoryview(data)[start:stop]
    return bytes(data[start:stop])


def _replace(records: Bytes, replacements: Replacements) -> Rope:
    rope = Rope()
    at = passed = 0
    for index in sorted(replacements):
        start = wire.skip(records, at, index - passed)
        rope.add(_slice(records, at, start))
        rope.extend(replacements[index])
        at, passed = wire.skip(records, start, 1), index + 1
    rope.add(_slice(records, at, len(records)))
    return rope
