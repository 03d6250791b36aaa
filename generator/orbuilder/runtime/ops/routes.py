"""Finds the children of a message that hold a message of one type, at any depth.

It asks the back end about parsed ones, so that no message is made for the others. The
messages may run on the runtime of another package, of this release or an earlier one.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import Any

from ..backend import Raw
from ..schema.layout import Field, Layout
from ..state import parts


class Routes:
    """The ways from one type to the target type."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.is_target = self.reaches_target = False
        self.onward: dict[Field, Routes] = {}
        """The declared fields that can lead to the target, by number."""
        self._singles: list[str] = []
        self._others: list[tuple[str, bool, Routes]] = []

    def add(self, field: Field, routes: Routes) -> None:
        self.onward[field] = routes
        if field.repeated:
            self._others.append((field.key, hasattr(field, "get_map"), routes))
        else:
            self._singles.append(field.key)

    def may_lie_below(self, base: Raw) -> bool:
        """False if a parsed message certainly has none below it."""
        for key in self._singles:
            if base.HasField(key):
                return True
        for key, is_map, routes in self._others:
            if items := getattr(base, key):
                if routes.is_target:
                    return True
                for item in items.values() if is_map else items[:]:
                    if routes.may_lie_below(item):
                        return True
        return False

    def children(self, field: Field, message: Any) -> Iterator[tuple[Any, Any]]:
        """Those of a field's messages that are worth a visit, with their indexes."""
        (base, values), routes = parts(message), self.onward.get(field)
        if routes is None or routes.is_target or not field.repeated:
            yield from field.children(message)
        elif field.key in values or hasattr(field, "get_map"):
            for index, child in field.children(message):
                base, values = parts(child)
                if values or routes.may_lie_below(base):
                    yield index, child
        else:
            for index, item in enumerate(getattr(base, field.key)):
                if routes.may_lie_below(item):
                    yield index, field.item(message, index)


@functools.cache
def routes_from(start: Layout, target: Layout | str) -> Routes:
    """The target is one layout, or all those of one name."""
    found = {start: Routes(start)}
    parents: dict[Layout, list[Layout]] = {}
    for layout in (pending := [start]):
        found[layout].is_target = target in (layout, layout.full_name)
        for child in filter(None, (field.type.layout for field in layout.fields)):
            parents.setdefault(child, []).append(layout)
            if child not in found:
                found[child] = Routes(child)
                pending.append(child)
    # An extension may be of any type.
    leads = {each for each in found if found[each].is_target or each.extendable}
    for layout in (pending := list(leads)):
        fresh = set(parents.get(layout, ())) - leads
        leads |= fresh
        pending += fresh
    for layout, routes in found.items():
        for field in layout.fields:
            if field.type.layout in leads:
                routes.add(field, found[field.type.layout])
    found[start].reaches_target = any(each.is_target for each in found.values())
    return found[start]
