"""Turns a message into bytes without copying its large values.

The edits are written into a private back-end copy of the base. A large or invalid value
is left as a hole there, which we fill in the back end's output.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any, Final

from .. import limits
from ..backend import NATIVE, Raw, list_to_edit, serialize
from ..errors import LimitExceededError
from ..held.runs import PLAIN, Runs, runs_over
from ..schema.layout import UNKNOWN, Field, Layout
from ..state import State, flat_of, layout_of, parts
from ..wire import Rope
from . import splicing

_PLAIN_OR_TUPLE: Final = PLAIN | {tuple}
_NEVER: Final = itertools.repeat(None)
_WHOLE: Final = slice(None)


def encode(message: State) -> Rope:
    """The encoding, at any size."""
    base, values = parts(message)
    if not values:
        return Rope(serialize(base))
    layout = layout_of(message)
    if (flat := flat_of(message)) is not None:
        return Rope(serialize(layout.raw(**flat)))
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
        elif type(value) is tuple and value and key is not UNKNOWN:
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
    """Returns the bodies of the holes by index or key, or the field's records."""
    if field.extension:
        return value and splicing.extension(field, encode(value))
    if value is None:
        return target.ClearField(field.key)
    if field.key_type is not None:
        target.ClearField(field.key)
        return _write_map(field, list_to_edit(target, field.key), value)
    if field.repeated:
        if field.child and type(value) is Runs and all(r.at < 0 for r in value.runs):
            target.ClearField(field.key)
            return _in_batches(field, value)
        items = list_to_edit(target, field.key)
        if field.child is None:
            return _write_scalars(field, items, value)
        return _write_messages(field.child, items, value)
    if field.child is None:
        setattr(target, field.key, _placeholder(field))
        return {0: Rope(value)}
    # In a oneof, writing another member may have cleared the copy.
    copied = not field.rivals and base.HasField(field.key)
    former = getattr(base, field.key) if copied else None
    rope = _write_message(field.child, getattr(target, field.key), value, former)
    return rope and {0: rope}


def _in_batches(field: Field, messages: Runs) -> Rope:
    """The records of a long new list. The back end reuses its memory for each run."""
    records, layout = Rope(), field.owner
    for run in messages.runs:
        items = run.items()
        if None in (flat := [*map(flat_of, items)]):
            holder = layout.raw()
            rope = _apply(layout, holder, layout.empty, {field.key: [*items]})
        else:
            holder, rope = layout.raw(**{field.key: flat}), None
        records.extend(rope or Rope(serialize(holder)))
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


def _changes(items: Any) -> Iterator[tuple[int, Any, Any]]:
    """Each run that differs from the base's: its position, items and former items."""
    at = 0
    for run in runs_over(items):
        if run.at != at or run.was is not None:
            yield at, run.items(), run.was if run.at == at else ()
        at += run.size


def _write_messages(layout: Layout, targets: Any, messages: Any) -> dict[int, Rope]:
    holes, size, empty = {}, len(targets), layout.empty
    for at, items, was in _changes(messages):
        for item, former in zip(items, itertools.chain(was, _NEVER), strict=False):
            base, values = parts(item)
            if base is former:
                target = targets[at] if values else None
            elif at < size or base is not empty:
                target = targets[at] if at < size else targets.add()
                target.CopyFrom(base)
            elif (flat := flat_of(item) or _flat(values)) is not None:
                target, values = targets.add(**flat), {}
            else:
                target = targets.add()
            if values and (rope := _apply(layout, target, base, values)):
                holes[at] = rope
            at += 1
    if size > len(messages):
        del targets[len(messages) :]
    return holes


def _flat(values: dict[str, Any]) -> dict[str, Any] | None:
    plain = _PLAIN_OR_TUPLE.issuperset(map(type, values.values()))
    return values if plain and UNKNOWN not in values else None


def _write_scalars(field: Field, targets: Any, scalars: Any) -> dict[int, Rope]:
    """Such a list never shifts, so the parsed items that are left keep their bits."""
    holes = {}
    for start, items, was in _changes(scalars):
        if not PLAIN.issuperset(map(type, items)):
            items = list(items)
            for at, item in enumerate(items):
                if type(item) not in PLAIN:
                    holes[start + at], items[at] = Rope(item), _placeholder(field)
        for at, (item, former) in enumerate(zip(items, was, strict=False), start):
            if item is not former:
                targets[at] = item
        if len(items) > len(was):
            del targets[start + len(was) :]
            targets.extend(items[len(was) :])
    del targets[len(scalars) :]
    return holes


def _write_map(field: Field, targets: Any, items: dict[Any, Any]) -> dict[Any, Rope]:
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
