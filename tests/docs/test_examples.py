import subprocess
import sys

import numpy as np
import onnx
import onnxruntime

from tests.support import minilm
from tests.support.bindings import ROOT


def run(name, *arguments):
    command = [sys.executable, ROOT / "docs" / "examples" / name, *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_exported_network_is_valid_and_runs(tmp_path):
    assert "agree on 6 outputs" in run("export_network.py", tmp_path / "net.onnx")
    onnx.checker.check_model(tmp_path / "net.onnx", full_check=True)


def test_the_edited_model_normalises_and_the_original_is_kept(tmp_path):
    source, target = minilm.download_or_skip(), tmp_path / "edited.onnx"
    original = onnx.load(source)
    nodes, output = len(original.graph.node), original.graph.output[0].name

    assert run("edit_model.py", source, target).splitlines() == [
        f"original: {nodes} nodes; outputs: {output}",
        f"edited: {nodes + 1} nodes; outputs: {output}, normalised",
    ]

    assert onnx.load(source) == original
    inputs = {each.name: np.ones((1, 4), np.int64) for each in original.graph.input}
    plain, normalised = onnxruntime.InferenceSession(target).run(None, inputs)
    lengths = np.linalg.norm(plain, axis=-1, keepdims=True)
    np.testing.assert_allclose(normalised, plain / lengths, atol=1e-6)


def test_old_code_keeps_the_fields_of_a_current_model():
    number = onnx.ModelProto.FUNCTIONS_FIELD_NUMBER
    assert run("two_versions.py").splitlines() == [
        f"unknown to ONNX 1.0: fields [{number}]",
        "old tool kept the function Swish",
    ]
