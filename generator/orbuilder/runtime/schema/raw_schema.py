"""Builds the raw schema: the one that the back end parses and writes with.

It has the wire format of the user's schema but none of its names. So no field hides
a method of the back end's classes, flavours never clash, and no extension is
resolved behind the registry's back. Descriptors for users come from `file`.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from typing import Any, Final

from .. import backend
from ..state import layout_of
from . import values
from .layout import Field, Layout, spread_traits

_pool: Final = backend.new_pool()
_file_numbers: Final = itertools.count()


def link(layouts: Sequence[Layout]) -> None:
    """Give the layouts of one file their raw classes."""
    fields = [field for layout in layouts for field in layout.fields]
    for field in fields:
        if field.type.name in ("group", "message"):
            field.type.layout = layout_of(field.type.cls)
            field.child = field.child or field.type.layout
    package = f"raw{next(_file_numbers)}"
    for index, layout in enumerate(layouts):
        layout.raw_name = f"{package}.M{index}"
    imports = {f.child.raw_name.partition(".")[0] for f in fields if f.child}
    _pool.AddSerializedFile(_file(package, layouts, sorted(imports - {package})))
    spread_traits(layouts)
    for layout in layouts:
        descriptor = _pool.FindMessageTypeByName(layout.raw_name)
        lists = (field.key for field in layout.fields if field.repeated)
        layout.link(backend.raw_class(descriptor, lists))
    for field in fields:
        field.link()


@functools.cache
def lenient_class(layout: Layout) -> Any:
    """A twin of the raw class that holds proto2's strings as bytes.

    The raw class refuses a string that is not UTF-8, so that no getter need check.
    """
    pool = backend.new_pool()
    packages: dict[str, list[Layout]] = {}
    for each in layout.reachable():
        packages.setdefault(each.raw_name.partition(".")[0], []).append(each)
    added: list[str] = []
    for package in sorted(packages, key=lambda name: (len(name), name)):
        pool.AddSerializedFile(_file(package, packages[package], added, lenient=True))
        added.append(package)
    return backend.class_for(pool.FindMessageTypeByName(layout.raw_name))


def _file(
    package: str, layouts: Sequence[Layout], imports: list[str], lenient: bool = False
) -> bytes:
    file = backend.file_proto(
        name=package,
        package=package,
        syntax="editions",
        edition="EDITION_2023",
        dependency=imports,
    )
    for layout in layouts:
        _add_message(file, layout, lenient)
    return bytes(file.SerializeToString())


def _add_message(file: Any, layout: Layout, lenient: bool) -> None:
    message = file.message_type.add(name=layout.raw_name.partition(".")[2])
    oneofs: dict[str, int] = {}
    for field in layout.declared:
        proto = _add_field(message, field.key, field.number)
        if lenient and field.key_type is not None and field.child is not None:
            # No map takes bytes for keys, so here it is a list, as on the wire.
            proto.label, proto.type = proto.LABEL_REPEATED, proto.TYPE_MESSAGE
            proto.type_name = f".{field.child.raw_name}"
            continue
        if field.key_type is not None:
            entry = message.nested_type.add(name=f"N{field.number}Entry")
            entry.options.map_entry = True
            _set_type(file, _add_field(entry, "key", 1), field.key_type)
            _set_type(file, _add_field(entry, "value", 2), field.type)
            proto.label, proto.type = proto.LABEL_REPEATED, proto.TYPE_MESSAGE
            proto.type_name = f".{layout.raw_name}.{entry.name}"
            continue
        _set_type(file, proto, field.type)
        _set_shape(proto, field)
        if lenient and field.type is values.STRING:
            proto.type = proto.TYPE_BYTES
            proto.ClearField("default_value")
        if field.oneof:
            if field.oneof not in oneofs:
                oneofs[field.oneof] = len(oneofs)
                message.oneof_decl.add(name=field.oneof)
            proto.oneof_index = oneofs[field.oneof]


def _add_field(message: Any, name: str, number: int) -> Any:
    return message.field.add(
        name=name, number=number, json_name=name, label="LABEL_OPTIONAL"
    )


def _set_shape(proto: Any, field: Field) -> None:
    if field.repeated:
        proto.label = proto.LABEL_REPEATED
        if not field.packed:
            proto.options.features.repeated_field_encoding = backend.features.EXPANDED
    elif field.required:
        proto.options.features.field_presence = backend.features.LEGACY_REQUIRED
    elif field.implicit and field.type.back_end_knows_zero:
        proto.options.features.field_presence = backend.features.IMPLICIT
    elif not field.oneof:
        proto.options.features.field_presence = backend.features.EXPLICIT
    if field.declared_default is None:
        return
    default = field.declared_default
    if proto.type == proto.TYPE_ENUM:
        default = _value_name(proto.type_name.rpartition(".")[2], int(default))
    elif field.type is values.FLOAT:
        # Pure Python would keep all the digits that the schema gives.
        default = repr(values.FLOAT.check(float(default)))
    proto.default_value = default


def _set_type(file: Any, proto: Any, value_type: values.ValueType[Any]) -> None:
    if value_type.layout is not None:
        proto.type = proto.TYPE_MESSAGE
        proto.type_name = "." + value_type.layout.raw_name
        if value_type.name == "group":
            proto.options.features.message_encoding = backend.features.DELIMITED
    elif isinstance(value_type, values.EnumType) and value_type.closed:
        proto.type = proto.TYPE_ENUM
        proto.type_name = f".{file.package}.{_add_enum(file, value_type)}"
    elif isinstance(value_type, values.EnumType):
        proto.type = proto.TYPE_INT32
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
