"""Saved models, reports and templates of each release after the first."""

import json
import pickle
import shutil
import subprocess
import sys

import onnx
import pytest

from onnx_builders import helpers
from tests.release.archives import LATER_RELEASES, unpack
from tests.release.models import plain_model
from tests.release.record import DIFF_OPERANDS
from tests.release.surface import assert_extends
from tests.support.bindings import orbuilder


@pytest.fixture(params=LATER_RELEASES, ids=lambda path: path.name)
def stored(request, tmp_path):
    return unpack(request.param, tmp_path)


def load(path):
    return helpers.load(path).convertTo(onnx.ModelProto)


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


PROGRAM = """
from concurrent.futures import ThreadPoolExecutor
import grpc
from released_common.Money import Amount
from released_onnx import helpers
from released_shop import TillGrpc
from released_shop.Shop import Order

class Till(TillGrpc.TillImplBase):
    def pay(self, request, context):
        return request.price

server = grpc.server(ThreadPoolExecutor(1))
TillGrpc.addToServer(Till(), server)
port = server.add_insecure_port("127.0.0.1:0")
server.start()
stub = TillGrpc.newBlockingStub(grpc.insecure_channel(f"127.0.0.1:{port}"))
assert stub.pay(Order(price=Amount(cents=5))) == Amount(cents=5)
server.stop(None)

model = helpers.load("models/3.onnx")
assert helpers.to_array(model.graph.initializer[1])[0] == 3
assert helpers.get_attribute(helpers.make_node("A", [], [], k=1), "k", int) == 1
helpers.save(model, "again.onnx")
assert helpers.load("again.onnx") == model
"""


def test_old_templates_for_externs_services_and_helpers_still_work(stored):
    config = stored / "pyproject.toml"
    text = config.read_text().replace("\noutput", '\ntemplates = "templates"\noutput')
    wanted = ("released_onnx", "released_common", "released_shop")
    targets = [each for each in text.split("\n\n") if any(n in each for n in wanted)]
    config.write_text("\n\n".join(targets))
    result = orbuilder("generate", cwd=stored)
    assert result.returncode == 0, result.stderr
    subprocess.run([sys.executable, "-c", PROGRAM], cwd=stored, check=True)
