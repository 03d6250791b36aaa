"""The public names that each declaration gives the bindings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..model import reserved, types
from ..model.nodes import (
    Accessor,
    Enum,
    EnumValue,
    Extension,
    Field,
    Message,
    Method,
    Module,
    Oneof,
    Package,
    Service,
)
from ..model.types import INT, Parameter, Signature, TypeRef, runtime

PACKAGE = TypeRef("schema")
_PAIR = types.union(types.builtin("tuple"), types.NONE)


class Member(NamedTuple):
    owner: TypeRef
    """Its package, module or class. A getter counts as the message's."""
    name: str
    kind: str
    types: tuple[TypeRef | Signature, ...] = ()

    @property
    def path(self) -> str:
        """As code reaches it from its module."""
        if self.kind == "keyword":
            return self.owner.name + self.name
        if self.kind == "shortcut":
            return ".".join([*self.owner.module.split(".")[:-1], self.owner.name])
        return self.owner.child(self.name).name


def of_module(module: Module) -> Iterator[Member]:
    yield Member(PACKAGE, module.name, "module", (types.module(module.name),))


def exports(package: Package, module: Module) -> Iterator[Member]:
    """The runtime class, if any, that gives way to a module of this name."""
    for name, alias in package.exports:
        if name == module.name.partition(".")[0].rstrip("_"):
            yield Member(PACKAGE, alias, "class", (runtime(name),))


def of_type(declaration: Message | Enum) -> Iterator[Member]:
    """The names that lead to it. Those inside it come and go with these."""
    yield _class(declaration.ref)
    if isinstance(declaration, Message):
        yield _class(declaration.reader)


def shortcuts(package: Package, declaration: Message | Enum) -> Iterator[Member]:
    """Its names in the package of its folder, which `java_multiple_files` gives."""
    refs = {member.types[0] for member in of_type(declaration)}
    return (Member(ref, "", "shortcut") for ref in package.shortcuts if ref in refs)


def built_in(declaration: Message | Enum) -> Iterator[Member]:
    """The names inside it that no field or value accounts for."""
    if isinstance(declaration, Enum):
        if declaration.unrecognized:
            yield _enum_member(declaration, declaration.unrecognized)
        return
    # Its keywords are the constructor's, and count as those.
    yield Member(declaration.ref, declaration.replace, "method")
    reader, base, builder = (reserved.inherited(b.name) for b in declaration.bases)
    for owner, names in (
        (declaration.ref, reader | base),
        (declaration.builder, builder - reader),
    ):
        public = sorted(name for name in names if not name.startswith("_"))
        yield from (Member(owner, name, "method") for name in public)


def of_field(message: Message, field: Field) -> Iterator[Member]:
    yield Member(message.ref, field.attribute, "property", (field.attribute_type,))
    keyword = f"({field.attribute}=)"
    yield Member(message.ref, keyword, "keyword", (field.keyword_type,))
    yield Member(message.ref, field.constant, "constant", (INT,))
    yield from _methods(message.ref, field.readers)
    yield from _methods(message.builder, field.writers)
    for cases in (o.cases for o in message.oneofs if o.name == field.oneof):
        member = next(v.member for v in cases.values if v.number == field.number)
        yield _enum_member(cases, member)


def of_oneof(message: Message, oneof: Oneof) -> Iterator[Member]:
    # Each field answers for its own name and type, so a new one retypes nothing.
    yield Member(message.ref, oneof.attribute, "property", (_PAIR,))
    yield _class(oneof.cases.ref)
    yield _enum_member(oneof.cases, oneof.cases.values[-1].member)
    yield from _methods(message.ref, oneof.readers)
    yield from _methods(message.builder, oneof.writers)


def of_value(enum: Enum, value: EnumValue) -> Iterator[Member]:
    yield _enum_member(enum, value.member)
    yield Member(enum.ref, value.constant, "constant", (INT,))


def of_extension(extension: Extension) -> Iterator[Member]:
    owner = extension.ref.parent
    yield Member(owner, extension.ref.simple_name, "extension", (extension.type,))
    yield Member(owner, extension.constant, "constant", (INT,))


def servicer(service: Service) -> TypeRef:
    """The class that servers derive from. Its methods count for the stubs' too."""
    return types.module(service.module).child(f"{service.name}ImplBase")


def of_service(service: Service) -> Iterator[Member]:
    yield Member(PACKAGE, service.module, "module", (types.module(service.module),))


def of_method(service: Service, method: Method) -> Iterator[Member]:
    request, response = (
        types.typing("Iterator", ref) if streams else ref
        for ref, streams in (
            (method.request, method.client_streaming),
            (method.response, method.server_streaming),
        )
    )
    signature = Signature((Parameter("request", request),), response)
    yield Member(servicer(service), method.attribute, "method", (signature,))


def of_package(package: Package) -> Iterator[Member]:
    for name, alias in package.exports:
        yield Member(PACKAGE, alias, "class", (runtime(name),))
    yield from (Member(ref, "", "shortcut") for ref in package.shortcuts)
    for module in package.modules:
        yield from of_module(module)
        for service in module.services:
            yield from of_service(service)
            for method in service.methods:
                yield from of_method(service, method)
        for extension in module.all_extensions():
            yield from of_extension(extension)
        for enum in module.all_enums():
            yield from (*of_type(enum), *built_in(enum))
            for value in enum.values:
                yield from of_value(enum, value)
        for message in module.all_messages():
            yield from (*of_type(message), *built_in(message))
            for oneof in message.oneofs:
                yield from of_oneof(message, oneof)
            for field in message.fields:
                yield from of_field(message, field)
                # A builder inherits the getters.
                yield from _methods(message.builder, field.readers)


def _class(ref: TypeRef) -> Member:
    return Member(ref.parent, ref.simple_name, "class", (ref,))


def _enum_member(enum: Enum, name: str) -> Member:
    return Member(enum.ref, name, "enum member", (enum.ref,))


def _methods(owner: TypeRef, accessors: Iterable[Accessor]) -> Iterator[Member]:
    return (Member(owner, each.name, "method", each.signatures) for each in accessors)
