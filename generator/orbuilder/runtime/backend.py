# mypy: disable-error-code="import-untyped, import-not-found"
"""What the runtime takes from `google.protobuf`, which may come without type stubs."""

import functools
from collections.abc import Iterable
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
    "KEEPS_MINUS_ZERO",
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
    "storage_class",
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


def _keeps_minus_zero() -> bool:
    from google.protobuf.wrappers_pb2 import FloatValue

    return bool(FloatValue(value=-0.0).ByteSize())


KEEPS_MINUS_ZERO: bool = NATIVE or _keeps_minus_zero()
"""Older pure Python takes -0.0 for zero, and drops it from a field without presence."""


def storage_class(descriptor: Descriptor, lists: Iterable[str]) -> Any:
    """A class whose messages threads can share. `lists` are its repeated fields."""
    cls = class_for(descriptor)
    if not NATIVE:
        # Its own getters insert an empty list, which upsets a thread that is writing.
        for name in lists:
            setattr(cls, name, property(functools.partial(_list_in, name)))
    return cls


def _list_in(name: str, raw: Raw) -> Any:
    return next((items for field, items in raw.ListFields() if field.name == name), ())


def serialize(raw: Raw) -> bytes:
    """The same bytes in every process, whether or not required fields are set."""
    # Through the class, because a field of the same name hides the method.
    data: bytes = type(raw).SerializePartialToString(raw, deterministic=True)
    return data
