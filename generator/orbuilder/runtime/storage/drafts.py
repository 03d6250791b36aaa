"""The list that a builder owns while it edits it. Its items may be child builders."""

from __future__ import annotations

import bisect
import itertools
import weakref
from collections.abc import Sequence
from typing import Any

from .. import state
from ..containers import ImmutableList
from ..state import State
from . import chunks
from .chunks import Chunk, ChunkedList, chunk_size, own_chunks, whole_chunk
from .parsed import ParsedMessages


class _ChunkLink(state.ParentLink):
    """What the child builders in one open chunk share."""

    __slots__ = ("frozen",)

    frozen: Chunk | None
    """What the chunk was last frozen as, until it or one of them changes."""

    def child_changed(self) -> None:
        self.frozen = None


class _OpenChunk:
    """A chunk that is being edited."""

    start = 0
    has_only_builders = False

    def __init__(self, items: list[Any], owner: weakref.ref[Any]) -> None:
        self.source = items
        self.link = link = _ChunkLink()
        link.builder, link.frozen = owner, None

    def items(self) -> list[Any]:
        return self.source


class ListDraft(state.Draft):
    """Chunks, each copied at its first edit. `ListAccess.draft` gives one to edit."""

    _frozen: ChunkedList | None = None
    _listed: ImmutableList[Any] | None = None
    """What `as_they_are` gave, until an item is added, removed or replaced."""
    _has_only_builders = False

    def __init__(self, owner: State, parts: Sequence[Chunk], builder: Any) -> None:
        self._owner = weakref.ref(owner)
        self._builder_class = builder
        self._chunks: list[Any] = []
        self._starts: list[int] = []
        self._size = 0
        self._add_chunks(parts)

    def _add_chunks(self, parts: Sequence[Chunk]) -> None:
        self._chunks += parts
        for chunk in parts:
            self._starts.append(self._size)
            self._size += chunk.size

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: int) -> Any:
        place = bisect.bisect_right(self._starts, index) - 1
        chunk = self._chunks[place]
        return chunk.source[chunk.start + index - self._starts[place]]

    def _open(self, place: int) -> _OpenChunk:
        chunk = self._chunks[place]
        if type(chunk) is Chunk:
            chunk = self._chunks[place] = _OpenChunk([*chunk.items()], self._owner)
        self._listed = chunk.link.frozen = None
        self._has_only_builders = chunk.has_only_builders = False
        opened: _OpenChunk = chunk
        return opened

    def _locate(self, index: int) -> tuple[int, _OpenChunk, int]:
        place = bisect.bisect_right(self._starts, index) - 1
        return place, self._open(place), index - self._starts[place]

    def replace(self, index: int, item: Any) -> None:
        _, chunk, offset = self._locate(index)
        chunk.source[offset] = item

    def extend(self, items: Sequence[Any]) -> None:
        if len(items) >= (size := chunk_size(self._size)):
            self._listed, self._has_only_builders = None, False
            return self._add_chunks(own_chunks(items))
        if items and (not self._chunks or self._size - self._starts[-1] >= size):
            self._chunks.append(_OpenChunk([], self._owner))
            self._starts.append(self._size)
        if items:
            self._open(-1).source += items
            self._size += len(items)

    def insert(self, index: int, item: Any) -> None:
        if index == self._size:
            return self.extend((item,))
        place, chunk, offset = self._locate(index)
        chunk.source.insert(offset, item)
        self._shift(place, 1)
        if len(chunk.source) > 2 * (half := chunk_size(self._size)):
            rest = _OpenChunk(chunk.source[half:], self._owner)
            del chunk.source[half:]
            for child in rest.source:
                if type(child) is self._builder_class:
                    child.__parent__ = rest.link
            self._chunks.insert(place + 1, rest)
            self._starts.insert(place + 1, self._starts[place] + half)

    def remove(self, index: int) -> None:
        place, chunk, offset = self._locate(index)
        del chunk.source[offset]
        self._shift(place, -1)
        if not chunk.source:
            del self._chunks[place], self._starts[place]

    def _shift(self, place: int, step: int) -> None:
        self._size += step
        self._starts[place + 1 :] = map(step.__add__, self._starts[place + 1 :])

    def child_builder(self, index: int) -> Any:
        """Put a live builder in the place of the message at `index`."""
        _, chunk, offset = self._locate(index)
        chunk.source[offset] = state.open_child(chunk.source[offset], chunk.link)
        return chunk.source[offset]

    def child_builders(self) -> ImmutableList[Any]:
        """A live builder for each item."""
        for place, chunk in enumerate(() if self._has_only_builders else self._chunks):
            if type(chunk) is Chunk or not chunk.has_only_builders:
                chunk = self._open_children(place)
                chunk.has_only_builders = True
        self._has_only_builders = True
        return self.as_they_are()

    def _open_children(self, place: int) -> _OpenChunk:
        was, cls = self._chunks[place], self._builder_class
        if type(was.source) is ParsedMessages:
            if bases := was.source.unread(slice(was.start, was.start + was.size)):
                chunk = self._chunks[place] = _OpenChunk([], self._owner)
                chunk.source = state.open_parsed(bases, cls, chunk.link)
                return self._open(place)
        chunk = self._open(place)
        for at, item in enumerate(chunk.source):
            if type(item) is not cls:
                chunk.source[at] = state.open_child(item, chunk.link)
        return chunk

    def as_they_are(self) -> ImmutableList[Any]:
        """The items, each as its live builder if it has one."""
        if self._listed is None:
            parts = (chunk.items() for chunk in self._chunks)
            self._listed = ImmutableList(itertools.chain.from_iterable(parts))
        return self._listed

    def freeze(self, depth: int) -> Sequence[Any]:
        if self._size <= chunks.SHORT:
            items: tuple[Any, ...] = ()
            for each in self._chunks:
                items += self._messages(each.items(), depth)
            return items
        parts = [
            each if type(each) is Chunk else each.link.frozen or self._copy(each, depth)
            for each in self._chunks
        ]
        if self._frozen is None or parts != self._frozen.chunks:
            self._frozen = ChunkedList(parts)
        return self._frozen

    def _copy(self, chunk: _OpenChunk, depth: int) -> Chunk:
        chunk.link.frozen = whole_chunk(self._messages(chunk.source, depth))
        return chunk.link.frozen

    def _messages(self, items: Sequence[Any], depth: int) -> tuple[Any, ...]:
        """The items, with its snapshot in the place of each child builder."""
        found, cls = [*items], self._builder_class
        for at, item in enumerate(found if cls else ()):
            if type(item) is cls:
                found[at] = item.__built__ or state.snapshot(item, depth)
        return tuple(found)
