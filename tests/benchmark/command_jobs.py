"""Times `orbuilder show` and `compare` beside a program that only maps the models."""

from functools import partial

from onnx_builders import helpers
from tests.benchmark.measuring import best_times, require_agreement
from tests.benchmark.results import Row

_LOAD = """
import sys
from onnx_builders import helpers
models = [helpers.load(path, mapped=True) for path in sys.argv[1:]]
"""
_READ = _LOAD + "assert models[0].graph.initializer == models[1].graph.initializer"


def _two_models(space):
    """The large model with six times its weights, and the same with a node renamed."""
    builder = helpers.load(space.large.path, mapped=True).toBuilder()
    graph = builder.getGraphBuilder()
    weights = graph.initializer
    for copy in range(5):
        graph.addAllInitializer(w.replace(name=f"{w.name}.{copy}") for w in weights)
    paths = space.folder / "shown.onnx", space.folder / "compared.onnx"
    for path in paths:
        graph.getNodeBuilder(0).setName(path.stem)
        helpers.save(builder.build(), path)
    return paths


def commands(space):
    both = _two_models(space)
    size = f"{both[0].stat().st_size / 1e6:,.0f} MB model"
    change = "graph.node[0].name: 'shown' -> 'compared'\n"
    for title, command, script, paths, expected in [
        ("`show`", ["show"], _LOAD, both[:1], "'shown'"),
        (
            "`compare --ignore raw_data`",
            ["compare", "--ignore=raw_data"],
            _LOAD,
            both,
            change,
        ),
        ("`compare`, which reads all weights", ["compare"], _READ, both, change),
    ]:
        calls = {
            "The command": partial(space.attempt, "-m", "orbuilder", *command, *paths),
            "With `helpers.load`": partial(space.python, "-c", script, *paths),
        }
        printed = calls["The command"]().stdout
        require_agreement(title, {"the input": True, "orbuilder": expected in printed})
        times = best_times(calls, space.runs)
        ours, plain = times.values()
        yield Row("commands", title, size, ours / plain, times, limit=1.25)
    for path in both:
        path.unlink()
