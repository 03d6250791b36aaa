import onnx
from onnx import TensorProto, helper

from onnx_builders import v1_0


def current_model():
    """Has fields, a oneof member and enum values that ONNX 1.0 does not know."""
    scale = helper.make_tensor("scale", TensorProto.BFLOAT16, [1], [2.0])
    scale.metadata_props.add(key="unit", value="none")
    kind = helper.make_tensor_type_proto(TensorProto.FLOAT8E4M3FN, [1])
    node = helper.make_node("Twice", ["xs"], ["y"], domain="local", overload="fast")
    node.attribute.append(helper.make_attribute("kind", kind))
    graph = helper.make_graph(
        [node],
        "graph",
        [helper.make_tensor_sequence_value_info("xs", TensorProto.FLOAT, ["n"])],
        [helper.make_value_info("y", kind)],
        [scale],
    )
    twice = helper.make_function("local", "Twice", ["a"], ["b"], [], [])
    return helper.make_model(graph, functions=[twice])


def test_what_the_first_release_lacks_survives_edits_beside_it():
    expected = current_model()
    builder = v1_0.Onnx.ModelProto.parseFrom(expected.SerializeToString()).toBuilder()
    functions = onnx.ModelProto.FUNCTIONS_FIELD_NUMBER
    assert builder.getUnknownFields().hasField(functions)

    graph = builder.setModelVersion(2).getGraphBuilder()
    graph.getNodeBuilder(0).addInput("scale").getAttributeBuilder(0).setName("sort")
    graph.getInitializerBuilder(0).setName("factor")
    graph.getInputBuilder(0).setName("items").getTypeBuilder()
    graph.getOutputBuilder(0).getTypeBuilder().getTensorTypeBuilder().clearShape()

    expected.model_version = 2
    expected.graph.node[0].input.append("scale")
    expected.graph.node[0].attribute[0].name = "sort"
    expected.graph.initializer[0].name = "factor"
    expected.graph.input[0].name = "items"
    expected.graph.output[0].type.tensor_type.ClearField("shape")
    assert onnx.ModelProto.FromString(builder.build().toByteArray()) == expected
