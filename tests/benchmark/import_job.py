"""Times an import in fresh processes, with bytecode cached."""

from tests.benchmark.measuring import require_agreement
from tests.benchmark.results import Row

_MODULES = {
    "orbuilder": "onnx_builders.OnnxMl",
    "onnx": "onnx",
    "protobuf-py": "with_protobuf_py.onnx_ml_pb",
}

_SCRIPT = """
import sys, time
start = time.perf_counter()
excluded = 0
if {is_onnx}:
    import numpy
    excluded -= time.perf_counter()
    import ml_dtypes
    excluded += time.perf_counter()
import {module} as module
elapsed = time.perf_counter() - start
import os
assert os.path.exists(module.__cached__), "no bytecode was cached"
print(elapsed, elapsed - excluded, module.NodeProto(op_type="Relu").op_type)
"""


def imports(space):
    def once(name):
        script = _SCRIPT.format(module=_MODULES[name], is_onnx=name == "onnx")
        return space.python("-c", script).split()

    # This first round also writes the bytecode.
    require_agreement("import", {name: once(name)[2] for name in _MODULES})
    rounds = [{name: once(name) for name in _MODULES} for _ in range(space.runs)]
    limits = {"Import": 0.25, "Import, not counting `ml_dtypes`": None}
    for at, (title, limit) in enumerate(limits.items()):
        times = {n: min(float(each[n][at]) for each in rounds) for n in _MODULES}
        ratio = times["orbuilder"] / times["onnx"]
        yield Row("import", title, "`onnx-ml.proto`", ratio, times, limit=limit)
