import subprocess
import sys
from pathlib import Path

import pytest

import onnx_builders

FOLDER = Path(onnx_builders.__file__).parent
SHIPPED = sorted(
    ".".join(path.relative_to(FOLDER.parent).with_suffix("").parts)
    for path in FOLDER.rglob("Onnx*.py")
)

# Descriptors load on first use, so each module's is asked for as it is imported.
SCRIPT = """
import importlib, sys

for name in sys.argv[1:]:
    module = importlib.import_module(name)
    if hasattr(module, "getDescriptor"):
        print(module.getDescriptor().package)

import onnx

for name in sys.argv[1:]:
    if hasattr(sys.modules[name], "NodeProto") and name != "onnx":
        node = sys.modules[name].NodeProto(op_type="Relu")
        assert node.convertTo(onnx.NodeProto) == onnx.NodeProto(op_type="Relu")
"""


def test_the_core_modules_are_shipped():
    core = "Onnx OnnxMl OnnxProto3 OnnxMlProto3 v1_0.Onnx v1_0.OnnxMlProto3 v1_2.Onnx"
    assert {f"onnx_builders.{name}" for name in core.split()} <= set(SHIPPED)


@pytest.mark.parametrize("step", [1, -1], ids=["onnx first", "onnx last"])
def test_all_shipped_modules_and_onnx_share_a_process(step):
    names = ["onnx", "onnx_builders.helpers", *SHIPPED][::step]
    command = [sys.executable, "-c", SCRIPT, *names]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    assert result.stdout.split() == ["onnx"] * len(SHIPPED)
