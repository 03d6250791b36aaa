"""Lines up two lists, so that an item that was added or moved does not shift the rest.

The lists hold tokens, which are equal where the items are. `difflib` would not do: it
takes quadratic time on items that repeat, and a Python call for each number.
"""

from __future__ import annotations

import bisect
import collections
import itertools
import operator
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Final, NamedTuple, TypeAlias

Tokens: TypeAlias = Sequence[Hashable]

Run: TypeAlias = tuple[int, int, int]
"""Where some matching items start in the old list and in the new, and their number."""

_Trail: TypeAlias = "tuple[Run, _Trail] | None"


class Costs(NamedTuple):
    change: int
    move: int
    """That of removing one item and adding one."""


SCALARS: Final = Costs(change=1, move=2)
MESSAGES: Final = Costs(change=3, move=4)
"""Two unrelated messages differ in several leaves, so a match is worth more."""

_SAMPLES: Final = 4096


def matches(old: Tokens, new: Tokens, costs: Costs) -> list[Run]:
    """What the two have in common, by the fewest edits that a bounded search finds."""
    head = _common(old, new, 0, 0)
    old, new = old[head:], new[head:]
    tail = _common(old[::-1], new[::-1], 0, 0)
    old, new = old[: len(old) - tail], new[: len(new) - tail]
    runs = _search(old, new, costs)
    runs = [*runs, (len(old), len(new), tail)]
    return [(0, 0, head), *((head + at, head + other, n) for at, other, n in runs)]


def gaps(runs: Iterable[Run], old: int, new: int) -> Iterator[tuple[range, range, int]]:
    """What lies before each run, and after the last, in lists of those lengths."""
    start = other_start = 0
    for at, other, size in (*runs, (old, new, 0)):
        yield range(start, at), range(other_start, other), size
        start, other_start = at + size, other + size


def anchors(
    old: Iterable[tuple[int, Hashable]], new: Iterable[tuple[int, Hashable]]
) -> list[Run]:
    """The longest rising series of places whose token occurs once in each list."""
    places, others = _unique(old), _unique(new)
    ends: list[int] = []
    trails: list[_Trail] = [None]
    for token, at in places.items():
        if at is not None and (other := others.get(token)) is not None:
            length = bisect.bisect(ends, other)
            ends[length : length + 1] = [other]
            trails[length + 1 : length + 2] = [((at, other, 1), trails[length])]
    return _runs(trails[-1])


def _search(old: Tokens, new: Tokens, costs: Costs) -> list[Run]:
    """Nothing, if comparing the items where they stand is as good."""
    if set(old[:: len(old) // _SAMPLES + 1]).isdisjoint(new):
        return []
    size = len(old) + len(new)
    steps = min(8 * size, 30_000) + size // 16
    runs = _cheapest(old, new, costs, steps)
    if runs is None:
        runs, found = [], _sampled_anchors(old, new)
        for left, right, after in gaps(found, len(old), len(new)) if found else ():
            sides = old[left.start : left.stop], new[right.start : right.stop]
            share = steps * (len(left) + len(right)) // size
            for at, other, count in _cheapest(*sides, costs, share) or ():
                runs.append((left.start + at, right.start + other, count))
            runs.append((left.stop, right.stop, after))
    if costs is SCALARS and any(at != other for at, other, _ in runs):
        edits = sum(max(len(a), len(b)) for a, b, _ in gaps(runs, len(old), len(new)))
        if sum(map(operator.ne, old, new)) + abs(len(old) - len(new)) <= edits:
            return []
    return runs


def _cheapest(old: Tokens, new: Tokens, costs: Costs, steps: int) -> list[Run] | None:
    """None if it takes more steps. This is Wu's O(NP) search, with changes too.

    A shift is an index in `new` less one in `old`. For each cost, a row has how far
    into `old` each shift can get. An edit that brings the shift nearer to the last one
    must be made anyway, and so is free.
    """
    last, steps = len(new) - len(old), steps + 64
    rows: collections.deque[dict[int, tuple[int, _Trail]]]
    rows = collections.deque([{}] * costs.move, costs.move)
    row: dict[int, tuple[int, _Trail]] = {}
    for cost in itertools.count():
        changed, moved, spread = rows[-costs.change], rows[0], cost // costs.move
        below = range(min(last, 0) - spread, last)
        above = range(max(last, 0) + spread, last, -1)
        for shift in itertools.chain(below, above, [last]):
            at, trail = -1 if cost or shift else 0, None
            for source, step in (
                (changed.get(shift), 1),
                ((row if shift <= last else moved).get(shift - 1), 0),
                ((row if shift >= last else moved).get(shift + 1), 1),
            ):
                if source and source[0] + step > at:
                    at, trail = source[0] + step, source[1]
            size = _common(old, new, at, at + shift) if at >= 0 else 0
            if at >= 0:
                row[shift] = at + size, (
                    ((at, at + shift, size), trail) if size else trail
                )
            if (steps := steps - 1 - size // 256) < 0:
                return None
        if last in row and row[last][0] >= len(old):
            break
        rows.append(row)
        row = {}
    return _runs(row[last][1])


def _common(old: Tokens, new: Tokens, at: int, other: int) -> int:
    """How many items are equal from there on. Slices compare without Python calls."""
    most = min(len(old) - at, len(new) - other)
    if most <= 0 or old[at] != new[other]:
        return 0
    size = step = 1
    while step := min(step, most - size, 65_536):
        start, other_start = at + size, other + size
        if old[start : start + step] == new[other_start : other_start + step]:
            size, step = size + step, step * 2
        else:
            most, step = size + step - 1, step // 2
    return size


def _sampled_anchors(old: Tokens, new: Tokens) -> list[Run]:
    """Where few tokens are unique, a place is known by the stretch that it starts."""
    places = range(0, len(old), len(old) // _SAMPLES + 1)
    firsts = {old[at] for at in places}
    width = 1 if 2 * len(firsts) > len(places) else 24
    samples = [(at, tuple(old[at : at + width])) for at in places]
    wanted = {token for _, token in samples}
    starts = itertools.compress(itertools.count(), map(firsts.__contains__, new))
    others = ((at, tuple(new[at : at + width])) for at in starts)
    return anchors(samples, (each for each in others if each[1] in wanted))


def _unique(tokens: Iterable[tuple[int, Hashable]]) -> dict[Hashable, int | None]:
    places: dict[Hashable, int | None] = {}
    for at, token in tokens:
        places[token] = None if token in places else at
    return places


def _runs(trail: _Trail) -> list[Run]:
    found = []
    while trail is not None:
        found.append(trail[0])
        trail = trail[1]
    return found[::-1]
