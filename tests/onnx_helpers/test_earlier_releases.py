"""Each release's own code and this commit read what the other saves."""

import onnx
import pytest

from onnx_builders import OnnxMl, helpers, transform
from tests.onnx_helpers import models
from tests.release.archives import LATER_RELEASES, RELEASES, unpack
from tests.support.bindings import import_package


@pytest.fixture(scope="module")
def helpers_of(tmp_path_factory):
    """The `helpers` that each release generated, on its own runtime."""
    found = {}
    for archive in RELEASES:
        folder = unpack(archive, tmp_path_factory.mktemp("release"))
        package = (folder / "released_onnx").rename(folder / f"at_{archive.name[:7]}")
        found[archive] = import_package(package).helpers
    return found


def save_with(old, model, path):
    onnx.save(model, plain := path.parent.parent / "plain.onnx")
    old.save(old.load(plain, OnnxMl.ModelProto), path, external_data="w")


def releases(archives):
    return pytest.mark.parametrize("archive", archives, ids=lambda path: path.name)


@releases(RELEASES)
def test_saved_models_load_in_both_directions(helpers_of, archive, path, folder):
    old = helpers_of[archive]
    save_with(old, models.adder(0), path)
    models.by_us(models.adder(1), folder / "new.onnx")
    helpers.save(models.lean(path), folder / "copy.onnx", external_data="w")
    for name, seed in ("model.onnx", 0), ("new.onnx", 1), ("copy.onnx", 0):
        for load in old.load, helpers.load:
            assert bytes(load(folder / name)) == models.adder(seed).SerializeToString()


@releases(RELEASES)
@pytest.mark.parametrize("external_data", [None, "w", "v"])
def test_a_release_saves_a_new_model_again(
    helpers_of, archive, path, write, external_data
):
    old, copy = helpers_of[archive], path.with_name("copy.onnx")
    write(models.adder(), path)
    helpers.save(models.lean(path), path, external_data="w")
    lean = old.load(path, OnnxMl.ModelProto, external_data=False)
    old.save(lean, copy, external_data=external_data)
    for load in old.load, helpers.load:
        assert bytes(load(copy)) == models.adder().SerializeToString()


@releases(LATER_RELEASES)
def test_a_release_still_refuses_a_new_model_beside_other_weights(
    helpers_of, archive, path, tmp_path
):
    models.by_us(models.adder(0), path)
    models.by_us(models.adder(1), tmp_path / "other.onnx")
    (tmp_path / "w").replace(path.with_name("w"))
    with pytest.raises(ValueError, match="belongs to another model"):
        helpers_of[archive].load(path)


@releases(LATER_RELEASES)
def test_a_release_s_model_can_be_repointed(helpers_of, archive, path, folder):
    save_with(helpers_of[archive], models.adder(0), path)
    helpers.save(models.ours(models.adder(1)), folder / "tuned.onnx", external_data="v")
    repointed = transform(
        models.lean(path),
        OnnxMl.StringStringEntryProto,
        lambda entry: entry.replace(value="v") if entry.value == "w" else entry,
    )
    helpers.save(repointed, path)
    assert helpers.to_array(helpers.load(path).graph.initializer[0])[0] == 1
