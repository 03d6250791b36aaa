"""Describes a graph's inputs and outputs, and reads their shapes."""

from __future__ import annotations

from typing import Any

from . import classes
from .data_types import as_number
from .hints import ListOf, Shape


def make_tensor_value_info(
    name: str,
    elem_type: Any,
    shape: Shape | None,
    doc_string: str,
    shape_denotation: ListOf[str] | None,
    cls: Any,
) -> Any:
    classes.require_class(cls, "onnx.ValueInfoProto")
    if isinstance(shape, (str, bytes)) or isinstance(shape_denotation, str):
        raise TypeError(f"{name!r}: expected a list with an item for each dimension")
    elem_type = as_number(elem_type, "elem_type")
    denotations = [] if shape_denotation is None else list(shape_denotation)
    builder = cls.newBuilder().setName(name)
    if doc_string:
        builder.setDocString(doc_string)
    tensor = builder.getTypeBuilder().getTensorTypeBuilder().setElemType(elem_type)
    if shape is None:
        return builder.build()
    if denotations and len(denotations) != len(shape):
        raise ValueError(f"{name!r}: shape_denotation and shape differ in length")
    # Present even if it stays empty: that is a scalar, where no shape is any rank.
    dims = tensor.getShapeBuilder()
    for at, size in enumerate(shape):
        dim = dims.addDimBuilder()
        if isinstance(size, str):
            dim.setDimParam(size)
        elif size is not None:
            dim.setDimValue(size)
        if denotations:
            if not hasattr(dim, "setDenotation"):
                raise classes.lacks(cls, "denotations")
            dim.setDenotation(denotations[at])
    return builder.build()


def shape_of(value: Any) -> tuple[Any, ...] | None:
    if classes.name_of(type(value)) == "onnx.TensorProto":
        return tuple(value.dims)
    try:
        classes.require_reader(value, "onnx.ValueInfoProto")
    except TypeError as error:
        wider = str(error).replace("Proto,", "Proto or onnx.TensorProto,", 1)
        raise TypeError(wider) from None
    # The member of the oneof that is not set reads as a type without a shape.
    for member in "tensor_type", "sparse_tensor_type":
        tensor = getattr(value.type, member, None)
        if tensor is not None and tensor.hasShape():
            return tuple(map(_size, tensor.shape.dim))
    return None


def _size(dim: Any) -> Any:
    if dim.hasDimValue():
        return dim.dim_value
    return dim.dim_param if dim.hasDimParam() else None
