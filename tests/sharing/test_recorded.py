"""The packages that `record.py` wrote stay as they are, and their externs move on."""

import json
import re

import pytest

from orbuilder import runtime
from orbuilder.runtime.version import VERSION
from tests.release.archives import unpack
from tests.sharing.record import FOLDER
from tests.support.project import Project

PROGRAM = """
import pickle
from concurrent.futures import ThreadPoolExecutor
import grpc
import orders, geo, common
from common.Common import Amount
from orders import Shop, TillGrpc
from orders.google.protobuf import Any, Timestamp

price = Amount(cents=5, tax=19).toBuilder().setExtension(Shop.memo, "m").build()
order = Shop.Order(price=price, accepted={"a": 1}, paid=Timestamp(seconds=1))
order = order.toBuilder().addFees(Amount()).addTags("t").build()
assert bytes(order) == bytes.fromhex(
    "0a08 0805 1813 a206016d 1a00 2205 0a0161 1001 2a02 0801 420174"
)
order = order.replace(extra=Any.pack(Amount(tax=7)))
assert order.currency.name == "USD"
assert order.toDict() == {
    "price": {"cents": "5", "tax": 19, "[o.memo]": "m"}, "fees": [{}],
    "accepted": {"a": "EUR"}, "paid": "1970-01-01T00:00:01Z", "tags": ["t"],
    "extra": {"@type": "type.googleapis.com/c.Amount", "tax": 7},
}
assert Shop.Order.parseJson(order.toJson()) == order
assert pickle.loads(pickle.dumps(order)) == order
assert Shop.Order.parseText(order.toText()).price == price
assert list(orders.walk(order, Amount))[:2] == [price, Amount()]
assert geo.Geo.Place.parseJson('{"name": "a"}') == geo.Geo.Place.parseFrom(b"\\n\\1a")

class Till(TillGrpc.TillImplBase):
    def pay(self, request, context):
        status = TillGrpc.errorStatus(grpc.StatusCode.ABORTED, "no", request.price)
        return request.price if request.tags else context.abort_with_status(status)

server = grpc.server(ThreadPoolExecutor(1))
TillGrpc.addToServer(Till(), server)
port = server.add_insecure_port("127.0.0.1:0")
server.start()
with grpc.insecure_channel(f"127.0.0.1:{port}") as channel:
    till = TillGrpc.newBlockingStub(channel)
    assert till.pay(order).tax == 19
    try:
        details = till.pay(Shop.Order(price=Amount(tax=1)))
    except grpc.RpcError as error:
        details = TillGrpc.errorDetails(error, Amount)
server.stop(None)
assert details == [Amount(tax=1)]
assert TillGrpc.getServiceDescriptor().methods[0].output_type.full_name == "c.Amount"

from models import Onnx, helpers
weight = Onnx.TensorProto(name="w", dims=[80_000], data_type=2, raw_data=bytes(80_000))
model = Onnx.ModelProto(graph=Onnx.GraphProto(initializer=[weight]))
helpers.save(model, "model.onnx")
assert helpers.load("model.onnx", mapped=True) == model

from jobs.Job import Task
from onnx_builders.OnnxMl import TensorProto
task = Task(input=TensorProto(name="x"))
assert Task.parseFrom(bytes(task)).toDict() == {"input": {"name": "x"}}
"""


@pytest.fixture(params=sorted(FOLDER.glob("*.tar.xz")), ids=lambda path: path.name)
def project(request, tmp_path):
    """Only `common` is from this commit, and it has gained a field."""
    project = Project(unpack(request.param, tmp_path))
    gained = "optional int32 tax = 3; extensions"
    text = (project / "common.proto").read_text().replace("extensions", gained)
    project.write({"common.proto": text}).generate("common.proto", "-o", "common")
    return project


def test_they_run_on_today_s_externs_and_can_be_built_on(project):
    app = 'syntax = "proto3"; import "shop.proto"; message Job { o.Order order = 1; }'
    project.write({"app.proto": app})
    project.generate("app.proto", "--extern=orders", "-o=app")
    project.python(
        PROGRAM + "import app; assert app.App.Job(order=order).order == order"
    )


def test_they_run_on_a_later_runtime_that_is_arranged_otherwise(project):
    folder = project / "common/_runtime"
    (folder / "api/options.py").rename(folder / "api/moved.py")
    for name, old, new in [
        ("__init__.py", r"\.api\.options", ".api.moved"),
        ("version.py", r"VERSION = \d+", f"VERSION = {VERSION + 1}"),
        ("contents.py", r'RUNTIME = "', 'RUNTIME = "later'),
    ]:
        text, count = re.subn(old, new, (folder / name).read_text())
        assert count == 1
        (folder / name).write_text(text)
    project.python(PROGRAM + "assert geo.Message is common.Message")


def test_a_runtime_that_offers_other_names_has_another_version(tmp_path):
    last = max(int(path.name.partition(".")[0]) for path in FOLDER.glob("*.tar.xz"))
    names = unpack(FOLDER / f"{last}.tar.xz", tmp_path) / "names.json"
    then, now = set(json.loads(names.read_text())), set(runtime.__all__)
    assert then <= now
    assert then == now or VERSION > last, "raise VERSION in runtime/version.py"
