"""Makes and reads attributes, whose type says which field holds the value."""

from __future__ import annotations

import numbers
import operator
import typing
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
_ONLY_INT: Final = {int}
_PLAIN: Final = {int: "int", float: "float", str: "string", bytes: "string"}

REQUIRED: Final[Any] = object()
"""The default of `get_attribute` when the caller gives none."""


def make_attribute(
    key: str, value: Any, doc_string: str | None, attr_type: Any, cls: Any
) -> Any:
    tensor_class = classes.part_of(cls, "AttributeProto", "TensorProto")
    # The usual kinds of value take a short path, since a graph has many attributes.
    if attr_type is None and doc_string is None and type(key) is str:
        kind = type(value)
        if kind is int:
            return cls(name=key, type=2, i=value)
        if kind is list or kind is tuple:
            if {*map(type, value)} == _ONLY_INT:
                return cls(name=key, type=7, ints=value)
        elif kind is tensor_class:
            return cls(name=key, type=4, t=value)
        elif kind is float:
            return cls(name=key, type=1, f=value)
        elif kind is str:
            return cls(name=key, type=3, s=value.encode())
    return _make_any(key, value, doc_string, attr_type, cls)


def _make_any(
    key: str, value: Any, doc_string: str | None, attr_type: Any, cls: Any
) -> Any:
    _require_name(key)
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


def _require_name(key: object) -> None:
    if not isinstance(key, str):
        raise TypeError(f"an attribute's name is a str, not {type(key).__qualname__}")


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


def with_attribute(node: Any, name: str, value: Any, attr_type: Any) -> Any:
    classes.require_message(node, "onnx.NodeProto")
    _require_name(name)
    names = [attribute.name for attribute in node.attribute]
    if value is None and name not in names:
        return node
    attributes = [each for each in node.attribute if each.name != name]
    if value is not None:
        cls = classes.sibling(type(node), "AttributeProto")
        at = names.index(name) if name in names else len(names)
        if attr_type is None and name in names:
            value, attr_type = _as_before(node.attribute[at], value)
        attributes.insert(at, make_attribute(name, value, None, attr_type, cls))
    return node.toBuilder().clearAttribute().addAllAttribute(attributes).build()


def _as_before(old: Any, value: Any) -> tuple[Any, int | None]:
    """The value, with the old type if that holds it: an operator fixes the type."""
    number = classes.number_in(old, _TYPE_FIELD) or _type_by_field(old, 2)
    if not isinstance(value, Iterable) or isinstance(value, (str, bytes)):
        is_whole = number == 1 and isinstance(value, numbers.Integral)
        return float(value) if is_whole else value, None
    items = list(value)
    kind, found = _KINDS.get(number), set(map(_item_kind, set(map(type, items))))
    fits = found <= {"int"} if number == 6 else not found
    return items, number if kind and kind.repeated and fits else None


def get_attribute_value(attribute: Any) -> Any:
    classes.require_reader(attribute, "onnx.AttributeProto")
    number = _stated_type(attribute)
    return _value_in(attribute, _KINDS[number]) if number else None


def _stated_type(attribute: Any) -> int:
    """The number in `type`, or 0. This raises if the value could not be read."""
    if referred := getattr(attribute, "ref_attr_name", ""):
        raise ValueError(
            f"attribute {attribute.name!r} has no value of its own: it refers to the"
            f" attribute {referred!r} of the enclosing function"
        )
    number = classes.number_in(attribute, _TYPE_FIELD)
    # In proto2, a type from a later release lies among the unknown fields.
    if not number and not attribute.getUnknownFields().hasField(_TYPE_FIELD):
        return 0
    kind = _KINDS.get(number)
    if kind is None or not hasattr(attribute, kind.field):
        raise classes.lacks(type(attribute), f"the type of {attribute.name!r}")
    return number


def _value_in(attribute: Any, kind: _Kind) -> Any:
    value = getattr(attribute, kind.field)
    return list(value) if kind.repeated else value


def get_attribute(node: Any, name: str, kind: Any, default: Any) -> Any:
    classes.require_reader(node, "onnx.NodeProto")
    try:
        number, item = _wanted(kind, classes.sibling(type(node), "AttributeProto"))
        for attribute in node.attribute:
            if attribute.name == name:
                return _value_as(attribute, number, item)
    except (TypeError, ValueError) as error:
        raise classes.labelled(error, f"{_label(node)}, attribute {name!r}") from None
    if default is REQUIRED:
        names = ", ".join(attribute.name for attribute in node.attribute) or "none"
        raise KeyError(f"{_label(node)} has no attribute {name!r}; it has {names}")
    return default


def _label(node: Any) -> str:
    if node.name or not node.output:
        return f"{node.op_type} node {node.name!r}"
    return f"the {node.op_type} node that gives {node.output[0]!r}"


def _wanted(kind: Any, cls: Any) -> tuple[int, Any]:
    """The attribute type that `kind` stands for, and the class of its items."""
    repeated = typing.get_origin(kind) is list and len(typing.get_args(kind)) == 1
    item = typing.get_args(kind)[0] if repeated else kind
    if isinstance(item, type):
        name = _PLAIN.get(item) or classes.name_of(item)
        in_flavour = classes.sibling(cls, name.removeprefix("onnx."))
        if (item in _PLAIN or item is in_flavour) and (name, repeated) in _NUMBERS:
            return _NUMBERS[name, repeated], item
    raise TypeError(
        "kind must be int, float, str, bytes, a tensor, graph or type class of"
        f" {cls.__module__}, or list[...] of one, not {kind!r}"
    )


def _value_as(attribute: Any, number: int, item: Any) -> Any:
    found = _stated_type(attribute) or _type_by_field(attribute, number)
    if found != number:
        raise TypeError(f"it holds {_spelt(found)}, not {_spelt(number)}")
    value = _value_in(attribute, _KINDS[found])
    if item is not str:
        return value
    return list(map(bytes.decode, value)) if type(value) is list else value.decode()


def _type_by_field(attribute: Any, wanted: int) -> int:
    """The type of an attribute that states none, as in IR version 1."""
    fields = {field.name for field in attribute.getAllFields()}
    for number, kind in _KINDS.items():
        if kind.field in fields:
            return number
    # No field is set. That is how a message stores an empty list, or a zero in proto3,
    # so a field without a `has` method may still hold the value that is wanted.
    getter = "has" + _KINDS[wanted].field.title().replace("_", "")
    return 0 if hasattr(attribute, getter) else wanted


def _spelt(number: int) -> str:
    if number not in _KINDS:
        return "no value"
    item = _KINDS[number].item.removeprefix("onnx.").replace("string", "str")
    return f"list[{item}]" if _KINDS[number].repeated else item
