"""The suffix chooses the format, as it does for `onnx`."""

import onnx
import pytest

from onnx_builders import InvalidProtocolBufferException, helpers, v1_2
from tests.onnx_helpers import models
from tests.support.command import orbuilder

MODEL = models.finish(
    onnx.GraphProto(name="é", initializer=[models.floats("w", 0, size=300)])
)
SUFFIXES = [".json", ".onnxjson", ".pbtxt", ".prototxt", ".textproto", ".txtpb"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_each_package_reads_the_other_s_text(path, suffix):
    onnx.save(MODEL, path := path.with_suffix(suffix))
    assert helpers.load(path, mapped=True) == models.ours(MODEL)
    for external_data in None, "w":
        helpers.save(models.ours(MODEL), path, external_data=external_data)
        assert models.read_with_onnx(path) == MODEL
        assert helpers.load(path) == models.ours(MODEL)
    with path.open("wb") as file:
        helpers.save(models.ours(MODEL), file)
    with path.open("rb") as file:
        assert helpers.load(file) == models.ours(onnx.load(path))


@pytest.mark.parametrize("suffix", [".json", ".textproto"])
def test_text_may_have_a_bom_and_windows_line_ends(path, suffix):
    onnx.save(MODEL, path := path.with_suffix(suffix))
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert helpers.load(path) == models.ours(MODEL)


def test_a_binary_model_loads_under_a_name_for_text(path):
    """0.1.0 wrote the binary format to a file object of any name."""
    path.with_suffix(".json").write_bytes(MODEL.SerializeToString())
    with path.with_suffix(".json").open("rb") as file:
        assert helpers.load(file) == helpers.load(file.name) == models.ours(MODEL)


def test_text_that_is_no_model_is_named(path):
    path.with_suffix(".json").write_text('{"layers": 2}')
    with pytest.raises(InvalidProtocolBufferException, match="model.json.*layers"):
        helpers.load(path.with_suffix(".json"))


def test_a_field_that_text_would_lose_stops_the_save(path, folder):
    with pytest.raises(ValueError, match="unknown field 25"):
        helpers.save(models.ours(models.nested(), v1_2.Onnx), path.with_suffix(".json"))
    assert not list(folder.iterdir())


@pytest.mark.filterwarnings("ignore:.*onnxtxt")
def test_onnx_s_own_syntax_is_refused(path):
    onnx.save(MODEL, path := path.with_suffix(".onnxtxt"))
    text = path.read_bytes()
    for call in helpers.load, lambda path: helpers.save(models.ours(MODEL), path):
        with pytest.raises(ValueError, match="ONNX's own text syntax"):
            call(path)
    assert path.read_bytes() == text


def test_the_commands_read_text_of_any_type(folder):
    onnx.save(MODEL, folder / "m.textproto")
    assert "é" in orbuilder("show", folder / "m.textproto").stdout
    for name in "t.json", "t.txtpb":
        onnx.save_tensor(MODEL.graph.initializer[0], folder / name)
    kind = "--type", "onnx_builders.OnnxMl.TensorProto"
    result = orbuilder("compare", "t.json", "t.txtpb", *kind, cwd=folder)
    assert result.stdout == "no differences\n"
