"""Whole jobs on a very large input, and on a tenth of it."""

import functools

from onnx_builders.OnnxMl import GraphProto, ModelProto, NodeProto
from tests.benchmark.generation_jobs import larger_schema
from tests.benchmark.measuring import best_times, growth, race, require_agreement
from tests.benchmark.results import megabytes, tenfold


def scaling(space):
    weights = space.tenth_of_large, space.large
    nodes = space.graph, space.tenfold_graph
    for title, job, sources in [
        ("Load, rename, save", "edit", weights),
        ("Build by keywords, write", "build_by_keywords", nodes),
        ("Build by a chain of setters, write", "build_by_chain", nodes),
        ("Parse, read every node", "walk", nodes),
    ]:
        entries = [("orbuilder", job, each) for each in sources]
        times = race(space, entries, judges=[("onnx", job, each) for each in sources])
        yield tenfold("scaling", title, sources[1].title, *times.values())
        peaks = [growth(space, *entry).peak for entry in entries]
        yield tenfold("scaling", f"{title}: peak", sources[1].title, *peaks, megabytes)
    yield from _loops(space)
    yield from larger_schema(space)


def _add_nodes(graph):
    builder = GraphProto.newBuilder()
    while builder.getNodeCount() < graph.getNodeCount():
        builder.addNode(NodeProto(name=f"n{builder.getNodeCount()}"))
    return [node.name for node in builder.build().node]


def _add_inputs(graph):
    builder = NodeProto.newBuilder()
    for at in range(graph.getNodeCount()):
        builder.addInput(f"n{at}")
        builder.getInput(builder.getInputCount() - 1)
    return list(builder.build().input)


def _get_nodes(source):
    names = []
    while len(names) < source.getNodeCount():
        names.append(source.getNode(len(names)).getName())
    return names


def _get_from_edited_builder(graph):
    builder = graph.toBuilder()
    for at in range(builder.getNodeCount()):
        builder.getNodeBuilder(at).setDocString("seen")
    return _get_nodes(builder)


_LOOPS = {
    "`addNode`, `getNodeCount` on a builder": _add_nodes,
    "`addInput`, `getInput(i)`, `getInputCount` on a builder": _add_inputs,
    "`getNode(i)`, `getNodeCount` on a message": _get_nodes,
    "`getNodeBuilder(i)`, `getNode(i)` on a builder": _get_from_edited_builder,
}


def _loops(space):
    graphs = {
        source: ModelProto.parseFrom(source.path.read_bytes()).graph
        for source in (space.graph, space.tenfold_graph)
    }
    for title, loop in _LOOPS.items():
        calls = {source: functools.partial(loop, g) for source, g in graphs.items()}
        for source, call in calls.items():
            names = [f"n{at}" for at in range(source.nodes)]
            require_agreement(title, {"the input": names, "orbuilder": call()})
        times = best_times(calls, space.runs)
        yield tenfold("scaling", title, space.tenfold_graph.title, *times.values())
