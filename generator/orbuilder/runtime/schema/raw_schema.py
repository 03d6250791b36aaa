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

_REPEATED: Final = backend.field_proto.LABEL_REPEATED
_TYPES: Final = {name[5:].lower(): n for name, n in backend.field_proto.Type.items()}
# In an edition a group is a message, and an open enum needs only its number.
_TYPES.update(group=_TYPES["message"], enum=_TYPES["int32"])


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
        key, number = field.key, field.number
        if field.key_type is None or field.child is None:
            proto = _add_field(file, message, key, number, field.type)
            _set_shape(proto, field)
            if lenient and field.type is values.STRING:
                proto.type = _TYPES["bytes"]
                proto.ClearField("default_value")
            if field.oneof:
                proto.oneof_index = oneofs.setdefault(field.oneof, len(oneofs))
            continue
        # No map takes bytes for keys, so the twin has the list that is on the wire.
        name = field.child.raw_name
        if not lenient:
            entry = message.nested_type.add(name=f"N{number}Entry")
            entry.options.map_entry = True
            _add_field(file, entry, "key", 1, field.key_type)
            _add_field(file, entry, "value", 2, field.type)
            name = f"{layout.raw_name}.{entry.name}"
        proto = message.field.add(name=key, number=number, json_name=key)
        proto.label, proto.type = _REPEATED, _TYPES["message"]
        proto.type_name = f".{name}"
    for name in oneofs:
        message.oneof_decl.add(name=name)


def _add_field(
    file: Any, message: Any, name: str, number: int, kind: values.ValueType[Any]
) -> Any:
    proto = message.field.add(
        name=name, number=number, json_name=name, label=1, type=_TYPES[kind.name]
    )
    if kind.layout is not None:
        proto.type_name = f".{kind.layout.raw_name}"
        if kind.name == "group":
            proto.options.features.message_encoding = backend.features.DELIMITED
    elif isinstance(kind, values.EnumType) and kind.closed:
        proto.type = proto.TYPE_ENUM
        proto.type_name = f".{file.package}.{_add_enum(file, kind)}"
    return proto


def _set_shape(proto: Any, field: Field) -> None:
    if field.repeated:
        proto.label = _REPEATED
        if not field.packed and field.child is None:
            proto.options.features.repeated_field_encoding = backend.features.EXPANDED
    elif field.required:
        proto.options.features.field_presence = backend.features.LEGACY_REQUIRED
    elif field.implicit and field.type.back_end_knows_zero:
        proto.options.features.field_presence = backend.features.IMPLICIT
    if (default := field.declared_default) is None:
        return
    if proto.type == proto.TYPE_ENUM:
        default = _value_name(proto.type_name.rpartition(".")[2], int(default))
    elif field.type is values.FLOAT:
        # Pure Python would keep all the digits that the schema gives.
        default = repr(values.FLOAT.check(float(default)))
    proto.default_value = default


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
