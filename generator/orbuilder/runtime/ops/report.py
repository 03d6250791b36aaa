"""What `differences` takes and gives: the fields to ignore, and a printable result."""

from __future__ import annotations

import collections
from collections.abc import Iterator
from typing import Final

from ..schema.layout import Layout
from ..state import State
from .comparison import Difference, Search
from .display import UNKNOWN

_LEAVES: Final = 40
_ROUTES: Final = 9
"""A report lists so many leaves, and counts the rest for so many fields."""


class Differences(Iterator[Difference]):
    """An iterator that is true while it has any left, and prints as a report of all."""

    def __init__(self, old: State, new: State, ignore: frozenset[str]) -> None:
        self._sides, self._ignore = (old, new), ignore
        self._rest = (leaf for _, leaf, _ in Search(ignore).between(old, new))
        self._ahead: Difference | None = None

    def __bool__(self) -> bool:
        self._ahead = self._ahead or next(self._rest, None)
        return self._ahead is not None

    def __next__(self) -> Difference:
        leaf, self._ahead = self._ahead or next(self._rest), None
        return leaf

    # Not `__str__`, because pytest prints the `repr` of an assertion's message.
    def __repr__(self) -> str:
        lines: list[str] = []
        rest: collections.Counter[str] = collections.Counter()
        found = Search(self._ignore, folds=True).between(*self._sides)
        for route, leaf, count in found:
            if len(lines) == _LEAVES:
                rest[route] += count
            else:
                more = f", and {count - 1:,} more in this list" * (count > 1)
                lines.append(f"{leaf}{more}")
        for route in [*rest][:_ROUTES]:
            lines.append(f"... {rest.pop(route):,} more in {route}")
        if rest:
            lines.append(f"... {rest.total():,} more in other fields")
        return "\n".join(lines) or "no differences"


def require_field(layout: Layout, name: object) -> None:
    """Raise unless it is the name of a field at some depth, or a route to one."""
    if not isinstance(name, str):
        raise TypeError(f"ignore takes names, not {name!r}")
    if not _is_route(layout, name) and name not in _names(layout):
        import difflib  # Slow to import.

        close = difflib.get_close_matches(name, {*_names(layout)}, 1)
        raise ValueError(
            f"cannot ignore {name!r}: it is not the name of a field in"
            f" {layout.full_name} or below it, nor a path to one without indexes"
            + "".join(f"; did you mean {each!r}?" for each in close)
        )


def _children(layout: Layout) -> dict[str, Layout | None]:
    """What may come next in a path, with the type of the messages there."""
    fields = (field.located(layout.default)[0] for field in [*layout.by_key.values()])
    return {UNKNOWN: None} | {field.name: field.type.layout for field in fields}


def _is_route(layout: Layout, route: str) -> bool:
    children = _children(layout)
    return route in children or any(
        _is_route(child, route.removeprefix(f"{name}."))
        for name, child in children.items()
        if child and route.startswith(f"{name}.")
    )


def _names(layout: Layout) -> Iterator[str]:
    seen, pending = {layout}, [layout]
    while pending:
        children = _children(pending.pop())
        yield from children
        fresh = {child for child in children.values() if child} - seen
        seen |= fresh
        pending += fresh
