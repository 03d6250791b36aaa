import numpy as np
import onnx
import onnxruntime
import pytest

from onnx_builders import Onnx, OnnxMl, OnnxMlProto3, OnnxProto3

# Large enough that the weights are written from their own buffer.
WEIGHTS = np.random.default_rng(0).standard_normal((200, 100), dtype=np.float32)
BIAS = np.linspace(-1, 1, 100, dtype=np.float32)


def dense_layer(module):
    """y = LeakyRelu(x @ w + b)"""
    float_type = module.TensorProto.DataType.FLOAT_VALUE
    model = module.ModelProto.newBuilder().setIrVersion(10)
    model.addOpsetImportBuilder().setVersion(21)
    graph = model.getGraphBuilder().setName("dense")
    for info, width in (
        (graph.addInputBuilder().setName("x"), 200),
        (graph.addOutputBuilder().setName("y"), 100),
    ):
        tensor = info.getTypeBuilder().getTensorTypeBuilder().setElemType(float_type)
        tensor.getShapeBuilder().addDimBuilder().setDimParam("batch")
        tensor.getShapeBuilder().addDimBuilder().setDimValue(width)
    weights = graph.addInitializerBuilder().setName("w").setDataType(float_type)
    weights.addAllDims(WEIGHTS.shape).setRawData(WEIGHTS.astype("<f4"))
    bias = graph.addInitializerBuilder().setName("b").setDataType(float_type)
    bias.addDims(100).addAllFloatData(BIAS)
    graph.addNodeBuilder().setOpType("Gemm").addAllInput(["x", "w", "b"]).addOutput("h")
    node = graph.addNodeBuilder().setOpType("LeakyRelu").addInput("h").addOutput("y")
    alpha = node.addAttributeBuilder().setName("alpha").setF(0.25)
    alpha.setType(module.AttributeProto.AttributeType.FLOAT)
    return model.build()


@pytest.mark.parametrize("module", [Onnx, OnnxMl, OnnxProto3, OnnxMlProto3])
def test_a_model_made_with_builders_is_valid_and_computes_rightly(module):
    data = dense_layer(module).toByteArray()
    onnx.checker.check_model(data, full_check=True)
    x = np.random.default_rng(1).standard_normal((3, 200), dtype=np.float32)
    session = onnxruntime.InferenceSession(data, providers=["CPUExecutionProvider"])
    (y,) = session.run(None, {"x": x})
    hidden = x @ WEIGHTS + BIAS
    np.testing.assert_allclose(y, np.where(hidden < 0, hidden / 4, hidden), atol=1e-4)
