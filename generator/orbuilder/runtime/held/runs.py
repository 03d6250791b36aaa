"""Frozen lists whose versions share what they have in common.

A stored list is the back end's own, a `Wrapped` one, a short tuple of `PLAIN` values,
a short `ImmutableList` of other items, or `Runs`.
"""

from __future__ import annotations

import bisect
import itertools
import math
import operator
import sys
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final, TypeAlias

from ..containers import ImmutableList

PLAIN: Final = frozenset({bool, bytes, float, int, str})
"""The stored values that the back end takes as they are."""

SHORT: Final = 128

Read: TypeAlias = Callable[[Any], Any] | None


def run_size(count: int) -> int:
    """An edit copies one run and the list of all runs, so this balances the two."""
    return max(SHORT, math.isqrt(count))


class Wrapped(Sequence[Any]):
    """A long list of parsed messages, each wrapped when it is first read."""

    __slots__ = ("_bases", "_made", "_wrap")

    def __init__(self, bases: Any, wrap: Callable[[list[Any]], list[Any]]) -> None:
        self._bases = bases
        self._wrap = wrap
        self._made: list[Any] = [None] * len(bases)

    def __len__(self) -> int:
        return len(self._made)

    def __getitem__(self, index: Any) -> Any:
        found = self._made[index]
        if found is None:
            found = self._made[index] = self._wrap([self._bases[index]])[0]
        elif type(index) is slice and not all(found):
            fresh = self._wrap(self._bases[index])
            if any(found):
                fresh = [old or new for old, new in zip(found, fresh, strict=True)]
            found = self._made[index] = fresh
        return found

    def unread(self, span: slice) -> list[Any] | None:
        """The back end's messages, if none of these has been wrapped."""
        return None if any(self._made[span]) else self._bases[span]

    def __iter__(self) -> Iterator[Any]:
        items: list[Any] = self[:]
        return iter(items)


class Run:
    """Some neighbouring items of `source`, which never changes."""

    __slots__ = ("at", "complete", "size", "source", "start", "was")

    def __init__(
        self, source: Any, start: int, size: int, at: int = -1, was: Any = None
    ) -> None:
        self.source = source
        self.start = start
        self.size = size
        self.at = at
        """Where the run lay in the parsed base, if it came from there."""
        self.was = was
        """The scalars or bases that it had there, if it has been edited since."""
        self.complete = False
        """Known to lack no required field."""

    @property
    def is_parsed(self) -> bool:
        return self.at >= 0 and self.was is None

    def unread(self) -> list[Any] | None:
        span = slice(self.start, self.start + self.size)
        return self.source.unread(span) if type(self.source) is Wrapped else None

    def items(self, read: Read = None) -> Any:
        items = self.source[self.start : self.start + self.size]
        return items if read is None else map(read, items)


def runs_over(items: Any, parsed: bool = False) -> Sequence[Run]:
    if type(items) is Runs:
        return items.runs
    count, size = len(items), run_size(len(items))
    return [
        Run(items, at, min(size, count - at), at if parsed else -1)
        for at in range(0, count, size)
    ]


def own_runs(items: Sequence[Any]) -> list[Run]:
    """Each holds only its own items, so that those of the others can be freed."""
    return [Run(run.items(), 0, run.size) for run in runs_over(tuple(items))]


class Runs(Sequence[Any]):
    """A list that was edited. It shares each run that was not with other versions."""

    __slots__ = ("_lists", "_mirror", "_size", "runs", "starts")

    def __init__(self, runs: Sequence[Run], mirror: Mirror | None = None) -> None:
        self.runs = runs
        self.starts = [0, *itertools.accumulate(map(_size, runs))]
        self._size = self.starts.pop()
        self._mirror = mirror and weakref.ref(mirror)
        self._lists: dict[Read, ImmutableList[Any]] = {}

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: Any) -> Any:
        at = range(self._size)[index]
        if isinstance(at, range):
            return [self[each] for each in at]
        place = bisect.bisect_right(self.starts, at) - 1
        run = self.runs[place]
        return run.source[run.start + at - self.starts[place]]

    def __iter__(self) -> Iterator[Any]:
        return itertools.chain.from_iterable(map(Run.items, self.runs))

    def listed(self, read: Read) -> ImmutableList[Any]:
        if read not in self._lists:
            mirror = (self._mirror and self._mirror()) or Mirror()
            self._lists[read] = mirror.show(self, read)
        return self._lists[read]


_overwrite: Final[Any] = list.__setitem__
_size: Final = operator.attrgetter("size")


class Mirror:
    """Makes the public lists of one builder's versions, each from an earlier one.

    If nobody holds a former list any more, nobody can see it change. So it is patched
    in place, and reading a list between edits costs no more than the edits. Two are
    kept, because a loop's variable holds the last one while the next is made.
    """

    __slots__ = ("__weakref__", "_former")

    def __init__(self) -> None:
        self._former: dict[Read, list[Any]] = {}

    def show(self, items: Runs, read: Read) -> ImmutableList[Any]:
        # Taken out, so that no other thread patches them too.
        former = [f for f in self._former.pop(read, ()) if len(f[0]) == len(items.runs)]
        free = [each for each in former if is_only_holder(each[2])]
        if not former:
            box = [ImmutableList(items if read is None else map(read, items))]
        elif former[0][0] == items.runs:
            box = former.pop(0)[2]
        else:
            runs, starts, box = (free or former)[0]
            former = [each for each in former if not free or each is not free[0]]
            box = box if free else [ImmutableList(box[0])]
            differ = map(operator.is_not, runs, items.runs)
            for place in reversed([*itertools.compress(itertools.count(), differ)]):
                span = slice(starts[place], starts[place] + runs[place].size)
                _overwrite(box[0], span, items.runs[place].items(read))
        shown: ImmutableList[Any] = box[0]
        self._former[read] = [(items.runs, items.starts, box), *former[:1]]
        return shown


def is_only_holder(box: list[Any]) -> bool:
    """Whether nothing but `box` refers to its one item."""
    return sys.getrefcount(box[0]) == 2  # The other is the argument.


def frozen(items: Sequence[Any]) -> Any:
    """The stored form of checked items."""
    if len(items) > SHORT:
        return Runs(own_runs(items))
    return tuple(items) if PLAIN.issuperset(map(type, items)) else ImmutableList(items)


def listed(items: Any, read: Read = None) -> ImmutableList[Any]:
    """The public form of a stored list."""
    if type(items) is Runs:
        return items.listed(read)
    if type(items) is ImmutableList and read is None:
        return items
    return ImmutableList(items[:] if read is None else map(read, items[:]))
