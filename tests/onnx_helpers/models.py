"""Models for the tests, made with the official package."""

import numpy as np
import onnx
import onnxruntime
from google.protobuf.message import Message
from onnx import helper, numpy_helper

from onnx_builders import OnnxMl, helpers

LARGE = 32 * 1024
"""So many floats are enough to be shared rather than copied."""

OPSETS = [helper.make_opsetid("", 21), helper.make_opsetid("local", 1)]


def floats(name, value, size=LARGE):
    return numpy_helper.from_array(np.arange(size, dtype=np.float32) + value, name)


def vector(name):
    return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [LARGE])


def finish(graph, **extra):
    return helper.make_model(graph, ir_version=10, opset_imports=OPSETS, **extra)


def ours(model, module=OnnxMl):
    return module.ModelProto.parseFrom(model.SerializeToString())


def adder(seed=0):
    """Sums two large weights and a small one. Each seed gives other weights."""
    weights = [floats("a", seed), floats("b", seed + 1), floats("c", seed, size=1)]
    node = helper.make_node("Sum", ["a", "b", "c"], ["y"], name=f"sum{seed}")
    return finish(helper.make_graph([node], "g", [], [vector("y")], weights))


def _branch(name, value):
    node = helper.make_node("Identity", [name], [name + "_out"])
    outputs = [vector(name + "_out")]
    return helper.make_graph([node], name, [], outputs, [floats(name, value)])


def _choice(prefix, output):
    truth = numpy_helper.from_array(np.array(True))
    return [
        helper.make_node("Constant", [], [prefix + "if"], value=truth),
        helper.make_node(
            "If",
            [prefix + "if"],
            [output],
            then_branch=_branch(prefix + "then", 1),
            else_branch=_branch(prefix + "else", 2),
        ),
    ]


def nested():
    """Runs, and has tensors in a graph, an attribute, subgraphs and a function."""
    body = [
        helper.make_node("Constant", [], ["k"], value=floats("in_function", 3)),
        *_choice("f_", "picked"),
        helper.make_node("Add", ["k", "picked"], ["out"]),
    ]
    function = helper.make_function("local", "F", [], ["out"], body, OPSETS[:1])
    nodes = [
        helper.make_node("Constant", [], ["constant"], value=floats("in_node", 4)),
        *_choice("g_", "chosen"),
        helper.make_node("F", [], ["called"], domain="local"),
        helper.make_node("Sum", ["w", "constant", "chosen", "called"], ["y"]),
    ]
    graph = helper.make_graph(nodes, "g", [], [vector("y")], [floats("w", 5)])
    return finish(graph, functions=[function])


def everywhere():
    """Does not run, but has a tensor at the end of every route in the schema."""
    model = nested()
    indices = numpy_helper.from_array(np.arange(LARGE), "indices")
    sparse = helper.make_sparse_tensor(floats("values", 6), indices, [LARGE])
    model.graph.sparse_initializer.append(sparse)
    model.graph.node.append(
        helper.make_node(
            "Custom",
            [],
            [],
            tensors=[floats("t0", 7), floats("t1", 8)],
            graphs=[_branch("listed", 9)],
            sparse=sparse,
            sparses=[sparse],
        )
    )
    model.functions[0].attribute_proto.append(
        helper.make_attribute("default", floats("default", 10))
    )
    model.training_info.add(
        initialization=_branch("start", 11), algorithm=_branch("step", 12)
    )
    return model


def tensors_in(message):
    if isinstance(message, onnx.TensorProto):
        yield message
    for field, value in message.ListFields():
        if field.message_type:
            for child in [value] if isinstance(value, Message) else value:
                yield from tensors_in(child)


def point(tensor, **entries):
    tensor.ClearField("raw_data")
    tensor.data_location = onnx.TensorProto.EXTERNAL
    for key, value in entries.items():
        tensor.external_data.add(key=key, value=str(value))


def write_pair(model, path, location="weights.bin"):
    """Write every tensor's data to one file, at odd offsets."""
    copy = onnx.ModelProto.FromString(model.SerializeToString())
    data = bytearray()
    for tensor in tensors_in(copy):
        data += b"gap"
        raw = tensor.raw_data
        point(tensor, location=location, offset=len(data), length=len(raw))
        data += raw
    (path.parent / location).write_bytes(data)
    path.write_bytes(copy.SerializeToString())
    return path


def by_us(model, path):
    helpers.save(ours(model), path, external_data="w")


def by_onnx(model, path):
    onnx.save(model, path, save_as_external_data=True, location="w")


def lean(path):
    return helpers.load(path, external_data=False)


def read_with_onnx(path):
    model = onnx.load(path)
    for tensor in tensors_in(model):
        if tensor.data_location == onnx.TensorProto.DEFAULT:
            tensor.ClearField("data_location")
    return model


def run(source):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    source = source.SerializeToString() if isinstance(source, Message) else source
    session = onnxruntime.InferenceSession(source, options, ["CPUExecutionProvider"])
    return session.run(None, {})[0].tolist()
