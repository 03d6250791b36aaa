"""Mistakes that people make in passes over a model, each as it is made on either API.

Each is planted in a line that is right, so a checker must pass the one and flag the
other. In a line, `«right¦wrong»` marks the place. The corpus is model-written.
"""

# ruff: noqa: E501

import re
from typing import NamedTuple

HEAD = {
    "ours": """\
import numpy as np
from onnx_builders import Onnx as Other, helpers, transform, walk
from onnx_builders.OnnxMl import *
""",
    "onnx": """\
import numpy as np
import onnx
from onnx import AttributeProto, GraphProto, ModelProto, NodeProto, TensorProto
from onnx import ValueInfoProto, helper, numpy_helper
""",
}

PARAMETERS = (
    "model: ModelProto, graph: GraphProto, node: NodeProto, attr: AttributeProto,"
    " tensor: TensorProto, info: ValueInfoProto"
)


class Mistake(NamedTuple):
    ours: str
    onnx: str
    """Empty if `onnx` offers no way to make it."""
    is_typed: bool = True
    """False if the wrong line differs from a right one only in its values."""

    def line(self, api, *, wrong):
        return re.sub("«(.*?)¦(.*?)»", r"\2" if wrong else r"\1", getattr(self, api))


def both(line, is_typed=True):
    return Mistake(line, line, is_typed)


def with_helper(line, is_typed=True):
    return Mistake(line.replace("helper.", "helpers."), line, is_typed)


MISTAKES = {
    # Reading.
    "a misspelt field": both("print(node.«op_type¦optype»)"),
    "a list's name in the plural": both("print(graph.«node¦nodes»)"),
    "the graph's field on the model": both("print(model«.graph¦».initializer)"),
    "a tensor's shape by NumPy's name": both("print(tensor.«dims¦shape»)"),
    "a step left out on the way to a shape": both("print(info.type«.tensor_type¦».shape)"),
    "a node's input taken for a value info": both("print(«graph¦node».input[0].name)"),
    "attributes taken for a dict": both("print(node.attribute[«0¦'axis'»])"),
    "a list of dimensions taken for sizes": both("print([d«.dim_value¦» * 2 for d in info.type.tensor_type.shape.dim])"),
    "bytes compared with text": both("print(attr.s == «b¦»'SAME_UPPER')"),
    "bytes joined to text": both("print('mode ' + attr.s«.decode()¦»)"),
    "a name looked for among value infos": both("print('x' in «[i.name for i in graph.input]¦graph.input»)"),
    "a misspelt field in a presence test": Mistake(
        "print(tensor.«hasRawData¦hasRawdata»())",
        "print(tensor.HasField('«raw_data¦rawdata»'))",
    ),
    "a presence test on a list": Mistake(
        "print(node.«hasName¦hasInput»())", "print(node.HasField('«name¦input»'))"
    ),
    "a misspelt member of a oneof": Mistake(
        "print(info.type.getValueCase() is TypeProto.ValueCase.«TENSOR_TYPE¦TENSOR»)",
        "print(info.type.WhichOneof('value') == '«tensor_type¦tensor»')",
    ),
    "NumPy's name for an element type": Mistake(
        "print(TensorProto.DataType.«FLOAT¦FLOAT32»)", "print(TensorProto.«FLOAT¦FLOAT32»)"
    ),
    "an attribute's list used as a number": Mistake(
        "print(helpers.get_attribute(node, 'pads', list[int])«[0]¦» + 1)",
        "print(helper.get_node_attr_value(node, 'pads')«[0]¦» + 1)",
    ),
    "a string attribute used as text": Mistake(
        "print(helpers.get_attribute(node, 'mode', bytes)«.decode()¦» + '!')",
        "print(helper.get_node_attr_value(node, 'mode')«.decode()¦» + '!')",
    ),
    "an attribute where its tensor belongs": Mistake(
        "helpers.to_array(attr«.t¦»)", "numpy_helper.to_array(attr«.t¦»)"
    ),
    # Making.
    "one name for a list of inputs": with_helper("helper.make_node('Relu', «['x1']¦'x1'», ['y'])"),
    "one name for a list, in a constructor": both("NodeProto(input=«['x1']¦'x1'»)"),
    "value infos for a node's inputs": with_helper("helper.make_node('Relu', [info«.name¦»], ['y'])"),
    "names for a graph's inputs": with_helper("helper.make_graph([node], 'g', [info«¦.name»], [info])"),
    "a graph without its name": with_helper("helper.make_graph([node], «'g', ¦»[info], [info])"),
    "an array for an initializer": Mistake(
        "helpers.make_graph([], 'g', [], [], [«helpers.from_array¦»(np.ones(2))])",
        "helper.make_graph([], 'g', [], [], [«numpy_helper.from_array¦»(np.ones(2))])",
    ),
    "an array for a tensor attribute": Mistake(
        "AttributeProto(t=«helpers.from_array¦»(np.ones(2)))",
        "AttributeProto(t=«numpy_helper.from_array¦»(np.ones(2)))",
    ),
    "a dtype for an element type": with_helper("helper.make_tensor_value_info('x', «1¦np.float32», [1])"),
    "one name for a shape": with_helper("helper.make_tensor_value_info('x', 1, «['batch']¦'batch'»)"),
    "a size from true division": both("TensorProto(dims=[tensor.dims[0] «//¦/» 2])"),
    "a misspelt keyword of make_model": with_helper("helper.make_model(graph, «opset_imports¦opset_import»=[])"),
    "a number for a list of opsets": with_helper("helper.make_model(graph, opset_imports=[«helper.make_opsetid('', 21)¦21»])"),
    "an opset's arguments swapped": with_helper("helper.make_opsetid(«'', 21¦21, ''»)"),
    "an element type for an attribute's type": Mistake(
        "AttributeProto(type=«AttributeProto.AttributeType.INT¦TensorProto.DataType.INT64»)",
        "AttributeProto(type=«AttributeProto.INT¦TensorProto.INT64»)",
    ),
    # Editing.
    "text for a bytes field": Mistake("attr.replace(s=«b¦»'same')", "attr.s = «b¦»'same'"),
    "a name for a dimension's size": Mistake(
        "info.type.tensor_type.shape.dim[0].replace(«dim_param¦dim_value»='N')",
        "info.type.tensor_type.shape.dim[0].«dim_param¦dim_value» = 'N'",
    ),
    "a list appended as one item": Mistake(
        "graph.toBuilder().«addAllNode¦addNode»([node])", "graph.node.«extend¦append»([node])"
    ),
    "a name extended letter by letter": Mistake(
        "node.toBuilder().«addInput¦addAllInput»('bias')", "node.input.«append¦extend»('bias')"
    ),
    "a tensor among the graph's inputs": Mistake(
        "graph.toBuilder().«addInitializer¦addInput»(tensor)",
        "graph.«initializer¦input».append(tensor)",
    ),
    "assigning to a list": Mistake(
        "«node.replace(input=['x'])¦node.input = ['x']»", "node.input«[:]¦» = ['x']"
    ),
    "assigning to a message field": Mistake(
        "«model.replace(graph=graph)¦model.graph = graph»",
        "model.graph«.CopyFrom(graph)¦ = graph»",
    ),
    "numbers for raw data": Mistake(
        "tensor.replace(raw_data=«np.ones(2).tobytes()¦[1.0, 1.0]»)",
        "tensor.raw_data = «np.ones(2).tobytes()¦[1.0, 1.0]»",
    ),
    "saving the graph for the model": Mistake(
        "helpers.save(«model¦graph», 'a.onnx')", "onnx.save(«model¦graph», 'a.onnx')"
    ),
    # Values that are wrong, in types that are right.
    "a misspelt operator": both("print(node.op_type == '«Relu¦ReLU»')", False),
    "a misspelt attribute": with_helper("helper.make_node('Concat', ['x'], ['y'], «axis¦axes»=0)", False),
    "the wrong field of an attribute": both("print(attr.«f¦i» * 0.5)", False),
    "inputs and outputs swapped": with_helper("helper.make_node('Relu', «['x'], ['y']¦['y'], ['x']»)", False),
    # Those that only immutable messages allow.
    "a builder that is never built": Mistake("helpers.save(model.toBuilder()«.build()¦», 'a.onnx')", ""),
    "a setter on a snapshot": Mistake("model.toBuilder().getGraph«Builder¦»().setName('g')", ""),
    "a message of another flavour": Mistake("graph.replace(node=[«¦Other.»NodeProto()])", ""),
    "a misspelt keyword of replace": Mistake("node.replace(«input¦inputs»=['x'])", ""),
    "None to remove a node": Mistake("transform(model, NodeProto, lambda n: «[]¦None»)", ""),
    "a pass over the wrong type": Mistake("print([n.op_type for n in walk(model, «NodeProto¦GraphProto»)])", ""),
    "an unknown rank that is not allowed for": Mistake("print(len(helpers.shape_of(info)« or ()¦»))", ""),
    "a new message that is thrown away": Mistake("«node = ¦»node.replace(name='a')", "", False),
}  # fmt: skip


def script(api, *, wrong):
    """The text of a file, and the name of the mistake on each line."""
    lines, names = HEAD[api].splitlines(), {}
    for name, mistake in MISTAKES.items():
        if getattr(mistake, api):
            lines.append(f"def f{len(lines)}({PARAMETERS}) -> None:")
            lines.append("    " + mistake.line(api, wrong=wrong))
            names[len(lines)] = name
    return "\n".join(lines) + "\n", names
