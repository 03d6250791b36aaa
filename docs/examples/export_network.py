"""Export a two-layer network with builders, and run it in onnxruntime.

Usage: python export_network.py OUTPUT.onnx
"""

import sys

import numpy as np
import onnxruntime  # type: ignore[import-untyped]

from onnx_builders import OnnxMl as Onnx
from onnx_builders import helpers

FLOAT = Onnx.TensorProto.DataType.FLOAT

random = np.random.default_rng(0)
hidden = random.standard_normal((4, 8), np.float32)
final = random.standard_normal((8, 2), np.float32)

model = Onnx.ModelProto.newBuilder().setIrVersion(10)
model.addOpsetImportBuilder().setVersion(21)

graph = model.getGraphBuilder().setName("two_layers")
graph.addInput(helpers.make_tensor_value_info("x", FLOAT, ["batch", 4]))
graph.addOutput(helpers.make_tensor_value_info("y", FLOAT, ["batch", 2]))
graph.addInitializer(helpers.from_array(hidden, "hidden"))
graph.addInitializer(helpers.from_array(final, "final"))
graph.addNodeBuilder().setOpType("MatMul").addAllInput(["x", "hidden"]).addOutput("h")
graph.addNodeBuilder().setOpType("Relu").addInput("h").addOutput("r")
graph.addNodeBuilder().setOpType("MatMul").addAllInput(["r", "final"]).addOutput("y")

path = sys.argv[1]
helpers.save(model.build(), path)

x = random.standard_normal((3, 4), np.float32)
(y,) = onnxruntime.InferenceSession(path).run(None, {"x": x})
np.testing.assert_allclose(y, np.maximum(x @ hidden, 0) @ final, atol=1e-5)
print(f"onnxruntime and NumPy agree on {y.size} outputs")
