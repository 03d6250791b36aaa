"""Makes and reads attributes, whose type says which field holds the value."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Iterable
from typing import Any, Final, NamedTuple

from . import classes


class _Kind(NamedTuple):
    field: str
    item: str
    repeated: bool = False


_KINDS: Final = {
    1: _Kind("f", "float"),
    2: _Kind("i", "int"),
    3: _Kind("s", "string"),
    4: _Kind("t", "onnx.TensorProto"),
    5: _Kind("g", "onnx.GraphProto"),
    6: _Kind("floats", "float", repeated=True),
    7: _Kind("ints", "int", repeated=True),
    8: _Kind("strings", "string", repeated=True),
    9: _Kind("tensors", "onnx.TensorProto", repeated=True),
    10: _Kind("graphs", "onnx.GraphProto", repeated=True),
    11: _Kind("sparse_tensor", "onnx.SparseTensorProto"),
    12: _Kind("sparse_tensors", "onnx.SparseTensorProto", repeated=True),
    13: _Kind("tp", "onnx.TypeProto"),
    14: _Kind("type_protos", "onnx.TypeProto", repeated=True),
}
_NUMBERS: Final = {(kind.item, kind.repeated): n for n, kind in _KINDS.items()}
_TYPE_FIELD: Final = 20


def make_attribute(
    key: str, value: Any, doc_string: str | None, attr_type: Any, cls: Any
) -> Any:
    classes.require_class(cls, "onnx.AttributeProto")
    if not isinstance(key, str):
        raise TypeError(f"an attribute's name is a str, not {type(key).__qualname__}")
    repeated = isinstance(value, Iterable) and not isinstance(value, (str, bytes))
    items = list(value) if repeated else [value]
    found = set(map(_item_kind, set(map(type, items))))
    if attr_type is None:
        number = _infer(key, found, repeated)
    else:
        number = operator.index(attr_type)
        _require_fit(key, found, repeated, number)
    kind = _KINDS[number]
    if not hasattr(cls, kind.field):
        raise classes.lacks(cls, f"attributes of {kind.item}")
    if kind.item == "string":
        items = [item.encode() if isinstance(item, str) else item for item in items]
    elif "int" in found:
        # The setters refuse a bool, which ONNX spells as 0 or 1.
        items = [int(item) if type(item) is bool else item for item in items]
    content = {kind.field: items if repeated else items[0]}
    return cls(name=key, type=number, doc_string=doc_string or None, **content)


def _item_kind(cls: type) -> str:
    if issubclass(cls, numbers.Integral):
        return "int"
    if issubclass(cls, numbers.Real):
        return "float"
    if issubclass(cls, (str, bytes)):
        return "string"
    return classes.name_of(cls) or f"{cls.__module__}.{cls.__qualname__}"


def _infer(key: str, found: set[str], repeated: bool) -> int:
    if not found:
        raise ValueError(f"attribute {key!r}: an empty list needs an attr_type")
    item = "float" if found == {"int", "float"} else " and ".join(sorted(found))
    if (item, repeated) not in _NUMBERS:
        what = f"a list of {item}" if repeated else item
        raise TypeError(f"attribute {key!r}: no attribute type holds {what}")
    return _NUMBERS[item, repeated]


def _require_fit(key: str, found: set[str], repeated: bool, number: int) -> None:
    if number not in _KINDS:
        raise ValueError(f"attribute {key!r}: {number} is not an attribute type")
    kind = _KINDS[number]
    allowed = {"int", "float"} if kind.field == "floats" else {kind.item}
    if repeated != kind.repeated or not found <= allowed:
        wanted = f"a list of {kind.item}" if kind.repeated else f"one {kind.item}"
        raise TypeError(f"attribute {key!r}: attr_type {number} calls for {wanted}")


def get_attribute_value(attribute: Any) -> Any:
    classes.require_reader(attribute, "onnx.AttributeProto")
    if referred := getattr(attribute, "ref_attr_name", ""):
        raise ValueError(
            f"attribute {attribute.name!r} has no value of its own: it refers to the"
            f" attribute {referred!r} of the enclosing function"
        )
    number = classes.number_in(attribute, _TYPE_FIELD)
    # In proto2, a type from a later release lies among the unknown fields.
    if not number and not attribute.getUnknownFields().hasField(_TYPE_FIELD):
        return None
    kind = _KINDS.get(number)
    if kind is None or not hasattr(attribute, kind.field):
        raise classes.lacks(type(attribute), f"the type of {attribute.name!r}")
    value = getattr(attribute, kind.field)
    return list(value) if kind.repeated else value
