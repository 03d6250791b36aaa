import importlib
import os

import pytest

from tests.onnx_helpers import models
from tests.support.bindings import generate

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


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    """A second package, whose only flavour is proto3."""
    scratch = tmp_path_factory.mktemp("helpers")
    return generate(scratch, "--onnx", "1.0.1", "--flavor", "proto3")


@pytest.fixture(scope="session")
def releases(tmp_path_factory):
    """A package of two releases. The first has no functions in a model."""
    arguments = "--onnx", "1.7", "--onnx", "1.12", "--flavor", "ml"
    return generate(tmp_path_factory.mktemp("releases"), *arguments)


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(monkeypatch):
    """No test cuts the power. Those that ask what is synced watch the calls."""
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
