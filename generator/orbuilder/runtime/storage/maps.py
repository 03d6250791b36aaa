"""The one interface to a field's map, and the forms that it is stored in."""

from __future__ import annotations

import itertools
import weakref
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

from .. import state
from ..state import State
from .chunks import chunk_size

Score: TypeAlias = Callable[[Any, Any], int]
"""Gives a number for a key and its value."""


class Entries(Mapping[Any, Any]):
    """A map as a dict that its versions share, and the changes that were made since."""

    def __init__(self, shared: dict[Any, Any]) -> None:
        self._shared = shared
        self._put: dict[Any, Any] = {}
        self._removed: set[Any] = set()
        """Keys of the shared dict. One that is put again comes last, as in a dict."""
        self._size = len(shared)
        self._totals: dict[Score, int] = {}
        self._keys: list[Any] | None = None
        """The keys in order. A later version may have added its own at the end."""

    def __len__(self) -> int:
        return self._size

    def __contains__(self, key: object) -> bool:
        return key in self._put or (key in self._shared and key not in self._removed)

    def __getitem__(self, key: Any) -> Any:
        if key in self._put or key in self._removed:
            return self._put[key]
        return self._shared[key]

    def __iter__(self) -> Iterator[Any]:
        shared, removed = self._shared, self._removed
        added = (key for key in self._put if key not in shared or key in removed)
        return itertools.chain(
            itertools.filterfalse(removed.__contains__, shared), added
        )

    def items(self) -> Any:
        return self._merged().items()

    def _merged(self) -> dict[Any, Any]:
        if not self._put and not self._removed:
            return self._shared
        merged = self._shared.copy()
        for key in self._removed:
            del merged[key]
        merged.update(self._put)
        return merged

    def key_at(self, index: int) -> Any:
        if self._keys is None:
            self._keys = list(self._merged())
        return self._keys[index]

    def total(self, score: Score) -> int:
        """The sum of the entries' scores. Later versions keep it up to date."""
        if score not in self._totals:
            self._totals[score] = sum(itertools.starmap(score, self.items()))
        return self._totals[score]

    def next_version(self) -> Entries:
        """A copy to edit. Its changes stay few, so that the next copy is cheap too."""
        if len(self._put) + len(self._removed) > chunk_size(len(self._shared)):
            version = Entries(self._merged())
        else:
            version = Entries(self._shared)
            version._put, version._removed = self._put.copy(), self._removed.copy()
        version._size, version._keys = self._size, self._keys
        version._totals = self._totals.copy()
        return version

    def change(self, key: Any, value: Any) -> None:
        """Put a value, or with None remove it. Only for a version that nobody holds."""
        was = self[key] if key in self else None
        for score in self._totals:
            self._totals[score] += 0 if value is None else score(key, value)
            self._totals[score] -= 0 if was is None else score(key, was)
        if step := (value is not None) - (was is not None):
            keys = self._keys if step > 0 else None
            if keys and len(keys) == self._size:
                keys.append(key)
            # Another version, even in another thread, may have added its key first.
            self._keys = keys if keys and keys[self._size] == key else None
            self._size += step
        if value is not None:
            self._put[key] = value
            return
        self._put.pop(key, None)
        if key in self._shared:
            self._removed.add(key)


class _EntryLink(state.ParentLink):
    key: Any
    stale: set[Any]

    def child_changed(self) -> None:
        self.stale.add(self.key)


class MapDraft(state.Draft):
    """The map that a builder owns while it edits it, with its live child builders."""

    levels = 2

    def __init__(self, entries: Entries) -> None:
        self._entries = entries
        self._is_frozen = True
        self._children: dict[Any, Any] = {}
        self._stale: set[Any] = set()
        """The keys whose child builders have changed since their last snapshot."""

    def __len__(self) -> int:
        return len(self._entries)

    def _change(self, key: Any, value: Any) -> None:
        if self._is_frozen:
            self._entries, self._is_frozen = self._entries.next_version(), False
        self._entries.change(key, value)

    def put(self, key: Any, value: Any) -> None:
        """None removes the key."""
        self._children.pop(key, None)
        self._change(key, value)

    def child_builder(self, owner: State, key: Any, default: State) -> Any:
        if key not in self._children:
            if key not in self._entries:
                self._change(key, default)
            link = _EntryLink(weakref.ref(owner))
            link.key, link.stale = key, self._stale
            self._children[key] = state.open_child(self._entries[key], link)
        return self._children[key]

    def current(self, depth: int) -> Entries:
        """The entries as they are now, which the next edit may change."""
        for key in [key for key in self._stale if key in self._children]:
            self._change(key, message := state.snapshot(self._children[key], depth))
            self.height = max(self.height, state.tallest([message]))
        self._stale.clear()
        return self._entries

    def freeze(self, depth: int) -> Entries:
        entries, self._is_frozen = self.current(depth), True
        return entries


class MapAccess(state.CollectionAccess):
    """Reads and edits a map. The caller checks keys and values."""

    default = Entries({})
    levels = 2

    def parsed(self, message: State) -> Entries:
        """In key order, since the back end's differs from one process to the next."""
        items = self.unwrapped(message)
        keys = sorted(items)
        values = [items[key] for key in keys]
        if self.cls is not None:
            values = self.wrapper(message)(values)
        return Entries(dict(zip(keys, values, strict=True)))

    def current(self, source: State) -> Entries:
        """The entries, to look something up in. Unlike `frozen`, not to keep."""
        items = self.stored(source)
        entries: Entries = items.current(2) if type(items) is MapDraft else items
        return entries

    def frozen(self, source: State) -> Entries:
        """The entries, in a form that never changes."""
        items = self.stored(source)
        entries: Entries = items.freeze(2) if type(items) is MapDraft else items
        return entries

    def draft(self, builder: State) -> MapDraft:
        """The entries, for an edit that is sure to follow."""
        items = self.stored(builder)
        draft = items if type(items) is MapDraft else MapDraft(items)
        self.store_live(builder, draft)
        return draft

    def _adopted(self, target: State, stored: Any) -> Any:
        self.adopt_entry(target)
        return stored if self.cls is None else self.adopt(target, stored)

    def replace(self, builder: State, index: Any, stored: Any) -> None:
        self.draft(builder).put(index, self._adopted(builder, stored))

    def fill(self, target: State, pairs: list[tuple[Any, Any]]) -> None:
        """Give a message that is being constructed its map."""
        self.store(target, Entries({k: self._adopted(target, v) for k, v in pairs}))

    def detached(self, stored: Any, copy: State) -> Any:
        if self.cls is None:
            return stored
        return Entries({key: state.detached(value) for key, value in stored.items()})
