"""Spells types as HTML, with links, for the pages of one module."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Hashable, Mapping

from markupsafe import Markup, escape

from ..model.types import TypeRef
from .addresses import Addresses
from .entries import ROOT, RUNTIME, Member, bare, module_of
from .prose import paragraphs, with_code

_GLOSSARY = frozenset({"Buffer", "MessageLike", "Readable", "Strings", "Writable"})
"""The aliases and protocols that the runtime's page explains."""
_DEPRECATED = ' class="struck" title="Deprecated"'
_CLASS_IN_TEXT = re.compile(r"(?<=<code>)[A-Z][\w.]*(?=</code>)")


class Links:
    def __init__(
        self,
        addresses: Addresses,
        module: TypeRef | None,
        deprecated: Collection[TypeRef],
        names: Mapping[TypeRef, str],
        shared: dict[object, Markup],
    ) -> None:
        """With no module, for the home page.

        `names` has the types that need no module's name. `shared` keeps what names no
        type of the schema, for all modules with the same way to the runtime's pages.
        """
        self._names = names
        self._shared = shared
        self._deprecated = deprecated
        self._addresses = addresses
        self._module = module
        self._folder = addresses.page(module).rpartition("/")[0] if module else ""
        self._pages: dict[TypeRef, str] = {}
        self._types: dict[TypeRef, Markup] = {}
        self._members: dict[object, Markup] = {}
        self.root = "../" if module else ""

    def page(self, ref: TypeRef) -> str:
        if (found := self._pages.get(ref)) is None:
            found = self._pages[ref] = self._relative(self._addresses.page(bare(ref)))
        return found

    def uses(self, ref: TypeRef) -> str:
        return self._relative(self._addresses.uses(ref))

    def _relative(self, path: str) -> str:
        folder, _, name = path.rpartition("/")
        return name if folder == self._folder else self.root + path

    def name(self, ref: TypeRef) -> str:
        if ref == ROOT:
            return "Package root"
        if not ref.name:
            return ref.module or "Runtime"
        is_foreign = ref.module and module_of(ref) != self._module
        full = f"{ref.module}.{ref.name}" if is_foreign else ref.name
        return self._names.get(ref, full)

    def type(self, ref: TypeRef) -> Markup:
        if (found := self._types.get(ref)) is None:
            args = map(self.type, ref.args)
            if ref.origin == "union":
                text = " | ".join(args)
            else:
                text = self._link(bare(ref)) + f"[{', '.join(args)}]" * bool(ref.args)
            found = self._types[ref] = Markup(text)
        return found

    def _link(self, ref: TypeRef) -> str:
        if ref in self._addresses:
            address = self.page(ref)
        elif ref.origin == "runtime" and (ref.module or ref.name in _GLOSSARY):
            address = f"{self.page(module_of(ref))}#{ref.name}"
        elif ref.origin != "schema" and ref.name.endswith("Descriptor"):
            address = f"{self.page(RUNTIME)}#Descriptor"
        else:
            return str(escape(ref.name))
        mark = _DEPRECATED if ref in self._deprecated else ""
        return f'<a href="{escape(address)}"{mark}>{escape(self.name(ref))}</a>'

    def prose(self, text: str) -> Markup:
        """Our own words, with a link for each class of the runtime that they name."""

        def linked(name: re.Match[str]) -> str:
            ref = RUNTIME.child(name[0])
            return self.type(ref) if ref in self._addresses else name[0]

        html = paragraphs(text) if "\n" in text else f"<p>{with_code(text)}</p>"
        return Markup(_CLASS_IN_TEXT.sub(linked, html))

    def once(self, macro: Callable[..., Markup], subject: Hashable) -> Markup:
        """A member or a call is on many pages of a module, and the same on each."""
        key = macro, subject
        if (found := self._members.get(key) or self._shared.get(key)) is None:
            found = self._members[key] = macro(self, subject)
            if isinstance(subject, Member):
                if all(ref.origin != "schema" for ref in subject.types()):
                    self._shared[key] = found
        return found
