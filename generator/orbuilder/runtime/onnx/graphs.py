"""Makes nodes, graphs, functions and models, with the fields that `onnx` would set."""

from __future__ import annotations

import functools
from typing import Any

from . import classes, versions
from .attributes import make_attribute


def make_node(
    op_type: str,
    inputs: Any,
    outputs: Any,
    name: str | None,
    doc_string: str | None,
    domain: str | None,
    overload: str | None,
    attributes: dict[str, Any],
    cls: Any,
    default: Any,
) -> Any:
    if cls is None:
        cls = classes.following(default, attributes) if attributes else default
    attribute_class = classes.part_of(cls, "NodeProto", "AttributeProto")
    made = None
    if attributes:
        made = [
            make_attribute(key, value, None, None, attribute_class)
            for key, value in sorted(attributes.items())
            if value is not None
        ]
    make = cls if overload is None else functools.partial(_make, cls, overload=overload)
    return make(
        op_type=op_type,
        input=inputs,
        output=outputs,
        name=name or None,
        doc_string=doc_string or None,
        domain=domain,
        attribute=made,
    )


def make(default: Any, cls: Any, /, **fields: Any) -> Any:
    """A message like `default`. A field that is None need not exist in its class."""
    cls = classes.following(default, fields) if cls is None else cls
    classes.require_class(cls, classes.name_of(default))
    return _make(cls, **fields)


def _make(cls: Any, /, **fields: Any) -> Any:
    given = {name: value for name, value in fields.items() if value is not None}
    for name in given:
        if not hasattr(cls, name):
            raise classes.lacks(cls, f"{cls.__name__}.{name}")
    return cls(**given)


def make_model(
    default: Any, cls: Any, /, ir_version: Any, opset_import: Any, **fields: Any
) -> Any:
    classes.require_message(fields["graph"], "onnx.GraphProto")
    cls = classes.following(default, fields) if cls is None else cls
    opset = classes.part_of(cls, "ModelProto", "OperatorSetIdProto")
    if opset_import is None:
        opset_import = [opset(version=versions.opsets(cls)[""])]
    if ir_version is None:
        ir_version = versions.ir_version(cls)
    return _make(cls, ir_version=ir_version, opset_import=opset_import, **fields)
