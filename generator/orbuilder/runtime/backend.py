# mypy: disable-error-code="import-untyped, import-not-found"
"""The runtime's one door to `google.protobuf`, which may come without type stubs."""

from typing import Any, TypeAlias

from google.protobuf import (
    descriptor_pb2,
    descriptor_pool,
    message_factory,
    unknown_fields,
)
from google.protobuf.descriptor import (
    Descriptor,
    EnumDescriptor,
    EnumValueDescriptor,
    FieldDescriptor,
    FileDescriptor,
    OneofDescriptor,
)
from google.protobuf.internal import api_implementation
from google.protobuf.message import DecodeError, EncodeError
from google.protobuf.message import Message as GoogleMessage

__all__ = [
    "NATIVE",
    "DecodeError",
    "Descriptor",
    "EncodeError",
    "EnumDescriptor",
    "EnumValueDescriptor",
    "FieldDescriptor",
    "FileDescriptor",
    "GoogleMessage",
    "OneofDescriptor",
    "Raw",
    "class_for",
    "features",
    "file_proto",
    "new_pool",
    "serialize",
    "unknown_records",
]

Raw: TypeAlias = Any
"""A `google.protobuf` message of a class made at run time."""

NATIVE: bool = api_implementation.Type() != "python"

new_pool: Any = descriptor_pool.DescriptorPool
file_proto: Any = descriptor_pb2.FileDescriptorProto
features: Any = descriptor_pb2.FeatureSet
class_for: Any = message_factory.GetMessageClass
unknown_records: Any = unknown_fields.UnknownFieldSet


def serialize(raw: Raw) -> bytes:
    """The same bytes in every process, whether or not required fields are set."""
    # Through the class, because a field of the same name hides the method.
    data: bytes = type(raw).SerializePartialToString(raw, deterministic=True)
    return data
