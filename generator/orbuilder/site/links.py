"""Spells types and signatures as HTML, with links, for the pages of one module."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Collection, Iterable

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
_Macro = Callable[["Links", Member], Markup]


class Links:
    def __init__(
        self,
        addresses: Addresses,
        module: TypeRef | None,
        deprecated: Collection[TypeRef],
        shared: dict[object, Markup],
    ) -> None:
        """With no module, for the home page.

        `shared` keeps what names no type of the schema, for all the modules that have
        the same way to the runtime's pages.
        """
        self._shared = shared
        self._deprecated = deprecated
        self._addresses = addresses
        self._module = module
        self._folder = addresses.page(module).rpartition("/")[0] if module else ""
        self._pages: dict[TypeRef, str] = {}
        self._types: dict[TypeRef, str] = {}
        self._calls: dict[Call, str] = {}
        self._members: dict[object, Markup] = {}
        self.root = "../" if module else ""

    def page(self, ref: TypeRef) -> str:
        if (found := self._pages.get(ref)) is None:
            found = self._pages[ref] = self._relative(self._addresses.page(bare(ref)))
        return found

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
        return Markup(self._type(ref))

    def _type(self, ref: TypeRef) -> str:
        if (found := self._types.get(ref)) is None:
            args = map(self._type, ref.args)
            if ref.origin == "union":
                found = " | ".join(args)
            else:
                suffix = f"[{', '.join(args)}]" if ref.args else ""
                found = self._link(bare(ref)) + suffix
            self._types[ref] = found
        return found

    def _link(self, ref: TypeRef) -> str:
        if ref in self._addresses:
            address = self.page(ref)
        elif ref.origin == "runtime" and (ref.module or ref.name in _GLOSSARY):
            address = f"{self.page(module_of(ref))}#{ref.name}"
        elif ref.origin != "schema" and ref.name.endswith("Descriptor"):
            address = f"{self.page(RUNTIME)}#Descriptor"
        else:
            return _text(ref.name)
        mark = _DEPRECATED if ref in self._deprecated else ""
        return f'<a href="{_text(address)}"{mark}>{_text(self.name(ref))}</a>'

    def prose(self, text: str) -> Markup:
        """Our own words, with a link for each class of the runtime that they name."""

        def linked(name: re.Match[str]) -> str:
            ref = RUNTIME.child(name[0])
            return self._type(ref) if ref in self._addresses else name[0]

        if text not in self._shared:
            self._shared[text] = Markup(_CLASS_IN_TEXT.sub(linked, paragraphs(text)))
        return self._shared[text]

    def once(self, macro: _Macro, member: Member) -> Markup:
        """A member is on many pages of a module, and looks the same on each."""
        key = macro, member
        if (found := self._members.get(key) or self._shared.get(key)) is None:
            is_local = any(ref.origin == "schema" for ref in member.types())
            kept = self._members if is_local else self._shared
            found = kept[key] = macro(self, member)
        return found

    def each(self, macro: _Macro, members: Iterable[Member]) -> Markup:
        return Markup("".join([self.once(macro, member) for member in members]))

    def signatures(self, member: Member, owner: TypeRef | None, mark: str) -> Markup:
        """A line for each overload, ending in `mark`, which is HTML.

        These are most of a site, and a template takes several times as long for them.
        """
        name = f"<b>{_text(member.name)}</b>"
        if owner:
            name = (
                f'<a href="{_text(self.page(owner))}#{_text(member.name)}">{name}</a>'
            )
        if member.calls:
            forms = [(call.prefix, self._call(call)) for call in member.calls]
        else:
            forms = [("", f": {self._type(member.type)}" if member.type else "")]
        value = f" = {_text(member.value)}" if member.value else ""
        lines = []
        for prefix, form in forms:
            if member.kind in ("classmethod", "property"):
                prefix = f"<i>{member.kind}</i> "
            elif prefix:
                prefix = f"<i>{_text(prefix)}</i>"
            lines.append(f"<code>{prefix}{name}{form}{value}{mark}</code>")
        return Markup("".join(lines))

    def call(self, member: Member, call: Call) -> Markup:
        """What follows the member's name, for copies of an earlier `parts.html.j2`."""
        return Markup(self._call(call))

    def _call(self, call: Call) -> str:
        if (found := self._calls.get(call)) is None:
            arguments = list(map(self._argument, call.arguments))
            listed = ", ".join(arguments)
            if len(arguments) > _ARGUMENTS_ON_A_LINE and call.takes_fields:
                listed = " ".join(f"<span>{each},</span>" for each in arguments)
            found = self._calls[call] = f"({listed}) -&gt; {self._type(call.returns)}"
        return found

    def _argument(self, argument: Argument) -> str:
        name, ref, default = argument
        typed = f"{_text(name)}: {self._type(ref)}" if ref else _text(name)
        return f"{typed} = {_text(default)}" if default else typed


def member_index(members: Iterable[Member]) -> Markup:
    """Their names, as links within the page."""
    marks = ((_text(each.name), _DEPRECATED * each.is_deprecated) for each in members)
    return Markup("".join(f'<a href="#{n}"{mark}>{n}</a> ' for n, mark in marks))


@functools.lru_cache(maxsize=4096)
def _text(text: str) -> str:
    return str(escape(text))
