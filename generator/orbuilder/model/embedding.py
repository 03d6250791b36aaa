"""Prepares the descriptor that a module carries, so that every back end loads it."""

from typing import Any

from google.protobuf.descriptor_pb2 import (
    EDITION_2023,
    DescriptorProto,
    FileDescriptorProto,
)

from .declarations import default_of

_FOR_COMPILERS = ("source_code_info", "option_dependency")


def for_programs(file: FileDescriptorProto) -> FileDescriptorProto:
    """A copy without what only a compiler reads."""
    # Copied by field, which also leaves out those that this protobuf does not know.
    return FileDescriptorProto(
        **{f.name: v for f, v in file.ListFields() if f.name not in _FOR_COMPILERS}
    )


def embedded(original: FileDescriptorProto) -> bytes:
    file = for_programs(original)
    if file.edition > EDITION_2023:
        # protobuf 5.29 refuses later editions, which differ only for compilers.
        file.edition = EDITION_2023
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
    """protoc accepts two clashes of JSON names that upb refuses."""
    declared = {field.json_name for field in message.field}
    taken: set[str] = set()
    # In proto2 two fields may share one. All but one then go by their own names.
    for field in sorted(message.field, key=lambda f: (f.name != f.json_name, f.number)):
        if field.json_name in taken:
            field.json_name = field.name
            while field.json_name in declared or field.json_name in taken:
                field.json_name += "_"
        taken.add(field.json_name)
    # One may be another field's name, which this option makes upb allow.
    names = {field.name for field in message.field}
    if any(f.json_name != f.name and f.json_name in names for f in message.field):
        message.options.deprecated_legacy_json_field_conflicts = True
