import importlib

import pytest

from tests.onnx_helpers import models

_FLAVOURS = [
    "OnnxMl",
    "Onnx",
    "OnnxProto3",
    "OnnxMlProto3",
    "v1_0.Onnx",
    "v1_0.OnnxMlProto3",
    "v1_2.Onnx",
]


@pytest.fixture(params=_FLAVOURS)
def flavour(request):
    return importlib.import_module(f"onnx_builders.{request.param}")


@pytest.fixture(params=[models.by_us, models.by_onnx])
def write(request):
    """Saves a model with its weights in the file `w`."""
    return request.param


@pytest.fixture
def folder(tmp_path):
    """A model's folder, with room around it for things that lie outside."""
    (tmp_path / "model").mkdir()
    return tmp_path / "model"


@pytest.fixture
def path(folder):
    return folder / "model.onnx"
