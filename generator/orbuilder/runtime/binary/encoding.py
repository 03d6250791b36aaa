"""Turns a message into bytes without copying its large values.

The edits are written into a private back-end copy of the base. A large or invalid value
is left as a hole there, which we fill in the back end's output.
"""

from __future__ import annotations

import itertools
import struct
from typing import Any, Final

from .. import fast_paths, limits
from ..backend import NATIVE, Raw, list_to_edit, serialize
from ..errors import LimitExceededError
from ..schema.layout import Field, Layout
from ..state import UNKNOWN, State, layout_of, parts
from ..storage import PLAIN, SHORT, changed_stretches
from ..wire import Rope
from . import splicing

_NO_MORE: Final = itertools.repeat(None)
_WHOLE: Final = slice(None)
_bits: Final = struct.Struct("d").pack


def encode(message: State) -> Rope:
    """The encoding, at any size."""
    base, values = parts(message)
    if not values:
        return Rope(serialize(base))
    layout = layout_of(message)
    target = layout.raw()
    target.CopyFrom(base)
    return _apply(layout, target, base, values) or Rope(serialize(target))


def encode_checked(message: State) -> Rope:
    """The encoding, if a parser would accept its size."""
    rope = encode(message)
    if rope.size > limits.MAX_SIZE:
        raise LimitExceededError(
            f"{layout_of(message).full_name}: {limits.too_large(rope.size)}; keep the"
            " large values outside it, in files of their own"
        )
    return rope


def _apply(
    layout: Layout, target: Raw, base: Raw, values: dict[str, Any]
) -> Rope | None:
    """Edit a copy of the base. If that leaves holes, empty it and give the encoding."""
    holes: dict[Field, Any] = {}
    for key, value in values.items():
        if type(value) in PLAIN:
            setattr(target, key, value)
        elif type(value) is tuple and value:
            list_to_edit(target, key)[_WHOLE] = value
        elif key is not UNKNOWN:
            if found := _write(field := layout.by_key[key], target, base, value):
                holes[field] = found
    if not holes and UNKNOWN not in values:
        return None
    rope = splicing.fill(target, holes, values.get(UNKNOWN))
    target.Clear()
    return rope


def _write(field: Field, target: Raw, base: Raw, value: Any) -> Any:
    """Write one field. Give its holes by index or key, or else all of its records."""
    if field.extension:
        return value and splicing.extension(field, encode(value))
    if value is None:
        return target.ClearField(field.key)
    if field.key_type is not None:
        target.ClearField(field.key)
        return _write_map(field, list_to_edit(target, field.key), value)
    if field.repeated:
        if field.child and len(value) > SHORT and not getattr(base, field.key):
            return _in_batches(field, value)
        items = list_to_edit(target, field.key)
        if field.child is None:
            return _write_scalars(field, items, value)
        return _write_messages(field.child, items, getattr(base, field.key), value)
    if field.child is None:
        setattr(target, field.key, _placeholder(field))
        return {0: Rope(value)}
    # In a oneof, writing another member may have cleared the copy.
    copied = not field.rivals and base.HasField(field.key)
    former = getattr(base, field.key) if copied else None
    rope = _write_message(field.child, getattr(target, field.key), value, former)
    return rope and {0: rope}


def _in_batches(field: Any, messages: Any) -> Rope:
    """The records of a long new list. The back end reuses its memory for each batch."""
    records, layout = Rope(), field.owner
    for _, items in changed_stretches(messages):
        if (keywords := fast_paths.keywords_of(field.child, items)) is None:
            holder = layout.raw()
            holes = _write_messages(
                field.child, list_to_edit(holder, field.key), (), items
            )
            records.extend(splicing.fill(holder, {field: holes} if holes else {}, None))
        else:
            records.add(serialize(layout.raw(**{field.key: keywords})))
    return records


def _placeholder(field: Field) -> str | bytes:
    # Not empty, or a field without presence would count as unset.
    return "?" if field.type.name == "string" else b"?"


def _write_message(
    layout: Layout, target: Raw, message: State, former: Raw = None
) -> Rope | None:
    """`former` is the base of which the target is a copy already."""
    base, values = parts(message)
    target.SetInParent()
    if base is not former:
        target.CopyFrom(base)
    return _apply(layout, target, base, values)


def _write_messages(
    layout: Layout, targets: Any, formers: Any, messages: Any
) -> dict[int, Rope]:
    """`formers` are the bases of which the targets are copies already."""
    holes, size = {}, len(formers)
    for at, items in changed_stretches(messages):
        in_place = itertools.chain(formers[at : at + len(items)], _NO_MORE)
        for item, former in zip(items, in_place, strict=False):
            base, values = parts(item)
            if base is former:
                target = targets[at] if values else None
            else:
                target = targets[at] if at < size else targets.add()
                target.CopyFrom(base)
            if values and (rope := _apply(layout, target, base, values)):
                holes[at] = rope
            at += 1
    if size > len(messages):
        del targets[len(messages) :]
    return holes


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


def _write_map(field: Field, targets: Any, items: Any) -> dict[Any, Rope]:
    holes, layout = {}, field.type.layout
    for key, value in items.items():
        rope = None
        if layout is None:
            targets[key] = value if type(value) in PLAIN else b""
            rope = None if type(value) in PLAIN else Rope(value)
        elif layout.has_maps and not NATIVE:
            # Pure Python's own writer takes twice as long for each level of maps.
            targets[key].SetInParent()
            rope = encode(value)
        else:
            rope = _write_message(layout, targets[key], value)
        if rope is not None:
            holes[key] = rope
    return holes
