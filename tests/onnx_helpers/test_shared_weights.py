"""A save changes no byte that a surviving model could read."""

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import helper, numpy_helper

from onnx_builders import OnnxProto3, helpers
from tests.onnx_helpers import models
from tests.onnx_helpers.models import by_us, lean


@pytest.mark.parametrize("other", ["other.onnx", "OTHER.ONNX", "other.model"])
def test_a_save_keeps_what_other_models_use_of_the_weights_file(folder, write, other):
    write(models.adder(0), folder / other)
    sizes = set()
    for seed in 5, 5:
        by_us(models.adder(seed), folder / "new.model")
        sizes.add((folder / "w").stat().st_size)
        assert models.read_with_onnx(folder / "new.model") == models.adder(seed)
        assert models.read_with_onnx(folder / other) == models.adder(0)
        assert helpers.load(folder / other) == models.ours(models.adder(0))
    assert len(sizes) == 1


def test_a_copy_that_shares_the_weights_outlives_the_original(path, write):
    write(models.adder(0), path)
    helpers.save(lean(path), path.with_name("copy.onnx"))
    by_us(models.adder(1), path)
    assert models.run(path.with_name("copy.onnx")) == models.run(models.adder(0))


def test_a_neighbour_that_the_saved_class_cannot_parse_keeps_its_bytes(path, folder):
    other = folder / "other.onnx"
    by_us(models.adder(0), other)
    # A `doc_string` in Latin-1, which proto3 refuses.
    other.write_bytes(other.read_bytes() + b"\x32\x04caf\xe9")
    helpers.save(models.ours(models.adder(1), OnnxProto3), path, external_data="w")
    assert models.run(other) == models.run(models.adder(0))


def test_a_neighbour_that_cannot_be_opened_keeps_its_bytes(path, folder, monkeypatch):
    other, plain_open, sizes = folder / "other.onnx", open, set()
    by_us(models.adder(0), other)
    by_us(models.adder(0), path)

    def guarded_open(file, *args, **kwargs):
        if str(file) == str(other):
            raise PermissionError(file)
        return plain_open(file, *args, **kwargs)

    monkeypatch.setattr("builtins.open", guarded_open)
    for seed in 5, 5:
        by_us(models.adder(seed), path)
        sizes.add((folder / "w").stat().st_size)
    assert models.run(other) == models.run(models.adder(0))
    assert len(sizes) == 1


def test_a_neighbour_of_a_link_that_is_replaced_keeps_its_bytes(path, folder):
    (sub := folder / "sub").mkdir()
    by_us(models.adder(0), sub / "other.onnx")
    (sub / "w").symlink_to((sub / "w").rename(folder / "stored"))
    helpers.save(models.ours(models.adder(1)), path, external_data="sub/w")
    assert models.run(sub / "other.onnx") == models.run(models.adder(0))


def test_other_files_in_the_folder_take_no_room_and_stop_nothing(path, folder):
    by_us(models.adder(0), path)
    size = (folder / "w").stat().st_size
    (folder / "latest.onnx").symlink_to(path)
    (folder / "broken.onnx").symlink_to("nowhere")
    (folder / "loop").symlink_to("loop")
    (folder / "damaged.onnx").write_bytes(b"\xff")
    (folder / "folder.onnx").mkdir()
    by_us(models.adder(1), path)
    assert (folder / "w").stat().st_size == size


def test_the_space_of_a_deleted_model_is_freed(path, folder):
    by_us(models.adder(0), path)
    size = (folder / "w").stat().st_size
    by_us(models.adder(1), folder / "other.onnx")
    (folder / "other.onnx").unlink()
    by_us(models.adder(2), path)
    assert (folder / "w").stat().st_size == size


def test_a_neighbour_that_load_refuses_keeps_its_bytes(path, folder):
    by_us(models.adder(0), folder / "other.onnx")
    helpers.save(models.ours(models.adder(1)), path, external_data="v")
    (folder / "v").replace(folder / "w")
    before = models.read_with_onnx(folder / "other.onnx")
    by_us(models.adder(2), path)
    assert models.read_with_onnx(folder / "other.onnx") == before


@pytest.fixture
def prepacked(path):
    """The product that a model with onnxruntime's `prepacked_0` entries gives."""
    matrix = np.arange(40 * 70, dtype="f").reshape(40, 70)
    graph = helper.make_graph(
        [helper.make_node("MatMul", ["x", "m"], ["y"])],
        "g",
        [helper.make_tensor_value_info("x", 1, [1, 40])],
        [helper.make_tensor_value_info("y", 1, [1, 70])],
        [numpy_helper.from_array(matrix, "m")],
    )
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.optimized_model_filepath = 3, str(path)
    for key, value in {
        "optimized_model_external_initializers_file_name": "w",
        "optimized_model_external_initializers_min_size_in_bytes": "100",
        "save_external_prepacked_constant_initializers": "1",
    }.items():
        options.add_session_config_entry(f"session.{key}", value)
    onnxruntime.InferenceSession(models.finish(graph).SerializeToString(), options)
    assert b"prepacked_0" in path.read_bytes()
    return matrix.sum(axis=0).tolist()


def product(path):
    session = onnxruntime.InferenceSession(path)
    return session.run(None, {"x": np.ones((1, 40), "f")})[0][0].tolist()


@pytest.mark.parametrize("name", ["model.onnx", "copy.onnx"])
@pytest.mark.parametrize("external_data", ["w", "v"])
@pytest.mark.parametrize("load", [helpers.load, lean])
def test_prepacked_weights_survive(path, prepacked, load, name, external_data):
    copy = path.with_name(name)
    helpers.save(load(path), copy, external_data=external_data)
    assert product(path) == product(copy) == prepacked
    has_stayed = load is lean and external_data == "w"
    assert (b"prepacked_0" in copy.read_bytes()) == has_stayed


def test_a_large_tensor_starts_where_windows_can_map_it(path):
    sizes = 300, 256 * 1024, 300, 256 * 1024
    weights = [models.floats(f"w{at}", at, size) for at, size in enumerate(sizes)]
    by_us(onnx.ModelProto(graph=onnx.GraphProto(initializer=weights)), path)
    offsets = [int(t.external_data[1].value) for t in lean(path).graph.initializer]
    assert [offset // 1024 for offset in offsets] == [0, 64, 1088, 1152]
