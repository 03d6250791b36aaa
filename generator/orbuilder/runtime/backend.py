# mypy: disable-error-code="import-untyped, import-not-found"
"""What the runtime takes from `google.protobuf`, which may come without type stubs."""

import functools
import threading
from collections.abc import Iterable
from types import MethodType
from typing import Any, TypeAlias

from google.protobuf import (
    descriptor_pb2,
    descriptor_pool,
    message_factory,
    reflection,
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
from google.protobuf.message import DecodeError, EncodeError
from google.protobuf.message import Message as GoogleMessage

__all__ = [
    "COMPARES_BOTH_WAYS",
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
    "field_proto",
    "file_proto",
    "list_to_edit",
    "new_pool",
    "raw_class",
    "serialize",
    "unknown_records",
]

Raw: TypeAlias = Any
"""A `google.protobuf` message of a class made at run time."""

NATIVE: bool = not isinstance(descriptor_pool.Default().FindFileByName, MethodType)
"""Whether the back end is compiled, as upb is, and not written in Python."""

new_pool: Any = descriptor_pool.DescriptorPool
field_proto: Any = descriptor_pb2.FieldDescriptorProto
file_proto: Any = descriptor_pb2.FileDescriptorProto
features: Any = descriptor_pb2.FeatureSet
unknown_records: Any = unknown_fields.UnknownFieldSet

_making = threading.Lock()


def _keeps_minus_zero() -> bool:
    from google.protobuf.wrappers_pb2 import FloatValue

    return bool(FloatValue(value=-0.0).ByteSize())


KEEPS_MINUS_ZERO: bool = NATIVE or _keeps_minus_zero()
"""Older pure Python takes -0.0 for zero, and drops it from a field without presence."""


def _compares_unknown_fields() -> bool:
    from google.protobuf.empty_pb2 import Empty

    return bool(Empty.FromString(b"\x08\x01") != Empty.FromString(b"\x08\x01" * 2))


COMPARES_BOTH_WAYS: bool = _compares_unknown_fields()
"""Older upb overlooks the unknown fields that only the right side of `==` has."""


def _own_class(descriptor: Any) -> Any:
    metaclass: Any = reflection.GeneratedProtocolMessageType
    members = {"DESCRIPTOR": descriptor, "__module__": None}
    cls = metaclass(descriptor.name, (GoogleMessage,), members)
    if not NATIVE:  # It lets a field of this name take the place of what it needs.
        cls.DESCRIPTOR = descriptor
    return cls


def has_class(descriptor: Any) -> bool:
    """Only this private name says so without making the class, and all below it."""
    return bool(getattr(descriptor, "_concrete_class", None))


@functools.cache
def class_for(descriptor: Any) -> Any:
    """What protobuf's own factory gives, which would recurse along every field."""
    found, seen = [descriptor], {descriptor}
    for each in found:
        with _making:  # A second class would take the place of one that is in use.
            if not has_class(each):
                _own_class(each)
        for field in (*each.fields, *each.file.pool.FindAllExtensions(each)):
            if field.message_type and field.message_type not in seen:
                seen.add(field.message_type)
                found.append(field.message_type)
    return message_factory.GetMessageClass(descriptor)


def raw_class(descriptor: Any, lists: Iterable[str]) -> Any:
    """A class whose messages threads can share. `lists` are its repeated fields."""
    for entry in descriptor.nested_types:
        _own_class(entry)
    cls = _own_class(descriptor)
    if not NATIVE:
        # Its own getters insert an empty list, which upsets a thread that is writing.
        for name in lists:
            setattr(cls, f"edit_{name}", getattr(cls, name))
            setattr(cls, name, property(functools.partial(_list_in, name)))
    return cls


def _list_in(name: str, raw: Raw) -> Any:
    return next((items for field, items in raw.ListFields() if field.name == name), ())


list_to_edit: Any = getattr if NATIVE else lambda raw, key: getattr(raw, f"edit_{key}")


def serialize(raw: Raw) -> bytes:
    """The same bytes in every process, whether or not required fields are set."""
    # Through the class, because a field of the same name hides the method.
    data: bytes = type(raw).SerializePartialToString(raw, deterministic=True)
    return data
