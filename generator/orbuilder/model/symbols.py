"""Names every type before any member, because members refer to types anywhere."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto

from . import features, reserved, types
from .comments import Path
from .features import Features
from .names import Namespace
from .types import TypeRef, runtime

_WELL_KNOWN = {
    f"google.protobuf.{name}": base
    for name, base in {
        "Any": runtime("AnyMessage"),
        "Duration": runtime("DurationMessage"),
        "FieldMask": runtime("FieldMaskMessage"),
        "Struct": runtime("StructMessage"),
        "Timestamp": runtime("TimestampMessage"),
        "BoolValue": runtime("WrapperMessage", types.BOOL),
        "BytesValue": runtime("WrapperMessage", types.BUFFER),
        "DoubleValue": runtime("WrapperMessage", types.REAL),
        "FloatValue": runtime("WrapperMessage", types.REAL),
        "Int32Value": runtime("WrapperMessage", types.INDEX),
        "Int64Value": runtime("WrapperMessage", types.INDEX),
        "StringValue": runtime("WrapperMessage", types.STR),
        "UInt32Value": runtime("WrapperMessage", types.INDEX),
        "UInt64Value": runtime("WrapperMessage", types.INDEX),
    }.items()
}
"""The types whose base has more than `Message` does."""


@dataclass(frozen=True)
class Scope:
    """A file, message or enum, with its Python name and those of the types in it."""

    proto: Any
    full_name: str
    path: Path
    ref: TypeRef
    features: Features
    space: Namespace
    reader: TypeRef | None = None

    def qualify(self, name: str) -> str:
        return f"{self.full_name}.{name}" if self.full_name else name

    def members(self, attribute: str) -> list[tuple[Any, Path]]:
        """The declarations in one of the descriptor's lists, each with its path."""
        if attribute == "nested_type" and isinstance(self.proto, FileDescriptorProto):
            attribute = "message_type"
        number = self.proto.DESCRIPTOR.fields_by_name[attribute].number
        listed = enumerate(getattr(self.proto, attribute))
        return [(each, (*self.path, number, index)) for index, each in listed]


def bases_of(
    message: DescriptorProto, full_name: str, ref: TypeRef
) -> tuple[TypeRef, TypeRef, TypeRef]:
    """The runtime bases of the reader, the message and the builder."""
    base = _WELL_KNOWN.get(full_name, runtime("Message"))
    if message.extension_range:
        return (
            runtime("ExtendableOrBuilder", ref),
            base,
            runtime("ExtendableBuilder", ref),
        )
    return runtime("MessageOrBuilder"), base, runtime("Builder", ref)


def declare(file: FileDescriptorProto, module: str, table: dict[str, Scope]) -> Scope:
    """Enter the file's types in `table`, by full name, and return its own scope."""
    ref = types.module(module)
    space = Namespace(reserved.MODULE)
    scope = Scope(file, file.package, (), ref, features.of_file(file), space)
    _declare_types(scope, table)
    return scope


def _declare_types(parent: Scope, table: dict[str, Scope]) -> None:
    messages, enums = parent.members("nested_type"), parent.members("enum_type")
    classes = [proto.name for proto, _ in messages if not proto.options.map_entry]
    names = parent.space.claim_names([*classes, *(proto.name for proto, _ in enums)])
    readers = parent.space.claim_names(classes, "{}OrBuilder")
    for proto, path in messages + enums:
        full_name = parent.qualify(proto.name)
        ref = parent.ref.child(names.get(proto.name, ""))
        if proto.name in readers:
            space = Namespace(reserved.in_message(bases_of(proto, full_name, ref)))
            reader = parent.ref.child(readers[proto.name])
        else:
            space, reader = Namespace(), None
        table[full_name] = scope = Scope(
            proto, full_name, path, ref, parent.features.within(proto), space, reader
        )
        if reader is not None:
            _declare_types(scope, table)
