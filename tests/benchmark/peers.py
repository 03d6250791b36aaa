"""Compares orbuilder with other ways to get ONNX's classes, by trying each one."""

import argparse
import re
import tempfile
from pathlib import Path

import onnx_builders
from tests.benchmark import page
from tests.benchmark.contestants import CONTESTANTS
from tests.benchmark.measuring import digest, require_agreement
from tests.benchmark.results import markdown
from tests.benchmark.workspace import FULL, TINY, Workspace

# For each library, its module for onnx-ml.proto and its module for onnx.proto.
_MODULES = {
    "orbuilder": ("onnx_builders.OnnxMl", "onnx_builders.Onnx"),
    "onnx": ("onnx", "with_mypy_protobuf_plain.onnx_pb2"),
    "mypy-protobuf": (
        "with_mypy_protobuf.onnx_ml_pb2",
        "with_mypy_protobuf_plain.onnx_pb2",
    ),
    "protobuf-py": ("with_protobuf_py.onnx_ml_pb", "with_protobuf_py_plain.onnx_pb"),
    "betterproto2": ("with_betterproto2.onnx", "with_betterproto2_plain.onnx"),
}
_GENERATORS = "mypy-protobuf", "protobuf-py", "betterproto2"

# Each mistake follows the correct line that it is a slip from.
_MISTAKES = [
    ('m.NodeProto(op_type="Relu")', 'm.NodeProto(optype="Relu")'),
    ('m.NodeProto(name="1")', "m.NodeProto(name=1)"),
    ("m.NodeProto().op_type", "m.NodeProto().opType"),
    ('m.NodeProto(input=["x"])', 'm.NodeProto(input="x")'),
    ("m.TensorProto(dims=[2])", "m.TensorProto(dims=[2.5])"),
    ("m.TensorProto(dims=[1])", "m.TensorProto(dims=[True])"),
    ('m.AttributeProto(s=b"x")', 'm.AttributeProto(s="x")'),
    ("m.GraphProto(node=[m.NodeProto()])", "m.GraphProto(node=[m.TensorProto()])"),
    ("m.AttributeProto(type={int_attribute})", "m.AttributeProto(type={float_tensor})"),
    ('m.NodeProto().input[0] + "x"', "m.NodeProto().input[0] + 1"),
]

_FROZEN = """
import {module} as m
node = m.NodeProto(name="a")
try:
    node.name = "b"
except AttributeError:
    pass
try:
    print(node.name == "a" and len({{node, m.NodeProto(name="a")}}) == 1)
except TypeError:
    print(False)
"""


def _package(tool):
    return "with_" + tool.replace("-", "_")


def _provide(space):
    for tool in _GENERATORS:
        for suffix, name in ("", "onnx-ml.proto"), ("_plain", "onnx.proto"):
            output = space.peers / (_package(tool) + suffix)
            space.generate(tool, space.schema(name), output)


def _frozen(space, name):
    answer = space.python("-c", _FROZEN.format(module=_MODULES[name][0]))
    return {"True": "yes", "False": "no"}[answer.strip()]


def _two_flavours(space, name):
    uses = [f"import {each} as m; m.NodeProto(name='a')" for each in _MODULES[name]]
    for alone in uses:
        space.python("-c", alone)
    return "no" if space.attempt("-c", "\n".join(uses)).returncode else "yes"


def _rejected(space, name):
    members = {
        "int_attribute": "m.AttributeProto.AttributeType.INT",
        "float_tensor": "m.TensorProto.DataType.FLOAT",
    }
    if name == "betterproto2":
        members = {
            key: text.replace("Proto.", "Proto") for key, text in members.items()
        }
    elif name == "onnx":
        members = {key: re.sub(r"\w+Type\.", "", text) for key, text in members.items()}
    lines = [line.format(**members) for pair in _MISTAKES for line in pair]
    script = space.folder / "mistakes.py"
    script.write_text("\n".join([f"import {_MODULES[name][0]} as m", *lines]))
    report = space.attempt("-m", "mypy", "--strict", "--follow-imports=silent", script)
    numbers = re.findall(r"^mistakes\.py:(\d+): error", report.stdout, re.MULTILINE)
    refused, wrong = set(map(int, numbers)), set(range(3, len(lines) + 2, 2))
    if report.returncode > 1 or not refused <= wrong:
        raise RuntimeError(f"mypy refused correct code for {name}:\n{report.stdout}")
    return f"{len(refused)} of {len(_MISTAKES)}"


def _peaks(space):
    source, target = space.real_models[0], space.folder / "saved.onnx"
    cells, saved = [], {}
    for name in _MODULES:
        arguments = name, "edit", source.path, target, 0
        peak = int(space.python("-m", "tests.benchmark.memory", *arguments).split()[1])
        saved[name] = digest(target)
        target.unlink()
        cells.append(f"{peak / source.size:.1f}× the file")
    judged = {name: saved[name] for name in ("onnx", "orbuilder")}
    require_agreement("load, rename, save", judged)
    return [
        cell if saved[name] == saved["onnx"] else f"{cell}, and saves a different model"
        for name, cell in zip(_MODULES, cells, strict=True)
    ]


def compare(space):
    _provide(space)
    folders = Path(onnx_builders.__file__).parents[1], space.peers
    space.environment["MYPYPATH"] = ":".join(map(str, folders))
    probes = {
        "Messages are immutable and hashable": _frozen,
        "`onnx.proto` and `onnx-ml.proto` in one process": _two_flavours,
        "Mistakes that `mypy --strict` rejects": _rejected,
    }
    rows = [
        [title, *(probe(space, n) for n in _MODULES)] for title, probe in probes.items()
    ]
    rows.append(
        [
            f"Peak memory to load, edit and save {space.real_models[0].title}",
            *_peaks(space),
        ]
    )
    return markdown(["", *CONTESTANTS], rows)


def main():
    parser = argparse.ArgumentParser(
        "python -m tests.benchmark.peers", description=__doc__
    )
    parser.add_argument("--tiny", action="store_true", help="use a tiny model")
    parser.add_argument("--write", type=Path, metavar="PAGE", help="rewrite its table")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="benchmark-") as folder:
        space = Workspace(folder, TINY if options.tiny else FULL, runs=1)
        table = compare(space)
    text = f"{table}\nThe versions are {page.versions(list(_MODULES)[1:])}.\n"
    print(text, end="")
    if options.write:
        page.replace_between_markers(options.write, "peers", text)


if __name__ == "__main__":
    main()
