import gzip
import io
import tempfile
import zipfile

import onnx
import pytest

from onnx_builders import InvalidProtocolBufferException, helpers
from tests.onnx_helpers import models

MODEL = models.ours(models.adder())


@pytest.mark.parametrize("opener", [io.BytesIO, tempfile.TemporaryFile])
def test_a_model_goes_through_a_file_object_as_with_onnx(flavour, opener):
    model = models.ours(models.adder(), flavour)
    with opener() as file:
        helpers.save(model, file)
        file.seek(0)
        assert onnx.load_from_string(file.read()).graph == models.adder().graph
        file.seek(0)
        assert helpers.load(file, flavour.ModelProto, mapped=True) == model
        assert not file.closed


def test_an_open_file_finds_its_weights_beside_it(path):
    models.write_pair(models.adder(), path)
    with gzip.open(path.with_suffix(".gz"), "wb") as file:
        helpers.save(helpers.load(path, external_data=False), file)
    with path.open("rb") as plain, gzip.open(path.with_suffix(".gz")) as packed:
        assert helpers.load(plain) == helpers.load(packed) == MODEL


def test_a_file_that_lies_in_no_folder_takes_no_weights_by_its_name(path, monkeypatch):
    monkeypatch.chdir(models.write_pair(models.adder(), path).parent)
    with zipfile.ZipFile("m.zip", "w") as archive:
        archive.write("model.onnx")
    with zipfile.ZipFile("m.zip") as archive, path.open("rb") as replaced:
        lean = helpers.load(archive.open("model.onnx"), external_data=False)
        assert bytes(lean) == path.read_bytes()
        helpers.save(models.ours(models.adder(1)), path, external_data="weights.bin")
        for file in archive.open("model.onnx"), io.BytesIO(bytes(lean)), replaced:
            with pytest.raises(ValueError, match="tensor 'a'.*from its path"):
                helpers.load(file)


def test_a_lean_model_is_not_written_to_a_file_away_from_its_weights(path, tmp_path):
    lean = helpers.load(models.write_pair(models.adder(), path), external_data=False)
    with (tmp_path / "m.onnx").open("wb") as file, pytest.raises(FileNotFoundError):
        helpers.save(lean, file)


def test_a_wrong_file_is_told_what_to_do():
    with pytest.raises(InvalidProtocolBufferException, match="is empty"):
        helpers.load(io.BytesIO())
    with pytest.raises(TypeError, match="'rb'"):
        helpers.load(io.StringIO())
    with pytest.raises(TypeError, match="parseFrom"):
        helpers.load(bytes(MODEL))
    with pytest.raises(TypeError, match="'wb'"):
        helpers.save(MODEL, io.StringIO())
    with pytest.raises(TypeError, match="a path or a binary file"):
        helpers.save(MODEL, None)
    with pytest.raises(ValueError, match="needs the model's path"):
        helpers.save(MODEL, io.BytesIO(), external_data="w")
