"""A model never takes on the weights of another that has the same layout."""

import pickle
import shutil

import onnx
import pytest

from onnx_builders import OnnxMl, helpers
from tests.onnx_helpers import models
from tests.support.bindings import read_files

NOT_ITS_OWN = "not the weights that it was saved with|does not hold this|has changed"


def by_us(model, path):
    helpers.save(models.ours(model), path, external_data="w")


def by_onnx(model, path):
    onnx.save(model, path, save_as_external_data=True, location="w")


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


def pickled(model):
    return pickle.loads(pickle.dumps(model))


any_edit = pytest.mark.parametrize(
    "edit", [untouched, with_a_renamed_node, with_every_tensor_changed, pickled]
)


@pytest.fixture(params=[by_us, by_onnx])
def write(request):
    return request.param


@pytest.fixture
def twins(tmp_path, write):
    paths = [tmp_path / name / "m.onnx" for name in "ab"]
    for seed, path in enumerate(paths):
        path.parent.mkdir()
        write(models.adder(seed), path)
    return paths


def lean(path):
    return helpers.load(path, external_data=False)


@any_edit
@pytest.mark.parametrize("external_data", [None, "w", "v"])
def test_a_lean_model_is_not_saved_beside_another_s_weights(twins, edit, external_data):
    a, b = twins
    before = read_files(b.parent)
    for target in b, b.with_name("copy.onnx"):
        with pytest.raises(ValueError, match=NOT_ITS_OWN):
            helpers.save(edit(lean(a)), target, external_data=external_data)
    assert read_files(b.parent) == before


@pytest.mark.parametrize("edit", [untouched, with_a_renamed_node])
def test_two_lean_models_of_one_layout_are_told_apart(twins, edit):
    loaded = [edit(lean(path)) for path in twins]
    for seed, model in enumerate(loaded):
        with pytest.raises(ValueError, match=NOT_ITS_OWN):
            helpers.save(model, twins[1 - seed])
        helpers.save(model, twins[seed])
        assert models.run(twins[seed]) == models.run(models.adder(seed))


@any_edit
def test_a_lean_model_is_refused_once_its_weights_were_replaced(twins, edit):
    stale = edit(lean(twins[0]))
    by_us(models.adder(7), twins[0])
    with pytest.raises(ValueError, match=NOT_ITS_OWN):
        helpers.save(stale, twins[0])
    assert models.run(twins[0]) == models.run(models.adder(7))


def test_one_tensor_is_not_read_from_another_s_weights(twins):
    tensor = lean(twins[0]).graph.initializer[0]
    assert helpers.to_array(tensor, twins[0].parent)[0] == 0
    with pytest.raises(ValueError, match=NOT_ITS_OWN):
        helpers.to_array(tensor, twins[1].parent)


@any_edit
@pytest.mark.parametrize("carry", [shutil.copyfile, shutil.move, "to another disk"])
def test_a_lean_model_may_follow_its_weights(twins, folder, edit, carry):
    model, weights = edit(lean(twins[0])), twins[0].with_name("w")
    if callable(carry):
        carry(weights, folder / "w")
    else:
        shutil.copy2(weights, folder / "w")
        weights.unlink()
    helpers.save(model, folder / "m.onnx")
    assert models.run(folder / "m.onnx") == models.run(models.adder(0))


@pytest.mark.parametrize("mapped", [False, True])
def test_load_refuses_weights_that_were_swapped(path, tmp_path, write, mapped):
    by_us(models.adder(0), path)
    write(models.adder(1), tmp_path / "m.onnx")
    (tmp_path / "w").replace(path.with_name("w"))
    with pytest.raises(ValueError, match="tensor 'a'.*belongs to another model"):
        helpers.load(path, mapped=mapped)


@pytest.mark.parametrize("tail", [b"", b"appended by another tool"])
def test_weights_are_recognised_without_the_index(path, tail):
    by_us(models.adder(), path)
    data = path.with_name("w").read_bytes()
    path.with_name("w").write_bytes(data + tail if tail else data[: 8 * models.LARGE])
    assert helpers.load(path) == models.ours(models.adder())


def test_a_model_that_onnx_edited_without_its_data_still_loads(path):
    by_us(models.adder(), path)
    theirs = onnx.load(path, load_external_data=False)
    path.with_name("w").rename(path.with_name("renamed"))
    for tensor in theirs.graph.initializer[:2]:
        tensor.external_data[0].value = "renamed"
    onnx.save(theirs, path)
    assert helpers.load(path) == models.ours(models.adder())


@pytest.mark.parametrize("other", ["other.onnx", "OTHER.ONNX", "other.model"])
def test_a_save_keeps_what_other_models_use_of_the_weights_file(folder, write, other):
    write(models.adder(0), folder / other)
    sizes = set()
    for seed in 1, 2:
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


def test_other_files_in_the_folder_take_no_room_and_stop_nothing(path, folder):
    by_us(models.adder(0), path)
    size = (folder / "w").stat().st_size
    (folder / "latest.onnx").symlink_to(path)
    (folder / "broken.onnx").symlink_to("nowhere")
    (folder / "damaged.onnx").write_bytes(b"\xff")
    (folder / "folder.onnx").mkdir()
    by_us(models.adder(1), path)
    assert (folder / "w").stat().st_size == size


def test_a_stored_fingerprint_is_the_crc_in_field_2047_and_in_the_index(path):
    """The CRC-32 of 1,024 zero bytes is 0xEFB5AF2E."""
    graph = OnnxMl.GraphProto(initializer=[OnnxMl.TensorProto(raw_data=bytes(1024))])
    helpers.save(OnnxMl.ModelProto(graph=graph), path, external_data="w")
    entry = onnx.load(path, load_external_data=False).graph.initializer[0].external_data
    assert entry[0].SerializeToString() == b"\n\x08location\x12\x01w" + bytes.fromhex(
        "f87f aeded6fd0e"
    )
    assert path.with_name("w").read_bytes() == bytes(1024) + bytes.fromhex(
        "0000000000000000 0004000000000000 2eafb5ef 0100000000000000 8943524333320d0a"
    )
