"""Prepares the descriptor that a module carries, so that every back end loads it."""

from typing import Any

from google.protobuf.descriptor_pb2 import (
    EDITION_2023,
    DescriptorProto,
    FileDescriptorProto,
)

from .declarations import default_of
from .names import camel_case

_NEWER_FEATURES = ("enforce_naming_style", "default_symbol_visibility")


def embedded(original: FileDescriptorProto) -> bytes:
    file = FileDescriptorProto()
    file.CopyFrom(original)
    file.ClearField("source_code_info")
    if file.edition > EDITION_2023:
        # protobuf 5.29 refuses later editions, which differ only for compilers.
        file.edition = EDITION_2023
        file.ClearField("option_dependency")
        for feature in _NEWER_FEATURES:
            file.options.features.ClearField(feature)  # type: ignore[arg-type]
    scopes: list[Any] = [file, *file.message_type]
    for scope in scopes:
        for field in (*scope.extension, *getattr(scope, "field", ())):
            if isinstance(field.default_value, bytes):
                field.default_value = default_of(field)
        if scope is not file:
            scopes += scope.nested_type
            _separate_json_names(scope)
    return file.SerializeToString(deterministic=True)


def _separate_json_names(message: DescriptorProto) -> None:
    """proto2 lets two fields share a JSON name, but upb refuses such a file."""
    taken = {field.name for field in message.field}
    fields = sorted(message.field, key=lambda field: field.number)
    for field in fields:
        wanted = field.json_name or camel_case(field.name)
        field.json_name = wanted if wanted not in taken else field.name
        taken.add(field.json_name)
