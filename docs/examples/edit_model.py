"""Give a model a further output, its first one at unit length, and keep the original.

For a text encoder such as Xenova/all-MiniLM-L6-v2, that normalises each embedding.

Usage: python edit_model.py INPUT.onnx OUTPUT.onnx
"""

import sys

from onnx_builders import helpers

source, target = sys.argv[1:]
original = helpers.load(source, mapped=True)
output = original.graph.output[0]

builder = original.toBuilder()
graph = builder.getGraphBuilder()
graph.addOutput(output.toBuilder().setName("normalised"))
(
    graph.addNodeBuilder()
    .setOpType("LpNormalization")
    .addAttribute(helpers.make_attribute("axis", -1))
    .addInput(output.name)
    .addOutput("normalised")
)
edited = builder.build()

# Both models are in use, and their weights are still only in the mapped file.
helpers.save(edited, target)
for title, model in ("original", original), ("edited", edited):
    outputs = ", ".join(each.name for each in model.graph.output)
    print(f"{title}: {model.graph.getNodeCount()} nodes; outputs: {outputs}")
