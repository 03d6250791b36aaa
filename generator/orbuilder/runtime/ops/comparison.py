"""Finds the leaves in which two messages differ, without reading what they share."""

from __future__ import annotations

import functools
import itertools
import operator
import zlib
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple, TypeAlias

from .. import storage
from ..binary.records import in_order, records_of
from ..schema.layout import REDACTED, Field, Layout
from ..schema.values import BYTES
from ..state import State, layout_of
from . import display, equality, pairing, veils
from .walking import step


class Difference(NamedTuple):
    """One leaf in which two messages differ. None stands for absent."""

    path: str
    old: Any
    new: Any

    def _shown(self) -> tuple[str, ...]:
        return self.path, *display.contrasted(self.old, self.new)

    def __str__(self) -> str:
        return "{}: {} -> {}".format(*self._shown())

    def __repr__(self) -> str:
        return "Difference(path={!r}, old={}, new={})".format(*self._shown())

    def __reduce__(self) -> tuple[Any, ...]:
        state = getattr(self, "__dict__", None)
        return type(self), tuple(map(display.picklable, self)), state


class VeiledDifference(Difference):
    """One that keeps its values out of its text. Stored pickles name this class."""

    text: tuple[str, ...] = (REDACTED,) * 3

    def _shown(self) -> tuple[str, ...]:
        return self.text


def _veiled(leaf: Difference, path: str, old: str, new: str) -> Difference:
    veiled = VeiledDifference(*leaf)
    veiled.text = path, old, new
    return veiled


def _redacted(leaf: Difference, path: str) -> Difference:
    """`path` ends at the redacted field. The keys and fields below it stay unsaid."""
    sides = (
        "None" if each is None and path == leaf.path else REDACTED
        for each in (leaf.old, leaf.new)
    )
    return _veiled(leaf, path, *sides)


Found: TypeAlias = Iterator[tuple[str, Difference, int]]
"""Leaves, each after its route and before the number of leaves that it stands for."""

_Items: TypeAlias = Iterator[tuple[Any, Any, Any]]
"""Indexes or keys, each with the two stored values there."""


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
                found = self._in_field(plain, left, right, path, route + field.name)
                if plain.redacted or veils.is_content(plain):
                    found = _under_veil(found, plain, left, right, path + field.name)
                yield from found
        name = display.UNKNOWN
        if self._wants(route, name):
            records = records_of(old), records_of(new)
            if in_order(records[0]) != in_order(records[1]):
                sets = (
                    m.getUnknownFields() if records_of(m) else None for m in (old, new)
                )
                leaf = Difference(path + name, *sets)
                secret = veils.secret_numbers(layout)
                if any(record[0] in secret for side in records for record in side):
                    leaf = _redacted(leaf, leaf.path)
                yield route + name, leaf, 1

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

    def _pairs(
        self, field: Field, old: list[Any], new: list[Any], route: str
    ) -> pairing.Pairs:
        if field.child is None:
            return pairing.of_scalars(field.type, old, new, aligns=self.aligns)
        if not self.aligns:
            return itertools.zip_longest(range(len(old)), range(len(new)))
        names = [
            each.get_list if each.repeated else each.get
            for each in _strings(field.child)
            if self._wants(route, each.name)
        ]
        if not self.ignore:
            return pairing.of_messages(old, new, operator.eq, lambda m: m, names)
        same = functools.partial(self._replace(aligns=False)._same, route)
        digest = functools.partial(self._digest, route)
        return pairing.of_messages(old, new, same, digest, names)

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
            token: pairing.Key = zlib.crc32 if plain.type is BYTES else repr
            if plain.type.layout is not None:
                token = functools.partial(self._digest, f"{route}{field.name}.")
            if plain.key_type is None:
                tokens += field.number, tuple(map(token, values))
            else:
                tokens += field.number, frozenset((k, token(values[k])) for k in values)
        return hash(tuple(tokens))


def _under_veil(found: Found, field: Field, old: State, new: State, path: str) -> Found:
    for route, leaf, count in found:
        if field.redacted:
            leaf = _redacted(leaf, path if field.child else leaf.path)
        elif any(texts := [veils.over_content(field, side) for side in (old, new)]):
            left, right = (
                text or display.brief(value)
                for text, value in zip(texts, leaf[1:], strict=True)
            )
            leaf = _veiled(leaf, path, left, right)
        yield route, leaf, count


def _strings(layout: Layout) -> list[Any]:
    """Those by which an edited message may be known: the single ones first."""
    found = [f for f in layout.fields if f.type.name == "string" and not f.key_type]
    found.sort(key=lambda f: (f.repeated, -f.number if f.repeated else f.number))
    return found
