"""Remove a model's Identity nodes and unused initializers, in subgraphs too.

It then checks with onnxruntime that an input of ones gives the same outputs.

Usage: python prune.py INPUT.onnx OUTPUT.onnx
"""

import sys

import numpy as np
import onnxruntime  # type: ignore[import-untyped]

from onnx_builders import OnnxMl as Onnx
from onnx_builders import helpers, transform, walk


def drop_identities(graph: Onnx.GraphProto) -> Onnx.GraphProto:
    # A graph's output must keep its name, and be made by a node of that graph.
    outputs = {each.name for each in graph.output}
    sources: dict[str, str] = {}
    kept = []
    for node in graph.node:
        if node.op_type != "Identity" or node.domain or node.output[0] in outputs:
            kept.append(node)
        else:
            sources[node.output[0]] = sources.get(node.input[0], node.input[0])

    def rewire(node: Onnx.NodeProto) -> Onnx.NodeProto:
        inputs = [sources.get(name, name) for name in node.input]
        return node if inputs == node.input else node.replace(input=inputs)

    if not sources:
        return graph
    known = [each for each in graph.value_info if each.name not in sources]
    # A subgraph may read a name from the graph around it, so this goes into those too.
    return transform(graph.replace(node=kept, value_info=known), Onnx.NodeProto, rewire)


def drop_unused_initializers(graph: Onnx.GraphProto) -> Onnx.GraphProto:
    used = {name for node in walk(graph, Onnx.NodeProto) for name in node.input}
    used |= {each.name for each in (*graph.input, *graph.output)}
    kept = [tensor for tensor in graph.initializer if tensor.name in used]
    return (
        graph
        if len(kept) == len(graph.initializer)
        else graph.replace(initializer=kept)
    )


def ones(info: Onnx.ValueInfoProto) -> object:
    shape = [
        size if isinstance(size, int) else 4 for size in helpers.shape_of(info) or ()
    ]
    values = np.ones(shape, int)
    return helpers.to_array(
        helpers.make_tensor("", info.type.tensor_type.elem_type, shape, values)
    )


source, target = sys.argv[1:]
original = helpers.load(source, mapped=True)
pruned = transform(original, Onnx.GraphProto, drop_identities)
pruned = transform(pruned, Onnx.GraphProto, drop_unused_initializers)
helpers.save(pruned, target)

for title, model in ("original", original), ("pruned", pruned):
    graphs = list(walk(model, Onnx.GraphProto))
    nodes = sum(len(graph.node) for graph in graphs)
    initializers = sum(len(graph.initializer) for graph in graphs)
    print(f"{title}: {nodes} nodes, {initializers} initializers")

feed = {info.name: ones(info) for info in original.graph.input}
before, after = (onnxruntime.InferenceSession(p).run(None, feed) for p in sys.argv[1:])
for old, new in zip(before, after, strict=True):
    np.testing.assert_allclose(old, new, atol=1e-5)
print("onnxruntime gives the same outputs")
