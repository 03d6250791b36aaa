"""Chooses which item of one list to compare with which item of another."""

from __future__ import annotations

import functools
import itertools
import operator
from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeAlias

from ..buffers import same_bytes
from ..schema.values import BYTES, Real, ValueType
from ..state import State, layout_of, parts
from . import alignment

Key: TypeAlias = Callable[[Any], Hashable]

Pairs: TypeAlias = Iterable[tuple[int | None, int | None]]
"""The indexes of items that may differ. One that has no partner has None."""

_Matcher: TypeAlias = Callable[[list[State], list[State]], list[alignment.Run]]


def of_scalars(
    kind: ValueType[Any], old: list[Any], new: list[Any], *, aligns: bool
) -> Pairs:
    """It makes no Python call for an item that matches."""
    before, after = _tokens(kind, old), _tokens(kind, new)
    runs = alignment.matches(before, after, alignment.SCALARS) if aligns else []
    for left, right, _ in alignment.gaps(runs, len(old), len(new)):
        sides = before[left.start : left.stop], after[right.start : right.stop]
        both = zip(left, right, strict=False)
        yield from itertools.compress(both, map(operator.ne, *sides))
        yield from itertools.zip_longest(left[len(right) :], right[len(left) :])


def _tokens(kind: ValueType[Any], items: list[Any]) -> alignment.Tokens:
    if isinstance(kind, Real):  # By their bits, because 0.0 == -0.0.
        return array("q", array("d", items).tobytes())
    if kind is BYTES:
        return [_View(each) if type(each) is memoryview else each for each in items]
    return items


class _View:
    """Large bytes as a token. A `memoryview` compares slowly, and may have no hash."""

    def __init__(self, data: memoryview) -> None:
        self.data = data

    def __eq__(self, other: Any) -> bool:
        data = getattr(other, "data", other)
        return data is self.data or same_bytes(self.data, data)

    def __hash__(self) -> int:
        return hash(bytes(self.data[:64]))


def of_messages(
    old: list[State],
    new: list[State],
    same: Callable[[State, State], bool],
    content: Key,
    names: Sequence[Key],
) -> Pairs:
    """Messages are matched by lineage, those in between by content, then by name."""
    if len(old) == len(new):
        # Nothing has moved unless two items differ. Aligning would hash every item, and
        # so read all the weights again.
        changed = (at for at in range(len(old)) if not same(old[at], new[at]))
        if len(first := list(itertools.islice(changed, 2))) < 2:
            return zip(first, first, strict=True)
    matchers: list[_Matcher] = [
        functools.partial(_by_unique, _lineage),
        functools.partial(_by_content, content),
        *(functools.partial(_by_name, name) for name in names),
    ]
    return _matched(old, new, range(len(old)), range(len(new)), matchers)


def _matched(
    old: list[State],
    new: list[State],
    left: range,
    right: range,
    matchers: list[_Matcher],
) -> Pairs:
    if not (matchers and left and right and len(left) + len(right) > 2):
        yield from itertools.zip_longest(left, right)
        return
    runs = matchers[0](old[left.start : left.stop], new[right.start : right.stop])
    for ours, theirs, size in alignment.gaps(runs, len(left), len(right)):
        if ours or theirs:
            spans = left[ours.start : ours.stop], right[theirs.start : theirs.stop]
            yield from _matched(old, new, *spans, matchers[1:])
        yield from zip(left[ours.stop :][:size], right[theirs.stop :], strict=False)


def _by_unique(key: Key, old: list[State], new: list[State]) -> list[alignment.Run]:
    return alignment.anchors(enumerate(map(key, old)), enumerate(map(key, new)))


def _by_content(key: Key, old: list[State], new: list[State]) -> list[alignment.Run]:
    ids: dict[Hashable, int] = {}
    left, right = ([ids.setdefault(key(m), len(ids)) for m in ms] for ms in (old, new))
    return alignment.matches(left, right, alignment.MESSAGES)


def _by_name(key: Key, old: list[State], new: list[State]) -> list[alignment.Run]:
    """As many old messages as new ones were edited where they stand."""
    return [] if len(old) == len(new) else _by_unique(key, old, new)


def _lineage(message: State) -> int:
    """The same for a parsed message and for all that were made by editing it."""
    base = parts(message)[0]
    return id(message if base is layout_of(message).empty else base)
