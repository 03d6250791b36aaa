"""Gives each page a path that is safe and distinct on any disk."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

from ..model.types import TypeRef
from .entries import module_of

HOME = "index.html"
ASSETS = "assets"

_LONGEST = 80
# Windows keeps the devices, whatever the suffix, and some hosts hide a leading `_`.
_UNSAFE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)|_", re.IGNORECASE)


class Addresses:
    """A module is a folder at the top of the site, and its classes lie in it."""

    def __init__(self, refs: Iterable[TypeRef]) -> None:
        classes = defaultdict(list)
        for ref in refs:
            classes[module_of(ref)].append(ref.name)
        folders = {m: m.module or "runtime" for m in classes if m.origin != "schema"}
        modules = {m.module: m for m in classes if m.origin == "schema"}
        settled = _settle(modules, [HOME, ASSETS, *folders.values()])
        folders |= {modules[name]: folder for name, folder in settled.items()}
        self._stems = {}
        for module, names in classes.items():
            stems = _settle(filter(None, names), ["index"]) | {"": "index"}
            for name, stem in stems.items():
                ref = module._replace(name=name)
                self._stems[ref] = f"{folders[module]}/{stem}"

    def __contains__(self, ref: TypeRef) -> bool:
        return ref in self._stems

    def page(self, ref: TypeRef) -> str:
        return f"{self._stems[ref]}.html"

    def uses(self, ref: TypeRef) -> str:
        return f"{self._stems[ref]}-uses.html"


def _settle(names: Iterable[str], reserved: Iterable[str]) -> dict[str, str]:
    """Names are dotted identifiers, so one with a `-` added is no other's own."""
    taken = set(reserved)
    settled = {}
    for name in sorted(names):
        wish = (f"x-{name}" if _UNSAFE.match(name) else name)[:_LONGEST].rstrip(".")
        stem, count = wish, 1
        while stem.lower() in taken:
            count += 1
            stem = f"{wish}-{count}"
        taken.add(stem.lower())
        settled[name] = stem
    return settled
