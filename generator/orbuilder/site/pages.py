"""Renders a package's model as the files of a static site."""

from __future__ import annotations

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from markupsafe import Markup

from .. import __version__
from ..model import types
from ..model.nodes import Module, Package, Service
from ..model.types import TypeRef
from ..render.environment import Templates
from . import introspection, prose
from .addresses import ASSETS, HOME, Addresses
from .background import Background, Lead
from .catalog import entries_of
from .containment import holdings_of, parts_of
from .counterparts import Counterparts, Switch
from .diagram import draw
from .entries import (
    ROOT,
    RUNTIME,
    Entry,
    absence,
    bare,
    folder_of,
    last_name,
    module_of,
)
from .links import Links
from .routes import Routes
from .scope import Imports
from .search import search_index
from .services import bound_names
from .source_modules import source_entry
from .uses import find_uses

_STATIC = ("site.css", "site.js", "search.js")


def render_site(
    package: Package,
    background: Background,
    imports: Imports,
    templates: Path | None = None,
    progress: Callable[[str], None] = lambda text: None,
) -> dict[str, str]:
    """Each file's text by its path."""
    imports.suggest(background.packages)
    site = _Site(package, background, imports, Templates("html", templates))
    return dict(site.files(progress))


class _Site:
    def __init__(
        self,
        package: Package,
        background: Background,
        imports: Imports,
        templates: Templates,
    ) -> None:
        self._background = background
        self._templates = templates
        ordered = _in_order(package.modules, background.lead)
        self._modules = {module.name: module for module in ordered}
        entries = [
            entry
            for module in ordered
            for entry in entries_of(module, background.histories.get(module.name, {}))
        ]
        self._counterparts = Counterparts(entries, ordered, background.releases)
        self._absences = self._counterparts.absences(entries)
        self._sources = {source_entry(m): m for m in background.source_modules}
        entries += self._sources
        variants = (
            (source_entry(source._replace(stand_ins=each)), set(each.values()))
            for source in background.source_modules
            for each in source.also_takes
        )
        self._uses = find_uses(entries, variants)
        entries += introspection.root_entry(package.exports), Entry(RUNTIME, "module")
        used = introspection.runtime_names(entries).union(dict(package.exports))
        entries += introspection.runtime_entries(used)
        self._deprecated = {entry.ref for entry in entries if entry.deprecation}
        self._entries = {entry.ref: entry for entry in entries}
        counts = Counter(ref.name for ref in self._entries)
        self._names = {ref: ref.name for ref in self._entries if counts[ref.name] == 1}
        self._addresses = Addresses([*self._entries, *self._absences])
        self._shared: dict[object, Markup] = {}
        self._nested = defaultdict(list)
        for entry in entries:
            if entry.ref.name:
                self._nested[entry.ref.parent].append(entry)
        templates.environment.filters.update(
            absence=absence,
            bare=bare,
            first_description=prose.first_description,
            paragraphs=prose.paragraphs,
            summary=prose.summary,
        )
        templates.environment.globals.update(
            entries=self._entries,
            exports=introspection.exported_classes(package.exports),
            import_lines=imports,
            lead=background.lead,
            modules=self._modules,
            purposes=background.purposes,
            releases=defaultdict(str, background.releases),
            root=ROOT,
            routes=Routes(ordered, entries),
            runtime=RUNTIME,
            sources=self._sources,
            version=__version__,
        )

    def files(self, progress: Callable[[str], None]) -> Iterator[tuple[str, str]]:
        environment = self._templates.environment
        assert environment.loader is not None
        for name in _STATIC:
            text, *_ = environment.loader.get_source(environment, name)
            yield f"{ASSETS}/{name}", text
        entries = list(self._entries.values())
        modules = self._modules.values()
        index = search_index(entries, modules, self._addresses, self._background)
        yield f"{ASSETS}/index.js", index
        for module, group in itertools.groupby(entries, lambda e: module_of(e.ref)):
            links = self._links(module)
            progress(f"writing the pages of {links.name(module)}")
            overview, *classes = group
            yield self._addresses.page(module), self._overview(overview, classes, links)
            for entry in classes:
                yield from self._class_pages(entry, links)
        for ref, subject in self._absences.items():
            yield self._addresses.page(ref), self._absence(subject, module_of(ref))
        by_folder = itertools.groupby(self._modules, folder_of)
        folders = {name: list(map(types.module, listed)) for name, listed in by_folder}
        yield HOME, self._render("home", self._links(None), None, folders=folders)

    def _links(self, module: TypeRef | None, service: Service | None = None) -> Links:
        shared = self._shared if module and module.origin == "schema" else {}
        names = bound_names(service) if service else self._names
        return Links(self._addresses, module, self._deprecated, names, shared)

    def _render(
        self,
        template: str,
        links: Links,
        entry: Entry | None,
        switch: Switch | None = None,
        **context: Any,
    ) -> str:
        if switch is None:
            switch = self._counterparts.switch(entry.ref) if entry else Switch()
        trail = _trail(entry.ref) if entry else []
        shared = {"links": links, "entry": entry, "trail": trail, "switch": switch}
        page = self._templates.render(f"{template}.html.j2", shared | context)
        return prose.without_controls(page)

    def _absence(self, subject: Entry, module: TypeRef) -> str:
        name = subject.ref.name or last_name(subject.ref.module)
        entry = Entry(module.child(name), subject.kind, subject.full_name)
        switch = self._counterparts.switch(subject.ref, module)
        trail = [module, entry.ref]
        return self._render("absence", self._links(module), entry, switch, trail=trail)

    def _overview(self, entry: Entry, classes: list[Entry], links: Links) -> str:
        if entry.ref == RUNTIME:
            return self._render("runtime", links, entry, classes=classes)
        if entry.ref == ROOT:
            return self._render("root", links, entry)
        if entry.ref.origin != "schema":
            return self._render("functions", links, entry, source=self._sources[entry])
        module = self._modules[entry.ref.module]
        holdings = holdings_of(module)
        parts = parts_of(module, holdings)
        drawn = [message for part in parts for message in part.messages]
        name, source = last_name(module.name), module.package or module.file
        namesakes = (m for m in self._modules.values() if last_name(m.name) == name)
        return self._render(
            "module",
            links,
            entry,
            module=module,
            imports=[types.module(name) for name in module.imports],
            classes=classes,
            holdings=holdings,
            diagrams=[draw(p, links.name) for p in parts],
            is_split=len(set(drawn)) < len(drawn),
            has_namesake=any((m.package or m.file) != source for m in namesakes),
        )

    def _class_pages(self, entry: Entry, links: Links) -> Iterator[tuple[str, str]]:
        ref, uses = entry.ref, self._uses[entry.ref]
        if entry.kind == "service":
            services = self._modules[ref.module].services
            [service] = (s for s in services if s.full_name == entry.full_name)
            links = self._links(module_of(ref), service)
            page = self._render("service", links, entry, service=service)
            yield self._addresses.page(ref), page
            return
        page = self._render("class", links, entry, uses=uses, nested=self._nested[ref])
        yield self._addresses.page(ref), page
        if ref.origin == "schema":
            page = self._render("uses", links, entry, uses=uses)
            yield self._addresses.uses(ref), page


def _in_order(modules: Sequence[Module], lead: Lead | None) -> list[Module]:
    """The order of every list and menu, and of search results that are otherwise level.

    It is by folder: of those that differ in a number, the highest is the newest. In
    each, the flavour of the leading module comes first.
    """
    leader = last_name(lead.module) if lead else ""

    def place(module: Module) -> tuple[list[str | int], str, bool, bool, str]:
        parts = re.split(r"(\d+)", folder_of(module.name))
        return (
            [-int(part) if at % 2 else part for at, part in enumerate(parts)],
            folder_of(module.name),
            last_name(module.name) != leader,
            leader not in map(last_name, module.references),
            module.name,
        )

    return sorted(modules, key=place)


def _trail(ref: TypeRef) -> list[TypeRef]:
    """Its module, the classes around it, and itself."""
    return [*_trail(ref.parent), ref] if ref.name else [ref]
