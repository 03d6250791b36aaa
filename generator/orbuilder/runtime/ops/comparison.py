"""Finds the leaves in which two messages differ, without reading what they share."""

from __future__ import annotations

import functools
import itertools
import operator
import zlib
from array import array
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

from .. import storage
from ..binary.records import in_order, records_of
from ..schema.layout import Field, Layout
from ..schema.values import BYTES, Real
from ..state import layout_of, parts
from . import alignment, display, equality
from .walking import step


class Difference(NamedTuple):
    """One leaf in which two messages differ. None stands for absent."""

    path: str
    old: Any
    new: Any

    def __str__(self) -> str:
        old, new = display.contrasted(self.old, self.new)
        return f"{self.path}: {old} -> {new}"

    def __repr__(self) -> str:
        old, new = display.contrasted(self.old, self.new)
        return f"Difference(path={self.path!r}, old={old}, new={new})"


Found: TypeAlias = Iterator[tuple[str, Difference, int]]
"""Leaves, each after its route and before the number of leaves that it stands for."""

_Items: TypeAlias = Iterator[tuple[Any, Any, Any]]
"""Indexes or keys, each with the two stored values there."""

_Pairs: TypeAlias = Iterable[tuple[int | None, int | None]]


class Search(NamedTuple):
    """One way to compare. A route is a path without its indexes."""

    ignore: frozenset[str] = frozenset()
    """Names and routes."""
    folds: bool = False
    """Whether the first change to a list of numbers stands for all of them."""
    aligns: bool = True
    """Whether items that moved along a list are still compared with each other."""

    def between(self, old: Any, new: Any, path: str = "", route: str = "") -> Found:
        if equality.surely_equal(old, new):
            return
        layout = layout_of(old)
        fields = {*layout.present(old), *layout.present(new)}
        for field in sorted(fields, key=operator.attrgetter("number")):
            if self._wants(route, field.name) and not equality.shared(field, old, new):
                (plain, left), (_, right) = field.located(old), field.located(new)
                yield from self._in_field(plain, left, right, path, route + field.name)
        name = display.UNKNOWN
        if self._wants(route, name):
            if in_order(records_of(old)) != in_order(records_of(new)):
                sets = (
                    m.getUnknownFields() if records_of(m) else None for m in (old, new)
                )
                yield route + name, Difference(path + name, *sets), 1

    def _wants(self, route: str, name: str) -> bool:
        return name not in self.ignore and route + name not in self.ignore

    def _in_field(
        self, field: Field, old: Any, new: Any, prefix: str, route: str
    ) -> Found:
        is_message, same = field.type.layout is not None, field.type.same
        changes = (
            (index, was, now)
            for index, was, now in self._items(field, old, new, route)
            if was is not now
            and (is_message or was is None or now is None or not same(was, now))
        )
        for index, was, now in changes:
            path = prefix + step(field, index)
            if is_message and was is not None and now is not None:
                yield from self.between(was, now, path + ".", route + ".")
                continue
            folds = self.folds and display.is_list_of_numbers(field)
            sides = display.public(field, was), display.public(field, now)
            more = sum(1 for _ in changes) if folds else 0
            yield route, Difference(path, *sides), 1 + more

    def _items(self, field: Any, old: Any, new: Any, route: str) -> _Items:
        left, right = field.stored(old), field.stored(new)
        if field.key_type is not None:
            for key in sorted({*left, *right}):
                yield key, left.get(key), right.get(key)
        elif field.repeated:
            yield from self._in_lists(field, old, new, route)
        elif field.implicit:
            yield 0, left, right
        else:
            yield 0, left if field.has(old) else None, right if field.has(new) else None

    def _in_lists(self, field: Any, old: Any, new: Any, route: str) -> _Items:
        skipped, left, right = storage.unshared(field.chunks(old), field.chunks(new))
        for at, other in self._pairs(field, left, right, route + "."):
            index = other if at is None else at
            yield (
                skipped + (index or 0),
                None if at is None else left[at],
                None if other is None else right[other],
            )

    def _pairs(self, field: Any, old: list[Any], new: list[Any], route: str) -> _Pairs:
        """The indexes of the items to compare."""
        spans, same = (range(len(old)), range(len(new))), field.type.same
        if field.child is None and len(old) == len(new):
            return ((at, at) for at in _unlike(field, old, new))
        if not self.aligns:
            return itertools.zip_longest(*spans)
        if field.child is None:
            keys: list[alignment.Key] = [] if field.type is BYTES else [repr]
            return alignment.pairs(old, new, *spans, same, keys, [])
        keys = [_lineage, lambda message: message]
        if self.ignore:
            same = functools.partial(self._replace(aligns=False)._same, route)
            keys[1] = functools.partial(self._digest, route)
        if len(old) == len(new):
            # Nothing has moved unless two items differ. Aligning would hash every item,
            # and so read all the weights again.
            changed = (at for at in spans[0] if not same(old[at], new[at]))
            if len(first := list(itertools.islice(changed, 2))) < 2:
                return zip(first, first, strict=True)
        names = [
            getattr(each, "get_list" if each.repeated else "get")
            for each in _strings(field.child)
            if self._wants(route, each.name)
        ]
        return alignment.pairs(old, new, *spans, same, keys, names)

    def _same(self, route: str, old: Any, new: Any) -> bool:
        return not any(self.between(old, new, "", route))

    def _digest(self, route: str, message: Any) -> int:
        """A hash that neither depends on the ignored fields nor reads them."""
        tokens: list[Hashable] = []
        for field in layout_of(message).present(message):
            if not self._wants(route, field.name):
                continue
            plain, holder = field.located(message)
            values = plain.stored(holder) if plain.repeated else [plain.stored(holder)]
            token: alignment.Key = zlib.crc32 if plain.type is BYTES else repr
            if plain.type.layout is not None:
                token = functools.partial(self._digest, f"{route}{field.name}.")
            if plain.key_type is None:
                tokens += field.number, tuple(map(token, values))
            else:
                tokens += field.number, frozenset((k, token(values[k])) for k in values)
        return hash(tuple(tokens))


def _unlike(field: Field, old: list[Any], new: list[Any]) -> Iterable[int]:
    """Where two equally long lists may differ, found with no Python call per number."""
    if not display.is_list_of_numbers(field):
        return range(len(old))
    sides: Iterable[Any] = old, new
    if isinstance(field.type, Real):  # By their bits, because 0.0 == -0.0.
        sides = (array("q", array("d", each).tobytes()) for each in sides)
    return itertools.compress(itertools.count(), map(operator.ne, *sides))


def _strings(layout: Layout) -> list[Field]:
    """Those by which an edited message may be known: the single ones first."""
    found = [f for f in layout.fields if f.type.name == "string" and not f.key_type]
    found.sort(key=lambda f: (f.repeated, -f.number if f.repeated else f.number))
    return found


def _lineage(message: Any) -> int:
    """The same for a parsed message and for all that were made by editing it."""
    base = parts(message)[0]
    return id(message if base is layout_of(message).empty else base)
