"""Turns a message into bytes without copying its large values.

The values are written into a private back-end copy of the base. A large or invalid one
is left as a hole there, which we fill in the back end's output.
"""

from __future__ import annotations

import operator
import struct
from collections.abc import Iterable, Sequence
from itertools import repeat, takewhile, zip_longest
from typing import Any, Final, TypeAlias

from .. import limits, wire
from ..backend import NATIVE, DecodeError, Raw, list_to_edit
from ..errors import LimitExceededError
from ..schema.layout import Field
from ..state import PLAIN, UNKNOWN, State, too_deep
from ..storage import WHOLE, changed_stretches, chunks
from ..wire import Rope
from . import splicing

_Path: TypeAlias = tuple[Field, ...]
"""The fields that lead from the top message down to another."""

_base: Final = operator.attrgetter("_base")
_values: Final = operator.attrgetter("_values")
_bits: Final = struct.Struct("d").pack

# Python changes the bits of a signalling NaN, so each float needs a look.
_PLAIN_ITEMS: Final = PLAIN - {float}


def encode(message: State, path: _Path = ()) -> Rope:
    """The encoding, at any size."""
    encoded = _encoded(message, path)
    return encoded if isinstance(encoded, Rope) else Rope(encoded)


def encode_checked(message: State) -> Rope:
    """The encoding, if a parser would accept its size."""
    return _checked(message, encode(message))


def to_bytes(message: State) -> bytes:
    """The same, in one piece."""
    encoded = _encoded(message, ())
    if type(encoded) is bytes and len(encoded) <= limits.MAX_SIZE:
        return encoded
    return _checked(message, encoded).join()


def _checked(message: State, encoded: bytes | Rope) -> Rope:
    rope = encoded if isinstance(encoded, Rope) else Rope(encoded)
    if rope.size > limits.MAX_SIZE:
        raise LimitExceededError(
            f"{message._layout.full_name}: {limits.too_large(rope.size)}; keep the"
            " large values outside it, in files of their own"
        )
    return rope


def _encoded(message: State, path: _Path) -> bytes | Rope:
    layout, target = message._layout, message._base
    if message._values:
        target = layout.raw()
        target.CopyFrom(message._base)
        if rope := _apply(message, target, path):
            return rope
    data: bytes = layout.serialize(target)
    return data


def _apply(message: State, target: Raw, path: _Path) -> Rope | None:
    """Edit a copy of the base. If that leaves holes, empty it and give the encoding."""
    holes: dict[Field, Any] = {}
    values, fields = message._values, message._layout.by_key
    for key, value in values.items():
        if (field := fields.get(key)) is None:
            continue  # The unknown fields, or a note.
        if type(value) in PLAIN:
            setattr(target, key, value)
        elif (
            type(value) is tuple and value and _PLAIN_ITEMS.issuperset(map(type, value))
        ):
            list_to_edit(target, key)[WHOLE] = value
        elif found := _write((*path, field), target, message._base, value):
            holes[field] = found
    if not holes and UNKNOWN not in values:
        return None
    rope = splicing.fill(target, holes, values.get(UNKNOWN))
    target.Clear()
    return rope


def _write(path: _Path, target: Raw, base: Raw, value: Any) -> Any:
    """Write the last field. Give its holes by index or key, or else all its records."""
    field = path[-1]
    if len(path) > 2 * limits.MAX_DEPTH + 1:  # An extension is two steps.
        raise too_deep("write", path[0].owner.default)
    if field.extension:
        return value and splicing.extension(field, encode(value, path))
    if value is None:
        return target.ClearField(field.key)
    if field.key_type is not None:
        if (changes := value.changes(getattr(base, field.key))) is None:
            target.ClearField(field.key)
        targets = list_to_edit(target, field.key)
        for key in changes[0] if changes else ():
            del targets[key]
        return _write_map(path, targets, changes[1] if changes else value)
    if field.repeated:
        items = list_to_edit(target, field.key)
        if field.child is None:
            return _write_scalars(field, items, value)
        if not (formers := getattr(base, field.key)) and len(value) > chunks.SHORT:
            return _records(path, value)
        return _write_messages(path, items, formers, value)
    if field.child is None:
        setattr(target, field.key, _placeholder(field))
        return {0: Rope(value)}
    child = getattr(target, field.key)
    # In a oneof, writing another member may have cleared the copy.
    if not (target.HasField(field.key) and value._base is getattr(base, field.key)):
        _require_room(path, [value._base.SerializePartialToString()])
        child.CopyFrom(value._base)
    rope = _apply(value, child, path)
    return rope and {0: rope}


def _placeholder(field: Field) -> str | bytes:
    # Not empty, or a field without presence would count as unset.
    return "?" if field.type.name == "string" else b"?"


def _write_messages(
    path: _Path, targets: Any, formers: Any, messages: Sequence[State]
) -> dict[int, Rope]:
    """`formers` are the bases of which the targets are copies already."""
    holes, moved, size = {}, [], len(formers)
    for at, items in changed_stretches(messages):
        for item, former in zip_longest(items, formers[at : at + len(items)]):
            if (base := item._base) is not former:
                (targets[at] if at < size else targets.add()).CopyFrom(base)
                moved.append(base.SerializePartialToString())
            if item._values and (rope := _apply(item, targets[at], path)):
                holes[at] = rope
            at += 1
    if moved:
        _require_room(path, moved)
    if size > len(messages):
        del targets[len(messages) :]
    return holes


def _records(path: _Path, messages: Sequence[State]) -> Rope:
    """Those of a long new list, of which the back end need not hold a copy."""
    records, field = Rope(), path[-1]
    tag, serialize = field.tag, field.type.layout.serialize
    for _, items in changed_stretches(messages):
        _require_room(path, encodings := [*map(serialize, map(_base, items))])
        if not any(map(_values, items)):
            records.add(b"".join(map(wire.record, repeat(tag), encodings)))
            continue
        for item in items:
            records.add_record(tag, encode(item, path))
    return records


def _write_scalars(field: Field, targets: Any, scalars: Any) -> dict[int, Rope]:
    holes = {}
    for start, items in changed_stretches(scalars):
        if not PLAIN.issuperset(map(type, items)):
            items = list(items)
            for at, item in enumerate(items):
                if type(item) not in PLAIN:
                    holes[start + at], items[at] = Rope(item), _placeholder(field)
        overlap = len(targets) - start
        for at, item in enumerate(items[:overlap], start):
            # Python changes a signalling NaN's bits, so a parsed one is left alone.
            if item == item or _bits(item) != _bits(targets[at]):
                targets[at] = item
        targets.extend(items[overlap:])
    del targets[len(scalars) :]
    return holes


def _write_map(path: _Path, targets: Any, entries: Any) -> dict[Any, Rope] | Rope:
    field: Any = path[-1]
    holes, layout, items = {}, field.type.layout, dict(entries.items())
    invalid = [(key, items.pop(key)) for key in sorted(field.invalid_keys(items))]
    if items:
        bases = () if layout is None else (each._base for each in items.values())
        _require_room(path, (base.SerializePartialToString() for base in bases))
    for key, value in items.items():
        rope = None
        if layout is None:
            targets[key] = value if type(value) in PLAIN else _placeholder(field)
            rope = None if type(value) in PLAIN else Rope(value)
        elif layout.has_maps and not NATIVE:
            # Pure Python's own writer takes twice as long for each level of maps.
            targets[key].SetInParent()
            rope = encode(value, path)
        else:
            targets[key].CopyFrom(value._base)
            rope = _apply(value, targets[key], path) if value._values else None
        if rope is not None:
            holes[key] = rope
    if not invalid:
        return holes
    holder = field.owner.raw(**{field.key: targets})
    records = splicing.fill(holder, {field: holes} if holes else {}, None)
    for pair in invalid:
        records.add_record(field.tag, encode(field.as_entry(pair), path[:-1]))
    return records


def _require_room(path: _Path, encodings: Iterable[bytes]) -> None:
    """Raise unless a parser would take these messages at the end of the path.

    Only what has come to a new place needs this, and only the back end knows its depth.
    """
    room = limits.MAX_DEPTH
    for field in path:
        room -= field.levels if field.type.layout else 1
    if room < 0:
        raise too_deep("write", path[0].owner.default)
    # A level takes two bytes at least. Side by side, encodings parse as their merge.
    if not (data := b"".join([each for each in encodings if len(each) > 2 * room])):
        return
    top = path[0].owner
    for field in takewhile(lambda each: not each.extension, path[::-1]):
        if field.key_type is not None:
            data = wire.record(wire.ENTRY_VALUE, data)
        data, top = wire.record(field.tag, data), field.owner
    try:
        if len(data) <= limits.MAX_SIZE:
            top.raw.FromString(data)
    except (DecodeError, RecursionError):
        raise too_deep("write", path[0].owner.default) from None
