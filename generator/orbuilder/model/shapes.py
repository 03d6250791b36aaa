"""Classifies a field: its type, its cardinality and its form on the wire."""

from __future__ import annotations

from collections.abc import Mapping

from google.protobuf.descriptor_pb2 import FeatureSet, FieldDescriptorProto

from . import types
from .declarations import default_of, type_name
from .features import Features
from .nodes import Shape, ValueType
from .symbols import Scope

_PYTHON_TYPES = {
    "bool": (types.BOOL, types.BOOL),
    "bytes": (types.BYTES, types.BUFFER),
    "double": (types.FLOAT, types.REAL),
    "float": (types.FLOAT, types.REAL),
    "string": (types.STR, types.STR),
}

_NATIVE = {
    "google.protobuf.Duration": types.runtime("timedelta"),
    "google.protobuf.Struct": types.typing("Mapping", types.STR, types.ANY),
    "google.protobuf.Timestamp": types.runtime("datetime"),
}
"""The values of Python's own that a setter takes in place of a message."""

_NEVER_PACKED = ("bytes", "group", "message", "string")


def map_entry(field: FieldDescriptorProto, table: Mapping[str, Scope]) -> Scope | None:
    if field.type != field.TYPE_MESSAGE:
        return None
    target = table[field.type_name[1:]]
    return target if target.proto.options.map_entry else None


def shape_of(
    field: FieldDescriptorProto, features: Features, table: Mapping[str, Scope]
) -> Shape:
    entry, redacted = map_entry(field, table), field.options.debug_redact
    if entry is not None:
        key, value = (
            _type_of(each, features, table, False) for each in entry.proto.field
        )
        return Shape(value, key, repeated=True, redacted=redacted)
    delimited = features.message_encoding == FeatureSet.DELIMITED
    value = _type_of(field, features, table, delimited)
    if field.label == field.LABEL_REPEATED:
        packed = features.repeated_field_encoding == FeatureSet.PACKED
        if field.options.HasField("packed"):
            packed = field.options.packed
        packed = packed and value.name not in _NEVER_PACKED
        return Shape(value, repeated=True, packed=packed, redacted=redacted)
    always_present = value.builder or field.extendee or field.HasField("oneof_index")
    return Shape(
        value,
        required=field.label == field.LABEL_REQUIRED
        or features.field_presence == FeatureSet.LEGACY_REQUIRED,
        implicit=features.field_presence == FeatureSet.IMPLICIT and not always_present,
        default=_default(field, table),
        redacted=redacted,
    )


def _default(field: FieldDescriptorProto, table: Mapping[str, Scope]) -> str | None:
    if not field.HasField("default_value"):
        return None
    if field.type != field.TYPE_ENUM:
        return default_of(field)
    values = table[field.type_name[1:]].proto.value
    return next(str(v.number) for v in values if v.name == field.default_value)


def _type_of(
    field: FieldDescriptorProto,
    features: Features,
    table: Mapping[str, Scope],
    delimited: bool,
) -> ValueType:
    name = type_name(field)
    if not field.type_name:
        given, taken = _PYTHON_TYPES.get(name, (types.INT, types.INDEX))
        verified = features.utf8_validation == FeatureSet.VERIFY
        checked = name == "string" and (verified or features.java_verifies_utf8)
        return ValueType(name, given, taken, verified=checked)
    target = table[field.type_name[1:]]
    ref, full_name = target.ref, target.full_name
    if name == "enum":
        closed = target.features.enum_type == FeatureSet.CLOSED
        return ValueType(
            name, ref, ref, full_name, closed=closed or features.java_closes_enums
        )
    name = "group" if delimited else name
    taken = types.union(ref, _NATIVE[full_name]) if full_name in _NATIVE else ref
    return ValueType(name, ref, taken, full_name, ref.child("Builder"), target.reader)
