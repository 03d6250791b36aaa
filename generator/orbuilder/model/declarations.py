"""Prints a field as a schema would declare it."""

import json

from google.protobuf.descriptor_pb2 import FieldDescriptorProto


def type_name(field: FieldDescriptorProto) -> str:
    """A scalar's name, or `enum`, `message` or `group`."""
    return FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()


def spelled_type(field: FieldDescriptorProto) -> str:
    return field.type_name.removeprefix(".") or type_name(field)


def declaration(field: FieldDescriptorProto, syntax: str, map_type: str = "") -> str:
    subject = f"{map_type or spelled_type(field)} {field.name}"
    if field.type == field.TYPE_GROUP:
        subject = "group " + field.type_name.rpartition(".")[2]
    label = "" if map_type else _label(field, syntax)
    options = ", ".join(_options(field))
    return f"{label}{subject} = {field.number}{options and f' [{options}]'};"


def _label(field: FieldDescriptorProto, syntax: str) -> str:
    if field.label == field.LABEL_REPEATED:
        return "repeated "
    if field.label == field.LABEL_REQUIRED:
        return "required "
    plain_proto2 = syntax == "proto2" and not field.HasField("oneof_index")
    return "optional " if plain_proto2 or field.proto3_optional else ""


def _options(field: FieldDescriptorProto) -> list[str]:
    options = []
    if field.HasField("default_value"):
        default = default_of(field)
        if field.type == field.TYPE_STRING:
            default = json.dumps(default, ensure_ascii=False)
        elif field.type == field.TYPE_BYTES:
            default = f'"{default}"'
        options.append(f"default = {default}")
    if field.options.HasField("packed"):
        options.append(f"packed = {str(field.options.packed).lower()}")
    if field.options.deprecated:
        options.append("deprecated = true")
    for feature, value in field.options.features.ListFields():
        if feature.enum_type is not None:
            name = feature.enum_type.values_by_number[value].name
            options.append(f"features.{feature.name} = {name}")
    return options


def default_of(field: FieldDescriptorProto) -> str:
    """The declared default. One that is not UTF-8 reads as Java's getter gives it."""
    default: str | bytes = field.default_value
    return default.decode(errors="replace") if isinstance(default, bytes) else default
