"""The everyday jobs on each real graph, and Java's getters beside the properties."""

import onnx

from onnx_builders.OnnxMl import GraphProto
from tests.benchmark.graph_jobs import jobs, look, ratio
from tests.benchmark.results import Row


def without_weights(path):
    """The model, less the weights whose sharing would hide every other cost."""
    model = onnx.load(path)
    for tensor in model.graph.initializer:
        tensor.ClearField("raw_data")
    return model


def _look_by_getters(graph):
    """`look`, with a getter in the place of each property."""
    total = 0
    for node in graph.getNodeList():
        total += len(node.getOpType()) + len(node.getName())
        total += len(node.getInputList()) + len(node.getOutputList()[0])
        for attribute in node.getAttributeList():
            total += len(attribute.getName()) + attribute.getType()
            total += attribute.getI() + sum(attribute.getIntsList())
    infos = *graph.getInputList(), *graph.getValueInfoList(), *graph.getOutputList()
    for info in infos:
        shape = info.getType().getTensorType().getShape()
        total += sum(dim.getDimValue() for dim in shape.getDimList())
    tensors = graph.getInitializerList()
    return total + sum(t.getDataType() + sum(t.getDimsList()) for t in tensors)


def _reading(data, read, times):
    def job():
        graph = GraphProto.parseFrom(data)
        return [read(graph) for _ in range(times)]

    return job


def graphs(space):
    for model in space.real_models:
        for name, (ours, theirs, most) in jobs(model.path).items():
            title = name.capitalize().replace("Float_data", "`float_data`")
            found = ratio(ours, theirs, space.runs)
            yield Row("graphs", title, model.title, found, limit=most)
        lean = without_weights(model.path).graph.SerializeToString()
        for title, times in ("Read once", 1), ("Read five times", 5):
            sides = (_reading(lean, read, times) for read in (_look_by_getters, look))
            yield Row("getters", title, model.title, ratio(*sides, space.runs))
