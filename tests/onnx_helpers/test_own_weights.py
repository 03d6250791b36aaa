"""A model never takes on the weights of another that has the same layout."""

import io
import os
import pickle
import shutil
import zlib

import numpy as np
import onnx
import pytest

from onnx_builders import OnnxMl, helpers, transform
from tests.onnx_helpers import models
from tests.onnx_helpers.models import by_onnx, by_us, lean
from tests.support.bindings import read_files
from tests.support.wire import number

NOT_ITS_OWN = "(it was saved with|does not hold this).*check_weights=False"


def untouched(model):
    return model


def with_a_renamed_node(model):
    builder = model.toBuilder()
    builder.getGraphBuilder().getNodeBuilder(0).setName("first")
    return builder.build()


def with_every_tensor_changed(model):
    builder = model.toBuilder()
    for tensor in builder.getGraphBuilder().getInitializerBuilderList():
        tensor.setDocString("changed")
    return builder.build()


def with_every_entry_opened(model):
    builder = model.toBuilder()
    for tensor in builder.getGraphBuilder().getInitializerBuilderList():
        for entry in tensor.getExternalDataBuilderList():
            entry.setValue(entry.value)
    return builder.build()


def transformed(model):
    return transform(model, OnnxMl.TensorProto, lambda t: t.replace(doc_string="seen"))


def in_a_new_graph(model):
    graph = model.graph.replace(initializer=None).toBuilder()
    graph.addAllInitializer(map(OnnxMl.TensorProto.replace, model.graph.initializer))
    return model.replace(graph=graph.build())


def merged(model):
    return model.newBuilder().mergeFrom(model).build()


any_edit = pytest.mark.parametrize(
    "edit",
    [
        untouched,
        with_a_renamed_node,
        with_every_tensor_changed,
        with_every_entry_opened,
        transformed,
        in_a_new_graph,
        merged,
    ],
)


@pytest.fixture
def twins(tmp_path, write):
    paths = [tmp_path / name / "m.onnx" for name in "ab"]
    for seed, path in enumerate(paths):
        path.parent.mkdir()
        write(models.adder(seed), path)
    return paths


@any_edit
def test_a_lean_model_is_not_saved_beside_another_s_weights(twins, edit):
    a, b = twins
    model, before = edit(lean(a)), read_files(b.parent)
    lean(b)
    for target in b, b.with_name("copy.onnx"):
        for external_data in None, "w", "v":
            with pytest.raises(ValueError, match=NOT_ITS_OWN):
                helpers.save(model, target, external_data=external_data)
    assert read_files(b.parent) == before
    helpers.save(model, a)
    assert models.run(a) == models.run(models.adder(0))


def test_every_flavour_carries_its_samples_through_edits(tmp_path, path, flavour):
    big = models.adder(0)
    big.doc_string = "so large that its parts are copied out when they move" * 2000
    by_onnx(big, path)
    by_onnx(models.adder(1), tmp_path / "m.onnx")
    model = helpers.load(path, flavour.ModelProto, external_data=False)
    renamed = [t.replace(name="x").replace(name="y") for t in model.graph.initializer]
    moved = flavour.ModelProto(graph=flavour.GraphProto(initializer=renamed))
    with pytest.raises(ValueError, match=NOT_ITS_OWN):
        helpers.save(moved, tmp_path / "copy.onnx")


def test_a_pickled_lean_model_keeps_its_fingerprints(tmp_path, path):
    by_us(models.adder(0), path)
    by_us(models.adder(1), tmp_path / "m.onnx")
    with pytest.raises(ValueError, match=NOT_ITS_OWN):
        helpers.save(pickle.loads(pickle.dumps(lean(path))), tmp_path / "m.onnx")


def test_a_load_changes_nothing_for_another_model(twins):
    a, b = twins
    lean(a)
    helpers.save(OnnxMl.ModelProto.parseFrom(b.read_bytes()), b.with_name("copy.onnx"))
    assert models.run(b.with_name("copy.onnx")) == models.run(models.adder(1))


@pytest.mark.parametrize("replace", [by_us, by_onnx])
def test_a_lean_model_is_refused_once_its_weights_were_replaced(twins, replace):
    stale = lean(twins[0])
    # The new file will probably get the inode of this one.
    twins[0].with_name("w").unlink()
    replace(models.adder(7), twins[0])
    with pytest.raises(ValueError, match=NOT_ITS_OWN):
        helpers.save(stale, twins[0])
    assert models.run(twins[0]) == models.run(models.adder(7))


def overwrite(file, offset, value):
    with file.open("r+b") as stream:
        stream.seek(offset)
        stream.write(np.float32(value).tobytes())


def touch(file):
    os.utime(file, (1, 1))


def append(file):
    with file.open("ab") as stream:
        stream.write(b"appended")


def edit_in_place(file):
    overwrite(file, 0, 42)


def rewrite_the_data(file):
    with file.open("r+b") as stream:
        stream.write(models.floats("a", 9).raw_data)


@pytest.mark.parametrize("change", [edit_in_place, rewrite_the_data])
def test_weights_that_were_written_into_are_refused(path, write, change):
    write(models.adder(), path)
    model = lean(path)
    change(path.with_name("w"))
    for call in (
        lambda: helpers.to_array(model.graph.initializer[0], path.parent),
        lambda: helpers.save(model, path),
        *([lambda: helpers.load(path, mapped=True)] if write is by_us else []),
    ):
        with pytest.raises(ValueError, match=NOT_ITS_OWN):
            call()


@pytest.mark.parametrize("external_data", [None, "w", "v"])
@pytest.mark.parametrize("change", [touch, append])
def test_the_same_content_is_the_same_weights(path, write, change, external_data):
    write(models.adder(), path)
    model = lean(path)
    change(path.with_name("w"))
    expected = models.ours(models.read_with_onnx(path))
    for name in "first.onnx", "second.onnx":
        helpers.save(model, path.with_name(name), external_data=external_data)
        assert helpers.load(path.with_name(name)) == expected


@pytest.mark.parametrize("then", [touch, edit_in_place, os.unlink])
def test_a_copy_of_the_folder_has_the_same_weights(twins, tmp_path, then):
    model, copy = lean(twins[0]), tmp_path / "copy"
    shutil.copytree(twins[0].parent, copy, copy_function=shutil.copyfile)
    then(twins[0].with_name("w"))
    helpers.save(model, copy / "m.onnx")
    assert models.run(copy / "m.onnx") == models.run(models.adder(0))


@pytest.mark.parametrize("gone_before", [0, 1])
def test_a_lean_model_stays_valid_in_a_copy_of_its_folder(twins, folder, gone_before):
    model, copy = lean(twins[0]), folder / "m.onnx"
    shutil.copyfile(twins[0].with_name("w"), folder / "w")
    for turn in range(3):
        if turn == gone_before:
            shutil.rmtree(twins[0].parent)
        helpers.save(model, copy, external_data="w")
    assert models.run(copy) == models.run(models.adder(0))


def test_weights_that_were_adopted_do_not_pass_for_a_copy(twins):
    model = lean(twins[0])
    helpers.save(model, twins[1], external_data="w", check_weights=False)
    with pytest.raises(ValueError, match=NOT_ITS_OWN):
        helpers.save(model, twins[1])


def test_a_lean_model_may_follow_its_weights(twins, folder):
    model = lean(twins[0])
    twins[0].with_name("w").rename(folder / "w")
    helpers.save(model, folder / "m.onnx")
    assert models.run(folder / "m.onnx") == models.run(models.adder(0))


def test_without_the_index_a_crc_finds_one_changed_element(path):
    by_us(models.adder(), path)
    overwrite(path.with_name("w"), 4000, -1)
    append(path.with_name("w"))
    with pytest.raises(ValueError, match=NOT_ITS_OWN):
        helpers.load(path)


def test_one_changed_element_is_found_wherever_the_weights_are_read(path):
    by_us(models.adder(), path)
    overwrite(path.with_name("w"), 4000, -1)
    model = lean(path)
    for call in (
        lambda: helpers.load(path),
        lambda: helpers.to_array(model.graph.initializer[0], path.parent),
        lambda: helpers.save(model, path, external_data="v"),
    ):
        with pytest.raises(ValueError, match=NOT_ITS_OWN):
            call()
    helpers.save(model, path, check_weights=False)
    assert helpers.to_array(helpers.load(path).graph.initializer[0])[1000] == -1


def test_one_tensor_is_not_read_from_another_s_weights(twins):
    tensor = lean(twins[0]).graph.initializer[0]
    assert helpers.to_array(tensor, twins[0].parent)[0] == 0
    with pytest.raises(ValueError, match=NOT_ITS_OWN):
        helpers.to_array(tensor, twins[1].parent)
    assert helpers.to_array(tensor, twins[1].parent, check_weights=False)[0] == 1


@pytest.mark.parametrize("external_data", [None, "w", "v"])
def test_a_save_without_the_check_adopts_the_weights(twins, external_data):
    copy = twins[1].with_name("copy.onnx")
    helpers.save(lean(twins[0]), copy, external_data=external_data, check_weights=False)
    assert helpers.to_array(helpers.load(copy).graph.initializer[0])[0] == 1
    assert models.run(twins[1]) == models.run(models.adder(1))


def test_only_the_question_of_ownership_can_be_skipped(path, write):
    write(models.adder(), path)
    model = lean(path)
    path.with_name("w").write_bytes(b"short")
    for call in (
        lambda: helpers.load(path, check_weights=False),
        lambda: helpers.save(model, path, check_weights=False),
        lambda: helpers.to_array(
            model.graph.initializer[0], path.parent, check_weights=False
        ),
    ):
        with pytest.raises(ValueError, match="has only 5 bytes"):
            call()


@pytest.mark.parametrize("external_data", [None, "w", "v"])
@pytest.mark.parametrize("size", [models.LARGE, 1, 0])
def test_new_raw_data_is_a_lean_tensor_s_value(path, write, external_data, size):
    write(models.adder(), path)
    new, copy = np.full(size, 7, "f"), path.with_name("copy.onnx")
    builder = lean(path).toBuilder()
    tensor = builder.getGraphBuilder().getInitializerBuilder(0)
    tensor.setDims(0, size).setRawData(new.tobytes())
    helpers.save(builder.build(), copy, external_data=external_data)
    helpers.save(builder.build(), stream := io.BytesIO())
    for array in (
        helpers.to_array(tensor),
        helpers.to_array(tensor, path.parent),
        onnx.numpy_helper.to_array(onnx.load(copy).graph.initializer[0]),
        onnx.numpy_helper.to_array(
            onnx.load_from_string(stream.getvalue()).graph.initializer[0]
        ),
    ):
        assert array.tolist() == new.tolist()
    assert models.read_with_onnx(path) == models.adder()


@pytest.mark.parametrize("external_data", [None, "w", "v"])
@pytest.mark.parametrize("also", [{}, {"external_data": None}])
def test_every_lean_tensor_may_get_new_data(path, write, external_data, also):
    write(models.adder(0), path)
    new = {tensor.name: tensor.raw_data for tensor in models.adder(7).graph.initializer}
    model = transform(
        lean(path),
        OnnxMl.TensorProto,
        lambda t: t.replace(raw_data=new[t.name], **also),
    )
    helpers.save(model, path, external_data=external_data)
    assert models.run(path) == models.run(models.adder(7))


def test_an_external_tensor_that_names_no_file_is_not_saved(path):
    graph = OnnxMl.GraphProto(initializer=[OnnxMl.TensorProto(data_location=1)])
    with pytest.raises(ValueError, match="names no file"):
        helpers.save(OnnxMl.ModelProto(graph=graph), path)


@pytest.mark.parametrize("external_data", [None, "w", "v"])
def test_new_float_data_is_a_lean_tensor_s_value(path, write, external_data):
    write(models.adder(), path)
    builder, expected = lean(path).toBuilder(), models.adder()
    tensor = builder.getGraphBuilder().getInitializerBuilder(0)
    tensor.addAllFloatData(list(range(7, 7 + models.LARGE)))
    expected.graph.initializer[0].CopyFrom(models.floats("a", 7))
    assert helpers.to_array(tensor)[0] == 7
    helpers.save(builder.build(), path, external_data=external_data)
    assert models.run(path) == models.run(expected)


@pytest.mark.parametrize("field", ["raw_data", "float_data"])
def test_the_file_wins_in_a_stored_tensor_that_has_two_values(path, write, field):
    write(models.adder(), path)
    both = onnx.load(path, load_external_data=False)
    zeros = bytes(4 * models.LARGE) if field == "raw_data" else [0] * models.LARGE
    both.graph.initializer[0].MergeFrom(onnx.TensorProto(**{field: zeros}))
    path.write_bytes(both.SerializeToString())
    assert helpers.load(path) == models.ours(models.read_with_onnx(path))
    assert helpers.to_array(lean(path).graph.initializer[0], path.parent)[1] == 1
    helpers.save(lean(path), path)
    assert models.read_with_onnx(path) == models.adder()


@pytest.mark.parametrize("with_onnx", [False, True])
def test_a_repointed_model_has_and_keeps_its_new_weights(folder, with_onnx):
    base, tuned, moved = (
        folder / f"{name}.onnx" for name in ("base", "tuned", "moved")
    )
    by_us(models.adder(0), base)
    helpers.save(models.ours(models.adder(1)), tuned, external_data="v")
    if with_onnx:
        model = onnx.load(base, load_external_data=False)
        for tensor in model.graph.initializer[:2]:
            tensor.external_data[0].value = "v"
        onnx.save(model, moved)
    else:
        model = transform(
            lean(base),
            OnnxMl.StringStringEntryProto,
            lambda entry: entry.replace(value="v") if entry.value == "w" else entry,
        )
        helpers.save(model, moved)
    helpers.save(models.ours(models.adder(7)), tuned, external_data="v")
    assert helpers.load(moved) == models.ours(models.read_with_onnx(moved))
    found = onnx.load(moved).graph.initializer[:2]
    assert [t.raw_data for t in found] == [
        t.raw_data for t in models.adder(1).graph.initializer[:2]
    ]


@pytest.mark.parametrize("mapped", [False, True])
def test_load_refuses_weights_that_were_swapped(path, tmp_path, write, mapped):
    by_us(models.adder(0), path)
    write(models.adder(1), tmp_path / "m.onnx")
    (tmp_path / "w").replace(path.with_name("w"))
    with pytest.raises(ValueError, match="tensor 'a'.*belongs to another model"):
        helpers.load(path, mapped=mapped)
    unchecked = helpers.load(path, mapped=mapped, check_weights=False)
    assert helpers.to_array(unchecked.graph.initializer[0])[0] == 1
    touch(path.with_name("w"))
    with pytest.raises(ValueError, match=NOT_ITS_OWN):
        helpers.save(lean(path), path)


@pytest.mark.parametrize("tail", [b"", b"appended by another tool"])
def test_weights_are_recognised_without_the_index(path, tail):
    by_us(models.adder(), path)
    data = path.with_name("w").read_bytes()
    path.with_name("w").write_bytes(data + tail if tail else data[: 8 * models.LARGE])
    assert helpers.load(path) == models.ours(models.adder())


def test_the_index_spares_reading_each_of_many_mapped_tensors(path, monkeypatch):
    weights = [models.floats(f"w{at}", at, size=20_000) for at in range(40)]
    by_us(onnx.ModelProto(graph=onnx.GraphProto(initializer=weights)), path)
    sizes, crc32 = [], zlib.crc32
    monkeypatch.setattr(zlib, "crc32", lambda *a: sizes.append(len(a[0])) or crc32(*a))
    model = helpers.load(path, mapped=True)
    assert model.graph.initializer[39].raw_data == weights[39].raw_data
    helpers.save(lean(path), path, external_data="w")
    assert 0 < max(sizes) < 1024


def test_a_crc_of_format_2_is_void_once_its_tensor_points_elsewhere(path, folder):
    by_onnx(stored := models.adder(0), path)
    entry = stored.graph.initializer[0].external_data[0]
    entry.MergeFromString(number(2047, zlib.crc32(models.floats("a", 0).raw_data)))
    path.write_bytes(stored.SerializeToString())
    helpers.save(models.ours(models.adder(1)), folder / "tuned.onnx", external_data="v")
    repointed = transform(
        lean(path),
        OnnxMl.StringStringEntryProto,
        lambda entry: entry.replace(value="v") if entry.value == "w" else entry,
    )
    helpers.save(repointed, path)
    assert helpers.to_array(helpers.load(path).graph.initializer[0])[0] == 1


def test_a_model_that_onnx_edited_without_its_data_still_loads(path):
    by_us(models.adder(), path)
    theirs = onnx.load(path, load_external_data=False)
    path.with_name("w").rename(path.with_name("renamed"))
    for tensor in theirs.graph.initializer[:2]:
        tensor.external_data[0].value = "renamed"
    onnx.save(theirs, path)
    assert helpers.load(path) == models.ours(models.adder())


def test_a_stored_fingerprint_is_two_crcs_in_field_2047_and_a_label_in_the_index(path):
    """The CRC-32 of 1,024 zero bytes is 0xEFB5AF2E, and that of 2,048 is 0xF1E8BA9E."""
    graph = OnnxMl.GraphProto(initializer=[OnnxMl.TensorProto(raw_data=bytes(1024))])
    helpers.save(OnnxMl.ModelProto(graph=graph), path, external_data="w")
    entry = onnx.load(path, load_external_data=False).graph.initializer[0].external_data
    assert entry[0].SerializeToString() == (
        b"\n\x08location\x12\x01w"
        + number(2047, zlib.crc32(b"0:1024:w"))
        + bytes.fromhex("f87f aeded6fd0e")
    )
    assert path.with_name("w").read_bytes() == bytes(1024) + bytes.fromhex(
        "0000000000000000 0004000000000000 9ebae8f1 0100000000000000 8943524333320d0a"
    )
