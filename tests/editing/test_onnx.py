"""Passes over ONNX models, beside the same passes written on `onnx`."""

import copy
import subprocess
import sys
import tracemalloc

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import helper

from onnx_builders import OnnxMl as Onnx
from onnx_builders import OnnxProto3, differences, transform, walk
from tests.onnx_helpers import models
from tests.support import minilm
from tests.support.bindings import ROOT, generate, generate_text

Node = Onnx.NodeProto


def looping():
    """Has an If, a function, and a Loop whose body reads a name from outside."""
    model, info = models.nested(), helper.make_tensor_value_info
    steps = [
        helper.make_node("Identity", ["go"], ["again"]),
        helper.make_node("Identity", ["alias"], ["inner_alias"]),
        helper.make_node("Add", ["sum", "inner_alias"], ["next"]),
    ]
    inputs = [info("n", 7, []), info("go", 9, []), models.vector("sum")]
    outputs = [info("again", 9, []), models.vector("next")]
    body = helper.make_graph(steps, "body", inputs, outputs, [models.floats("idle", 0)])
    graph = model.graph
    graph.initializer.extend(
        [helper.make_tensor("trips", 7, [], [3]), models.floats("spare", 0)]
    )
    graph.node.append(helper.make_node("Identity", ["y"], ["alias"]))
    graph.node.append(helper.make_node("Loop", ["trips", "", "w"], ["z"], body=body))
    graph.output[0].name = "z"
    return model


def node_lists(model):
    """Children first, as a pass on `onnx` has to find them."""

    def lists(nodes):
        for attribute in (each for node in nodes for each in node.attribute):
            if attribute.HasField("g"):
                yield from lists(attribute.g.node)
        yield nodes

    for holder in model.graph, *model.functions:
        yield from lists(holder.node)


def test_renaming_and_splitting_nodes_gives_the_bytes_and_outputs_of_onnx():
    plain = looping()
    model, outputs = models.ours(plain), models.run(plain)

    def split(node):
        if node.op_type != "Identity":
            return node.replace(name=node.output[0])
        middle = [node.output[0] + "_middle"]
        return [node.replace(output=middle), node.replace(input=middle)]

    for nodes in node_lists(plain):
        for at in reversed(range(len(nodes))):
            node = nodes[at]
            if node.op_type != "Identity":
                node.name = node.output[0]
                continue
            nodes.insert(at + 1, node)
            node.output[0] = nodes[at + 1].input[0] = node.output[0] + "_middle"
    result = transform(model, Node, split)
    assert bytes(result) == plain.SerializeToString()
    assert models.run(bytes(result)) == outputs
    assert len(list(walk(result, Node))) == sum(map(len, node_lists(plain))) > 20


def prune(source, target):
    command = [sys.executable, ROOT / "docs/examples/prune.py", source, target]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_the_pruning_example_reaches_subgraphs_and_keeps_the_outputs(tmp_path):
    onnx.save(looping(), tmp_path / "in.onnx")
    prune(tmp_path / "in.onnx", tmp_path / "out.onnx")
    expected = looping()
    del expected.graph.node[-2], expected.graph.initializer[-1]
    body = expected.graph.node[-1].attribute[0].g
    del body.node[1], body.initializer[0]
    body.node[1].input[1] = "y"
    assert (tmp_path / "out.onnx").read_bytes() == expected.SerializeToString()
    assert models.run(str(tmp_path / "out.onnx")) == models.run(looping())


def test_the_pruning_example_keeps_the_outputs_of_a_real_model(tmp_path):
    original = onnx.load(minilm.download_or_skip())
    padded = copy.deepcopy(original)
    for at in range(len(padded.graph.node) - 1, 0, -20):
        name = padded.graph.node[at].output[0]
        padded.graph.node[at].output[0] = f"{name}_early"
        padded.graph.node.insert(
            at + 1, helper.make_node("Identity", [f"{name}_early"], [name])
        )
    padded.graph.initializer.append(models.floats("spare", 0))
    onnx.save(padded, tmp_path / "in.onnx")
    last = prune(tmp_path / "in.onnx", tmp_path / "out.onnx").splitlines()[1]
    # The one Identity that makes the graph's output stays.
    counts = len(original.graph.node) + 1, len(original.graph.initializer)
    assert last == "pruned: {} nodes, {} initializers".format(*counts)
    inputs = {each.name: np.ones((1, 4), np.int64) for each in original.graph.input}
    sources = original.SerializeToString(), tmp_path / "out.onnx"
    before, after = (onnxruntime.InferenceSession(s).run(None, inputs) for s in sources)
    np.testing.assert_allclose(before[0], after[0], atol=1e-5)


def test_an_edit_copies_no_weight_and_differences_name_it_briefly():
    model = models.ours(looping())
    tracemalloc.start()
    after = transform(model, Onnx.TensorProto, lambda t: t.replace(doc_string="d"))
    found = list(differences(model, after))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < models.LARGE * 4 and len(found) == len(
        list(models.tensors_in(looping()))
    )
    assert found[0] == ("graph.node[0].attribute[0].t.doc_string", None, "d")
    weight = model.graph.initializer[0]
    (only,) = differences(weight, weight.replace(raw_data=bytes(10**6)))
    assert str(only).startswith("raw_data: <131,072 bytes, at ")
    assert "-> <1,000,000 bytes, at " in str(only) and len(repr(only)) < 150


@pytest.mark.parametrize("reparsed", [False, True])
@pytest.mark.parametrize("name", [str, lambda n: "same"])
def test_each_item_added_to_or_removed_from_a_long_list_is_one_difference(
    reparsed, name
):
    nodes = [Node(name=name(n), op_type=str(n == 10)) for n in range(2000)]
    graph = Onnx.GraphProto.parseFrom(bytes(Onnx.GraphProto(node=nodes)))
    builder = graph.toBuilder().addNode(1500, Node(name="new"))
    expected = [("node[1500]", None, Node(name="new"))]
    if name is str:
        builder.removeNode(10).getNodeBuilder(700).setDomain("d")
        expected = [("node[10]", nodes[10], None), ("node[701].domain", None, "d")]
        expected.append(("node[1499]", None, Node(name="new")))
    after = Onnx.GraphProto.parseFrom(bytes(builder.build())) if reparsed else builder
    assert list(differences(graph, after)) == expected
    tensor = Onnx.TensorProto(dims=range(500))
    shorter = tensor.replace(dims=tensor.dims[:7] + tensor.dims[8:])
    assert list(differences(tensor, shorter)) == [("dims[7]", 7, None)]


def test_a_type_that_can_never_be_found_is_refused_unless_it_is_of_this_flavour(
    tmp_path,
):
    model = models.ours(looping())
    other = generate(tmp_path, "--onnx", "latest", "--flavor", "ml").OnnxMl
    for kind in OnnxProto3.NodeProto, other.NodeProto, onnx.NodeProto, Node.Builder:
        with pytest.raises(TypeError):
            walk(model, kind)
        with pytest.raises(TypeError):
            transform(model, kind, lambda message: message)
    with pytest.raises(TypeError, match="OnnxProto3.ModelProto"):
        walk(Node(), OnnxProto3.ModelProto)
    with pytest.raises(TypeError, match="OnnxProto3"):
        differences(Node(), OnnxProto3.NodeProto())
    assert not list(walk(model.graph, Onnx.ModelProto))


def test_a_wrong_result_is_refused_with_its_path():
    model = models.ours(looping())
    assert transform(model, Node, lambda node: [node]) is model
    with pytest.raises(TypeError, match=r"graph\.node\[0\].*return missing"):
        transform(model, Node, lambda node: None)
    with pytest.raises(ValueError, match=r"graph\.node\[0\]\.attribute\[0\]\.t,"):
        transform(model, Onnx.TensorProto, lambda tensor: [tensor, tensor])
    with pytest.raises(ValueError, match="the message itself"):
        transform(model, Onnx.ModelProto, lambda model: [])


def test_replace_clears_displaces_and_keeps_unknown_fields():
    Dimension = Onnx.TensorShapeProto.Dimension
    parsed = Dimension.parseFrom(b"\x08\x03\xf8\x01\x07")
    assert bytes(parsed.replace(dim_param="N")) == b"\x12\x01N\xf8\x01\x07"
    assert bytes(parsed.__replace__(dim_value=None)) == b"\xf8\x01\x07"
    with pytest.raises(ValueError, match="oneof"):
        parsed.replace(dim_value=1, dim_param="N")
    assert parsed.dim_value == 3


def test_the_schema_keeps_the_names_that_we_would_use(tmp_path):
    text = 'syntax = "proto3"; message Patch { bool replace = 1; }'
    package = generate_text(tmp_path, {"walk/fix.proto": text})
    patch = package.walk.Fix.Patch(replace=True)
    assert patch.replace is True and not patch.replace_(replace=None).replace
    assert list(package.walk_(patch, type(patch))) == [patch]


@pytest.mark.parametrize("named", [False, True])
def test_a_removal_beside_an_edit_is_told_apart_from_it(named):
    def node(op_type, source, output):
        name = output if named else None
        return Node(op_type=op_type, input=[source], output=[output], name=name)

    first, alias = node("Relu", "x", "a"), node("Identity", "a", "b")
    before = Onnx.GraphProto(node=[first, alias, node("Sigmoid", "b", "y")])
    after = Onnx.GraphProto(node=[first, node("Sigmoid", "a", "y")])
    expected = [("node[1]", alias, None), ("node[2].input[0]", "b", "a")]
    assert list(differences(before, after)) == expected


def test_removing_and_splicing_many_items_of_a_long_list():
    names = [str(n) for n in range(1000)]
    graph = Onnx.GraphProto(node=[Node(name=name) for name in names])
    result = transform(graph, Node, lambda node: [node] * (int(node.name) % 3))
    expected = [name for name in names for _ in range(int(name) % 3)]
    assert [node.name for node in result.node] == expected
