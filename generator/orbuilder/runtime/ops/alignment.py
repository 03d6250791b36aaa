"""Pairs the items of two lists, so that one that was added does not shift the rest."""

from __future__ import annotations

import bisect
import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, TypeAlias

Key: TypeAlias = Callable[[Any], Hashable]


def pairs(
    old: Sequence[Any],
    new: Sequence[Any],
    left: range,
    right: range,
    same: Callable[[Any, Any], bool],
    keys: Sequence[Key],
    names: Sequence[Key],
) -> Iterator[tuple[int | None, int | None]]:
    """The indexes of items that may differ. One that has no partner has None.

    Items are matched by the first of `keys`, those in between by the next, and so on.
    `names` are further keys, for stretches that still differ in length.
    """
    if not keys and left and right and len(left) != len(right):
        left, right = _trimmed(old, new, left, right, same)
        keys, names = names[:1], names[1:]
    if keys and left and right and len(left) + len(right) > 2:
        start, other_start = left.start, right.start
        for at, other in _anchors(old, new, left, right, keys[0]):
            gaps = range(start, at), range(other_start, other)
            if at > start or other > other_start:
                yield from pairs(old, new, *gaps, same, keys[1:], names)
            yield at, other
            start, other_start = at + 1, other + 1
        gaps = range(start, left.stop), range(other_start, right.stop)
        yield from pairs(old, new, *gaps, same, keys[1:], names)
        return
    yield from itertools.zip_longest(left, right)


def _trimmed(
    old: Sequence[Any],
    new: Sequence[Any],
    left: range,
    right: range,
    same: Callable[[Any, Any], bool],
) -> tuple[range, range]:
    """Items that repeat have no anchor, so they are matched from both ends."""
    while left and right and same(old[left[0]], new[right[0]]):
        left, right = left[1:], right[1:]
    while left and right and same(old[left[-1]], new[right[-1]]):
        left, right = left[:-1], right[:-1]
    return left, right


def _anchors(
    old: Sequence[Any], new: Sequence[Any], left: range, right: range, key: Key
) -> list[tuple[int, int]]:
    """The longest rising series of pairs whose key occurs once in each list."""
    places, others = _unique(old, left, key), _unique(new, right, key)
    ends: list[int] = []
    chains: list[Any] = [None]
    for name, at in places.items():
        if at is not None and (other := others.get(name)) is not None:
            length = bisect.bisect(ends, other)
            ends[length : length + 1] = [other]
            chains[length + 1 : length + 2] = [(at, other, chains[length])]
    found, link = [], chains[-1]
    while link:
        found.append(link[:2])
        link = link[2]
    return found[::-1]


def _unique(items: Sequence[Any], span: range, key: Key) -> dict[Hashable, int | None]:
    places: dict[Hashable, int | None] = {}
    for at in span:
        name = key(items[at])
        places[name] = None if name in places else at
    return places
