"""Copies a message through its generated accessors alone."""

import functools
import importlib
import re

from google.protobuf.descriptor import FieldDescriptor


def modules_of(package):
    entries = importlib.import_module("._index", package.__name__).MODULES
    names = [f".{entry.split()[0]}" for entry in entries]
    return [importlib.import_module(name, package.__name__) for name in names]


def message_classes(scope):
    """The messages declared in a module or message, at any depth."""
    for member in vars(scope).values():
        if isinstance(member, type) and hasattr(member, "newBuilder"):
            yield member
            yield from message_classes(member)


def is_repeated(field):
    # Old releases of protobuf have only `label`, and new ones only `is_repeated`.
    if hasattr(field, "is_repeated"):
        return field.is_repeated
    return field.label == FieldDescriptor.LABEL_REPEATED


def is_map(field):
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


@functools.cache
def java_stem(field):
    name = field.name
    if field.type == field.TYPE_GROUP and field.message_type.name.lower() == name:
        name = field.message_type.name
    words = re.findall("[0-9]+|[A-Za-z]+", name)
    return "".join(word[0].upper() + word[1:] for word in words)


def rebuilt(message, in_place=False):
    """An equal message: built from nothing, or by editing every field of this one."""
    builder = message.toBuilder() if in_place else message.newBuilderForType()

    def copy(value):
        return rebuilt(value, in_place) if hasattr(value, "toBuilder") else value

    for field, value in message.getAllFields().items():
        if not field.is_extension:
            _copy_field(field, message, builder, copy)
        elif is_repeated(field):
            builder.setField(field, map(copy, value))
        else:
            builder.setField(field, copy(value))
    # Last, because setting a field drops the unknown values under its number.
    if builder.getUnknownFields() != message.getUnknownFields():
        builder.setUnknownFields(message.getUnknownFields())
    return builder.buildPartial()


def _copy_field(field, source, builder, copy):
    stem = java_stem(field)

    def call(target, pattern, *arguments):
        return getattr(target, pattern.format(stem))(*arguments)

    # The Bytes and Value forms also carry bad UTF-8 and undeclared enum numbers.
    item = field.message_type.fields_by_name["value"] if is_map(field) else field
    numbered = f"get{stem}Value" + ("Map" if is_map(field) else "")
    form = "Value" if item.enum_type and hasattr(source, numbered) else ""
    if field.type == field.TYPE_STRING:
        form = "Bytes"
    call(builder, "clear{}")
    if is_map(field):
        for key, value in call(source, "get{}" + form + "Map").items():
            call(builder, "put{}" + form, key, copy(value))
    elif is_repeated(field):
        for index in range(call(source, "get{}Count")):
            call(builder, "add{}" + form, copy(call(source, "get{}" + form, index)))
    else:
        call(builder, "set{}" + form, copy(call(source, "get{}" + form)))
