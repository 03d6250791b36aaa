"""Finds the children of a message that hold a message of one type, at any depth.

It asks the back end about parsed ones, so that no message is made for the others.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import Any, Final, TypeAlias

from ..backend import Raw
from ..schema.layout import Field, Layout
from ..state import State, parts
from ..storage import WHOLE

Test: TypeAlias = Callable[[Any], bool] | None

EXTENDABLE: Final = ""
"""The target that stands for every type with extension ranges."""


class Routes:
    """The ways from one type to the target type."""

    def __init__(self, layout: Layout, target: Layout | str | None) -> None:
        self.layout = layout
        self.target = target
        self.is_target = self.reaches_target = False
        self.onward: dict[Field, Routes] = {}
        """The declared fields that can lead to the target, by number."""
        self._singles: list[tuple[str, Routes]] = []
        self._others: list[tuple[str, bool, Routes]] = []

    def add(self, field: Field, routes: Routes) -> None:
        self.onward[field] = routes
        if field.repeated:
            self._others.append((field.key, field.key_type is not None, routes))
        else:
            self._singles.append((field.key, routes))

    def lies_below(self, base: Raw, test: Test = None) -> bool:
        """Whether a parsed message has one below it, that passes the test if any."""
        for key, routes in self._singles:
            if base.HasField(key) and routes.holds(getattr(base, key), test):
                return True
        for key, is_map, routes in self._others:
            if items := getattr(base, key):
                for item in items.values() if is_map else items[WHOLE]:
                    if routes.is_target:
                        if routes.holds(item, test):
                            return True
                    elif routes.lies_below(item, test):
                        return True
        return False

    def holds(self, base: Raw, test: Test) -> bool:
        """The same, counting the message itself."""
        if self.is_target and (test is None or test(self.layout.wrap(base))):
            return True
        return self.lies_below(base, test)

    def children(
        self, field: Field, message: State, test: Test = None
    ) -> Iterable[Any]:
        """Those of a field's messages that are worth a visit, with their indexes."""
        (base, values), routes = parts(message), self.onward.get(field)
        if routes is None or not field.repeated or (routes.is_target and not test):
            return field.children(message)
        if field.key in values or field.key_type is not None:
            return [
                (index, child)
                for index, child in field.children(message)
                if parts(child)[1] or routes.holds(parts(child)[0], test)
            ]
        items = enumerate(getattr(base, field.key)[WHOLE])
        return [
            (i, field.item(message, i)) for i, item in items if routes.holds(item, test)
        ]


@functools.cache
def routes_from(start: Layout, target: Layout | str | None) -> Routes:
    """The target is one layout, all those of one name, or with None every one."""
    found = {start: Routes(start, target)}
    parents: dict[Layout, list[Layout]] = {}
    for layout in (pending := [start]):
        names = layout, layout.full_name, None, layout.extendable and EXTENDABLE
        found[layout].is_target = target in names
        for child in filter(None, (field.type.layout for field in layout.fields)):
            parents.setdefault(child, []).append(layout)
            if child not in found:
                found[child] = Routes(child, target)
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
