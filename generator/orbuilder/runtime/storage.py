"""Builds the storage schema: the one that the back end parses and writes with.

It has the wire format of the user's schema but none of its names. So no field hides
a method of the back end's classes, flavours never clash, and no extension is
resolved behind the registry's back. Descriptors for users come from `file`.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any, Final

from . import backend, values
from .fields.base import Field
from .fields.maps import MapField
from .layout import Layout, spread_traits

_pool: Final = backend.new_pool()
_file_numbers: Final = itertools.count()


def link(layouts: Sequence[Layout]) -> None:
    """Give the layouts of one file their storage classes."""
    package = f"storage{next(_file_numbers)}"
    for index, layout in enumerate(layouts):
        layout.storage_name = f"{package}.M{index}"
    children = (field.child for layout in layouts for field in layout.fields)
    imports = {child.storage_name.partition(".")[0] for child in children if child}
    file = backend.file_proto(
        name=package,
        package=package,
        syntax="editions",
        edition="EDITION_2023",
        dependency=sorted(imports - {package}),
    )
    for layout in layouts:
        _add_message(file, layout)
    _pool.AddSerializedFile(file.SerializeToString())
    spread_traits(layouts)
    for layout in layouts:
        descriptor = _pool.FindMessageTypeByName(layout.storage_name)
        lists = (field.key for field in layout.fields if field.repeated)
        layout.link(backend.storage_class(descriptor, lists))


def _add_message(file: Any, layout: Layout) -> None:
    message = file.message_type.add(name=layout.storage_name.partition(".")[2])
    oneofs: dict[object, int] = {}
    for field in layout.declared:
        proto = _add_field(message, field.key, field.number)
        if isinstance(field, MapField):
            proto.label = proto.LABEL_REPEATED
            proto.type = proto.TYPE_MESSAGE
            proto.type_name = (
                f".{layout.storage_name}.{_add_entry(file, message, field)}"
            )
            continue
        _set_type(file, proto, field.type)
        _set_shape(proto, field)
        if field.oneof is not None:
            if field.oneof not in oneofs:
                oneofs[field.oneof] = len(oneofs)
                message.oneof_decl.add(name=f"oneof{len(oneofs)}x")
            proto.oneof_index = oneofs[field.oneof]


def _add_field(message: Any, name: str, number: int) -> Any:
    return message.field.add(
        name=name, number=number, json_name=name, label="LABEL_OPTIONAL"
    )


def _add_entry(file: Any, message: Any, field: MapField[Any, Any]) -> str:
    entry = message.nested_type.add(name=f"N{field.number}Entry")
    entry.options.map_entry = True
    _set_type(file, _add_field(entry, "key", 1), field.key_type)
    _set_type(file, _add_field(entry, "value", 2), field.type)
    return str(entry.name)


def _set_shape(proto: Any, field: Field) -> None:
    if field.repeated:
        proto.label = proto.LABEL_REPEATED
        if not field.packed:
            proto.options.features.repeated_field_encoding = backend.features.EXPANDED
    elif field.required:
        proto.options.features.field_presence = backend.features.LEGACY_REQUIRED
    elif field.implicit and field.type.back_end_knows_zero:
        proto.options.features.field_presence = backend.features.IMPLICIT
    elif field.oneof is None:
        proto.options.features.field_presence = backend.features.EXPLICIT
    if field.declared_default is None:
        return
    default = field.declared_default
    if proto.type == proto.TYPE_ENUM:
        default = _value_name(proto.type_name.rpartition(".")[2], int(default))
    elif isinstance(field.type, values.Text) and field.type.held_as_bytes:
        default = "".join(f"\\{byte:03o}" for byte in default.encode())
    elif field.type is values.FLOAT:
        # Pure Python would keep all the digits that the schema gives.
        default = repr(values.FLOAT.check(float(default)))
    proto.default_value = default


def _set_type(file: Any, proto: Any, value_type: values.ValueType[Any]) -> None:
    if value_type.layout is not None:
        proto.type = proto.TYPE_MESSAGE
        proto.type_name = "." + value_type.layout.storage_name
        if value_type.name == "group":
            proto.options.features.message_encoding = backend.features.DELIMITED
    elif isinstance(value_type, values.EnumType) and value_type.closed:
        proto.type = proto.TYPE_ENUM
        proto.type_name = f".{file.package}.{_add_enum(file, value_type)}"
    elif isinstance(value_type, values.EnumType):
        proto.type = proto.TYPE_INT32
    elif isinstance(value_type, values.Text) and not value_type.verified:
        proto.type = proto.TYPE_BYTES if value_type.held_as_bytes else proto.TYPE_STRING
        proto.options.features.utf8_validation = backend.features.NONE
    else:
        proto.type = getattr(proto, "TYPE_" + value_type.name.upper())


def _add_enum(file: Any, value_type: values.EnumType[Any]) -> str:
    """One enum a field, because Java may treat an open enum as closed in a field."""
    name = f"E{len(file.enum_type)}"
    enum = file.enum_type.add(name=name)
    enum.options.features.enum_type = backend.features.CLOSED
    for number in value_type.members:
        enum.value.add(name=_value_name(name, number), number=number)
    return name


def _value_name(enum: str, number: int) -> str:
    return f"{enum}_{number}".replace("-", "M")
