"""Spells the model's types and fields as the code of one module must write them.

A member named `str`, or named like a top-level type, hides that name throughout its
class. Where any class of the module does so, the name is reached another way.
"""

from __future__ import annotations

import re

from ..model.names import Namespace
from ..model.nodes import (
    Accessor,
    Extension,
    Field,
    Message,
    Module,
    Oneof,
    ValueType,
)
from ..model.reserved import YIELDING
from ..model.types import EXTERN, Signature, TypeRef, builtin
from ..model.uses import alias_of
from ..runtime.schema.layout import cache_of, key_of
from .docstrings import Docstrings
from .literals import string

_BUILTINS = frozenset(
    "bool bytes classmethod float int isinstance memoryview property str".split()
)
_EXTENSIONS = ("Extension", "RepeatedExtension")


class Spelling:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._spelled: dict[TypeRef, str] = {}
        self.docs = Docstrings(module)
        messages = list(module.all_messages())
        self._hidden = frozenset().union(*(message.members for message in messages))
        used = _BUILTINS | {"tuple" for message in messages if message.oneofs}
        self._hidden_builtins = used & (self._hidden | module.members)
        top_level = [enum.ref.name for enum in module.enums]
        top_level += (r.name for m in module.messages for r in (m.ref, m.reader))
        self.needs_builtins = bool(self._hidden_builtins)
        indirect = self._hidden.intersection(top_level).union(
            message.ref.name for message in module.messages if message.extendable
        )
        self.hides_inherited = any(YIELDING & m.members for m in messages)
        self.needs_typing = bool(messages or module.extensions)
        self.root = "." * (module.name.count(".") + 1)

        private = Namespace(self._hidden | module.members)
        self._aliases = private.claim_all(
            {name: _alias(name) for name in module.references}
        )
        self._runtimes = {
            each.extendee.module: f"{EXTERN}{package}._runtime"
            for each in module.all_extensions()
            if (package := module.externs.get(each.extendee.module))
        }
        self._aliases |= private.claim_all(
            {name: "_extern_rt" for name in self._runtimes.values()}
        )
        # A nested class cannot see its siblings, so readers are all defined at the top.
        self._readers = private.claim_all(
            {
                message.reader.name: "_" + message.reader.name
                for message in messages
                if "." in message.reader.name
            }
        )
        self._handles = private.claim_all(_handles(messages))
        self._extension_types = private.claim_all(
            {
                extension.full_name: f"_TypeOf_{extension.ref.name}"
                for message in messages
                for extension in message.extensions
            }
        )
        self._second_names = private.claim_all(
            {name: f"_own_{name}" for name in sorted(indirect)}
        )
        self.future = private.claim_all({"": "_annotations"})[""]

    def second_name(self, ref: TypeRef) -> str | None:
        """A name that no class hides, if this top-level class needs one."""
        return self._second_names.get(ref.name)

    def _indirect(self, name: str) -> str:
        top, dot, rest = name.partition(".")
        return self._second_names[top] + dot + rest

    def exports(self) -> list[str]:
        """The module's `__all__`."""
        module = self._module
        names = ["getDescriptor", "registerAllExtensions"]
        names += (enum.ref.name for enum in module.enums)
        names += (r.name for m in module.messages for r in (m.ref, m.reader))
        names += (n for x in module.extensions for n in (x.ref.name, x.constant))
        return sorted(names)

    def imports(self) -> list[str]:
        """The `from` clause and the rest of each import that it needs."""
        parts = sorted((*self._source(n), alias) for n, alias in self._aliases.items())
        return [f"{folder} import {name} as {alias}" for folder, name, alias in parts]

    def _source(self, module: str) -> tuple[str, str]:
        folder, _, name = module.rpartition(".")
        if module in self._runtimes.values():
            return folder.removeprefix(EXTERN), name
        if module.startswith(EXTERN):
            uses = f"{self.root}_runtime.uses.{alias_of(self._module.name)}"
            return uses, alias_of(module)
        return self.root + folder, name

    def module(self, name: str) -> str:
        return self._aliases[name]

    def builtin(self, name: str) -> str:
        return self.type(builtin(name))

    def type(self, ref: TypeRef) -> str:
        if ref not in self._spelled:
            args = list(map(self.type, ref.args))
            if ref.origin == "union":
                self._spelled[ref] = " | ".join(args)
            else:
                suffix = f"[{', '.join(args)}]" if args else ""
                self._spelled[ref] = self._name(ref) + suffix
        return self._spelled[ref]

    def base(self, ref: TypeRef) -> str:
        """A base class, whose arguments do not exist yet when the line runs."""
        return self._name(ref) + "".join(f'["{self.type(arg)}"]' for arg in ref.args)

    def base_of_reader(self, message: Message) -> str:
        """The runtime base of a reader, which is defined above its message."""
        base = self._name(message.bases[0])
        if not message.extendable:
            return base
        if "." in message.ref.name:
            # pyright finds a cycle if a nested class is named among its own bases.
            return f"{base}[_t.Any]"
        # mypy would take a bare `Warning` for the builtin.
        return f'{base}["{self._indirect(message.ref.name)}"]'

    def extension_class(self, extension: Extension) -> str:
        return self._name(extension.type)

    def extension_type(self, extension: Extension) -> str:
        """The alias that a nested extension is annotated with.

        It is defined after all classes: in a class body, mypy can miss a later one.
        """
        return self._extension_types[extension.full_name]

    def _name(self, ref: TypeRef) -> str:
        if ref.origin == "schema" and ref.module != self._module.name:
            return f"{self._aliases[ref.module]}.{ref.name}"
        if ref.origin == "schema" and ref.name.partition(".")[0] in self._hidden:
            return self._indirect(ref.name)
        if (
            ref.name in _EXTENSIONS
            and ref.args
            and ref.args[0].module in self._runtimes
        ):
            # To a type checker, each runtime has an `Extension` of its own.
            return f"{self._aliases[self._runtimes[ref.args[0].module]]}.{ref.name}"
        if ref.origin == "builtins" and ref.name in self._hidden_builtins:
            return f"_builtins.{ref.name}"
        return {"typing": "_t.", "runtime": "_rt."}.get(ref.origin, "") + ref.name

    def reader_class(self, message: Message) -> str:
        """The name that the message's reader is defined under."""
        return self._readers.get(message.reader.name, message.reader.name)

    def reader_base(self, message: Message) -> str:
        """The same, as a class body can reach it before the module is complete."""
        return self._readers.get(message.reader.name) or self.type(message.reader)

    def handle(self, member: Field | Oneof) -> str:
        """The global that holds the runtime's object for a field or oneof."""
        return self._handles[member.full_name]

    def key(self, field: Field) -> str:
        """The field's attribute on a parsed back-end message."""
        return key_of(field.name)

    def cache(self, field: Field) -> str:
        """The slot in which a message keeps a list, a map or a child that was read."""
        return cache_of(field.name)

    def caches(self, message: Message) -> list[str]:
        """The message's `__slots__`."""
        return sorted(self.cache(f) for f in message.fields if f.is_kept)

    def receiver(self, message: Message) -> str:
        """The constructor's first parameter, which a keyword `self` pushes aside."""
        return "_this" if any(f.attribute == "self" for f in message.fields) else "self"

    def parameters(self, accessor: Accessor, signature: Signature) -> str:
        listed = ["self"]
        for name, ref, optional in signature.parameters:
            listed.append(
                f"{name}: {self.type(ref)}{' = _rt.ABSENT' if optional else ''}"
            )
        # Overloads name their parameters differently, so these cannot be keywords.
        if accessor.overloads:
            listed.append("/")
        return ", ".join(listed)

    def arguments(self, signature: Signature) -> str:
        return ", ".join(["self", *(each.name for each in signature.parameters)])

    def oneof_arguments(self, oneof: Oneof) -> str:
        """Of the call behind its property. The runtime knows only the fields' names."""
        renamed = ", ".join(
            f'"{field.name}": "{field.attribute}"'
            for field in oneof.fields
            if field.attribute != field.name
        )
        return f"self, {{{renamed}}}" if renamed else "self"

    def field(self, field: Field | Extension) -> str:
        """The expression that makes the runtime's object for a field."""
        shape = field.shape
        arguments = [str(field.number), f'"{field.name}"']
        arguments += map(self._value_type, filter(None, (shape.key_type, shape.type)))
        flags = ("implicit", "required", "packed")
        arguments += (f"{flag}=True" for flag in flags if getattr(shape, flag))
        if shape.default is not None:
            arguments.append(f"default={string(shape.default)}")
        made = f"_rt.{field.kind}({', '.join(arguments)})"
        return f"{made}.redact()" if shape.redacted else made

    def _value_type(self, value: ValueType) -> str:
        cls = self.type(value.given)
        if value.builder is not None:
            group = ", group=True" if value.name == "group" else ""
            return f"_rt.message({cls}{group})"
        if value.name == "enum":
            return f"_rt.EnumType({cls}{', closed=True' if value.closed else ''})"
        return "_rt.UTF8_STRING" if value.verified else f"_rt.{value.name.upper()}"


def _alias(module: str) -> str:
    return "_" + re.sub("(?<=.)(Proto|OuterClass)$", "", module.rpartition(".")[2])


def _handles(messages: list[Message]) -> dict[str, str]:
    """`_NodeProto_op_type`. A nested message adds its parents if its name is taken."""
    taken = {message.ref.name for message in messages}
    handles = {}
    for message in messages:
        ref = message.ref
        owner = ref.name if ref.simple_name in taken else ref.simple_name
        taken.add(owner)
        members: tuple[Field | Oneof, ...] = (*message.fields, *message.oneofs)
        for member in members:
            handles[member.full_name] = f"_{owner}_{member.name}"
    return handles
