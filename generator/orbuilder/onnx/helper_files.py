"""Adds the `helpers` module to a package that has ONNX's schemas."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..model.nodes import Module, Package
from ..model.schema import Schema
from ..render.bindings import BindingsRenderer
from ..render.runtime_copy import addon_files
from .opsets import opsets
from .releases import numbers

PROTO_PACKAGE = "onnx"

# Fields that every release has and that the helpers rely on. A schema that only
# borrows some of ONNX's names lacks them.
_REQUIRED = {
    "AttributeProto": {"name": 1, "f": 2, "t": 5, "graphs": 11, "type": 20},
    "GraphProto": {"node": 1, "initializer": 5},
    "ModelProto": {"producer_name": 2, "graph": 7, "opset_import": 8},
    "NodeProto": {"attribute": 5, "domain": 7},
    "OperatorSetIdProto": {"domain": 1, "version": 2},
    "TensorProto": {"dims": 1, "data_type": 2, "segment": 3, "name": 8, "raw_data": 9},
    "TypeProto": {"tensor_type": 1},
    "ValueInfoProto": {"name": 1, "type": 2},
}

# The messages that the helpers take or make. Early releases lack two of them.
_MESSAGES = (
    "Attribute",
    "Function",
    "Graph",
    "Model",
    "Node",
    "OperatorSetId",
    "SparseTensor",
    "Tensor",
    "Type",
    "ValueInfo",
)

_PRIVATE_FIELDS = '''\
"""What `unknowns` passes over, as message, number and wire type: `save`'s own CRCs."""

FIELDS = {("onnx.StringStringEntryProto", 2047, 0)}
'''


def helper_files(
    package: Package, renderer: BindingsRenderer, schemas: Sequence[Schema] = ()
) -> dict[str, str]:
    """The extra files by path: none, unless the package has ONNX's core schema."""
    candidates = list(filter(_is_core_schema, package.modules))
    if not candidates:
        return {}
    context = _context(min(candidates, key=_rank))
    facade = renderer.render("helpers.py.j2", "helpers.py", context)
    files = addon_files("onnx", package.lender)
    files["_onnx_opsets.py"] = _opsets_file(candidates, schemas)
    files["_private_fields.py"] = _PRIVATE_FIELDS
    if any(module.name.lower() == "helpers" for module in package.modules):
        # On a disk that ignores case, only a folder can lie beside `Helpers.py`.
        facade = re.sub(r"(?m)^( *from )\.", r"\1..", facade)
        return files | {"helpers/__init__.py": facade}
    return files | {"helpers.py": facade}


def _opsets_file(modules: Sequence[Module], schemas: Sequence[Schema]) -> str:
    """Releases with one schema differ in their opsets, so a class cannot tell them."""
    releases = {schema.subpackage: schema.release for schema in schemas}
    lines = ['"""For each module, the newest opsets of its ONNX release."""', ""]
    lines.append("OPSETS = {")
    for module in sorted(modules, key=lambda each: each.name):
        values = {v.name: v.number for enum in module.all_enums() for v in enum.values}
        release = releases.get(module.name.rpartition(".")[0])
        newest = opsets(release, values.get("IR_VERSION", 0))
        lines.append(f'    "{module.name}": {{')
        lines += (f'        "{domain}": {n},' for domain, n in newest.items())
        lines.append("    },")
    return "\n".join([*lines, "}", ""])


def _context(module: Module) -> dict[str, object]:
    """`own` and `any` spell each message's type: in that module, and in any flavour."""
    declared = {message.ref.name for message in module.messages}
    present = [name for name in _MESSAGES if f"{name}Proto" in declared]
    anywhere = {name: f"_hints.{name}" for name in _MESSAGES}
    own = {name: f"_{name}Proto" for name in present}
    return {
        "module": module.name,
        "classes": [f"{name}Proto" for name in present],
        "own": anywhere | own | {"AttributeValue": "_AttributeValue"},
        "any": anywhere | {"AttributeValue": "_hints.AttributeValue"},
    }


def _is_core_schema(module: Module) -> bool:
    fields = {
        message.ref.name: {(field.attribute, field.number) for field in message.fields}
        for message in module.messages
    }
    return module.package == PROTO_PACKAGE and all(
        fields.get(name, set()) >= set(required.items())
        for name, required in _REQUIRED.items()
    )


def _rank(module: Module) -> tuple[int, bool, bool, list[int], str]:
    """Lowest for the best default.

    Depth comes first, so that adding an old release in a subpackage changes nothing.
    proto2 comes next: it alone keeps a field that is set to zero. Many releases differ
    only in their enums, and of those with one schema, only the subpackage tells.
    """
    is_ml = "-ml." in module.file.rpartition("/")[2]
    fields = sum(len(message.fields) for message in module.all_messages())
    values = sum(len(enum.values) for enum in module.all_enums())
    newness = [-number for number in (fields, values, *numbers(module.name))]
    depth = module.name.count(".")
    return depth, module.syntax != "proto2", not is_ml, newness, module.name
