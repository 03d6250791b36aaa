"""The helpers on the site: their page, their flavour, and `onnx`'s names for them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ..model.nodes import Module, Package
from ..model.types import TypeRef
from ..onnx.helper_files import helper_files
from ..onnx.releases import bundled_versions
from ..render.bindings import BindingsRenderer
from ..site.background import Lead, SourceModule
from ..site.entries import folder_of

SHIPPED = "onnx_builders"

_SYNONYMS = {
    "convert_model_to_external_data": "helpers.save",
    "external_data_helper": "helpers",
    "get_node_attr_value": "helpers.get_attribute",
    "helper": "helpers",
    "load_external_data_for_model": "helpers.load",
    "load_external_data_for_tensor": "helpers.to_array",
    "load_from_string": "ModelProto.parseFrom",
    "load_model": "helpers.load",
    "load_model_from_string": "ModelProto.parseFrom",
    "load_tensor": "TensorProto.parseFrom",
    "load_tensor_from_string": "TensorProto.parseFrom",
    "make_attribute_ref": "AttributeProto.Builder.setRefAttrName",
    "make_empty_tensor_value_info": "helpers.make_value_info",
    "make_map": "MapProto",
    "make_model_gen_version": "helpers.make_model",
    "make_operatorsetid": "helpers.make_opsetid",
    "make_optional": "OptionalProto",
    "make_sequence": "SequenceProto",
    "make_sparse_tensor": "SparseTensorProto",
    "make_sparse_tensor_value_info": "helpers.make_value_info",
    "make_tensor_sequence_value_info": "helpers.make_value_info",
    "make_training_info": "TrainingInfoProto",
    "numpy_helper": "helpers",
    "printable_graph": "outline",
    "printable_node": "outline",
    "save_model": "helpers.save",
    "save_tensor": "TensorProto.writeTo",
    "set_metadata_props": "addMetadataProps",
    "set_model_props": "ModelProto.Builder.addMetadataProps",
    "tensor_dtype_to_np_dtype": "helpers.dtype_of",
    "uses_external_data": "TensorProto.getDataLocation",
    "write_external_data_tensors": "helpers.save",
}


def helpers_of(
    package: Package, ours: Sequence[Module], templates: Path | None
) -> SourceModule | None:
    """Its `beside` is the module whose classes they make by default."""
    files = helper_files(package, BindingsRenderer(templates))
    if not files:
        return None
    candidates = ours or package.modules
    imported = (m for m in candidates if f"from .{m.name} " in files["helpers.py"])
    default = next(imported, candidates[0])
    others = tuple(_stand_ins(m) for m in candidates if _is_other_core(m, default))
    return SourceModule("helpers", files, _stand_ins(default), default.name, others)


def _is_other_core(module: Module, default: Module) -> bool:
    names = {message.full_name for message in module.messages}
    return module is not default and "onnx.ModelProto" in names


def _stand_ins(module: Module) -> dict[str, TypeRef]:
    """The helpers take any flavour, through protocols named as the classes are."""
    return {
        ref.name.replace("Proto", ""): ref
        for message in module.messages
        for ref in (message.ref, message.reader)
    }


def lead(default: str, ours: Sequence[Module]) -> Lead:
    others = [m for m in ours if default not in (m.name, *m.references)]
    beside = [m for m in others if folder_of(m.name) == folder_of(default)]
    reasons = {
        "The other proto2 flavour, if your code already uses its classes.": any(
            module.syntax == "proto2" for module in beside
        ),
        "A proto3 flavour, to match a program that uses the `.proto3` files.": any(
            module.syntax == "proto3" for module in others
        ),
        "Another release, to make models with only the fields that it has.": (
            len(beside) < len(others)
        ),
    }
    advice = f"`helpers` make and return the classes of `{default}`, so import that."
    if others:
        listed = "".join(f"- {text}\n" for text, holds in reasons.items() if holds)
        advice += (
            " The classes of two flavours or releases do not mix: to put one in the"
            " other raises `TypeError`. Import another only for a reason:"
            f"\n\n{listed}\n"
            "Then pass its class to the helpers as `cls=`, or convert a message with"
            " `convertTo`."
        )
    advice += (
        f"\n\norbuilder installs ONNX {bundled_versions()[-1]} as `{SHIPPED}`. For"
        " another release, run `orbuilder generate --onnx RELEASE -o your_package`."
    )
    warning = (
        f"`helpers` return the classes of `{default}`, which do not mix with these,"
        " unless you pass `cls=`."
    )
    return Lead(default, advice, {module.name: warning for module in others})


def synonyms(default: str) -> dict[str, str]:
    return {"onnx": default, **_SYNONYMS}
