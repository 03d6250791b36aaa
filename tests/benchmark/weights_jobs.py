"""Two jobs on which a loader easily takes far longer than the input calls for."""

import time

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from onnx import numpy_helper

from onnx_builders import helpers
from tests.benchmark.measuring import Disagreement, best_times, require_agreement
from tests.benchmark.results import Row


def weights(space):
    yield from _every_tensor(space)
    for model in *space.real_models, space.graph:
        yield _half_a_download(space, model)


def _row(space, job, title, calls, limit):
    times = best_times(calls, space.runs, clock=time.process_time)
    ratio = times["orbuilder"] / times["Baseline"]
    return Row("weights", job, title, ratio, times, limit=limit)


def _readers(space, count):
    path = space.folder / f"external{count}.onnx"
    arrays = (np.full(300, at, np.float32) for at in range(count))
    tensors = [helpers.from_array(array, f"w{at}") for at, array in enumerate(arrays)]
    model = helpers.make_model(helpers.make_graph([], "g", [], [], tensors))
    helpers.save(model, path, external_data=f"{path.stem}.data")

    def reading(load, to_array):
        folder = str(space.folder)
        return lambda: [to_array(t, folder)[0] for t in load().graph.initializer]

    ours = reading(lambda: helpers.load(path, external_data=False), helpers.to_array)
    theirs = reading(
        lambda: onnx.load(path, load_external_data=False), numpy_helper.to_array
    )
    found = {"the input": list(range(count)), "orbuilder": ours(), "onnx": theirs()}
    require_agreement(path.name, found)
    return ours, theirs


def _every_tensor(space):
    count = space.sizes.steps // 4
    ours, theirs = _readers(space, count)
    tenth, _ = _readers(space, count // 10)
    for name, call, limit in ("`onnx`", theirs, 3), ("a tenth of them", tenth, 12):
        job = f"`to_array` on each, against {name}"
        calls = {"orbuilder": ours, "Baseline": call}
        yield _row(space, job, f"{count:,} external tensors", calls, limit)


def _half_a_download(space, model):
    data, path = model.path.read_bytes(), space.folder / "unfinished.onnx"
    path.write_bytes(data[: len(data) // 2].ljust(len(data), b"\0"))

    def refuse():
        try:
            helpers.load(path)
        except DecodeError:
            return
        raise Disagreement(f"half of {model.title} was taken for a model")

    calls = {"orbuilder": refuse, "Baseline": lambda: helpers.load(model.path)}
    job = "Refuse a half download, against loading it all"
    return _row(space, job, model.title, calls, limit=4)
