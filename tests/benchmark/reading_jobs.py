"""The everyday jobs on each real graph."""

import onnx

from tests.benchmark.graph_jobs import jobs, ratio
from tests.benchmark.results import Row


def without_weights(path):
    """The model, less the weights whose sharing would hide every other cost."""
    model = onnx.load(path)
    for tensor in model.graph.initializer:
        tensor.ClearField("raw_data")
    return model


def graphs(space):
    for model in space.real_models:
        for name, (ours, theirs, most) in jobs(model.path).items():
            title = name.capitalize().replace("Float_data", "`float_data`")
            found = ratio(ours, theirs, space.runs)
            yield Row("graphs", title, model.title, found, limit=most)
