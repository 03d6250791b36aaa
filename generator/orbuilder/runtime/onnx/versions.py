"""What an ONNX release can take."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, Final

from .. import packages
from ..api import editing
from ..ops.unknowns import Unknown as Unknown
from ..ops.walking import step
from ..schema.layout import Layout
from ..state import layout_of
from . import classes
from .data_types import declared

_SYNONYMS: Final = {"ai.onnx": "", "ai.onnx.training": "ai.onnx.preview.training"}

_HOLDS_DATA_TYPE: Final = {
    "onnx.TensorProto": 2,
    "onnx.TypeProto.Map": 1,
    "onnx.TypeProto.SparseTensor": 1,
    "onnx.TypeProto.Tensor": 1,
}
"""By message, the number of the field."""


def ir_version(cls: type) -> int:
    return int(classes.sibling(cls, "Version").IR_VERSION)


@classes.cached
def opsets(cls: type) -> Mapping[str, int]:
    """The newest version of each standard domain, as its package has noted it."""
    package = packages.package_of(cls.__module__)
    if (noted := packages.imported(f"{package}._onnx_opsets")) is None:
        raise TypeError(f"{cls.__module__} was not generated from ONNX's schemas")
    return dict(noted.OPSETS[cls.__module__.removeprefix(f"{package}.")])


def too_new(model: Any, cls: Any) -> list[Unknown]:
    classes.require_reader(model, "onnx.ModelProto")
    classes.require_class(cls, "onnx.ModelProto")
    found = {each.path: each for each in editing.unknowns(model, cls)}
    if model.ir_version > ir_version(cls):
        found["ir_version"] = Unknown("ir_version", model.ir_version)
    for each in _newer_numbers(model, layout_of(cls), ""):
        found.setdefault(each.path, each)
    return list(found.values())


def _newer_numbers(message: Any, reader: Layout, prefix: str) -> Iterator[Unknown]:
    layout, cls = layout_of(message), reader.message
    if layout.full_name == "onnx.OperatorSetIdProto":
        newest = opsets(cls).get(_SYNONYMS.get(domain := str(message.domain), domain))
        if newest is not None and message.version > newest:
            yield Unknown(f"{prefix}version", message.version)
    if at := _HOLDS_DATA_TYPE.get(layout.full_name):
        number = classes.number_in(message, at)
        name = declared(cls).get(number)
        # A fork may give the number to another type.
        if name is None or name != declared(layout.message).get(number, name):
            yield Unknown(prefix + layout.by_number[at].name, number)
    for field in layout.present(message):
        theirs: Any = reader.by_number.get(field.number)
        # What lies in a field that the reader lacks has been reported with that field.
        if field.type.layout and theirs and theirs.type.layout:
            for index, child in field.children(message):
                path = f"{prefix}{step(field, index)}."
                yield from _newer_numbers(child, theirs.type.layout, path)
