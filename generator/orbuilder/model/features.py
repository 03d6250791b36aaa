"""Resolves the features that syntax, editions and options give a declaration."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from google.protobuf.descriptor_pb2 import EDITION_2024, FeatureSet, FileDescriptorProto
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

# `pb.java` extends FeatureSet. These are its number and those of its fields.
_JAVA = 1001
_JAVA_CLOSED_ENUM = 1
_JAVA_UTF8, _JAVA_UTF8_VERIFY = 2, 2
_JAVA_NEST, _JAVA_NEST_YES = 5, 2


@dataclass(frozen=True)
class Features:
    """The defaults are those of edition 2023 and later."""

    field_presence: int = FeatureSet.EXPLICIT
    enum_type: int = FeatureSet.OPEN
    repeated_field_encoding: int = FeatureSet.PACKED
    utf8_validation: int = FeatureSet.VERIFY
    message_encoding: int = FeatureSet.LENGTH_PREFIXED
    java_closes_enums: bool = False
    java_verifies_utf8: bool = False
    java_nests: bool = False
    """A top-level type lies in its file's outer class."""

    def within(self, declaration: Any) -> Features:
        """The features inside a declaration of any kind."""
        if not declaration.options.HasField("features"):
            return self
        given = declaration.options.features
        changes = {f.name: v for f, v in given.ListFields() if hasattr(self, f.name)}
        java = _java_features(given)
        if _JAVA_CLOSED_ENUM in java:
            changes["java_closes_enums"] = bool(java[_JAVA_CLOSED_ENUM])
        if _JAVA_UTF8 in java:
            changes["java_verifies_utf8"] = java[_JAVA_UTF8] == _JAVA_UTF8_VERIFY
        if _JAVA_NEST in java:
            changes["java_nests"] = java[_JAVA_NEST] == _JAVA_NEST_YES
        return replace(self, **changes)


def of_file(file: FileDescriptorProto) -> Features:
    nests = file.edition < EDITION_2024 and not file.options.java_multiple_files
    if file.syntax == "editions":
        return Features(java_nests=nests).within(file)
    if file.syntax == "proto3":
        return Features(field_presence=FeatureSet.IMPLICIT, java_nests=nests)
    return Features(
        enum_type=FeatureSet.CLOSED,
        repeated_field_encoding=FeatureSet.EXPANDED,
        utf8_validation=FeatureSet.NONE,
        java_closes_enums=True,
        java_verifies_utf8=file.options.java_string_check_utf8,
        java_nests=nests,
    )


def _java_features(features: FeatureSet) -> dict[int, Any]:
    found: dict[int, Any] = {}
    for number, payload in _records(features.SerializeToString()):
        if number == _JAVA:
            found.update(_records(payload))
    return found


def _records(data: bytes) -> list[tuple[int, Any]]:
    records: Any = UnknownFieldSet(Empty.FromString(data))
    return [(record.field_number, record.data) for record in records]
