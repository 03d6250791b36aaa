"""Describes a graph's inputs and outputs, and reads their shapes and types."""

from __future__ import annotations

import importlib
from typing import Any, Final

from . import arrays, classes
from .data_types import NUMERIC, STRING, as_number, data_type_of
from .hints import ListOf, Shape

_ELEM_TYPE: Final = 1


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
    # The shape is set even if it stays empty, since that is what marks a scalar.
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
    if _is_tensor(value):
        return tuple(value.dims)
    tensor = _tensor_type(value)
    if tensor is None or not tensor.hasShape():
        return None
    return tuple(map(_size, tensor.shape.dim))


def dtype_of(value: Any) -> Any:
    if _is_tensor(value):
        number = data_type_of(value)
    else:
        tensor = _tensor_type(value)
        number = 0 if tensor is None else classes.number_in(tensor, _ELEM_TYPE)
    if number == STRING:
        return importlib.import_module("numpy").dtype(object)
    return arrays.dtype_of(NUMERIC[number]) if number in NUMERIC else None


def _is_tensor(value: Any) -> bool:
    return classes.name_of(type(value)) == "onnx.TensorProto"


def _tensor_type(info: Any) -> Any:
    """The dense or sparse tensor type of a value info, or None if it has neither."""
    try:
        classes.require_reader(info, "onnx.ValueInfoProto")
    except TypeError as error:
        wider = str(error).replace("Proto,", "Proto or onnx.TensorProto,", 1)
        raise TypeError(wider) from None
    kind = info.type
    if kind.hasTensorType():
        return kind.tensor_type
    is_sparse = hasattr(kind, "hasSparseTensorType") and kind.hasSparseTensorType()
    return kind.sparse_tensor_type if is_sparse else None


def _size(dim: Any) -> Any:
    if dim.hasDimValue():
        return dim.dim_value
    return dim.dim_param if dim.hasDimParam() else None
