"""Finds the same type or module in the site's other flavours and releases."""

from __future__ import annotations

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ..model import types
from ..model.nodes import Module
from ..model.types import TypeRef
from .entries import Entry, absence, folder_of, last_name, module_of


class Choice(NamedTuple):
    ref: TypeRef
    lacking: bool = False
    """There is no counterpart, and `ref` is the module that comes closest."""


class Switch(NamedTuple):
    """Where the menu of a page leads. Both lists have the page itself."""

    flavors: Sequence[Choice] = ()
    """The modules in its own folder."""
    releases: Sequence[Choice] = ()
    """One module in each folder, so that the menu stays short."""


class Counterparts:
    def __init__(
        self,
        entries: Sequence[Entry],
        modules: Sequence[Module],
        released: Collection[str],
    ) -> None:
        """`released` names the modules that belong to a series of releases."""
        namesakes = defaultdict(list)
        for entry in entries:
            if entry.full_name:
                namesakes[entry.full_name, entry.kind].append(entry.ref)
        self._found = {ref: refs for refs in namesakes.values() for ref in refs}
        self._found |= _alike_modules(namesakes.values())
        self._series = [types.module(name) for name in released]
        self._position = {module.name: at for at, module in enumerate(modules)}
        self._kin = {
            module.name: {last_name(n) for n in (module.name, *module.references)}
            for module in modules
        }
        self._known = functools.cache(self._switch)

    def switch(self, ref: TypeRef, module: TypeRef | None = None) -> Switch:
        """With `module`, from the page which says that this one lacks it."""
        if ref not in self._found:
            return Switch()
        return self._known(ref, module or module_of(ref))

    def _switch(self, ref: TypeRef, module: TypeRef) -> Switch:
        folder = folder_of(module.module)
        having, alike = self._found[ref], self._found.get(module, [module])
        series = self._series if module in self._series else []
        flavors: dict[str, Choice] = {}
        releases: dict[str, Choice] = {}
        # The best offer comes first: the type itself, and in the nearest flavour.
        for refs in (having, alike, series):
            for each in sorted(refs, key=lambda r: self._gap(module.module, r.module)):
                choice = Choice(each, refs is not having)
                releases.setdefault(where := folder_of(each.module), choice)
                if where == folder and refs is not series:
                    flavors.setdefault(each.module, choice)
        return Switch(self._in_order(flavors), self._in_order(releases))

    def absences(self, entries: Iterable[Entry]) -> dict[TypeRef, Entry]:
        """Each page that a menu leads to for want of a counterpart, and its subject."""
        found: dict[TypeRef, Entry] = {}
        pending = [(each, module_of(each.ref)) for each in entries]
        # Those pages have menus too, so the list grows meanwhile.
        for subject, module in pending:
            for ref, lacking in itertools.chain(*self.switch(subject.ref, module)):
                if lacking and (page := absence(subject, ref)) not in found:
                    found[page] = subject
                    pending.append((subject, ref))
        return found

    def _gap(self, one: str, other: str) -> tuple[bool, bool, int]:
        """The modules of one flavour import each other, or the same third."""
        unrelated = self._kin[one].isdisjoint(self._kin[other])
        return last_name(one) != last_name(other), unrelated, self._position[other]

    def _in_order(self, choices: dict[str, Choice]) -> list[Choice]:
        return sorted(choices.values(), key=lambda c: self._position[c.ref.module])


def _alike_modules(namesakes: Iterable[list[TypeRef]]) -> dict[TypeRef, list[TypeRef]]:
    shared: dict[str, Counter[str]] = defaultdict(Counter)
    for refs in namesakes:
        names = [ref.module for ref in refs]
        for name in names:
            shared[name].update(names)
    # A type may move to another file between releases, so one in common is too few.
    return {
        types.module(name): [
            types.module(other)
            for other, count in counts.items()
            if 2 * count > min(shared[other][other], counts[name])
        ]
        for name, counts in shared.items()
    }
