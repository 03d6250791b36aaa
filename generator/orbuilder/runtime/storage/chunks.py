"""Frozen lists whose versions share the chunks that they have in common."""

from __future__ import annotations

import bisect
import itertools
import math
import operator
import sys
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final, TypeAlias, TypeVar

from ..containers import ImmutableList

T = TypeVar("T")

SHORT: Final = 128
"""An edit copies a list of up to so many items. A longer one is cut into chunks."""

Convert: TypeAlias = Callable[[Any], Any] | None
"""Turns a stored item into the public one, where they differ."""


def chunk_size(count: int) -> int:
    """An edit copies one chunk and the list of all chunks, so this balances the two."""
    return max(SHORT, math.isqrt(count))


class Chunk:
    """Some neighbouring items of `source`, which never changes."""

    __slots__ = ("_known", "is_complete", "is_parsed", "size", "source", "start")

    def __init__(self, source: Any, start: int, size: int, is_parsed: bool) -> None:
        self.source = source
        self.start = start
        self.size = size
        self.is_parsed = is_parsed
        """Whether `source` is the list as it was parsed."""
        self.is_complete = False
        """Whether its messages are known to have their required fields."""
        self._known: dict[Any, Any] = {}

    def items(self) -> Any:
        return self.source[self.start : self.start + self.size]

    def once(self, function: Callable[..., T], *arguments: Any) -> T:
        """`function(*arguments, items)`, worked out once for all versions."""
        if (key := (function, *arguments)) not in self._known:
            self._known[key] = function(*arguments, self.items())
        result: T = self._known[key]
        return result

    def public(self, convert: Convert) -> Any:
        return self.items() if convert is None else self.once(_converted, convert)


def _converted(convert: Callable[[Any], Any], items: Any) -> list[Any]:
    return list(map(convert, items))


def chunks_of(items: Any, is_parsed: bool = False) -> Sequence[Chunk]:
    if type(items) is ChunkedList:
        return items.chunks
    count, size = len(items), chunk_size(len(items))
    starts = range(0, count, size)
    return [Chunk(items, at, min(size, count - at), is_parsed) for at in starts]


def whole_chunk(items: Sequence[Any]) -> Chunk:
    """A chunk with its own copy of the items, which keeps no longer list alive."""
    return Chunk(tuple(items), 0, len(items), False)


def own_chunks(items: Sequence[Any]) -> list[Chunk]:
    return [whole_chunk(chunk.items()) for chunk in chunks_of(items)]


def changed_stretches(items: Any) -> Iterator[tuple[int, Any]]:
    """The position and the items of each part that does not lie as it was parsed."""
    if type(items) is not ChunkedList:
        yield 0, items
        return
    for start, chunk in zip(items.starts, items.chunks, strict=True):
        if not chunk.is_parsed or chunk.start != start:
            yield start, chunk.items()


def unshared(
    old: Sequence[Chunk], new: Sequence[Chunk]
) -> tuple[int, list[Any], list[Any]]:
    """How many items both start with, and each one's items between the shared ends."""
    head = sum(itertools.takewhile(bool, map(operator.is_, old, new)))
    skipped, old, new = sum(map(_size, old[:head])), old[head:], new[head:]
    tail = sum(itertools.takewhile(bool, map(operator.is_, old[::-1], new[::-1])))
    left, right = (ChunkedList(each[: len(each) - tail]) for each in (old, new))
    return skipped, list(left), list(right)


class ChunkedList(Sequence[Any]):
    """A long list. It shares each chunk that was not edited with other versions."""

    __slots__ = ("_public", "_recycler", "_size", "chunks", "starts")

    def __init__(
        self, chunks: Sequence[Chunk], recycler: Recycler | None = None
    ) -> None:
        self.chunks = chunks
        self.starts = [0, *itertools.accumulate(map(_size, chunks))]
        self._size = self.starts.pop()
        self._recycler = recycler and weakref.ref(recycler)
        self._public: dict[Convert, ImmutableList[Any]] = {}

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: Any) -> Any:
        at = range(self._size)[index]
        if isinstance(at, range):
            return [self[each] for each in at]
        place = bisect.bisect_right(self.starts, at) - 1
        chunk = self.chunks[place]
        return chunk.source[chunk.start + at - self.starts[place]]

    def __iter__(self) -> Iterator[Any]:
        return itertools.chain.from_iterable(map(Chunk.items, self.chunks))

    def public(self, convert: Convert) -> ImmutableList[Any]:
        if convert not in self._public:
            recycler = (self._recycler and self._recycler()) or Recycler()
            self._public[convert] = recycler.public(self, convert)
        return self._public[convert]


_overwrite: Final[Any] = list.__setitem__
_size: Final = operator.attrgetter("size")


class Recycler:
    """Makes the public lists of one builder's versions, each from the one before.

    If nobody holds the former list any more, nobody can see it change. So it is patched
    in place, and reading a list between edits costs no more than the edits.
    """

    __slots__ = ("__weakref__", "_former")

    def __init__(self) -> None:
        self._former: dict[Convert, tuple[Sequence[Chunk], list[int], list[Any]]] = {}

    def public(self, items: ChunkedList, convert: Convert) -> ImmutableList[Any]:
        # Taken out, so that no other thread patches it too.
        chunks, starts, box = self._former.pop(convert, ((), [], []))
        if (
            COUNTS_REFERENCES
            and 0 < len(chunks) == len(items.chunks)
            and _is_only_holder(box)
            # `heapq` may have written to it.
            and len(box[0]) == starts[-1] + chunks[-1].size
        ):
            differ = map(operator.is_not, chunks, items.chunks)
            for place in reversed([*itertools.compress(itertools.count(), differ)]):
                span = slice(starts[place], starts[place] + chunks[place].size)
                _overwrite(box[0], span, items.chunks[place].public(convert))
        else:
            box = [ImmutableList()]
            for chunk in items.chunks:
                _overwrite(box[0], slice(len(box[0]), None), chunk.public(convert))
        public: ImmutableList[Any] = box[0]
        self._former[convert] = items.chunks, items.starts, box
        return public


def _is_only_holder(box: list[Any]) -> bool:
    """Whether nothing but `box` refers to its one item."""
    return sys.getrefcount(box[0]) == 2  # The other reference is the argument.


def counts_references() -> bool:
    """Whether this interpreter counts references as `_is_only_holder` expects."""
    box: list[Any] = [[]]
    if not (hasattr(sys, "getrefcount") and _is_only_holder(box)):
        return False
    second_holder = box[0]
    return not _is_only_holder(box) and second_holder is box[0]


COUNTS_REFERENCES: Final = counts_references()
