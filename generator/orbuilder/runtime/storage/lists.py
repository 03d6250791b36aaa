"""The one interface to a field's list, whichever form that has.

- As parsed, it is the back end's own list, or `ParsedMessages`.
- If it is short, it is a `tuple` or a `list` that is never changed. See `new_list`.
- If it is long, it is a `ChunkedList`.
- While a builder edits a long list or has child builders in it, it is a `ListDraft`.

No stored list is ever one that a caller holds, because `heapq` can write to those.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from .. import state
from ..containers import ImmutableList
from ..state import S, State
from . import chunks
from .chunks import Chunk, ChunkedList, Convert, chunks_of
from .drafts import ListDraft
from .parsed import ParsedMessages

PLAIN: Final = frozenset({bool, bytes, float, int, str})
"""The types of the single values that the back end takes as they are."""

# Python changes the bits of a signalling NaN, so the encoder must look at each float.
_PLAIN_ITEMS: Final = PLAIN - {float}


def new_list(items: Sequence[Any]) -> Sequence[Any]:
    """The stored form of checked items. A tuple is one that the back end can take."""
    if len(items) > chunks.SHORT:
        return ChunkedList(chunks.own_chunks(items))
    return tuple(items) if _PLAIN_ITEMS.issuperset(map(type, items)) else list(items)


class ListAccess(state.CollectionAccess):
    """Reads and edits a list. The caller checks indexes and items."""

    default = ()
    cls = builder_class = None
    """The classes of its items and of their live builders, if they are messages."""

    def parsed(self, message: State) -> Any:
        bases = self.unwrapped(message)
        if self.cls is None:
            return bases
        # Reuse the messages that the property made, unless `heapq` wrote to its list.
        if (cached := self.cached(message)) and len(cached) == len(bases):
            if all(map(state.is_only, cached, bases[:])):
                return list(cached)
        if len(bases) > chunks.SHORT:
            return ParsedMessages(bases, self.wrapper(message))
        return self.wrapper(message)(bases[:])

    def frozen(self, source: State) -> Any:
        """The items, in a form that never changes."""
        items = self.stored(source)
        return items.freeze(1) if type(items) is ListDraft else items

    def chunks(self, source: State) -> Sequence[Chunk]:
        """The items, in parts that other versions of the list may share."""
        items = self.frozen(source)
        if self.is_parsed(source) and len(items) > chunks.SHORT:
            return self.once(
                source, (self.key, Chunk), lambda _: chunks_of(items, True)
            )
        return chunks_of(items)

    def listed(self, source: State, convert: Convert = None) -> ImmutableList[Any]:
        """The list for a caller. A long one is made only once."""
        items = self.frozen(source)
        if (size := len(items)) <= chunks.SHORT:
            return _copied(items, convert)
        if type(items) is ChunkedList:
            shared = items.public(convert)
        else:
            name = self.key, convert
            shared = self.once(source, name, lambda _: _copied(items, convert))
        # Other versions were given this list too, and `heapq` may have resized it.
        return shared if len(shared) == size else _copied(items, convert)

    def draft(self, builder: State) -> ListDraft:
        """The items, for an edit that is sure to follow."""
        items = self.edited(builder)
        if type(items) is ListDraft:
            state.touch(builder)
            return items
        draft = ListDraft(builder, self.chunks(builder), self.builder_class)
        self.store_live(builder, draft)
        return draft

    def fill(self, target: State, items: Sequence[Any]) -> None:
        """Give a message that is being constructed its list."""
        self.store(target, new_list(self._adopted(target, items)))

    def _adopted(self, target: State, items: Sequence[Any]) -> Sequence[Any]:
        if self.cls is None:
            return items
        return [self.adopt(target, item) for item in items]

    def extend(self, builder: S, items: Sequence[Any]) -> S:
        items = self._adopted(builder, items)
        if _is_short(was := self.stored(builder)):
            return self.store(builder, new_list((*was[:], *items)))
        self.draft(builder).extend(items)
        return builder

    def replace(self, builder: State, index: Any, stored: Any) -> None:
        (stored,) = self._adopted(builder, (stored,))
        if _is_short(was := self.stored(builder)):
            self.store(builder, new_list((*was[:index], stored, *was[index + 1 :])))
        else:
            self.draft(builder).replace(index, stored)

    def or_builders(self, source: State) -> ImmutableList[Any]:
        """The messages, each as its live builder if it has one."""
        items = self.edited(source)
        return items.as_they_are() if type(items) is ListDraft else self.listed(source)

    def detached(self, stored: Any, copy: State) -> Any:
        if self.cls is not None:
            return new_list(list(map(state.detached, stored)))
        if type(stored) is not ChunkedList:
            return stored
        moved = {chunk.start: chunk for chunk in self.chunks(copy)}
        return ChunkedList(
            [moved[c.start] if c.is_parsed else c for c in stored.chunks]
        )


def _is_short(items: Any) -> bool:
    return type(items) is not ListDraft and len(items) < chunks.SHORT


def _copied(items: Any, convert: Convert) -> ImmutableList[Any]:
    # The back end's lists give a slice much faster than they iterate.
    return ImmutableList(items[:] if convert is None else map(convert, items[:]))
