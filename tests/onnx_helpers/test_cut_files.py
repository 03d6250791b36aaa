"""A file is written into while a model is mapped from it."""

import io
import os
import pickle

import onnx
import pytest

from onnx_builders import OnnxMl, OnnxProto3, helpers
from tests.onnx_helpers import models

USES = {
    "bytes": lambda model, _: bytes(model),
    "writeTo": lambda model, _: model.writeTo(io.BytesIO()),
    "writeDelimitedTo": lambda model, _: model.writeDelimitedTo(io.BytesIO()),
    "a part": lambda model, _: bytes(
        OnnxMl.GraphProto(initializer=model.graph.initializer)
    ),
    "pickle": lambda model, _: pickle.dumps(model),
    "json": lambda model, _: model.toJson(),
    "text": lambda model, _: model.toText(),
    "to onnx": lambda model, _: model.convertTo(onnx.ModelProto),
    "to a flavour": lambda model, _: model.convertTo(OnnxProto3.ModelProto),
    "to_array": lambda model, _: helpers.to_array(model.graph.initializer[0]),
    "save": helpers.save,
    "save a pair": lambda model, path: helpers.save(model, path, external_data="w"),
}


def cut(file):
    file.write_bytes(b"")


def rewrite(file):
    file.write_bytes(bytes(file.stat().st_size))


def rename_and_cut(file):
    cut(file.rename(file.with_name("renamed")))


def rename_and_rewrite(file):
    rewrite(file.rename(file.with_name("renamed")))


@pytest.mark.parametrize(
    "use, damage, name",
    [(use, cut, "model.onnx") for use in USES]
    + [("bytes", damage, "weights.bin") for damage in (cut, rewrite, rename_and_cut)]
    + [(use, rename_and_rewrite, "model.onnx") for use in ("save", "save a pair")],
)
def test_writing_the_model_names_the_file(path, tmp_path, use, damage, name):
    (onnx.save if name == "model.onnx" else models.write_pair)(models.adder(), path)
    # Older than one tick of the clock, as any file that a user loads is.
    os.utime(path.with_name(name), (1, 1))
    model = helpers.load(path, mapped=True)
    damage(path.with_name(name))
    with pytest.raises(OSError, match=f"{name} was written into"):
        USES[use](model, tmp_path / "copy.onnx")
    assert os.listdir(tmp_path) == ["model"]


def test_a_file_that_is_cut_during_the_write_is_named(path, tmp_path):
    onnx.save(models.adder(), path)
    model = helpers.load(path, mapped=True)

    class Cutting(io.FileIO):
        def write(self, data):
            cut(path)
            return super().write(data)

    refused = pytest.raises(OSError, match="model.onnx was written into")
    with Cutting(tmp_path / "copy", "wb") as file, refused:
        model.writeTo(file)


def test_a_mapped_file_may_be_linked_renamed_replaced_or_deleted(path, monkeypatch):
    onnx.save(models.adder(), path)
    monkeypatch.chdir(path.parent)
    model = helpers.load("model.onnx", mapped=True)
    for change in (
        lambda: path.chmod(0o600),
        lambda: os.link(path, "second"),
        lambda: path.rename("third"),
        lambda: onnx.save(models.adder(1), path),
        lambda: [os.unlink(name) for name in os.listdir()],
    ):
        change()
        assert bytes(model) == models.adder().SerializeToString()
