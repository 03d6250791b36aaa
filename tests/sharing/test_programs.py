"""Programs that use several packages, each in a process of its own."""

import sys

import pytest

from tests.sharing.modules import with_classes
from tests.support.project import schema
from tests.type_checking import checkers

IMPORTS = """
import app, base, geo, onnx_builders, shop
from app.JobOuterClass import Job, rent
from base.MoneyOuterClass import Currency, Money
from base.google.protobuf.AnyProto import Any
from geo.PlaceOuterClass import Place
from onnx_builders.OnnxMl import NodeProto, TensorProto
from shop.OrderOuterClass import Order, memo
"""
JOB = """
big = bytes(1 << 20)
price = Money(cents=5, blob=big).toBuilder().setExtension(memo, "m").build()
home = Place(name="h", map=big).toBuilder().setExtension(rent, Money(cents=9)).build()
job = Job(order=Order(prices=[price]), currency=Currency.USD, places={"a": home},
          tensors=[TensorProto(name="w", raw_data=big)])
"""


def run(team, script, **environment):
    prelude = "from pytest import raises" if "raises" in script else ""
    code = "\n".join([prelude, IMPORTS, JOB, script])
    return team.output_of(sys.executable, "-c", code, **environment)


def test_only_new_files_and_missing_stubs_are_generated(team):
    assert with_classes(team, "app") == {"JobOuterClass", "RunnerGrpc", "BankGrpc"}
    assert with_classes(team, "shop") == {"OrderOuterClass"}
    assert team.run("generate", "--check").code == 0


@pytest.mark.parametrize("first", ["app", "geo, onnx_builders, base"])
def test_types_and_weights_are_shared_whatever_was_imported_first(team, first):
    team.python(f"import {first}" + IMPORTS + JOB + """
data = bytes(job)
read = Job.parseFrom(data)
tensor, place, money = read.tensors[0], read.places["a"], read.order.prices[0]
assert [type(m) for m in (tensor, place, money)] == [TensorProto, Place, Money]
assert tensor.getRawDataView().obj is data and money.getBlobView().obj is data
assert job.tensors[0].getRawDataView().obj is big
assert read.currency is Currency.USD and isinstance(place, app.Message)
builder = job.toBuilder()
builder.getPlaceBuilder().addPath(3)
builder.getOrderBuilder().getPricesBuilder(0).setCents(6)
edited = Job.parseFrom(bytes(builder.build()))
assert (edited.place.path, edited.order.prices[0].cents) == ([3], 6)
""")


@pytest.mark.parametrize("backend", ["upb", "python"])
def test_json_text_any_and_extensions_cross_packages(team, backend):
    script = """
import pickle
from base.SpareOuterClass import Spare
from onnx_builders.OnnxData import MapProto
small = Money(cents=5).toBuilder().setExtension(memo, "m").build()
assert small.toDict() == {"cents": "5", "[shop.memo]": "m"}
assert Money.parseJson(small.toJson()) == small == Money.parseText(small.toText())
place = Place().toBuilder().setExtension(rent, small).build()
assert place.toDict() == {"[app.rent]": small.toDict()}
for held in (Spare(n=1), MapProto(name="x"), place, Job(fee=small)):
    one = Job(extra=Any.pack(held), place=place)
    assert one.toDict()["extra"].items() > held.toDict().items()
    assert Job.parseJson(one.toJson()) == one
    assert bytes(one.extra.unpack(type(held))) == bytes(held)
registry = app.ExtensionRegistry()
registry.add(memo), registry.add(rent)
assert Job.parseFrom(bytes(job), registry) == job == pickle.loads(pickle.dumps(job))
"""
    run(team, script, PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION=backend)


def test_two_packages_may_give_one_extension_number_two_meanings(project):
    text = 'import "money.proto"; extend base.Money { optional int32 tax = 100; }'
    project.write({"levy.proto": text})
    project.generate("levy.proto", "--extern", "base", "-o", "levy")
    script = """
from levy.Levy import tax
print(Money.newBuilder().setExtension(tax, 1).toDict())
print(Money.newBuilder().setExtension(memo, "m").toDict())"""
    assert run(project, script) == "{'[tax]': 1}\n{'[shop.memo]': 'm'}"


def test_walk_and_errors_cross_packages(team):
    script = """
assert [m.cents for m in app.walk(job, Money)] == [5, 9]
assert list(app.walk(Order(), Money)) == []
renamed = app.transform(job, TensorProto, lambda t: t.replace(name="v"))
assert [d.path for d in app.differences(job, renamed)] == ["tensors[0].name"]
assert list(app.walk(job, NodeProto)) == []
with raises(TypeError, match="another flavour or package"):
    base.walk(price, Place)
for package, cls in (app, Job), (geo, Place), (onnx_builders, TensorProto):
    with raises(package.InvalidProtocolBufferException):
        cls.parseFrom(b"\\x0a\\x05")
"""
    run(team, script)


def test_a_pickle_opens_without_the_package_whose_runtime_was_loaded(project):
    values = """
import copy, geo, pickle
from geo.PlaceOuterClass import Place
place = Place.parseFrom(b"\\x12\\x01\\x07\\x28\\x01")
values = [place, place.path, place.getUnknownFields(), Place.parser()]
values += geo.differences(Place(), Place(name="x"))
"""
    project.python("import base" + values + """
assert copy.copy(values[3]) == copy.deepcopy(values)[3] == values[3]
error = geo.InvalidProtocolBufferException("bad")
open("saved", "wb").write(pickle.dumps((values, error, geo.ExtensionRegistry())))
""")
    (project / "base").rename(project / "gone")
    project.python(values + """
read, error, registry = pickle.load(open("saved", "rb"))
assert read == values and list(map(type, read)) == list(map(type, values))
assert type(error) is geo.InvalidProtocolBufferException and error.args == ("bad",)
assert type(registry) is geo.ExtensionRegistry
""")


def test_a_package_outlives_the_one_whose_runtime_was_loaded(project):
    assert project.python("""
import base, geo, shutil, sys
shutil.rmtree("base")
for name in [name for name in sys.modules if name.startswith("base")]:
    del sys.modules[name]
Place = geo.PlaceOuterClass.Place
print(Place.parseText(Place.parseJson('{"name": "x"}').toText()).name)
""") == "x"


def test_a_message_of_an_unshared_package_gets_the_way_out(project):
    project.generate("protos/shop", "-I", "protos/base", "-o", "alone")
    script = """
import alone
cls = alone.OrderOuterClass.Order
for wrong in lambda: cls(prices=[price]), lambda: cls.newBuilder().mergeFrom(Order()):
    with raises(TypeError, match="generate alone with --extern (base|shop)"):
        wrong()
"""
    run(project, script)


def test_helpers_work_in_a_package_that_borrows_its_runtime(project):
    project.generate("--onnx", "1.16", "--flavor", "ml", "--extern", "geo", "-o", "ml")
    script = """
from ml import helpers
helpers.save(helpers.make_model(helpers.make_graph([], "g", [], [])), "m.onnx")
print(helpers.load("m.onnx").graph.name)"""
    assert project.python(script) == "g"


@pytest.mark.parametrize("check", [checkers.mypy, checkers.pyright])
def test_type_checkers_see_the_same_types(project, check):
    # A stand-in for ONNX, since a checker would read all of its messages.
    tensor = "message TensorProto { string name = 1; bytes raw_data = 2; }"
    project.write({"onnx_ml.proto": schema("message NodeProto {}" + tensor)})
    project.generate("onnx_ml.proto", "-o", "onnx_builders")
    project.write(
        {
            "program.py": IMPORTS
            + JOB
            + """
from typing import assert_type
assert_type(job.tensors[0], TensorProto)
assert_type(job.places["a"].getExtension(rent), Money)
assert_type(next(app.walk(job, Place)), Place)
assert_type(app.transform(job, TensorProto, lambda t: t), Job)
assert_type(Any.pack(home).unpack(Place), Place)
from app.google.protobuf.AnyProto import Any as Forwarded
assert_type(job.extra, Forwarded)
anything: app.Message = price
Job(place=price)
"""
        }
    )
    paths = ["program.py", "app", "shop"]
    findings = check(project.folder, paths)
    text = (project / "program.py").read_text()
    wrong = text.splitlines().index("Job(place=price)") + 1
    assert {(f.path.name, f.line) for f in findings} == {
        ("program.py", wrong)
    }, findings


def test_a_grpc_call_carries_the_externs_types(team):
    script = """
import grpc
from concurrent.futures import ThreadPoolExecutor
class Runner(app.RunnerGrpc.RunnerImplBase):
    def run(self, request, context):
        return Place(name=request.tensors[0].name)
server = grpc.server(ThreadPoolExecutor(1))
app.RunnerGrpc.addToServer(Runner(), server)
port = server.add_insecure_port("127.0.0.1:0")
server.start()
with grpc.insecure_channel(f"127.0.0.1:{port}") as channel:
    stub = app.RunnerGrpc.newBlockingStub(channel)
    assert stub.run(job, timeout=30) == Place(name="w")
server.stop(None)
"""
    run(team, script)
