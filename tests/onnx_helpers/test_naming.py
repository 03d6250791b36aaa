"""A save destroys nothing that it was not asked to replace."""

import os
import shutil
import tracemalloc
from pathlib import Path

import numpy as np
import onnx
import pytest

from onnx_builders import OnnxMl, helpers, unknowns, without_unknowns
from tests.onnx_helpers import models
from tests.onnx_helpers.models import by_onnx, by_us, lean
from tests.support.bindings import read_files
from tests.support.wire import record

FOREIGN = {
    "config.json": b'{"layers": 2}',
    "empty": b"",
    "m.safetensors": b'\x08\0\0\0\0\0\0\0{"w": 1}' + bytes(2000),
    "other.onnx": models.adder(1).SerializeToString(),
}


@pytest.mark.parametrize("name", FOREIGN)
def test_a_file_that_holds_no_weights_is_not_touched(path, folder, name):
    by_us(models.adder(), path)
    (folder / name).write_bytes(FOREIGN[name])
    before = read_files(folder)
    with pytest.raises(FileExistsError, match=name):
        helpers.save(models.ours(models.adder(2)), path, external_data=name)
    assert read_files(folder) == before


def test_a_file_of_ours_that_no_model_here_names_is_only_added_to(path, tmp_path):
    by_us(models.adder(0), path)
    before, away = path.with_name("w").read_bytes(), path.rename(
        path.parent / ".saving-"
    )
    by_us(models.adder(5), path)
    assert path.with_name("w").read_bytes().startswith(before)
    assert models.run(away) == models.run(models.adder(0))


@pytest.mark.parametrize("external_data", [None, "v"])
def test_a_model_is_not_saved_over_another_s_weights(path, write, external_data):
    write(models.adder(), path)
    before = read_files(path.parent)
    with pytest.raises(FileExistsError, match="another model's weights"):
        helpers.save(
            helpers.load(path), path.with_name("w"), external_data=external_data
        )
    assert read_files(path.parent) == before


def test_weights_that_parse_as_a_model_are_not_saved_over(path):
    """0x3A is the tag of a model's graph."""
    model = models.adder()
    for tensor in model.graph.initializer[:2]:
        tensor.raw_data = b"\x3a" * len(tensor.raw_data)
    by_onnx(model, path)
    with pytest.raises(FileExistsError, match="another model's weights"):
        helpers.save(models.ours(models.adder()), path.with_name("w"))


def test_a_model_that_another_points_into_is_not_saved_over(path):
    onnx.save(model := models.adder(0), path)
    tensor = model.graph.initializer[0]
    offset, length = path.read_bytes().index(tensor.raw_data), len(tensor.raw_data)
    models.point(tensor, location=path.name, offset=offset, length=length)
    onnx.save(model, slim := path.with_name("slim.onnx"))
    with pytest.raises(FileExistsError, match="another model's weights"):
        helpers.save(models.ours(models.adder(5)), path)
    assert models.run(slim) == models.run(models.adder(0))


def test_settings_that_have_a_location_name_no_weights(path, folder):
    (folder / "config.json").write_text('{"domain": "shop", "location": "data.csv"}')
    (folder / "data.csv").write_text("a,b")
    with pytest.raises(FileExistsError, match="data.csv"):
        helpers.save(models.ours(models.adder()), path, external_data="data.csv")


def test_a_model_that_a_value_holds_needs_no_weights(path, folder):
    by_onnx(inner := models.adder(), path)
    (folder / "w").unlink()
    outer = models.adder()
    outer.graph.node[0].attribute.add(name="inner", s=inner.SerializeToString())
    helpers.save(models.ours(outer), path)
    assert onnx.load(path) == outer


def test_entries_left_on_a_tensor_that_has_its_data_keep_nothing(path, folder):
    sizes = set()
    for seed in 0, 5:
        model = models.adder(seed)
        model.graph.initializer[0].external_data.add(key="location", value="w")
        by_us(model, path)
        sizes.add((folder / "w").stat().st_size)
    assert len(sizes) == 1


@pytest.mark.parametrize("keep", [os.rename, os.link, shutil.copy])
@pytest.mark.parametrize("name", ["model.onnx.bak", "a.pb", "old"])
def test_a_backup_under_any_name_keeps_its_weights(path, write, keep, name):
    write(models.adder(0), path)
    keep(path, path.with_name(name))
    by_us(models.adder(5), path)
    assert models.run(path.with_name(name)) == models.run(models.adder(0))
    assert models.run(path) == models.run(models.adder(5))


def test_a_model_in_a_folder_above_keeps_its_weights(tmp_path, folder):
    (inner := folder / "inner").mkdir()
    above = models.write_pair(models.adder(0), tmp_path / "a.onnx", "model/inner/w")
    models.write_pair(models.adder(0), inner / "m.onnx", "w")
    by_us(models.adder(5), inner / "m.onnx")
    assert models.run(above) == models.run(models.adder(0))


@pytest.mark.parametrize("name", ["m.json", "m.textproto"])
@pytest.mark.parametrize("location", ["w", 'wé "1"'])
def test_a_model_in_text_keeps_its_weights(path, name, location):
    text = path.with_name(name)
    onnx.save(models.adder(0), text, save_as_external_data=True, location=location)
    shutil.copy(text, backup := text.with_suffix(".bak"))
    helpers.save(models.ours(models.adder(5)), text, external_data=location)
    assert models.read_with_onnx(text) == models.adder(5)
    assert models.read_with_onnx(backup.rename(text)) == models.adder(0)


def test_a_reference_is_found_among_large_values_and_many_nodes(path, folder):
    model = models.adder(0)
    by_onnx(model, path)
    model.graph.initializer.insert(0, models.floats("inside", 1, size=200_000))
    model.graph.node.extend([onnx.NodeProto(name="n" * 100)] * 45_000)
    onnx.save(model, other := folder / "other")
    before = (folder / "w").read_bytes()
    by_us(models.adder(5), path)
    assert (folder / "w").read_bytes().startswith(before)
    assert helpers.to_array(helpers.load(other).graph.initializer[1])[0] == 0


def test_saving_the_same_weights_into_a_shared_file_adds_nothing(path, folder, write):
    write(models.adder(0), path)
    before = (folder / "w").read_bytes()
    for name in "copy.onnx", "model.onnx", "copy.onnx":
        by_us(models.adder(0), folder / name)
        assert models.run(folder / name) == models.run(models.adder(0))
    assert (folder / "w").read_bytes() == before
    # One of its two large weights is new.
    by_us(models.adder(1), path)
    assert (folder / "w").stat().st_size < len(before) + 5 * models.LARGE
    assert models.run(path) == models.run(models.adder(1))


def test_other_data_with_the_same_crc_is_not_taken_for_the_same(folder):
    """Adding the CRC's own polynomial changes no CRC."""
    for name, start in ("a", b""), ("b", bytes.fromhex("410671db01")):
        tensor = OnnxMl.TensorProto(raw_data=start.ljust(2000, b"\0"))
        model = OnnxMl.ModelProto(graph=OnnxMl.GraphProto(initializer=[tensor]))
        helpers.save(model, folder / name, external_data="w")
        assert helpers.load(folder / name) == model


def bytes_read():
    return int(Path("/proc/self/io").read_text().split()[1])


@pytest.mark.skipif(not os.path.exists("/proc/self/io"), reason="it reads /proc")
def test_large_files_beside_the_model_are_not_read(path, folder, monkeypatch):
    noise = np.random.default_rng(0).bytes(8_000_000)
    inline = onnx.GraphProto(initializer=[onnx.TensorProto(raw_data=noise)])
    onnx.save(onnx.ModelProto(graph=inline), folder / "inline.onnx")
    for name, head in ("a.bin", b""), ("b.json", b'{"a": "'), ("c.pb", b"\x08\1\x3a\1"):
        (folder / name).write_bytes(head + noise)
    by_us(models.adder(0), path)
    # What lies above the test's own folder is not its to count.
    scandir, model = os.scandir, models.ours(models.adder(1))
    monkeypatch.setattr(os, "scandir", lambda at: scandir(at) if at == folder else [])
    before = bytes_read()
    helpers.save(model, path, external_data="w")
    assert 0 < bytes_read() - before < 500_000


def test_looking_for_references_copies_no_weights(path):
    graph = OnnxMl.GraphProto(initializer=[OnnxMl.TensorProto(raw_data=bytes(2**23))])
    helpers.save(OnnxMl.ModelProto(graph=graph), path)
    model = helpers.load(path, mapped=True)
    tracemalloc.start()
    try:
        helpers.save(model, path)
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()


def test_a_value_named_location_is_no_reference(path):
    model = models.adder()
    model.graph.value_info.append(models.vector("location"))
    model.metadata_props.add(key="location", value="nowhere")
    for external_data in None, "w", "w":
        helpers.save(models.ours(model), path, external_data=external_data)
        assert models.read_with_onnx(path) == model


def with_a_function(seed, path, ours=False):
    model = models.nested()
    model.functions[0].node[0].attribute[0].t.CopyFrom(models.floats("k", seed))
    expected = models.run(model)
    if ours:
        by_us(model, path)
    else:
        options = {"location": "w", "convert_attribute": True}
        onnx.save(model, path, save_as_external_data=True, **options)
    return expected


@pytest.mark.parametrize("ours", [False, True])
@pytest.mark.parametrize("external_data", [None, "w", "v"])
def test_weights_in_a_field_that_the_class_lacks_survive(
    path, releases, ours, external_data
):
    expected = with_a_function(0, path, ours)
    model = helpers.load(path, releases.v1_7.OnnxMl.ModelProto)
    for _ in range(2):
        helpers.save(model, path, external_data=external_data)
        assert models.run(path) == expected


@pytest.mark.parametrize("ours", [False, True])
def test_such_weights_are_not_left_behind_or_exchanged(path, tmp_path, releases, ours):
    with_a_function(0, path, ours)
    model = helpers.load(path, releases.v1_7.OnnxMl.ModelProto)
    with pytest.raises(FileNotFoundError, match="field that the model's class lacks"):
        helpers.save(model, tmp_path / "copy.onnx", external_data="w")
    with_a_function(1, tmp_path / "other.onnx", ours)
    with pytest.raises(ValueError, match="check_weights"):
        helpers.save(model, tmp_path / "copy.onnx", external_data="w")
    assert not (tmp_path / "copy.onnx").exists()


def test_weights_in_a_fork_s_field_survive(path, folder):
    by_onnx(stored := models.adder(0), path)
    field = record(7, record(100, stored.graph.initializer[0].SerializeToString()))
    path.write_bytes(models.adder(5).SerializeToString() + field)
    before = (folder / "w").read_bytes()
    helpers.save(helpers.load(path), path, external_data="w")
    assert (folder / "w").read_bytes().startswith(before)


def test_our_own_crcs_are_no_unknowns(path, releases):
    by_us(models.adder(), path)
    model = lean(path)
    assert [*unknowns(model), *unknowns(model, releases.v1_12.OnnxMl.ModelProto)] == []
    assert without_unknowns(model) == model
