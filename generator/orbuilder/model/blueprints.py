"""A module before its types are built, which is most of the work of a model.

A blueprint holds all that its module is made from, and nothing more of other files.
So equal blueprints give equal modules, and another process can finish one.
"""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FileDescriptorProto,
)

from ..runtime.schema.files import scopes
from . import reserved, symbols
from .comments import Path
from .embedding import for_programs
from .features import Features
from .members import MemberBuilder
from .names import Namespace
from .nodes import Message, Module
from .symbols import Scope
from .types import TypeRef


class _Imported(NamedTuple):
    """What a file needs to know of a type that another file declares."""

    full_name: str
    ref: TypeRef
    reader: TypeRef | None
    enum_type: int
    defaults: tuple[tuple[str, int], ...]
    """The values of an enum that the file's fields have as their defaults."""

    def scope(self) -> Scope:
        proto: Any = EnumDescriptorProto() if self.reader is None else DescriptorProto()
        for name, number in self.defaults:
            proto.value.add(name=name, number=number)
        features = Features(enum_type=self.enum_type)
        return Scope(
            proto, self.full_name, (), self.ref, features, Namespace(), self.reader
        )


class _Types(NamedTuple):
    """What a module's messages, enums and extensions are built from."""

    module: str
    syntax: str
    file: bytes
    comments: tuple[tuple[Path, str], ...]
    imported: tuple[_Imported, ...]


class Blueprint(NamedTuple):
    outline: Module
    """The module, but with no message, enum, extension or member."""
    types: _Types
    extends: bool
    """Whether it declares an extension."""

    def finished(self) -> Module:
        return replace(self.outline, **_built(self.types))


def blueprint(
    outline: Module,
    file: FileDescriptorProto,
    comments: Mapping[Path, str],
    visible: Mapping[str, Scope],
) -> Blueprint:
    """`visible` has the types that the file can name, by their full names."""
    types = _Types(
        outline.name,
        outline.syntax,
        for_programs(file).SerializeToString(deterministic=True),
        tuple(sorted(pair for pair in comments.items() if _is_of_a_type(*pair))),
        tuple(_imported(file, outline.name, visible)),
    )
    return Blueprint(outline, types, any(scope.extension for _, scope in scopes(file)))


def _is_of_a_type(path: Path, comment: str) -> bool:
    return bool(comment and path) and len(path) % 2 == 0 and _declares(path[::2])


@functools.cache
def _declares(numbers: Path) -> bool:
    """Whether these fields of a descriptor lead to a type or to one of its members."""
    kind: Any = FileDescriptorProto.DESCRIPTOR
    for number in numbers:
        kind = getattr(kind.fields_by_number.get(number), "message_type", None)
        if kind is None or not kind.name.endswith("DescriptorProto"):
            return False
    return numbers[0] != FileDescriptorProto.SERVICE_FIELD_NUMBER


def _imported(
    file: FileDescriptorProto, module: str, visible: Mapping[str, Scope]
) -> Iterator[_Imported]:
    fields = list(file.extension)
    messages = list(file.message_type)
    for message in messages:
        messages += message.nested_type
        fields += (*message.field, *message.extension)
    defaults: dict[str, set[str]] = {}
    for field in fields:
        if field.type_name:
            defaults.setdefault(field.type_name[1:], set()).add(field.default_value)
        if field.extendee:
            defaults.setdefault(field.extendee[1:], set())
    for name, used in sorted(defaults.items()):
        scope = visible[name]
        if scope.ref.module == module:
            continue
        if scope.reader is not None:
            yield _Imported(name, scope.ref, scope.reader, 0, ())
        else:
            values = ((v.name, v.number) for v in scope.proto.value if v.name in used)
            yield _Imported(name, scope.ref, None, scope.features.enum_type, (*values,))


# A run asks again for the few modules that ONNX's helpers may be written for.
@functools.lru_cache(maxsize=8)
def _built(types: _Types) -> dict[str, Any]:
    table = {each.full_name: each.scope() for each in types.imported}
    file = symbols.declare(
        FileDescriptorProto.FromString(types.file), types.module, table
    )
    members = MemberBuilder(types.syntax, dict(types.comments), table)
    messages = members.messages(file)
    for message in messages:
        _require_distinct_members(message)
    return {
        "messages": messages,
        "enums": members.enums(file),
        "extensions": members.extensions(file),
        "members": frozenset(file.space.taken),
    }


def _require_distinct_members(message: Message) -> None:
    """A check on the naming rules: Python would let one member replace another."""
    names = [*reserved.in_message(message.bases)]
    for nested in message.messages:
        names += nested.ref.simple_name, nested.reader.simple_name
    for enum in (*message.enums, *(oneof.cases for oneof in message.oneofs)):
        names.append(enum.ref.simple_name)
    for extension in message.extensions:
        names += extension.ref.simple_name, extension.constant
    for each in message.fields:
        names += each.attribute, each.constant
        names += (accessor.name for accessor in each.readers + each.writers)
    for oneof in message.oneofs:
        names.append(oneof.attribute)
        names += (accessor.name for accessor in oneof.readers + oneof.writers)
    doubled = sorted(name for name, count in Counter(names).items() if count > 1)
    if doubled:
        raise AssertionError(f"{message.full_name} has two members named {doubled}")
    for nested in message.messages:
        _require_distinct_members(nested)
