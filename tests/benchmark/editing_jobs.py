"""`walk`, `transform` and `differences` on each real model. Each starts from bytes."""

import functools

import onnx

import onnx_builders
from onnx_builders.OnnxMl import ModelProto, NodeProto
from tests.benchmark.graph_jobs import ratio
from tests.benchmark.measuring import cpu_times
from tests.benchmark.reading_jobs import without_weights
from tests.benchmark.results import Row


def _their_nodes(model):
    """The recursion that a user of `onnx` writes to reach every node."""
    found = []

    def visit(nodes):
        for node in nodes:
            found.append(node)
            for attribute in node.attribute:
                if attribute.type == onnx.AttributeProto.GRAPH:
                    visit(attribute.g.node)
                elif attribute.type == onnx.AttributeProto.GRAPHS:
                    for graph in attribute.graphs:
                        visit(graph.node)

    visit(model.graph.node)
    for function in model.functions:
        visit(function.node)
    return found


def _walk(data):
    model = ModelProto.parseFrom(data)
    return [node.op_type for node in onnx_builders.walk(model, NodeProto)]


def _their_walk(data):
    return [node.op_type for node in _their_nodes(onnx.load_from_string(data))]


def _transform(data, chosen):
    def change(node):
        return node.replace(doc_string="changed") if node.name in chosen else node

    model = ModelProto.parseFrom(data)
    return onnx_builders.transform(model, NodeProto, change).toByteArray()


def _their_transform(data, chosen):
    model = onnx.load_from_string(data)
    for node in _their_nodes(model):
        if node.name in chosen:
            node.doc_string = "changed"
    return model.SerializeToString()


def _differences(data):
    model = ModelProto.parseFrom(data)
    builder = model.toBuilder()
    builder.getGraphBuilder().getNodeBuilder(0).setName("renamed")
    found = onnx_builders.differences(model, builder.build())
    return [(each.path, each.old, each.new) for each in found]


def _with_tenfold_weights(data):
    model = onnx.load_from_string(data)
    for tensor in model.graph.initializer:
        if tensor.dims and tensor.raw_data:
            tensor.raw_data *= 10
            tensor.dims[0] *= 10
    return model.SerializeToString()


def editing(space):
    for source in space.real_models:
        whole, model = source.path.read_bytes(), without_weights(source.path)
        lean = model.SerializeToString()
        chosen = {node.name for node in _their_nodes(model)[::100]}
        for title, sides, arguments, limit in [
            ("`walk` over the nodes", (_walk, _their_walk), [lean], 1.5),
            ("`transform`", (_transform, _their_transform), [lean, chosen], 2),
            (
                "`transform`, whole model",
                (_transform, _their_transform),
                [whole, chosen],
                2,
            ),
        ]:
            calls = (functools.partial(side, *arguments) for side in sides)
            found = ratio(*calls, space.runs)
            yield Row("editing", title, source.title, found, limit=limit)

        inputs = {
            "As it is": whole,
            "Ten times the weights": _with_tenfold_weights(whole),
        }
        calls = {key: functools.partial(_differences, d) for key, d in inputs.items()}
        edit = [("graph.node[0].name", model.graph.node[0].name, "renamed")]
        title = "Parse, rename a node, `differences`"
        times = cpu_times(title, calls, dict.fromkeys(calls, edit), space.runs)
        small, large = times.values()
        yield Row("differences", title, source.title, large / small, times)
