"""Everyday graph work on a real model, timed beside `onnx`.

    python -m tests.benchmark.graph_jobs MODEL.onnx [JOB...]

Each job starts from bytes and uses the API that users would. Both sides must give the
same result. A figure is our best CPU time over onnx's best, with the collector on.
"""

import gc
import sys
import time
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from onnx_builders import OnnxMl as Onnx
from onnx_builders import helpers


def look(graph):
    """What an analysis pass reads. The code is the same for both libraries."""
    total = 0
    for node in graph.node:
        total += (
            len(node.op_type) + len(node.name) + len(node.input) + len(node.output[0])
        )
        for attribute in node.attribute:
            total += (
                len(attribute.name) + attribute.type + attribute.i + sum(attribute.ints)
            )
    for info in (*graph.input, *graph.value_info, *graph.output):
        total += sum(dim.dim_value for dim in info.type.tensor_type.shape.dim)
    return total + sum(t.data_type + sum(t.dims) for t in graph.initializer)


def by_index(graph):
    return [graph.node[i].op_type for i in range(len(graph.node))]


def jobs(path):
    """Name -> (ours, onnx's, the most that the ratio may be)."""
    whole = Path(path).read_bytes()
    model = onnx.load_from_string(whole)
    for tensor in model.graph.initializer:
        tensor.ClearField("raw_data")
    lean = model.graph.SerializeToString()  # No weights, so no gain from sharing them.
    nodes = [node.SerializeToString() for node in model.graph.node]
    plain = (
        onnx.AttributeProto.INT,
        onnx.AttributeProto.INTS,
        onnx.AttributeProto.FLOAT,
    )
    rows = [
        (
            n.op_type,
            list(n.input),
            list(n.output),
            n.name,
            {
                a.name: helper.get_attribute_value(a)
                for a in sorted(n.attribute, key=lambda a: a.name)
                if a.type in plain and (a.ints or a.type != a.INTS)
            },
        )
        for n in model.graph.node
    ]
    floats = helper.make_tensor(
        "w", 1, [10**6], np.arange(10**6, dtype="f")
    ).SerializeToString()
    ours, theirs = Onnx.GraphProto.parseFrom, onnx.GraphProto.FromString

    def five(graph):
        return [look(graph) for _ in range(5)]

    def rename(builder):
        for node in builder.getNodeBuilderList():
            node.setName("p/" + node.getName()).setOutput(0, "p/" + node.getOutput(0))

    def their_rename(graph):
        for node in graph.node:
            node.name, node.output[0] = "p/" + node.name, "p/" + node.output[0]
        return graph

    def edit():
        builder = ours(lean).toBuilder()
        rename(builder)
        return builder.build().toByteArray()

    def edit_whole():
        builder = Onnx.ModelProto.parseFrom(whole).toBuilder()
        look(builder.getGraph())
        rename(builder.getGraphBuilder())
        return builder.build().toByteArray()

    def their_edit_whole():
        model = onnx.load_from_string(whole)
        look(model.graph)
        their_rename(model.graph)
        return model.SerializeToString()

    def build():
        made = [
            Onnx.NodeProto(
                op_type=op,
                input=i,
                output=o,
                name=name,
                attribute=[
                    helpers.make_attribute(*pair) for pair in attributes.items()
                ],
            )
            for op, i, o, name, attributes in rows
        ]
        return Onnx.GraphProto(name="g", node=made).toByteArray()

    def their_build():
        made = [
            helper.make_node(op, i, o, name, **attributes)
            for op, i, o, name, attributes in rows
        ]
        return helper.make_graph(made, "g", [], []).SerializeToString()

    return {
        "read once": (lambda: look(ours(lean)), lambda: look(theirs(lean)), 2.4),
        "read five times": (lambda: five(ours(lean)), lambda: five(theirs(lean)), 1.0),
        "read by index": (
            lambda: by_index(ours(lean)),
            lambda: by_index(theirs(lean)),
            2,
        ),
        "edit every node": (
            edit,
            lambda: their_rename(theirs(lean)).SerializeToString(),
            4,
        ),
        "build": (build, their_build, 1),
        "small round trips": (
            lambda: [Onnx.NodeProto.parseFrom(n).toByteArray() for n in nodes],
            lambda: [onnx.NodeProto.FromString(n).SerializeToString() for n in nodes],
            2,
        ),
        "set of nodes": (
            lambda: len(set(ours(lean).node)),
            lambda: len({n.SerializeToString() for n in theirs(lean).node}),
            8,
        ),
        "float_data to array": (
            lambda: helpers.to_array(Onnx.TensorProto.parseFrom(floats)).sum(),
            lambda: numpy_helper.to_array(onnx.TensorProto.FromString(floats)).sum(),
            1.2,
        ),
        "whole model: read, edit, write": (edit_whole, their_edit_whole, 0.8),
    }


def ratio(ours, theirs, runs=7):
    assert ours() == theirs(), "the results differ"
    best = [float("inf")] * 2
    for _ in range(runs):
        for side, job in enumerate((ours, theirs)):
            gc.collect()
            start = time.process_time()
            kept = job()
            best[side] = min(best[side], time.process_time() - start)
            del kept
    return best[0] / best[1]


if __name__ == "__main__":
    for name, (ours, theirs, most) in jobs(sys.argv[1]).items():
        if name in sys.argv[2:] or not sys.argv[2:]:
            print(f"{name:32} {ratio(ours, theirs):6.2f}   target {most}")
