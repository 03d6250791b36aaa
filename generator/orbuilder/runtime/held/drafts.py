"""The lists and maps that a builder owns. Their messages may be live child builders."""

from __future__ import annotations

import bisect
import weakref
from collections.abc import Sequence
from typing import Any

from .. import state
from ..containers import ImmutableList
from ..state import Draft, State, Watch
from .runs import (
    Mirror,
    Run,
    Runs,
    is_only_holder,
    own_runs,
    run_size,
    runs_over,
)


class _RunWatch(Watch):
    __slots__ = ()

    def changed(self) -> None:
        self.frozen = None


class _Open:
    """A run that is being edited."""

    __slots__ = ("all_live", "at", "live", "source", "view", "was", "watch")

    start = 0

    def __init__(self, items: list[Any], owner: Any, at: int, was: Any) -> None:
        self.source, self.at, self.was = items, at, was
        self.watch = _RunWatch(owner)
        self.watch.changed()
        self.live = self.all_live = False
        self.view: Run | None = None
        """The items as they are, with child builders in place of their messages."""

    def show(self) -> Run:
        self.view = Run(tuple(self.source), 0, len(self.source))
        return self.view


class ListDraft(Draft):
    """Runs, each opened at its first edit. The caller checks indexes, and touches."""

    __slots__ = (
        "_builder",
        "_frozen",
        "_full",
        "_mirrors",
        "_owner",
        "_runs",
        "_shown",
        "_size",
        "_starts",
    )

    def __init__(self, owner: State, items: Any, parsed: bool, builder: Any) -> None:
        self.height = -2
        self._owner = weakref.ref(owner)
        self._builder = builder
        self._mirrors = Mirror(), Mirror()
        self._frozen = Runs(runs_over(items, parsed), self._mirrors[0])
        self._runs: list[Any] = list(self._frozen.runs)
        self._starts = self._frozen.starts.copy()
        self._size = len(items)
        self._full = run_size(self._size)
        self._shown: ImmutableList[Any] | None = None
        """The list of live children, while there is one for each item."""

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: int) -> Any:
        place = bisect.bisect_right(self._starts, index) - 1
        run = self._runs[place]
        return run.source[run.start + index - self._starts[place]]

    def _open(self, place: int) -> _Open:
        run = self._runs[place]
        if type(run) is Run:
            items = tuple(run.items())
            was = items if run.is_parsed else run.was
            if run.is_parsed and self._builder:
                was = [state.parts(item)[0] for item in items]
            run = self._runs[place] = _Open(list(items), self._owner, run.at, was)
        self._shown = run.view = run.watch.frozen = None
        run.all_live = False
        opened: _Open = run
        return opened

    def _locate(self, index: int) -> tuple[int, _Open, int]:
        place = bisect.bisect_right(self._starts, index) - 1
        return place, self._open(place), index - self._starts[place]

    def replace(self, index: int, item: Any) -> None:
        _, run, offset = self._locate(index)
        run.source[offset] = item

    def append(self, item: Any) -> None:
        if not self._runs or self._size - self._starts[-1] >= self._full:
            self._full = run_size(self._size)
            self._runs.append(_Open([], self._owner, -1, None))
            self._starts.append(self._size)
        self._open(-1).source.append(item)
        self._size += 1

    def extend(self, items: Sequence[Any]) -> None:
        if len(items) < run_size(self._size):
            for item in items:
                self.append(item)
            return
        self._shown = None
        for run in own_runs(items):
            self._runs.append(run)
            self._starts.append(self._size)
            self._size += run.size

    def insert(self, index: int, item: Any) -> None:
        if index == self._size:
            return self.append(item)
        place, run, offset = self._locate(index)
        run.source.insert(offset, item)
        self._shift(place, 1)
        if len(run.source) > 2 * (half := run_size(self._size)):
            rest = _Open(run.source[half:], self._owner, -1, None)
            del run.source[half:]
            rest.live = run.live
            for child in rest.source:
                if type(child) is self._builder:
                    state.rewatch(child, rest.watch)
            self._runs.insert(place + 1, rest)
            self._starts.insert(place + 1, self._starts[place] + half)

    def remove(self, index: int) -> None:
        place, run, offset = self._locate(index)
        del run.source[offset]
        self._shift(place, -1)
        if not run.source:
            del self._runs[place], self._starts[place]

    def _shift(self, place: int, step: int) -> None:
        self._size += step
        self._starts[place + 1 :] = map(step.__add__, self._starts[place + 1 :])

    def child(self, index: int) -> Any:
        """Put a live builder in the place of the message at `index`."""
        _, run, offset = self._locate(index)
        run.live = True
        child = run.source[offset] = state.open_child(run.source[offset], run.watch)
        return child

    def children(self) -> ImmutableList[Any]:
        """A live builder for each item."""
        if self._shown is None:
            self._open_children()
            self._shown = self.with_children()
        return self._shown

    def _open_children(self) -> None:
        for place, run in enumerate(self._runs):
            if type(run) is _Open and run.all_live:
                continue
            if bases := type(run) is Run and run.unread():
                run = self._runs[place] = _Open([], self._owner, run.at, bases)
                run.source = state.open_parsed(bases, self._builder, run.watch)
            else:
                run = self._open(place)
                for at, item in enumerate(run.source):
                    if type(item) is not self._builder:
                        run.source[at] = state.open_child(item, run.watch)
            run.live = run.all_live = True

    def with_children(self) -> ImmutableList[Any]:
        """The items, each as its live builder if it has one."""
        views = [r if type(r) is Run else r.view or r.show() for r in self._runs]
        return self._mirrors[1].show(Runs(views), None)

    def freeze(self, depth: int) -> Runs:
        runs = [
            run if type(run) is Run else run.watch.frozen or self._close(run, depth)
            for run in self._runs
        ]
        if runs != self._frozen.runs:
            self._frozen = Runs(runs, self._mirrors[0])
        return self._frozen

    def _close(self, run: _Open, depth: int) -> Run:
        items = run.source
        if run.live:
            items = state.snapshots(items, self._builder, depth)
            self.height = max(self.height, state.tallest(items))
        closed = run.watch.frozen = Run(tuple(items), 0, len(items), run.at, run.was)
        return closed


class _KeyWatch(Watch):
    __slots__ = ("key", "stale")

    key: Any
    stale: set[Any]

    def changed(self) -> None:
        self.stale.add(self.key)


class Entries(dict[Any, Any]):
    """An edited map."""

    __slots__ = ("unchecked",)

    def __init__(self, items: dict[Any, Any], has_required: bool) -> None:
        super().__init__(items)
        self.unchecked = set(getattr(items, "unchecked", items) if has_required else ())
        """The keys whose values may lack a required field."""


class MapDraft(Draft):
    """A dict that is copied before an edit only if a snapshot or a view holds it."""

    __slots__ = ("_box", "_has_required", "_stale", "children")

    levels = 2

    def __init__(self, items: dict[Any, Any], has_required: bool) -> None:
        self.height = -2
        self._has_required = has_required
        self._box: list[Any] = [items]
        self._stale: set[Any] = set()
        self.children: dict[Any, State] = {}

    def __len__(self) -> int:
        return len(self._box[0])

    def _owned(self, key: Any) -> Entries:
        """The entries, for an edit of that key."""
        if type(self._box[0]) is not Entries or not is_only_holder(self._box):
            self._box[0] = Entries(self._box[0], self._has_required)
        entries: Entries = self._box[0]
        if self._has_required:
            entries.unchecked.add(key)
        return entries

    def put(self, key: Any, value: Any) -> None:
        self.children.pop(key, None)
        self._owned(key)[key] = value

    def remove(self, key: Any) -> None:
        self.children.pop(key, None)
        self._owned(key).pop(key, None)

    def child(self, owner: State, key: Any, default: State) -> Any:
        if key not in self.children:
            watch = _KeyWatch(weakref.ref(owner))
            watch.key, watch.stale = key, self._stale
            message = self._owned(key).setdefault(key, default)
            self.children[key] = state.open_child(message, watch)
        return self.children[key]

    def freeze(self, depth: int) -> dict[Any, Any]:
        for key in [key for key in self._stale if key in self.children]:
            message = self._owned(key)[key] = state.snapshot(self.children[key], depth)
            self.height = max(self.height, state.tallest([message]))
        self._stale.clear()
        entries: dict[Any, Any] = self._box[0]
        return entries
