"""Times the generators, each from a fresh process into an empty folder."""

import contextlib
import functools
import shutil

import onnx
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from tests.benchmark import editor_jobs, envoy, schema_jobs
from tests.benchmark.measuring import best_times, require_agreement
from tests.benchmark.results import Row, megabytes, seconds, tenfold

_MODULES = {"orbuilder": "OnnxMl", "protoc": "onnx_ml_pb2", "protobuf-py": "onnx_ml_pb"}

_ENCODE = """
from fresh import {module} as module
message = module.{message}
for method in "toByteArray", "SerializeToString", "to_binary":
    if hasattr(message, method):
        print(getattr(message, method)().hex())
"""

_MESSAGE = """
// Record number {at}.
message Record{at} {{
  string name = 1;
  int64 count_{at} = 2;
  repeated float values_{at} = 3;
  Record{parent} parent = 4;
  repeated Record{at} children = 5;
}}
"""

_PEAK = """
import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
"""

_LARGE_JOBS = {
    "generate": "Generate into an empty folder",
    "after one change": "Generate again, after one field was added",
    "check": "`--check`, in a fresh copy of the folder",
    "mypy": "`mypy` with no cache, on a three-line program",
    "pyright": "`pyright` on that program",
    "jedi": "jedi's first completion in it, with no cache",
    "import": "Run that program",
    "bytes": "Bytes written",
}


def time_generators(space, entries, check=lambda key: None):
    """The best time of each (tool, schema). `check` sees a first run's output."""
    output = space.folder / "fresh"
    tidy = functools.partial(shutil.rmtree, output)
    calls = {
        key: functools.partial(space.generate, tool, schema, output)
        for key, (tool, schema) in entries.items()
    }
    for key, call in calls.items():
        call()
        check(key)
        tidy()
    return best_times(calls, space.runs, tidy)


def _require_encoding(space, module, message, expected):
    found = space.python("-c", _ENCODE.format(module=module, message=message))
    require_agreement("generate", {"protobuf": expected, module: bytes.fromhex(found)})


def _schema_of(space, count):
    path = space.folder / f"messages{count}" / "records.proto"
    path.parent.mkdir()
    messages = (_MESSAGE.format(at=at, parent=at // 2) for at in range(count))
    path.write_text('syntax = "proto3";\n' + "".join(messages))
    return path


def generate(space):
    node = 'NodeProto(input=["x"], op_type="Relu")'
    expected = onnx.NodeProto(input=["x"], op_type="Relu").SerializeToString()
    times = time_generators(
        space,
        {tool: (tool, space.schema()) for tool in _MODULES},
        lambda tool: _require_encoding(space, _MODULES[tool], node, expected),
    )
    ratio = times["orbuilder"] / times["protoc"]
    yield Row("generate", "Generate", "`onnx-ml.proto`", ratio, times, limit=5)


def larger_schema(space):
    counts = space.sizes.messages // 10, space.sizes.messages
    schemas = {count: _schema_of(space, count) for count in counts}
    times = time_generators(
        space,
        {count: ("orbuilder", schema) for count, schema in schemas.items()},
        lambda count: _require_encoding(
            space, "Records", f'Record{count - 1}(name="x")', b"\n\x01x"
        ),
    )
    title = f"{counts[1]:,} messages"
    yield tenfold("scaling", "Generate", title, *times.values())
    peaks = (_peak_of_generating(space, schema) for schema in schemas.values())
    yield tenfold("scaling", "Generate: peak", title, *peaks, megabytes)


def _peak_of_generating(space, schema):
    """The memory of the run's largest process."""
    command = "-m", "orbuilder", "generate", schema, "-o", schema.parent / "out"
    return int(space.python("-c", _PEAK, *command))


def large_schema(space):
    schema = FileDescriptorSet.FromString(envoy.descriptor_set(space).read_bytes())
    folder = space.folder / "large schema"
    folder.mkdir()
    with contextlib.chdir(folder):
        figures = schema_jobs.jobs(schema, envoy.entry_point(space))
        figures |= editor_jobs.jobs()
    shutil.rmtree(folder)
    for job, title in _LARGE_JOBS.items():
        ours, theirs = figures[job]
        yield Row(
            "schema",
            title,
            f"{len(schema.file)} files",
            ours / theirs,
            {"orbuilder": ours, "protoc": theirs},
            megabytes if job == "bytes" else seconds,
            schema_jobs.AT_MOST.get(job),
        )
