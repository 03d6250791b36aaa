"""The schemas that are compared with Java, and their names on both sides."""

import functools
import importlib

from tests.support.bindings import FIXTURES, ROOT

EVERY_KIND = FIXTURES / "every_kind"
EVERY_KIND_MODULES = ("Kinds2", "Kinds3", "ClashesOuterClass")

CORE_MODULES = {
    "Onnx": ROOT / "schemas/1.24.0/onnx/onnx.proto",
    "OnnxMl": ROOT / "schemas/1.24.0/onnx/onnx-ml.proto",
    "OnnxProto3": ROOT / "schemas/1.24.0/onnx/onnx.proto3",
    "OnnxMlProto3": ROOT / "schemas/1.24.0/onnx/onnx-ml.proto3",
    "v1_0.Onnx": ROOT / "schemas/1.0.1/onnx/onnx.proto",
    "v1_0.OnnxMlProto3": ROOT / "schemas/1.0.1/onnx/onnx-ml.proto3",
    "v1_2.Onnx": ROOT / "schemas/1.2.1/onnx/onnx.proto",
}


@functools.cache
def twin_of(name):
    """The first core module whose schema has the same text, as ML's often has."""
    text = CORE_MODULES[name].read_bytes()
    return next(
        each for each, path in CORE_MODULES.items() if path.read_bytes() == text
    )


def shipped(name):
    return importlib.import_module(f"onnx_builders.{name}")


def outer_class(module_name):
    """The Java class that the `java` fixture compiles for a module."""
    package, _, name = module_name.partition(".")
    if package != "onnx_builders":
        return f"every_kind.{name}"
    name = twin_of(name)
    return name if "." in name else f"current.{name}"
