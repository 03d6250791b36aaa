"""Makes nodes, graphs, functions and models, with the fields that `onnx` would set."""

from __future__ import annotations

import functools
from typing import Any, Final

from . import classes
from .attributes import make_attribute

_NEWEST_OPSET: Final = {
    3: 8,
    4: 9,
    5: 10,
    6: 11,
    7: 14,
    8: 18,
    9: 20,
    10: 22,
    11: 23,
    12: 24,
    13: 27,
    14: 29,
}
"""By IR version, which is all that a schema tells of its release."""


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
) -> Any:
    attribute_class = _attribute_class(cls)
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


@functools.cache
def _attribute_class(cls: Any) -> Any:
    classes.require_class(cls, "onnx.NodeProto")
    return classes.sibling(cls, "AttributeProto")


def make(cls: Any, kind: str, /, **fields: Any) -> Any:
    """A message of ONNX's type `kind`. A field that is None need not exist in `cls`."""
    classes.require_class(cls, f"onnx.{kind}")
    return _make(cls, **fields)


def _make(cls: Any, /, **fields: Any) -> Any:
    given = {name: value for name, value in fields.items() if value is not None}
    for name in given:
        if not hasattr(cls, name):
            raise classes.lacks(cls, f"{cls.__name__}.{name}")
    return cls(**given)


def make_model(
    cls: Any, /, ir_version: Any, opset_import: Any, graph: Any, **fields: Any
) -> Any:
    classes.require_class(cls, "onnx.ModelProto")
    classes.require_message(graph, "onnx.GraphProto")
    newest = int(classes.sibling(cls, "Version").IR_VERSION)
    if opset_import is None:
        known = (opset for ir, opset in _NEWEST_OPSET.items() if ir <= newest)
        opset_import = [
            classes.sibling(cls, "OperatorSetIdProto")(version=max(known, default=1))
        ]
    return _make(
        cls,
        ir_version=newest if ir_version is None else ir_version,
        opset_import=opset_import,
        graph=graph,
        **fields,
    )
