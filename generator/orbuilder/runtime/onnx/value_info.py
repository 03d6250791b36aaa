"""Describes a graph's inputs and outputs, and reads their shapes and types."""

from __future__ import annotations

import importlib
from typing import Any, Final

from . import arrays, classes
from .data_types import STRING, as_number, data_type_of, known
from .hints import ListOf, Shape

_ELEM_TYPE: Final = 1


def make_tensor_type(
    field: str,
    elem_type: Any,
    shape: Shape | None,
    shape_denotation: ListOf[str] | None,
    cls: Any,
) -> Any:
    """A type whose `tensor_type` or `sparse_tensor_type` is set."""
    inner = _inner_class(cls, field)
    if isinstance(shape, (str, bytes)) or isinstance(shape_denotation, str):
        raise TypeError("expected a list with an item for each dimension")
    elem_type = as_number(elem_type, "elem_type")
    if shape is None:
        return cls(**{field: inner(elem_type=elem_type)})
    denotations = [] if shape_denotation is None else list(shape_denotation)
    if denotations and len(denotations) != len(shape):
        raise ValueError("shape_denotation and shape differ in length")
    shape_class = type(inner.getDefaultInstance().shape)
    dimension = shape_class.Dimension
    dims = [
        (
            dimension(dim_param=size)
            if isinstance(size, str)
            else dimension(dim_value=size)
        )
        for size in shape
    ]
    if denotations:
        if not hasattr(dimension, "denotation"):
            raise classes.lacks(cls, "denotations")
        dims = [d.replace(denotation=t) for d, t in zip(dims, denotations, strict=True)]
    # The shape is set even if it is empty, since that is what marks a scalar.
    return cls(**{field: inner(elem_type=elem_type, shape=shape_class(dim=dims))})


def make_container_type(field: str, default: Any, cls: Any, /, **content: Any) -> Any:
    """A type whose `sequence_type`, `map_type` or `optional_type` is set."""
    cls = classes.following(default, content) if cls is None else cls
    if "key_type" in content:
        content["key_type"] = as_number(content["key_type"], "key_type")
    for part in content.values():
        if not isinstance(part, int):
            classes.require_message(part, "onnx.TypeProto")
    return cls(**{field: _inner_class(cls, field)(**content)})


@classes.cached
def _inner_class(cls: Any, field: str) -> Any:
    classes.require_class(cls, "onnx.TypeProto")
    if not hasattr(cls, field):
        raise classes.lacks(cls, f"TypeProto.{field}")
    return type(getattr(cls(), field))


def make_tensor_value_info(
    name: str,
    elem_type: Any,
    shape: Shape | None,
    doc_string: str,
    shape_denotation: ListOf[str] | None,
    cls: Any,
) -> Any:
    inner = classes.part_of(cls, "ValueInfoProto", "TypeProto")
    try:
        made = make_tensor_type(
            "tensor_type", elem_type, shape, shape_denotation, inner
        )
    except (TypeError, ValueError) as error:
        raise classes.labelled(error, repr(name)) from None
    return cls(name=name, type=made, doc_string=doc_string or None)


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
    kind = known(type(value)).get(number)
    return None if kind is None else arrays.dtype_of(kind)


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
