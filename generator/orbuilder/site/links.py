"""Spells types and signatures as HTML, with links, for the pages of one module."""

from __future__ import annotations

from markupsafe import Markup, escape

from ..model.types import TypeRef
from .addresses import Addresses
from .entries import ROOT, Argument, Call, Member, bare, module_of

_GLOSSARY = frozenset({"Buffer", "MessageLike", "Readable", "Strings", "Writable"})
"""The aliases and protocols that the runtime's page explains."""
_ARGUMENTS_ON_A_LINE = 3


class Links:
    def __init__(self, addresses: Addresses, module: TypeRef | None) -> None:
        """With no module, for the home page."""
        self._addresses = addresses
        self._module = module
        self._folder = addresses.page(module).rpartition("/")[0] if module else ""
        self._types: dict[TypeRef, Markup] = {}
        self.root = "../" if module else ""

    def page(self, ref: TypeRef) -> str:
        return self._relative(self._addresses.page(bare(ref)))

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
        else:
            return escape(ref.name)
        return Markup('<a href="{}">{}</a>').format(address, self.name(ref))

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
