"""The jobs on files and on long graphs, in which all three libraries take part."""

from tests.benchmark.measuring import agreeing_calls, growth, race
from tests.benchmark.results import Row, megabytes

_PEERS = "onnx", "protobuf-py"


def _timed(space, table, source, ways):
    """A row for each of our ways, as job: (title, limit). The peers take the first."""
    peers = [(name, next(iter(ways)), source) for name in _PEERS]
    times = race(space, [*(("orbuilder", job, source) for job in ways), *peers])
    baseline, peer = (times[entry] for entry in peers)
    for job, (title, limit) in ways.items():
        ratio = times["orbuilder", job, source] / baseline
        yield Row(table, title, source.title, ratio, limit=limit, peer=peer / baseline)


def files(space):
    for model in *space.real_models, space.large:
        is_large = model is space.large
        parse, mapped = (1 / 8, 1 / 20) if is_large else (None, None)
        jobs = [
            {"parse": ("Parse bytes", parse)},
            {"load": ("Load", None), "load_mapped": ("Load mapped", mapped)},
            {"rename": ("Rename a node, keep the original", 1 / 1000)},
            {
                "edit": ("Load, rename, save", 1 / 2),
                "edit_mapped": ("Load mapped, rename, save", 1 / 2),
            },
        ]
        if not is_large:
            jobs.append({"edit_over_a_file": ("Load, rename, save over a file", None)})
        for ways in jobs:
            yield from _timed(space, "large_file" if is_large else "files", model, ways)


def nodes(space):
    building = {
        "build_by_keywords": ("Build by keywords, write", 1.2),
        "build_by_chain": ("Build by a chain of setters, write", 1.4),
    }
    reading = {"walk": ("Parse, read every node", 2.5)}
    appending = {"append": ("Parse, append one node, write", None)}
    for ways in building, reading, appending:
        yield from _timed(space, "nodes", space.graph, ways)


def _grown(space, title, job, source, counter, limit=None, table="memory"):
    # The others cannot map a file, so their ordinary load or edit stands for both.
    plain = {"load_mapped": "load", "edit_mapped": "edit"}.get(job, job)
    jobs = {"orbuilder": job} | dict.fromkeys(_PEERS, plain)
    sizes = {n: getattr(growth(space, n, jobs[n], source), counter) for n in jobs}
    ratio = sizes["orbuilder"] / source.size
    return Row(table, title, source.title, ratio, sizes, megabytes, limit)


def _require_one_result(space, job, source):
    agreeing_calls(space, [(name, job, source) for name in ("orbuilder", *_PEERS)])


def memory(space):
    """The page shows the model with the most nodes, and one that is mostly weights."""
    real = max(space.real_models, key=lambda model: model.title == "Piper")
    for model in *space.real_models, space.large:
        share = 0.1 if model is space.large else None
        shown = "memory" if model in (real, space.large) else "more_memory"
        for title, job, counter, limit, table in [
            ("Load mapped: kept", "load_mapped", "kept", share, "more_memory"),
            ("Load mapped: peak", "load_mapped", "peak", share, shown),
            ("Load, rename, save: peak", "edit", "peak", 1.2, shown),
            (
                "Load mapped, rename, save: peak",
                "edit_mapped",
                "peak",
                1.2,
                "more_memory",
            ),
        ]:
            yield _grown(space, title, job, model, counter, limit, table)
    _require_one_result(space, "transform_mapped", real)
    title = "Load mapped, `transform`: peak"
    yield _grown(space, title, "transform_mapped", real, "peak")
    for model in *space.real_models, space.in_float_data:
        _require_one_result(space, "keep_a_node", model)
        title = "Move one node to a new graph: kept"
        yield _grown(space, title, "keep_a_node", model, "kept", 0.1, "more_memory")
