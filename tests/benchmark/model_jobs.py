"""The jobs on models and graphs, in which all three libraries take part."""

from tests.benchmark.measuring import growth, race
from tests.benchmark.results import SIDE_BY_SIDE, Row

NAMES = ("orbuilder", "onnx", "protobuf-py")


def _timed(space, title, job, source, kind, target=None):
    times = race(space, job, {name: (name, source) for name in NAMES})
    ratio = times["orbuilder"] / times["onnx"]
    ratio = 1 / ratio if kind == "faster" else ratio
    return Row(SIDE_BY_SIDE, title, source.title, times, kind, ratio, target)


def _grown(space, title, job, source, counter, target=None):
    # The others cannot map a file, so their figure without it stands for both.
    jobs = dict.fromkeys(NAMES, job.removesuffix("_mapped")) | {"orbuilder": job}
    sizes = {n: getattr(growth(space, n, jobs[n], source), counter) for n in NAMES}
    ratio = sizes["orbuilder"] / source.size
    return Row(SIDE_BY_SIDE, title, source.title, sizes, "file", ratio, target)


def parse(space):
    for model in space.models:
        target = 8 if model is space.large else None
        yield _timed(space, "Parse bytes", "parse", model, "faster", target)


def load(space):
    for model in space.models:
        speed, share = (20, 0.1) if model is space.large else (None, None)
        title, job = "Load mapped", "load_mapped"
        yield _timed(space, "Load", "load", model, "faster")
        yield _timed(space, title, job, model, "faster", speed)
        yield _grown(space, f"{title}: memory kept", job, model, "kept", share)
        yield _grown(space, f"{title}: peak memory", job, model, "peak", share)


def rename(space):
    title = "Rename a node, keep the original"
    for model in space.models:
        yield _timed(space, title, "rename", model, "faster", 1000)


def save(space):
    titles = {"edit": "Load, rename, save", "edit_mapped": "Load mapped, rename, save"}
    for model in space.models:
        for job, title in titles.items():
            yield _timed(space, title, job, model, "faster", 2)
            yield _grown(space, f"{title}: peak memory", job, model, "peak", 1.2)
        title = "Load, rename, save over a file"
        yield _timed(space, title, "edit_over_a_file", model, "faster")


def build(space):
    for way in "chain", "keywords":
        title = f"Build by {way}, serialise"
        yield _timed(space, title, f"build_by_{way}", space.graph, "time", 1.2)


def walk(space):
    yield _timed(space, "Parse, read every node", "walk", space.graph, "time", 1.5)
