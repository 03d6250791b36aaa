"""The one interface to a field's map, and the forms that it is stored in."""

from __future__ import annotations

import itertools
import weakref
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, TypeAlias

from .. import state
from ..state import S, State
from .chunks import chunk_size

Score: TypeAlias = Callable[[Any], int]
"""Gives a number for a value."""


class Entries(Mapping[Any, Any]):
    """A map as a dict that its versions share, and the changes that were made since."""

    # Until `next_version` gives it its own, a map has the empty ones of the class.
    _put: dict[Any, Any] = {}
    _removed: set[Any] = set()
    """Keys of the shared dict. One that is put again comes last, as in a dict."""
    _keys: list[Any] | None = None
    """The keys in order. A later version may have added its own at the end."""
    _total: tuple[Score, int] | None = None

    def __init__(self, shared: dict[Any, Any] | ParsedEntries) -> None:
        self._shared = shared
        self._size = len(shared)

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
        return self.merged().items()

    def values(self) -> Any:
        return self.merged().values()

    def merged(self) -> dict[Any, Any]:
        shared = self._shared
        merged = shared if isinstance(shared, dict) else shared.merged()
        if not self._put and not self._removed:
            return merged
        merged = merged.copy()
        for key in self._removed:
            del merged[key]
        merged.update(self._put)
        return merged

    def changes(self, parsed: object) -> tuple[set[Any], dict[Any, Any]] | None:
        """The keys removed from a base's map and the entries put, if that says all."""
        if isinstance(self._shared, dict) or self._shared._items is not parsed:
            return None
        return self._removed, self._put

    def key_at(self, index: int) -> Any:
        if self._keys is None:
            self._keys = list(self.merged())
        return self._keys[index]

    def total(self, score: Score) -> int:
        """The sum of the values' scores. Later versions keep it up to date."""
        if self._total is None or self._total[0] is not score:
            self._total = score, sum(map(score, self.values()))
        return self._total[1]

    def next_version(self) -> Entries:
        """A copy to edit. Its changes stay few, so that the next copy is cheap too."""
        if len(self._put) + len(self._removed) > chunk_size(len(self._shared)):
            version = Entries(self.merged())
            version._put, version._removed = {}, set()
        else:
            version = Entries(self._shared)
            version._put, version._removed = self._put.copy(), self._removed.copy()
        version._size, version._keys = self._size, self._keys
        version._total = self._total
        return version

    def change(self, key: Any, value: Any) -> None:
        """Put a value, or with None remove it. Only for a version that nobody holds."""
        was = self[key] if key in self else None
        if self._total is not None:
            score, total = self._total
            total += 0 if value is None else score(value)
            self._total = score, total - (0 if was is None else score(was))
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


class ParsedEntries(Entries):
    """A map in a base. Until it is needed whole, a key is looked up where it lies."""

    def __init__(
        self, items: Any, key_class: type, wrap: Callable[[list[Any]], list[Any]]
    ) -> None:
        self._items, self._key_class, self._wrap = items, key_class, wrap
        self._size = len(items)
        self._made: dict[Any, Any] = {}

    def __getattr__(self, name: str) -> Any:
        """Makes `_shared`, in key order: the back end's differs between processes."""
        if name != "_shared":
            raise AttributeError(name)
        keys = sorted(self._items)
        values = self._wrap([*map(self._items.__getitem__, keys)])
        self._shared = dict(zip(keys, values, strict=True))
        self._shared.update(self._made.copy())
        return self._shared

    def __contains__(self, key: object) -> bool:
        if type(key) is not self._key_class:  # The back end would convert it.
            return key in self._shared
        try:
            return key in self._items
        except ValueError:
            return False

    def __getitem__(self, key: Any) -> Any:
        if "_shared" in vars(self) or type(key) is not self._key_class:
            return self._shared[key]
        if key not in self._made:
            if key not in self:
                raise KeyError(key)
            self._made[key] = self._wrap([self._items[key]])[0]
        return self._made[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._shared)

    def next_version(self) -> Entries:
        version = Entries(self)
        version._put, version._removed = {}, set()
        version._keys, version._total = self._keys, self._total
        return version


class _EntryLink(state.ParentLink):
    key: Any
    stale: set[Any]

    def child_changed(self) -> None:
        self.stale.add(self.key)


class MapDraft(state.Draft):
    """The map that a builder owns while it edits it, with its live child builders."""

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
            link = _EntryLink()
            link.builder, link.key, link.stale = weakref.ref(owner), key, self._stale
            self._children[key] = state.open_child(self._entries[key], link)
        return self._children[key]

    def current(self, depth: int) -> Entries:
        """The entries as they are now, which the next edit may change."""
        for key in [key for key in self._stale if key in self._children]:
            self._change(key, state.snapshot(self._children[key], depth + 1))
        self._stale.clear()
        return self._entries

    def freeze(self, depth: int) -> Entries:
        entries, self._is_frozen = self.current(depth), True
        return entries


class MapAccess(state.CollectionAccess):
    """Reads and edits a map. The caller checks keys and values."""

    key_type: Any
    default = Entries({})
    levels = 2

    def parsed(self, message: State) -> Entries:
        wrap: Any = list
        if self.cls is not None:
            wrap = partial(state.wrap_all, self.cls, state.details_of_parts(message))
        return ParsedEntries(
            getattr(message._base, self.key), self.key_type.exact, wrap
        )

    def current(self, source: State) -> Entries:
        """The entries, to look something up in. Unlike `frozen`, not to keep."""
        items = self.stored(source)
        entries: Entries = items.current(1) if type(items) is MapDraft else items
        return entries

    def frozen(self, source: State) -> Entries:
        items = self.stored(source)
        entries: Entries = items.freeze(1) if type(items) is MapDraft else items
        return entries

    def draft(self, builder: State) -> MapDraft:
        """The entries, for an edit that is sure to follow."""
        items = self.stored(builder)
        draft = items if type(items) is MapDraft else MapDraft(items)
        self.store_live(builder, draft)
        return draft

    def adopted(self, builder: State, items: dict[Any, Any]) -> dict[Any, Any]:
        """The form in which a builder may hold these entries."""
        if self.cls is None:
            return items
        return {key: self.adopt(builder, value) for key, value in items.items()}

    def update(self, builder: S, items: dict[Any, Any]) -> S:
        """Put all of a dict, which the builder may keep."""
        items = self.adopted(builder, items)
        if self.key not in builder._values and builder._base is builder._layout.empty:
            return self.store(builder, Entries(items))
        draft = self.draft(builder)
        for key, value in items.items():
            draft.put(key, value)
        return builder

    def replace(self, builder: State, index: Any, stored: Any) -> None:
        self.update(builder, {index: stored})

    def detached(self, stored: Any, copy: State) -> Any:
        if self.cls is None:
            return Entries(stored.merged())
        return Entries({key: state.detached(value) for key, value in stored.items()})
