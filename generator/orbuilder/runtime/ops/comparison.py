"""Finds the leaves in which two messages differ, without reading what they share."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import Any, NamedTuple

from .. import storage
from ..binary.records import in_order, records_of
from ..schema.layout import Field, Layout
from ..schema.values import BYTES, EnumType
from ..state import layout_of, parts
from . import alignment, display, equality
from .walking import step


class Difference(NamedTuple):
    """One leaf in which two messages differ. None stands for absent."""

    path: str
    old: Any
    new: Any

    def __str__(self) -> str:
        return f"{self.path}: {display.brief(self.old)} -> {display.brief(self.new)}"

    def __repr__(self) -> str:
        old, new = display.brief(self.old), display.brief(self.new)
        return f"Difference(path={self.path!r}, old={old}, new={new})"


def differences(old: Any, new: Any, prefix: str) -> Iterator[Difference]:
    if equality.surely_equal(old, new):
        return
    layout = layout_of(old)
    fields = {*layout.present(old), *layout.present(new)}
    for field in sorted(fields, key=operator.attrgetter("number")):
        if not equality.shared(field, old, new):
            (plain, left), (_, right) = field.located(old), field.located(new)
            for index, was, now in _items(plain, left, right):
                if was is not now:
                    yield from _in_item(plain, prefix + step(plain, index), was, now)
    if in_order(records_of(old)) != in_order(records_of(new)):
        sets = (m.getUnknownFields() if records_of(m) else None for m in (old, new))
        yield Difference(prefix + "<unknown>", *sets)


def _in_item(field: Field, path: str, old: Any, new: Any) -> Iterator[Difference]:
    if old is None or new is None:
        yield Difference(path, _public(field, old), _public(field, new))
    elif field.type.layout is not None:
        yield from differences(old, new, path + ".")
    elif not field.type.same(old, new):
        yield Difference(path, _public(field, old), _public(field, new))


def _public(field: Field, stored: Any) -> Any:
    kind = field.type
    if kind is BYTES and isinstance(stored, memoryview):
        return memoryview(stored)
    undeclared = isinstance(kind, EnumType) and stored not in kind.members
    return (
        stored if stored is None or undeclared or not kind.read else kind.read(stored)
    )


def _items(field: Field, old: Any, new: Any) -> Iterator[tuple[Any, Any, Any]]:
    """Each index or key, with the two stored values there."""
    left, right = field.stored(old), field.stored(new)
    if field.key_type is not None:
        for key in sorted({*left, *right}):
            yield key, left.get(key), right.get(key)
    elif field.repeated:
        yield from _in_lists(field, old, new)
    elif field.implicit:
        yield 0, left, right
    else:
        yield 0, left if field.has(old) else None, right if field.has(new) else None


def _in_lists(field: Any, old: Any, new: Any) -> Iterator[tuple[int, Any, Any]]:
    skipped, left, right = storage.unshared(field.chunks(old), field.chunks(new))
    keys: list[alignment.Key] = [_lineage, lambda message: message]
    if field.type.layout is None:
        plain = len(left) != len(right) and field.type is not BYTES
        keys = [repr] if plain else []
    names = [] if field.child is None else _names(field.child)
    spans = range(len(left)), range(len(right))
    for at, other in alignment.pairs(left, right, *spans, field.type.same, keys, names):
        index = other if at is None else at
        yield (
            skipped + (index or 0),
            None if at is None else left[at],
            None if other is None else right[other],
        )


def _names(layout: Layout) -> list[alignment.Key]:
    """Its strings, by which an edited message may be known: the single ones first."""
    strings = [f for f in layout.fields if f.type.name == "string" and not f.key_type]
    strings.sort(key=lambda f: (f.repeated, -f.number if f.repeated else f.number))
    return [getattr(each, "get_list" if each.repeated else "get") for each in strings]


def _lineage(message: Any) -> int:
    """The same for a parsed message and for all that were made by editing it."""
    base = parts(message)[0]
    return id(message if base is layout_of(message).empty else base)
