"""The forms, besides a tuple or a builder's list, in which messages are stored."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ..containers import ListView
from ..layout import Layout
from ..nesting import Live


class Parsed(ListView[Any]):
    """The whole list in a parsed base."""

    __slots__ = ("_layout",)

    def __init__(self, items: Any, layout: Layout) -> None:
        self._items, self._read, self._layout = items, layout.wrap, layout

    def __iter__(self) -> Iterator[Any]:
        return self._layout.wrap_each(self._items)


class Gathered(list[dict[str, Any]]):
    """The values of flat builders, added to one builder that has not yet read them.

    Making no message for each spares the garbage collector a quarter of its objects.
    """

    __slots__ = ()


class Flat(ListView[Any]):
    """What `Gathered` freezes to."""

    __slots__ = ()

    def lowered(self) -> Sequence[dict[str, Any]]:
        items: Sequence[dict[str, Any]] = self._items
        return items


class Patched(Sequence[Any]):
    """A list with a few items replaced, so that one edit does not copy it all."""

    __slots__ = ("patches", "source")

    def __init__(self, source: Sequence[Any], patches: dict[int, Any]) -> None:
        self.source = source
        self.patches = patches

    def __len__(self) -> int:
        return len(self.source)

    def __getitem__(self, index: Any) -> Any:
        at = range(len(self.source))[index]
        if isinstance(at, range):
            return [self[each] for each in at]
        return self.patches[at] if at in self.patches else self.source[at]

    def __iter__(self) -> Iterator[Any]:
        return map(self.patches.get, range(len(self.source)), self.source)


class Draft(Patched, Live):
    """A `Patched` list that belongs to one builder."""

    __slots__ = ()
