"""Renders a package's model as the files of a static site."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from .. import runtime
from ..model import types
from ..model.nodes import Module, Package
from ..model.types import TypeRef
from ..render.environment import Templates
from . import prose
from .addresses import ASSETS, HOME, Addresses
from .catalog import entries_of
from .containment import holdings_of, parts_of
from .counterparts import find_counterparts
from .diagram import draw
from .entries import RUNTIME, Entry, module_of
from .introspection import runtime_entries
from .links import Links
from .search import search_index
from .uses import find_uses

_STATIC = ("site.css", "site.js", "search.js")


def render_site(
    package: Package,
    releases: Mapping[str, str],
    templates: Path | None = None,
    progress: Callable[[str], None] = lambda text: None,
) -> dict[str, str]:
    """Each file's text by its path. `releases` has titles for subpackages."""
    return dict(_Site(package, releases, Templates("html", templates)).files(progress))


class _Site:
    def __init__(
        self, package: Package, releases: Mapping[str, str], templates: Templates
    ) -> None:
        self._package = package
        self._templates = templates
        ordered = sorted(package.modules, key=lambda m: (_folder(m), m.name))
        self._modules = {module.name: module for module in ordered}
        entries = [
            entry
            for module in ordered
            for entry in sorted(entries_of(module), key=lambda entry: entry.ref.name)
        ]
        self._uses = find_uses(entries)
        self._counterparts = find_counterparts(entries)
        used = {b.name for e in entries for b in e.bases if b.origin == "runtime"}
        entries.append(Entry(RUNTIME, "module"))
        entries += runtime_entries(used.union(dict(package.exports)))
        self._entries = entries
        self._addresses = Addresses(entry.ref for entry in entries)
        self._nested = defaultdict(list)
        for entry in entries:
            if entry.ref.name:
                self._nested[entry.ref.parent].append(entry)
        templates.environment.filters.update(
            paragraphs=prose.paragraphs, summary=prose.summary
        )
        templates.environment.globals.update(
            modules=self._modules,
            releases={
                m.name: releases.get(_folder(m), "") if m.package == "onnx" else ""
                for m in ordered
            },
            runtime=RUNTIME,
        )

    def files(self, progress: Callable[[str], None]) -> Iterator[tuple[str, str]]:
        environment = self._templates.environment
        assert environment.loader is not None
        for name in _STATIC:
            yield f"{ASSETS}/{name}", environment.loader.get_source(environment, name)[
                0
            ]
        yield f"{ASSETS}/index.js", search_index(self._entries, self._addresses)
        for module, group in itertools.groupby(
            self._entries, lambda e: module_of(e.ref)
        ):
            links = Links(self._addresses, module)
            progress(f"writing the pages of {links.name(module)}")
            overview, *classes = group
            yield self._overview(overview, classes, links)
            for entry in classes:
                yield from self._class_pages(entry, links)
        yield HOME, self._home()

    def _render(
        self, template: str, links: Links, entry: Entry | None, **context: Any
    ) -> str:
        context |= {
            "links": links,
            "entry": entry,
            "trail": _trail(entry.ref) if entry else [],
            "counterparts": self._counterparts.get(entry.ref, []) if entry else [],
        }
        page = self._templates.render(f"{template}.html.j2", context)
        return prose.without_controls(page)

    def _home(self) -> str:
        folders = defaultdict(list)
        for name, module in self._modules.items():
            folders[_folder(module)].append((types.module(name), module))
        return self._render("home", Links(self._addresses, None), None, folders=folders)

    def _overview(
        self, entry: Entry, classes: list[Entry], links: Links
    ) -> tuple[str, str]:
        if entry.ref == RUNTIME:
            exports = [
                (alias, types.runtime(getattr(runtime, name).__qualname__))
                for name, alias in self._package.exports
            ]
            page = self._render(
                "runtime", links, entry, classes=classes, exports=exports
            )
        else:
            module = self._modules[entry.ref.module]
            holdings = holdings_of(module)
            parts = parts_of(module, holdings)
            drawn = [message for part in parts for message in part.messages]
            page = self._render(
                "module",
                links,
                entry,
                module=module,
                imports=[types.module(name) for name in module.imports],
                classes=classes,
                holdings=holdings,
                diagrams=[draw(p, links.name) for p in parts],
                is_split=len(set(drawn)) < len(drawn),
            )
        return self._addresses.page(entry.ref), page

    def _class_pages(self, entry: Entry, links: Links) -> Iterator[tuple[str, str]]:
        ref, uses = entry.ref, self._uses[entry.ref]
        page = self._render("class", links, entry, nested=self._nested[ref], uses=uses)
        yield self._addresses.page(ref), page
        if ref.origin == "schema":
            yield self._addresses.uses(ref), self._render(
                "uses", links, entry, uses=uses
            )


def _folder(module: Module) -> str:
    return module.name.rpartition(".")[0]


def _trail(ref: TypeRef) -> list[TypeRef]:
    """Its module, the classes around it, and itself."""
    return [*_trail(ref.parent), ref] if ref.name else [ref]
