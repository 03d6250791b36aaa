"""The one interface to a field's list, whichever form that has.

- In a base, it is the back end's own list, which `ParsedMessages` may wrap.
- Beside a base, it is a `tuple` if it is short, and else a `ChunkedList`.
- While a builder edits a long list or has child builders in it, it is a `ListDraft`.

No stored list is ever one that a caller holds, because `heapq` can write to those.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, Final

from .. import state
from ..containers import ImmutableList
from ..state import NO_DETAILS, ONLY_BASE, S, State
from . import chunks
from .chunks import Chunk, ChunkedList, Convert, chunks_of
from .drafts import ListDraft
from .parsed import ParsedMessages

WHOLE: Final = slice(None)
"""The back end's lists give a slice much faster than they iterate."""


def new_list(items: Sequence[Any]) -> Sequence[Any]:
    """The stored form of checked items."""
    if len(items) > chunks.SHORT:
        return ChunkedList(chunks.own_chunks(items))
    return tuple(items)


class ListAccess(state.CollectionAccess):
    """Reads and edits a list. The caller checks indexes and items."""

    default = ()
    cls: Any = None
    builder_class: Any = None
    """The classes of its items and of their live builders, if they are messages."""

    def parsed(self, message: State) -> Any:
        bases = getattr(message._base, self.key)
        if self.cls is None:
            return bases
        # Reuse the messages that the property made, unless `heapq` wrote to its list.
        if (cached := self.cached(message)) and len(cached) == len(bases):
            if all(map(_is_only, cached, bases[WHOLE])):
                return tuple(cached)
        details = state.details_of_parts(message)
        if len(bases) > chunks.SHORT:
            return ParsedMessages(bases, partial(state.wrap_all, self.cls, details))
        return tuple(state.wrap_all(self.cls, details, bases[WHOLE]))

    def frozen(self, source: State) -> Any:
        items = self.stored(source)
        return items.freeze(1) if type(items) is ListDraft else items

    def chunks(self, source: State) -> Sequence[Chunk]:
        """The items, in parts that other versions of the list may share."""
        items = self.frozen(source)
        if len(items) > chunks.SHORT and self.is_parsed(source):
            return self.once(
                source, (self.key, Chunk), lambda _: chunks_of(items, True)
            )
        return chunks_of(items)

    def listed(self, source: State, convert: Convert = None) -> ImmutableList[Any]:
        """The list for a caller. A builder, which has no slot, shares a long one."""
        items = self.frozen(source)
        if (size := len(items)) <= chunks.SHORT or type(source) is self.caching_class:
            return _copied(items, convert)
        if type(items) is ChunkedList:
            if (shared := items.listed.get(convert)) is None:
                shared = items.listed[convert] = _copied(items, convert)
        else:
            name = self.key, convert
            shared = self.once(source, name, lambda _: _copied(items, convert))
        # Others were given this list too, and `heapq` may have resized it.
        return shared if len(shared) == size else _copied(items, convert)

    def draft(self, builder: State) -> ListDraft:
        """The items, for an edit that is sure to follow."""
        items = builder._values.get(self.key)
        if type(items) is ListDraft:
            if builder.__built__ is not None:
                state.touch(builder)
            return items
        draft = ListDraft(builder, self.chunks(builder), self.builder_class)
        self.store_live(builder, draft)
        return draft

    def adopted(self, builder: State, items: Sequence[Any]) -> Sequence[Any]:
        """The form in which a builder may hold these messages."""
        for item in items:
            if item.__details__ is not NO_DETAILS:
                return tuple([self.adopt(builder, item) for item in items])
        return items

    def extend(self, builder: S, items: Sequence[Any]) -> S:
        if self.cls is not None:
            items = self.adopted(builder, items)
        was = builder._values.get(self.key)
        if was is None:
            was = () if builder._base is builder._layout.empty else self.stored(builder)
        if type(was) is not ListDraft and len(was) + len(items) <= chunks.SHORT:
            return self.store(builder, (*was[WHOLE], *items))
        self.draft(builder).extend(items)
        return builder

    def replace(self, builder: State, index: Any, stored: Any) -> None:
        self.replace_in(builder, self.stored(builder), index, stored)

    def replace_in(self, builder: State, was: Any, index: int, stored: Any) -> None:
        """The same, for a caller that has the stored list at hand."""
        if self.cls is not None:
            stored = self.adopt(builder, stored)
        if type(was) is not ListDraft and len(was) < chunks.SHORT:
            items = [*was[WHOLE]]
            items[index] = stored
            self.store(builder, tuple(items))
        else:
            self.draft(builder).replace(index, stored)

    def or_builders(self, source: State) -> ImmutableList[Any]:
        """The messages, each as its live builder if it has one."""
        items = self.edited(source)
        if type(items) is ListDraft:
            return items.as_they_are()
        listed: ImmutableList[Any] | None = self.cached(source)
        return self.read(source) if listed is None else listed

    def detached(self, stored: Any, copy: State) -> Any:
        if self.cls is not None:
            return new_list(tuple(map(state.detached, stored)))
        if type(stored) is not ChunkedList:
            return stored
        moved = {chunk.start: chunk for chunk in self.chunks(copy)}
        return ChunkedList(
            [moved[c.start] if c.is_parsed else c for c in stored.chunks]
        )


def _is_only(message: object, base: object) -> bool:
    """Whether it is a message of that very base, with no edits."""
    if not isinstance(message, State):
        return False
    return message._base is base and message._values is ONLY_BASE


def _copied(items: Any, convert: Convert) -> ImmutableList[Any]:
    every = items[WHOLE]
    return ImmutableList(every if convert is None else map(convert, every))
