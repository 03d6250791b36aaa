"""Pass a current model through code that was written for ONNX 1.0, and lose nothing.

Usage: python two_versions.py
"""

from onnx_builders import OnnxMl as Current
from onnx_builders.v1_0 import Onnx as Old


def sign(model: Old.ModelProto) -> Old.ModelProto:
    """The old code. Its schema has no `functions` field."""
    return model.toBuilder().setProducerName("old tool").build()


model = Current.ModelProto(functions=[Current.FunctionProto(name="Swish")])

old = model.convertTo(Old.ModelProto)
print("unknown to ONNX 1.0: fields", list(old.getUnknownFields().asMap()))

signed = Current.ModelProto.convertFrom(sign(old))
print(f"{signed.producer_name} kept the function {signed.functions[0].name}")
