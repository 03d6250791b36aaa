"""Which links a model's weights may lie behind."""

import os

import pytest

from onnx_builders import helpers
from tests.onnx_helpers import models

MODEL = models.ours(models.adder())
OUTSIDE = "must stay inside the model's folder"


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(os.path.relpath(target, path.parent))


def cached(path, hub, shared):
    """Move a pair into huggingface_hub's layout, the `shared` files into its store."""
    models.write_pair(models.adder(), path)
    snapshot = hub / "models--o--m" / "snapshots" / "rev" / "onnx"
    for name, digest in ("model.onnx", "ab" * 32), ("weights.bin", "cd" * 32):
        blob = hub / "models--o--m" / "blobs" / digest
        stored = hub / "blobs" / digest[:2] / digest if name in shared else blob
        os.renames(path.with_name(name), stored)
        if stored != blob:
            link(blob, stored)
            (hub / "blobs" / ".huggingface-shared-blobs").write_text("1\n")
        link(snapshot / name, blob)
    return snapshot / "model.onnx"


@pytest.mark.parametrize("mapped", [False, True])
@pytest.mark.parametrize(
    "shared", [[], ["model.onnx"], ["weights.bin"], ["model.onnx", "weights.bin"]]
)
def test_a_model_in_the_download_cache_loads(path, tmp_path, shared, mapped):
    path = cached(path, tmp_path / "hub", shared)
    assert helpers.load(path, mapped=mapped) == MODEL
    tensor = helpers.load(path, external_data=False).graph.initializer[1]
    assert helpers.to_array(tensor, path.parent)[0] == 1


@pytest.mark.parametrize(
    "hop", ["snapshots/rev/onnx/weights.bin", "blobs/" + "cd" * 32]
)
@pytest.mark.parametrize(
    "secret", ["token", "hub/token", "hub/models--o--n/blobs/x", "other/blobs/cd/x"]
)
def test_a_link_in_the_cache_to_any_other_file_is_refused(path, tmp_path, hop, secret):
    path = cached(path, tmp_path / "hub", ["model.onnx", "weights.bin"])
    os.renames(path.with_name("weights.bin").resolve(), tmp_path / secret)
    link(tmp_path / "hub" / "models--o--m" / hop, tmp_path / secret)
    with pytest.raises(ValueError, match=OUTSIDE):
        helpers.load(path)


def test_a_folder_that_only_looks_like_the_store_is_refused(path, tmp_path):
    path = cached(path, tmp_path / "hub", ["weights.bin"])
    store = (tmp_path / "hub" / "blobs").rename(tmp_path / "private")
    link(tmp_path / "hub" / "blobs", store)
    with pytest.raises(ValueError, match=OUTSIDE):
        helpers.load(path)
    (tmp_path / "hub" / "blobs").unlink()
    (store / ".huggingface-shared-blobs").unlink()
    store.rename(tmp_path / "hub" / "blobs")
    with pytest.raises(ValueError, match=OUTSIDE):
        helpers.load(path)


def test_the_caller_can_name_a_folder_to_trust(path, folder, tmp_path):
    models.write_pair(models.adder(), path)
    os.renames(folder / "weights.bin", tmp_path / "store" / "12" / "34")
    link(folder / "weights.bin", tmp_path / "store" / "12" / "34")
    for wrong in None, tmp_path / "stor":
        with pytest.raises(ValueError, match="trusted_folder"):
            helpers.load(path, trusted_folder=wrong)
    trust = {"trusted_folder": tmp_path / "store"}
    assert helpers.load(path, **trust) == MODEL
    lean = helpers.load(path, external_data=False, **trust)
    assert helpers.to_array(lean.graph.initializer[1], folder, **trust)[0] == 1
    helpers.save(lean, path, external_data="own", **trust)
    assert models.read_with_onnx(path) == models.adder()


def test_trust_does_not_extend_to_a_location_that_spells_a_way_out(path, tmp_path):
    models.write_pair(models.adder(), path, "../weights.bin")
    with pytest.raises(ValueError, match="cannot be absolute or contain"):
        helpers.load(path, trusted_folder=tmp_path)


def test_a_folder_may_be_reached_through_a_link(path, folder, tmp_path, write):
    write(models.adder(), path)
    link(alias := tmp_path / "alias", folder)
    lean = models.lean(alias / path.name)
    assert helpers.to_array(lean.graph.initializer[1], alias)[0] == 1
    for external_data in None, "./v":
        with pytest.raises(ValueError, match="it holds the model's weights"):
            helpers.save(lean, alias / "w", external_data=external_data)
    helpers.save(lean, alias / path.name, external_data="./w")
    assert models.read_with_onnx(path) == models.adder()


def test_weights_can_be_saved_through_a_linked_subfolder(path, folder, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    link(folder / "sub", disk)
    with pytest.warns(UserWarning, match="onnxruntime may refuse.*trusted_folder"):
        helpers.save(MODEL, path, external_data="sub/w")
    lean = helpers.load(path, external_data=False, trusted_folder=disk)
    helpers.save(lean, path, external_data="sub/w", trusted_folder=disk)
    assert helpers.load(path, trusted_folder=disk) == MODEL
    assert os.listdir(disk) == ["w"]


def test_a_weights_file_may_have_a_colon_in_its_name(path):
    helpers.save(MODEL, path, external_data="w:0")
    assert models.run(path) == models.run(models.adder())
    assert helpers.load(path) == MODEL


@pytest.mark.parametrize("location", ["C:\\w", "C:/w", "\\w", "\\\\host\\share\\w"])
def test_an_absolute_path_of_windows_is_refused_everywhere(path, location):
    with pytest.raises(ValueError, match=OUTSIDE):
        helpers.save(MODEL, path, external_data=location)
