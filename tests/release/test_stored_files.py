"""The saved models and reports of each release."""

import json
import pickle
import shutil

import onnx
import pytest

from onnx_builders import helpers
from tests.release.archives import LATER_RELEASES, RELEASES, unpack
from tests.release.models import plain_model
from tests.release.record import DIFF_OPERANDS
from tests.release.surface import assert_extends
from tests.support.bindings import orbuilder


@pytest.fixture(params=LATER_RELEASES, ids=lambda path: path.name)
def stored(request, tmp_path):
    return unpack(request.param, tmp_path)


def load(path):
    return helpers.load(path).convertTo(onnx.ModelProto)


@pytest.mark.parametrize("stored", RELEASES, indirect=True, ids=lambda path: path.name)
def test_saved_models_load_whole(stored):
    for seed in 1, 2, 3:
        assert load(stored / f"models/{seed}.onnx") == plain_model(seed)


def test_a_saved_model_is_still_refused_beside_other_weights(stored):
    shutil.copy(stored / "models/shared.bin", stored / "models/own.bin")
    with pytest.raises(ValueError, match="own.bin"):
        helpers.load(stored / "models/3.onnx")


def test_a_save_keeps_the_weights_of_an_older_model_beside_it(stored):
    model = helpers.load(stored / "models/3.onnx")
    helpers.save(model, stored / "models/1.onnx", external_data="shared.bin")
    assert load(stored / "models/1.onnx") == plain_model(3)
    assert load(stored / "models/2.onnx") == plain_model(2)


def test_a_pickled_lean_model_still_finds_its_weights(stored):
    lean = pickle.loads((stored / "models/lean.pickle").read_bytes())
    helpers.save(lean, stored / "models/copy.onnx", external_data="copy.bin")
    assert load(stored / "models/copy.onnx") == plain_model(3)


def test_the_json_of_a_diff_only_gains_keys(stored):
    then = json.loads((stored / "diff.json").read_text("utf-8"))
    assert then["changes"]
    assert_extends(json.loads(orbuilder("diff", "--json", *DIFF_OPERANDS).stdout), then)
