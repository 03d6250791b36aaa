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
from onnx_builders._runtime.onnx import index
from tests.onnx_helpers import models
from tests.onnx_helpers.models import by_onnx, by_us, lean
from tests.support.bindings import read_files
from tests.support.wire import number

NOT_ITS_OWN = "(it was saved with|does not hold this|has changed).*check_weights=False"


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


def test_every_flavour_carries_an_origin_through_edits(tmp_path, path, flavour):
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


@pytest.mark.parametrize("external_data", [None, "w", "v"])
@pytest.mark.parametrize(
    "before, after",
    [
        ([], [touch]),
        ([], [append]),
        ([], [edit_in_place]),
        ([], [edit_in_place, append]),
        ([append], [edit_in_place]),
    ],
)
def test_the_same_file_is_the_same_weights(path, write, before, after, external_data):
    write(models.adder(), path)
    [change(path.with_name("w")) for change in before]
    model = lean(path)
    [change(path.with_name("w")) for change in after]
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


def test_a_copy_that_differs_in_one_element_is_refused(twins, folder):
    model = lean(twins[0])
    overwrite(shutil.copy(twins[0].with_name("w"), folder / "w"), 4000, -1)
    append(folder / "w")
    append(twins[0].with_name("w"))
    with pytest.raises(ValueError, match=NOT_ITS_OWN):
        helpers.save(model, folder / "m.onnx")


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


def test_an_index_of_several_pages_finds_each_range():
    entries = [(at // 3, 7, at) for at in range(2500)]
    data = b"weights" + index.encode(entries)
    found = index.Index(lambda at, size: data[at : at + size], len(data))
    for offset in range(833):
        assert found.labels(offset, 7) == {3 * offset + each for each in range(3)}
    assert found.labels(833, 7) == {2499}
    assert not (found.labels(5, 6) or found.labels(5, 8) or found.labels(834, 7))


def test_a_model_that_onnx_edited_without_its_data_still_loads(path):
    by_us(models.adder(), path)
    theirs = onnx.load(path, load_external_data=False)
    path.with_name("w").rename(path.with_name("renamed"))
    for tensor in theirs.graph.initializer[:2]:
        tensor.external_data[0].value = "renamed"
    onnx.save(theirs, path)
    assert helpers.load(path) == models.ours(models.adder())


def test_a_stored_fingerprint_is_two_crcs_in_field_2047_and_one_in_the_index(path):
    """The CRC-32 of 1,024 zero bytes is 0xEFB5AF2E."""
    graph = OnnxMl.GraphProto(initializer=[OnnxMl.TensorProto(raw_data=bytes(1024))])
    helpers.save(OnnxMl.ModelProto(graph=graph), path, external_data="w")
    entry = onnx.load(path, load_external_data=False).graph.initializer[0].external_data
    assert entry[0].SerializeToString() == (
        b"\n\x08location\x12\x01w"
        + number(2047, zlib.crc32(b"0:1024:w"))
        + bytes.fromhex("f87f aeded6fd0e")
    )
    assert path.with_name("w").read_bytes() == bytes(1024) + bytes.fromhex(
        "0000000000000000 0004000000000000 2eafb5ef 0100000000000000 8943524333320d0a"
    )
