"""A scratch folder, and the models and generated code that the jobs share."""

import functools
import os
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from onnx import helper, numpy_helper

from tests.support import minilm
from tests.support.bindings import ROOT

ONNX_SCHEMAS = Path(onnx.__file__).parent
_PIPER = "rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
_KOKORO = "onnx-community/Kokoro-82M-v1.0-ONNX", "onnx/model_quantized.onnx"
_PROTOC = ("-m", "grpc_tools.protoc")
_OUTPUTS = {
    "protoc": ("python", "pyi"),
    "mypy-protobuf": ("python", "mypy"),
    "protobuf-py": ("py",),
    "betterproto2": ("python_betterproto2",),
}


@dataclass(frozen=True)
class Sizes:
    layers: int
    width: int
    nodes: int
    messages: int
    steps: int
    """Of a loop whose growth is measured."""
    real: bool


FULL = Sizes(80, 1024, nodes=100_000, messages=1000, steps=20_000, real=True)
TINY = Sizes(10, 160, nodes=200, messages=10, steps=50, real=False)


@dataclass(frozen=True)
class Input:
    title: str
    path: Path
    nodes: int = 0

    @property
    def size(self):
        return self.path.stat().st_size


class Workspace:
    def __init__(self, folder, sizes, runs):
        self.folder = Path(folder)
        self.sizes = sizes
        self.runs = runs
        self.peers = self.folder / "peers"
        self.environment = os.environ | {
            # protoc finds its plugins on the path.
            "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
            # Bytecode is cached, whatever the caller's settings are.
            "PYTHONDONTWRITEBYTECODE": "",
        }

    def attempt(self, *arguments, path=()):
        """Run Python in a fresh process, which can also import from `path`."""
        folders = os.pathsep.join(map(str, [ROOT, self.peers, *path]))
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(
            command,
            env=self.environment | {"PYTHONPATH": folders},
            cwd=self.folder,
            capture_output=True,
            text=True,
        )

    def python(self, *arguments, path=()):
        """The output of a fresh process, which must succeed."""
        result = self.attempt(*arguments, path=path)
        if result.returncode:
            raise RuntimeError(f"{result.args} failed:\n{result.stdout}{result.stderr}")
        return result.stdout

    def generate(self, tool, schema, output):
        output.mkdir(parents=True)
        if tool == "orbuilder":
            self.python("-m", "orbuilder", "generate", schema, "-o", output)
        else:
            flags = [f"--{name}_out={output}" for name in _OUTPUTS[tool]]
            self.python(*_PROTOC, "-I", schema.parent, *flags, schema)

    def schema(self, name="onnx-ml.proto"):
        """ONNX's own file, comments and all, in a folder of its own."""
        (self.folder / name).mkdir(exist_ok=True)
        return Path(shutil.copy(ONNX_SCHEMAS / name, self.folder / name))

    def provide_protobuf_py(self):
        self.generate("protobuf-py", self.schema(), self.peers / "with_protobuf_py")
        sys.path.append(str(self.peers))

    @functools.cached_property
    def real_models(self):
        if not self.sizes.real:
            return [self.tenth_of_large]
        return [
            Input("MiniLM", minilm.download()),
            Input("Piper", Path(hf_hub_download(*_PIPER))),
            Input("Kokoro", Path(hf_hub_download(*_KOKORO))),
        ]

    @functools.cached_property
    def in_float_data(self):
        """A node, and weights that the parser must copy."""
        count = 25 * self.sizes.width**2
        tensor = onnx.TensorProto(name="w", data_type=1, dims=[count])
        # Far quicker than `extend`: the bytes of a packed field, under its number.
        packed = onnx.TensorProto(raw_data=bytes(4 * count)).SerializeToString()
        tensor.MergeFromString(b"\x22" + packed[1:])
        node = helper.make_node("Relu", ["w"], ["y"], "n")
        path = self.folder / "floats.onnx"
        graph = helper.make_graph([node], "g", [], [], [tensor])
        self._write(path, onnx.ModelProto(graph=graph))
        return Input(f"{path.stat().st_size / 1e6:.0f} MB of `float_data`", path)

    @functools.cached_property
    def large(self):
        return self._layered(self.sizes.layers)

    @functools.cached_property
    def tenth_of_large(self):
        return self._layered(self.sizes.layers // 10)

    @functools.cached_property
    def graph(self):
        return self._chain(self.sizes.nodes)

    @functools.cached_property
    def tenfold_graph(self):
        return self._chain(self.sizes.nodes * 10)

    def _layered(self, layers):
        path = self.folder / f"layers{layers}.onnx"
        self._write(path, _layered_model(layers, self.sizes.width))
        return Input(f"{path.stat().st_size / 1e6:.0f} MB model", path)

    def _chain(self, count):
        nodes = [
            helper.make_node("Add", [f"v{at}", "one"], [f"v{at + 1}"], f"n{at}")
            for at in range(count)
        ]
        path = self.folder / f"nodes{count}.onnx"
        self._write(path, onnx.ModelProto(graph=helper.make_graph(nodes, "g", [], [])))
        return Input(f"{count:,} nodes", path, count)

    @staticmethod
    def _write(path, model):
        with path.open("wb") as file:
            file.write(model.SerializeToString())
            # Or the disk would still be busy with it during the first job.
            os.fsync(file.fileno())


def _layered_model(layers, width):
    """Like an exported transformer: 32 nodes a matrix, many with attributes."""
    random = np.random.default_rng(0)
    half = numpy_helper.from_array(np.float32(0.5))
    nodes, weights, value = [], [], "x"

    def add(op_type, *inputs, **attributes):
        name = f"/layer.{len(weights) // 2}/{op_type}_{len(nodes)}"
        output = name + "_output"
        nodes.append(helper.make_node(op_type, inputs, [output], name, **attributes))
        return output

    for layer in range(layers):
        for name, shape in (f"w{layer}", (width, width)), (f"b{layer}", (width,)):
            array = random.random(shape, np.float32)
            weights.append(numpy_helper.from_array(array, name))
        value = add("Add", add("MatMul", value, f"w{layer}"), f"b{layer}")
        for _ in range(6):
            value = add("Mul", value, add("Constant", value=half))
            value = add("Tanh", add("Relu", add("Softmax", value, axis=-1)))
    ends = [
        [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["n", width])]
        for name in ("x", value)
    ]
    return helper.make_model(helper.make_graph(nodes, "layers", *ends, weights))
