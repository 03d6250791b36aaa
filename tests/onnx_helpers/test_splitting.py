"""What onnxruntime ran before its weights were moved out, it runs after."""

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from onnx_builders import helpers
from onnx_builders._runtime import limits
from tests.onnx_helpers import models


def split(count):
    outputs = ["y", *(f"y{n}" for n in range(1, count))]
    node = helper.make_node("Split", ["x", "read"], outputs)
    return [node], np.ones(count, np.int64), {"x": np.arange(count, dtype="f")}, 21


def split_to_sequence(count):
    nodes = [
        helper.make_node("SplitToSequence", ["x", "read"], ["parts"]),
        helper.make_node("SequenceLength", ["parts"], ["y"]),
    ]
    return nodes, np.ones(count, np.int64), {"x": np.arange(count, dtype="f")}, 21


def one_hot(dtype):
    node = helper.make_node("OneHot", ["read", "depth", "values"], ["y"])
    others = {"depth": np.array(2, dtype), "values": np.array([0, 1], "f")}
    return [node], np.ones((2, 300), dtype), others, 9


def model_of(case, source):
    nodes, read, others, opset = case
    weights = [numpy_helper.from_array(array, name) for name, array in others.items()]
    weights.append(models.floats("unused", 0))
    outputs, functions = [onnx.ValueInfoProto(name="y")], []
    opsets = [helper.make_opsetid("", opset), helper.make_opsetid("local", 1)]
    if source in ("constant", "subgraph"):
        value = numpy_helper.from_array(read)
        nodes = [helper.make_node("Constant", [], ["read"], value=value), *nodes]
    else:
        name = "argument" if source == "function" else "read"
        weights.append(numpy_helper.from_array(read, name))
    if source == "subgraph":
        branch = helper.make_graph(nodes, "branch", [], outputs)
        nodes = [
            helper.make_node("If", ["c"], ["z"], then_branch=branch, else_branch=branch)
        ]
        weights.append(numpy_helper.from_array(np.array(True), "c"))
        outputs = [onnx.ValueInfoProto(name="z")]
    if source == "function":
        inputs = ["read", *others]
        functions = [helper.make_function("local", "F", inputs, ["y"], nodes, opsets)]
        nodes = [helper.make_node("F", ["argument", *others], ["y"], domain="local")]
    graph = helper.make_graph(nodes, "g", [], outputs, weights)
    return helper.make_model(
        graph, ir_version=10, opset_imports=opsets, functions=functions
    )


CASES = {
    "split": split(128),
    "long sequence": split_to_sequence(9000),
    "one-hot of integers": one_hot(np.int64),
    "one-hot of floats": one_hot(np.float32),
}


@pytest.mark.parametrize(
    "name, source",
    [(n, s) for n in CASES for s in ("initializer", "constant", "subgraph")]
    + [("split", "function")],
)
def test_an_input_that_shape_inference_reads_stays_inside(path, name, source):
    model = model_of(CASES[name], source)
    helpers.save(models.ours(model), path, external_data="w")
    assert models.run(path) == models.run(model)
    assert path.with_name("w").stat().st_size > 4 * models.LARGE


def test_sizes_stay_inside_a_model_that_would_not_fit_otherwise(path, monkeypatch):
    model = model_of(CASES["split"], "constant")
    model.training_info.add().algorithm.initializer.append(models.floats("step", 0))
    parsed = models.ours(model)
    monkeypatch.setattr(limits, "MAX_SIZE", 10_000)
    helpers.save(parsed, path, external_data="w")
    assert models.run(path) == models.run(model)


def test_large_integer_weights_move_out(path):
    arrays = np.zeros(8192, np.int64), np.zeros((16, 16), np.int32), np.zeros(1024, "b")
    graph = onnx.GraphProto(initializer=map(numpy_helper.from_array, arrays))
    helpers.save(models.ours(onnx.ModelProto(graph=graph)), path, external_data="w")
    assert path.stat().st_size < 1024


def test_a_tensor_whose_data_does_not_fit_its_shape_still_loads(path):
    model = models.adder()
    model.graph.initializer[0].dims[0] += 1
    helpers.save(models.ours(model), path, external_data="w")
    assert helpers.load(path) == models.ours(model)
