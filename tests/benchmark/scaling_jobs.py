"""Whole jobs on a very large input, and on a tenth of it."""

from tests.benchmark.generation_jobs import larger_schema
from tests.benchmark.measuring import growth, race
from tests.benchmark.results import megabytes, tenfold


def scaling(space):
    weights = space.tenth_of_large, space.large
    nodes = space.shorter_graph, space.longer_graph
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
    yield larger_schema(space)
