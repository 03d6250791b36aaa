import os
import stat

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from onnx_builders import LimitExceededError, OnnxMl, helpers, v1_0
from onnx_builders._runtime import limits
from tests.onnx_helpers import models
from tests.support.bindings import read_files

either_layout = pytest.mark.parametrize("external_data", [None, "weights.bin"])


def renamed(model):
    builder = model.toBuilder()
    builder.getGraphBuilder().getNodeBuilder(0).setName("first")
    return builder.build()


def test_onnx_reads_what_every_flavour_saves(path, flavour):
    helpers.save(models.ours(models.adder(), flavour), str(path))
    assert onnx.load(path).graph == models.adder().graph
    assert os.listdir(path.parent) == ["model.onnx"]


@pytest.mark.parametrize("location", ["weights.bin", "sub/wé ights"])
def test_onnx_and_onnxruntime_read_our_external_data(path, location):
    (path.parent / "sub").mkdir()
    helpers.save(models.ours(models.nested()), path, external_data=location)
    onnx.checker.check_model(path)
    assert models.read_with_onnx(path) == models.nested()
    assert models.run(path) == models.run(models.nested())
    lean = onnx.load(path, load_external_data=False)
    moved = {
        t.name: t.external_data for t in models.tensors_in(lean) if t.external_data
    }
    assert set(moved) == {"w", "in_node", "g_then", "g_else", "in_function"}
    assert all(int(entries[1].value) % 4096 == 0 for entries in moved.values())


def test_a_tensor_stays_inside_where_onnx_would_not_look_for_it(path):
    model = models.ours(models.everywhere())
    helpers.save(model, path, external_data="weights.bin")
    assert models.read_with_onnx(path) == models.everywhere()
    assert helpers.load(path) == model


def test_onnxruntime_runs_a_saved_ml_operator_with_tensor_attributes(path):
    keys = numpy_helper.from_array(np.arange(500))
    values = numpy_helper.from_array(np.arange(500) * 2)
    node = helper.make_node(
        "LabelEncoder",
        ["x"],
        ["y"],
        domain="ai.onnx.ml",
        keys_tensor=keys,
        values_tensor=values,
        default_tensor=numpy_helper.from_array(np.array([-1])),
    )
    y = helper.make_tensor_value_info("y", onnx.TensorProto.INT64, [1])
    x = numpy_helper.from_array(np.array([21]), "x")
    model = models.finish(helper.make_graph([node], "g", [], [y], [x]))
    model.opset_import.append(helper.make_opsetid("ai.onnx.ml", 4))
    helpers.save(models.ours(model), path, external_data="weights.bin")
    assert models.run(path) == [42]


def test_every_tensor_moves_out_if_the_model_would_not_fit(path, monkeypatch):
    model = models.ours(models.everywhere())
    monkeypatch.setattr(limits, "MAX_SIZE", 10_000)
    helpers.save(model, path, external_data="weights.bin")
    assert helpers.load(path) == model


def test_saving_neither_changes_the_model_nor_appends(path, folder):
    model = models.ours(models.adder())
    helpers.save(model, path, external_data="weights.bin")
    first = read_files(folder)
    helpers.save(model, path, external_data="weights.bin")
    assert read_files(folder) == first
    assert set(first) == {"model.onnx", "weights.bin"}
    assert model.convertTo(onnx.ModelProto) == models.adder()
    assert models.read_with_onnx(path) == models.adder()


def test_no_weights_file_is_made_for_nothing(path, folder):
    helpers.save(OnnxMl.ModelProto(ir_version=10), path, external_data="weights.bin")
    assert os.listdir(folder) == ["model.onnx"]


@either_layout
@pytest.mark.parametrize("write", [onnx.save, models.write_pair])
def test_saving_onto_mapped_files_keeps_both_models_whole(path, write, external_data):
    write(models.adder(), path)
    old = helpers.load(path, mapped=True)
    helpers.save(renamed(old), path, external_data=external_data)
    assert helpers.load(path) == renamed(models.ours(models.adder()))
    helpers.save(models.ours(models.adder(7)), path, external_data=external_data)
    assert old == models.ours(models.adder())


@either_layout
def test_a_tensor_that_takes_several_writes_is_saved_whole(path, external_data):
    array = np.arange(2_500_001, dtype=np.int32)
    graph = OnnxMl.GraphProto(initializer=[helpers.from_array(array, "w")] * 2)
    helpers.save(OnnxMl.ModelProto(graph=graph), path, external_data=external_data)
    first, second = map(numpy_helper.to_array, onnx.load(path).graph.initializer)
    assert np.array_equal(first, array) and np.array_equal(second, array)


def test_past_2_gib_save_refuses_before_writing_and_names_the_option(path, folder):
    tensor = OnnxMl.TensorProto(raw_data=bytes(2**24))
    model = OnnxMl.ModelProto(graph=OnnxMl.GraphProto(initializer=[tensor] * 128))
    with pytest.raises(LimitExceededError, match="2 GiB.*external_data="):
        helpers.save(model, path)
    assert not os.listdir(folder)


def test_a_replaced_file_keeps_its_permissions(path, folder):
    models.write_pair(models.adder(), path)
    path.chmod(0o640)
    (folder / "weights.bin").chmod(0o404)
    for external_data in "weights.bin", None, "new.bin":
        helpers.save(models.ours(models.adder(1)), path, external_data=external_data)
    modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in folder.iterdir()}
    assert modes == {"model.onnx": 0o640, "weights.bin": 0o404, "new.bin": 0o640}


def test_a_new_file_gets_the_usual_permissions(path, folder):
    (folder / "plain").touch()
    helpers.save(models.ours(models.adder()), path, external_data="weights.bin")
    assert len({file.stat().st_mode for file in folder.iterdir()}) == 1


@either_layout
def test_a_link_is_replaced_and_its_target_left_alone(path, tmp_path, external_data):
    onnx.save(models.adder(), tmp_path / "blob")
    path.symlink_to(tmp_path / "blob")
    helpers.save(models.ours(models.adder(1)), path, external_data=external_data)
    assert models.read_with_onnx(path) == models.adder(1)
    assert onnx.load(tmp_path / "blob") == models.adder()


@pytest.mark.parametrize("external_data", [None, "weights.bin", "other.bin"])
def test_tensors_that_still_point_at_files_keep_their_data(path, external_data):
    models.write_pair(models.everywhere(), path)
    lean = helpers.load(path, external_data=False).toBuilder()
    added = OnnxMl.TensorProto.convertFrom(models.floats("added", 99))
    lean.getGraphBuilder().addInitializer(0, added)
    expected = models.everywhere()
    expected.graph.initializer.insert(0, models.floats("added", 99))
    # Twice, since the first save must leave the offsets in `lean` true.
    for _ in range(2):
        helpers.save(lean.build(), path, external_data=external_data)
        assert helpers.load(path) == models.ours(expected)
    if external_data == "other.bin":
        (path.parent / "weights.bin").unlink()
        assert models.read_with_onnx(path) == expected


def test_a_lean_model_adds_to_its_file_and_a_new_name_compacts_that(path, folder):
    helpers.save(models.ours(models.adder()), path, external_data="weights.bin")
    before, expected = (folder / "weights.bin").read_bytes(), models.adder()
    expected.graph.initializer[0].CopyFrom(models.floats("a", 9))
    builder = helpers.load(path, external_data=False).toBuilder()
    tensor = OnnxMl.TensorProto.convertFrom(expected.graph.initializer[0])
    builder.getGraphBuilder().setInitializer(0, tensor)
    for name in "weights.bin", "new.bin":
        helpers.save(builder.build(), path, external_data=name)
        assert models.read_with_onnx(path) == expected
    assert (folder / "weights.bin").read_bytes().startswith(before)
    assert (folder / "new.bin").stat().st_size == len(before)


@either_layout
def test_a_model_is_not_saved_away_from_its_weights(path, tmp_path, external_data):
    lean = helpers.load(models.write_pair(models.adder(), path), external_data=False)
    with pytest.raises(FileNotFoundError, match="external_data=True"):
        helpers.save(lean, tmp_path / "copy.onnx", external_data=external_data)
    assert os.listdir(tmp_path) == ["model"]


def test_a_model_is_not_saved_onto_its_own_weights(path, folder):
    lean = helpers.load(models.write_pair(models.adder(), path), external_data=False)
    with pytest.raises(ValueError, match="holds the model's weights"):
        helpers.save(lean, folder / "weights.bin")
    assert models.read_with_onnx(path) == models.adder()


@pytest.mark.parametrize(
    "name, cause",
    [
        ("model.onnx", "the model file itself"),
        ("./MODEL.onnx", "the model file itself"),
        ("here/model.onnx", "the model file itself"),
        ("self", "the model file itself"),
        ("../outside", "inside the model's folder"),
        ("{outside}", "inside the model's folder"),
        ("link", "inside the model's folder"),
        ("up/new", "inside the model's folder"),
        ("", "names no file"),
    ],
)
def test_a_bad_name_for_the_weights_file_is_refused(path, folder, name, cause):
    outside = folder.parent / "outside"
    outside.write_bytes(b"kept")
    onnx.save(models.adder(), path)
    for link, target in {
        "here": ".",
        "self": path,
        "link": outside,
        "up": "..",
    }.items():
        (folder / link).symlink_to(target)
    before = sorted(os.listdir(folder))
    with pytest.raises(ValueError, match=f"external_data: .*{cause}"):
        model = models.ours(models.adder(1))
        helpers.save(model, path, external_data=name.format(outside=outside))
    assert onnx.load(path) == models.adder()
    assert outside.read_bytes() == b"kept"
    assert sorted(os.listdir(folder)) == before


def test_only_a_regular_file_is_replaced(path, folder):
    model = models.ours(models.adder())
    os.mkfifo(folder / "pipe")
    (folder / "sub").mkdir()
    with pytest.raises(ValueError, match="not a regular file"):
        helpers.save(model, folder / "pipe")
    with pytest.raises(IsADirectoryError):
        helpers.save(model, path, external_data="sub")
    with pytest.raises(FileNotFoundError, match="no such folder"):
        helpers.save(model, folder / "missing" / "model.onnx")
    assert sorted(os.listdir(folder)) == ["pipe", "sub"]


def test_a_release_without_external_data_says_so(path):
    with pytest.raises(ValueError, match="release without external data"):
        helpers.save(models.ours(models.adder(), v1_0.Onnx), path, external_data="w")


def test_wrong_arguments_are_told_what_to_do(path):
    with pytest.raises(TypeError, match=r"call build\(\)"):
        helpers.save(OnnxMl.ModelProto.newBuilder(), path)
    with pytest.raises(TypeError, match="convertFrom"):
        helpers.save(models.adder(), path)
    with pytest.raises(TypeError, match="name of the weights file"):
        helpers.save(OnnxMl.ModelProto(), path, external_data=True)
