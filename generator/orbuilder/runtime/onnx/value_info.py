"""Describes a graph's inputs and outputs."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

from . import classes
from .hints import Shape


def make_tensor_value_info(
    name: str,
    elem_type: Any,
    shape: Shape | None,
    doc_string: str,
    shape_denotation: Sequence[str] | None,
    cls: Any,
) -> Any:
    classes.require_class(cls, "onnx.ValueInfoProto")
    if isinstance(shape, (str, bytes)) or isinstance(shape_denotation, str):
        raise TypeError(f"{name!r}: expected a list with an item for each dimension")
    if not isinstance(elem_type, bool) and hasattr(elem_type, "__index__"):
        # As a number, so that any flavour's DataType will do.
        elem_type = int(operator.index(elem_type))
    builder = cls.newBuilder().setName(name)
    if doc_string:
        builder.setDocString(doc_string)
    tensor = builder.getTypeBuilder().getTensorTypeBuilder().setElemType(elem_type)
    if shape is None:
        return builder.build()
    if shape_denotation and len(shape_denotation) != len(shape):
        raise ValueError(f"{name!r}: shape_denotation and shape differ in length")
    # Present even if it stays empty: that is a scalar, where no shape is any rank.
    dims = tensor.getShapeBuilder()
    for at, size in enumerate(shape):
        dim = dims.addDimBuilder()
        if isinstance(size, str):
            dim.setDimParam(size)
        elif size is not None:
            dim.setDimValue(size)
        if shape_denotation:
            if not hasattr(dim, "setDenotation"):
                raise classes.lacks(cls, "denotations")
            dim.setDenotation(shape_denotation[at])
    return builder.build()
