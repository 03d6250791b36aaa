"""Spells types and signatures as HTML, with links, for the pages of one module."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection

from markupsafe import Markup, escape

from ..model.types import TypeRef
from .addresses import Addresses
from .entries import (
    ROOT,
    RUNTIME,
    Argument,
    Call,
    Entry,
    Member,
    absence,
    bare,
    module_of,
)
from .prose import paragraphs

_GLOSSARY = frozenset({"Buffer", "MessageLike", "Readable", "Strings", "Writable"})
"""The aliases and protocols that the runtime's page explains."""
_ARGUMENTS_ON_A_LINE = 3
_DEPRECATED = ' class="struck" title="Deprecated"'
_CLASS_IN_TEXT = re.compile(r"(?<=<code>)[A-Z][\w.]*(?=</code>)")


class Links:
    def __init__(
        self,
        addresses: Addresses,
        module: TypeRef | None,
        deprecated: Collection[TypeRef],
    ) -> None:
        """With no module, for the home page."""
        self._deprecated = deprecated
        self._addresses = addresses
        self._module = module
        self._folder = addresses.page(module).rpartition("/")[0] if module else ""
        self._types: dict[TypeRef, Markup] = {}
        self._members: dict[tuple[object, ...], Markup] = {}
        self.root = "../" if module else ""

    def page(self, ref: TypeRef) -> str:
        return self._relative(self._addresses.page(bare(ref)))

    def uses(self, ref: TypeRef) -> str:
        return self._relative(self._addresses.uses(ref))

    def absence(self, subject: Entry, module: TypeRef) -> str:
        return self.page(absence(subject, module))

    def _relative(self, path: str) -> str:
        folder, _, name = path.rpartition("/")
        return name if folder == self._folder else self.root + path

    def name(self, ref: TypeRef) -> str:
        if ref == ROOT:
            return "Package root"
        if not ref.name:
            return ref.module or "Runtime"
        is_foreign = ref.module and module_of(ref) != self._module
        return f"{ref.module}.{ref.name}" if is_foreign else ref.name

    def type(self, ref: TypeRef) -> Markup:
        if ref not in self._types:
            args = list(map(self.type, ref.args))
            if ref.origin == "union":
                self._types[ref] = Markup(" | ").join(args)
            else:
                suffix = Markup("[{}]").format(Markup(", ").join(args)) if args else ""
                self._types[ref] = self._link(bare(ref)) + suffix
        return self._types[ref]

    def _link(self, ref: TypeRef) -> Markup:
        if ref in self._addresses:
            address = self.page(ref)
        elif ref.origin == "runtime" and (ref.module or ref.name in _GLOSSARY):
            address = f"{self.page(module_of(ref))}#{ref.name}"
        elif ref.origin != "schema" and ref.name.endswith("Descriptor"):
            address = f"{self.page(RUNTIME)}#Descriptor"
        else:
            return escape(ref.name)
        mark = _DEPRECATED if ref in self._deprecated else ""
        return Markup(f'<a href="{escape(address)}"{mark}>{escape(self.name(ref))}</a>')

    def prose(self, text: str) -> Markup:
        """Our own words, with a link for each class of the runtime that they name."""

        def linked(name: re.Match[str]) -> str:
            ref = RUNTIME.child(name[0])
            return self.type(ref) if ref in self._addresses else name[0]

        return Markup(_CLASS_IN_TEXT.sub(linked, paragraphs(text)))

    def once(self, macro: Callable[[Links, Member], Markup], member: Member) -> Markup:
        """A member is on many pages of a module, and looks the same on each."""
        key = macro, member
        if (found := self._members.get(key)) is None:
            found = self._members[key] = macro(self, member)
        return found

    def call(self, member: Member, call: Call) -> Markup:
        """What follows the member's name."""
        arguments = list(map(self._argument, call.arguments))
        listed = ", ".join(arguments)
        if call.takes_fields and len(arguments) > _ARGUMENTS_ON_A_LINE:
            listed = " ".join(f"<span>{each},</span>" for each in arguments)
        return Markup(f"({listed}) -&gt; {self.type(call.returns)}")

    def _argument(self, argument: Argument) -> str:
        name, ref, default = argument
        typed = f"{escape(name)}: {self.type(ref)}" if ref else escape(name)
        return f"{typed} = {escape(default)}" if default else typed
