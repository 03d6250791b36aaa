"""Frozen lists whose versions share the chunks that they have in common."""

from __future__ import annotations

import bisect
import functools
import itertools
import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final, TypeAlias

from ..containers import ImmutableList

SHORT: Final = 128
"""An edit copies a list of up to so many items. A longer one is cut into chunks."""

Convert: TypeAlias = Callable[[Any], Any] | None
"""Turns a stored item into the public one, where they differ."""


def chunk_size(count: int) -> int:
    """An edit copies one chunk and the list of all chunks, so this balances the two."""
    return max(SHORT, math.isqrt(count))


class Chunk:
    """Some neighbouring items of `source`, which never changes."""

    __slots__ = ("is_complete", "is_parsed", "size", "source", "start")

    def __init__(self, source: Any, start: int, size: int, is_parsed: bool) -> None:
        self.source = source
        self.start = start
        self.size = size
        self.is_parsed = is_parsed
        """Whether `source` is the list as it was parsed."""
        self.is_complete = False
        """Whether its messages are known to have their required fields."""

    def items(self) -> Any:
        return self.source[self.start : self.start + self.size]


def chunks_of(items: Any, is_parsed: bool = False) -> Sequence[Chunk]:
    if type(items) is ChunkedList:
        return items.chunks
    if (count := len(items)) <= SHORT:
        return [Chunk(items, 0, count, is_parsed)] if count else []
    size = chunk_size(count)
    starts = range(0, count, size)
    return [Chunk(items, at, min(size, count - at), is_parsed) for at in starts]


def whole_chunk(items: Sequence[Any]) -> Chunk:
    """A chunk with its own copy of the items, which keeps no longer list alive."""
    return Chunk(tuple(items), 0, len(items), False)


def own_chunks(items: Sequence[Any]) -> list[Chunk]:
    return [whole_chunk(chunk.items()) for chunk in chunks_of(items)]


def changed_stretches(items: Any) -> list[tuple[int, Any]]:
    """The position and the items of each part that does not lie as it was parsed."""
    if type(items) is not ChunkedList:
        return [(0, items)]
    return [
        (start, chunk.items())
        for start, chunk in zip(items.starts, items.chunks, strict=True)
        if not chunk.is_parsed or chunk.start != start
    ]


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

    __slots__ = ("_size", "chunks", "listed", "starts")

    def __init__(self, chunks: Sequence[Chunk]) -> None:
        self.chunks = chunks
        self.starts = [0, *itertools.accumulate(map(_size, chunks))]
        self._size = self.starts.pop()
        self.listed: dict[Convert, ImmutableList[Any]] = {}
        """What builders have given their callers for it."""

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: Any) -> Any:
        if index == slice(None):
            return functools.reduce(operator.iadd, map(Chunk.items, self.chunks), [])
        at = range(self._size)[index]
        if isinstance(at, range):
            return [self[each] for each in at]
        place = bisect.bisect_right(self.starts, at) - 1
        chunk = self.chunks[place]
        return chunk.source[chunk.start + at - self.starts[place]]

    def __iter__(self) -> Iterator[Any]:
        return itertools.chain.from_iterable(map(Chunk.items, self.chunks))


_size: Final = operator.attrgetter("size")
