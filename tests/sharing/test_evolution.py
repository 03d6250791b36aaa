"""`orders` stays as it was generated, while its extern `common` changes."""

import shutil
import sys

import pytest

from tests.sharing.modules import precompile
from tests.support.project import Project

TIME = 'import "google/protobuf/timestamp.proto";'
AMOUNT = "message Amount { optional int64 cents = 1; extensions 100 to 199; }"
CURRENCY = "enum Currency { EUR = 1; USD = 2; }"
RECEIPT = "message Receipt { message Line { optional string text = 1; } }"
BANK = "message Loan {} service Bank { rpc Lend(Loan) returns (Amount); }"
MONEY = AMOUNT + CURRENCY + RECEIPT + BANK
STATE = 'syntax = "proto3"; package c; enum State { NEW = 0; }'
SHOP = f"""
package o; import "money.proto"; import "state.proto"; import "tag.proto"; {TIME}
message Order {{
  optional c.Amount price = 1; optional c.Currency currency = 2 [default = USD];
  repeated c.Receipt.Line lines = 3; map<string, c.State> states = 4;
  optional google.protobuf.Timestamp placed = 5; optional Tag tag = 6;
}}
extend c.Amount {{ optional string memo = 100; }}
service Till {{ rpc Pay(Order) returns (c.Receipt); }}
"""
TAG = "message Tag { optional string a = 1; }"
ORDERS = "o", "-I", "vendor", "--extern", "common", "--grpc", "-o", "orders"

USES_ALL = """
import typing
from orders import Shop, TillGrpc
from orders.Shop import Order
price = Order().price.replace(cents=5).toBuilder().setExtension(Shop.memo, "m").build()
line = Order.newBuilder().addLinesBuilder().setText("t").build()
order = Order(price=price, lines=[line], states={"a": 0})
assert order.currency.name == "USD"
assert order.toDict() == {
    "price": {"cents": "5", "[o.memo]": "m"}, "lines": [{"text": "t"}],
    "states": {"a": "NEW"},
}
assert Order.parseJson(order.toJson()) == order == Order.parseText(order.toText())
assert price.toDict() == {"cents": "5", "[o.memo]": "m"}
assert isinstance(price, typing.get_type_hints(Order.getPriceOrBuilder)["return"])
pay = Shop.getDescriptor().services_by_name["Till"].methods[0]
assert pay.output_type.full_name == "c.Receipt"
"""


def proto2(text):
    return text if text.startswith("syntax") else f'syntax = "proto2"; {text}'


def release(project, *options, **changed):
    """Generate `common` from these files. None leaves out one of the first release."""
    files = {"money": f"package c; {MONEY}", "state": STATE} | changed
    for old in (project / "c").glob("*.proto"):
        old.unlink()
    project.write({f"c/{n}.proto": proto2(text) for n, text in files.items() if text})
    project.generate("c", *options, "-o", "common")


def run(project, script, backend="upb"):
    environment = {"PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION": backend}
    return project.output_of(sys.executable, "-c", script, **environment)


def last_error(project, script):
    return project.spawn(sys.executable, "-c", script).stderr.splitlines()[-1]


@pytest.fixture(scope="module")
def first_release(tmp_path_factory):
    files = {"o/shop.proto": proto2(SHOP), "vendor/tag.proto": proto2(TAG)}
    project = Project(tmp_path_factory.mktemp("apart"), files)
    release(project)
    project.generate(*ORDERS)
    precompile(project)
    run(project, USES_ALL)
    return project.folder


@pytest.fixture
def project(first_release, tmp_path):
    return Project(shutil.copytree(first_release, tmp_path / "project"))


@pytest.mark.parametrize("backend", ["upb", "python"])
def test_what_an_extern_gains_is_seen_everywhere(project, backend):
    gained = """optional Rate rate = 2; optional google.protobuf.Timestamp at = 3;
                optional Tag tag = 4; extensions"""
    money = MONEY.replace("extensions", gained).replace("USD = 2;", "USD = 2; YEN = 3;")
    release(
        project,
        money=f'package c; import "rate.proto"; import "tag.proto"; {TIME} {money}',
        rate="package c; message Rate { optional int32 percent = 1; }",
        state=STATE.replace("0;", "0; PAID = 1;"),
        tag=TAG.replace("}", "optional string b = 2; }"),
    )
    script = """
import common, orders
from common.Money import Amount, Currency
from common.RateOuterClass import Rate
from common.TagOuterClass import Tag
from common.google.protobuf import Timestamp
from orders.Shop import Order
from orders.google.protobuf import Timestamp as Own
price = Amount(rate=Rate(percent=7), at=Timestamp(seconds=1), tag=Tag(b="x"))
order = Order(price=price, currency=Currency.YEN, states={"a": 1})
order = order.replace(placed=Own(seconds=2))
read = Order.parseFrom(bytes(order))
assert (read.price.rate.percent, read.currency) == (7, Currency.YEN)
assert read.toDict() == {
    "price": {"rate": {"percent": 7}, "at": "1970-01-01T00:00:01Z", "tag": {"b": "x"}},
    "currency": "YEN", "states": {"a": "PAID"}, "placed": "1970-01-01T00:00:02Z",
}
assert Order.parseJson(read.toJson()) == order == Order.parseText(read.toText())
assert "percent: 7" in read.toText()
assert list(orders.walk(read, Rate)) == list(common.walk(read, Rate)) == [price.rate]
reflected = Order.getDescriptor().fields_by_name["price"].message_type
assert "rate" in reflected.fields_by_name
"""
    # The package's own, older copy of a file is asked for first.
    first = "import orders.TagOuterClass as own; own.getDescriptor()"
    run(project, first + script + USES_ALL, backend)


def test_of_what_an_extern_gains_only_an_import_changes_a_package_s_files(project):
    before = project.read("orders")
    money = MONEY.replace("extensions", "optional Rate rate = 2; extensions")
    rate = "message Rate {}"
    release(project, money=f"package c; {money} {rate}")
    project.generate(*ORDERS, "--check")
    release(project, money=f'package c; import "rate.proto"; {money}', rate=rate)
    project.generate(*ORDERS)
    changed = dict(project.read("orders").items() - before.items())
    assert changed.keys() == {"__init__.py", "RateOuterClass.py"}


@pytest.mark.parametrize(
    "changed",
    [
        {"money": f"package c; {MONEY}".replace("USD = 2", "USD = 3")},
        {"money": f"package c; {MONEY} message Money {{}}"},
        {"money": f"package c; {MONEY}".replace("(Amount)", "(Receipt)")},
    ],
    ids=["a default's number", "a module's name", "a method's type"],
)
def test_a_run_renders_again_what_follows_from_an_extern(project, changed):
    before = project.read("orders")
    release(project, **changed)
    project.generate(*ORDERS)
    project.generate(*ORDERS[:-1], "fresh/orders")
    assert before != project.read("orders") == project.read("fresh/orders")


def test_an_earlier_copy_of_an_extern_s_schema_compiles_and_a_later_does_not(project):
    project.write({"vendor/money.proto": proto2(f"package c; {MONEY}")})
    release(project, money=f"package c; {MONEY} message Rate {{}}")
    project.generate(*ORDERS, "--check")
    project.write(
        {"vendor/money.proto": proto2(f"package c; {MONEY} message Tax {{}}")}
    )
    assert "money.proto differs in c.Tax" in project.refused(*ORDERS)


REST = CURRENCY + BANK
MOVES = {
    "behind a public import": {
        "money": f'package c; import public "amount.proto"; {REST}',
        "amount": f"package c; {AMOUNT} {RECEIPT}",
    },
    "to a file that nothing imports": {
        "money": f"package c; {AMOUNT} {REST}",
        "receipt": f"package c; {RECEIPT}",
    },
    "with its file": {"money": None, "cash": f"package c; {MONEY}"},
    "with its module": {"money": f"package c; {MONEY} message Money {{}}"},
}


@pytest.mark.parametrize("move", MOVES)
def test_a_type_is_found_after_it_has_moved(project, move):
    release(project, **MOVES[move])
    run(project, USES_ALL, "python")
    app = 'import "shop.proto"; message Job { optional o.Order order = 1; }'
    project.write({"app.proto": proto2(app)})
    project.generate("app.proto", "--extern", "orders", "-o", "app")
    run(project, USES_ALL + "from app.App import Job; Job(order=order).toJson()")


def test_a_type_is_found_in_a_new_extern_of_the_extern(project):
    project.write({"b/cash.proto": proto2(f"package c; {MONEY}")})
    project.generate("b", "-o", "base")
    release(project, "--extern", "base", money=None)
    run(project, USES_ALL + "assert type(price).__module__ == 'base.Cash'")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("Amount", "Sum", "c.Amount of common, which has gone"),
        ("Line", "Row", "c.Receipt.Line of common, which has gone"),
        (
            CURRENCY,
            "message Currency {}",
            "c.Currency of common, which is now a message",
        ),
        (
            "USD = 2",
            "USD = 3",
            "c.Currency of common, which no longer has the value USD",
        ),
        ("100 to", "101 to", "leaves the number 100 to the extension o.memo"),
        (
            CURRENCY,
            CURRENCY + "extend Amount { optional int32 tax = 100; }",
            "o.memo as extension 100 of c.Amount of common, where c.tax has now taken",
        ),
        ("proto3", "proto2", "c.State of common, which is now a closed enum"),
    ],
)
def test_what_is_used_and_has_changed_is_named(project, old, new, complaint):
    money, state = (text.replace(old, new) for text in (f"package c; {MONEY}", STATE))
    release(project, money=money, state=state)
    error = last_error(project, "import orders.Shop")
    assert error.startswith("ImportError: orders") and complaint in error


def test_a_refused_import_is_refused_again_and_so_is_building_on_it(project):
    release(project, money=f"package c; {MONEY}".replace("Amount", "Sum"))
    again = "try: import orders\nexcept ImportError: import orders"
    assert "c.Amount of common, which has gone" in last_error(project, again)
    project.write({"app.proto": proto2('import "shop.proto"; message Job {}')})
    error = project.refused("app.proto", "--extern", "orders", "-o", "app")
    assert "orders uses the message c.Amount" in error


def test_what_is_not_used_may_go(project):
    money = MONEY.replace(BANK, "").replace("EUR = 1;", "").replace("199", "100")
    release(project, money=f"package c; {money}")
    run(project, USES_ALL)
    error = last_error(project, "import orders.BankGrpc")
    assert error.startswith("ImportError: orders uses c.Loan of common, which has gone")


def test_a_name_that_both_now_declare_stops_only_what_needs_descriptors(project):
    clash = "package o; message Order {}"
    release(project, money=f'package c; import "new.proto"; {MONEY}', new=clash)
    script = (
        "from orders.Shop import Order; assert not bytes(Order()); Order().toJson()"
    )
    error = last_error(project, script)
    assert error.startswith("ImportError: shop.proto clashes") and "o.Order" in error


def test_modules_that_an_extern_takes_over_are_still_imported_from_here(project):
    before = project.modules("orders")
    job = "message Job { optional google.protobuf.Timestamp at = 1; }"
    project.write({"app.proto": proto2(f'import "shop.proto"; {TIME} {job}')})
    project.generate("app.proto", "--extern", "orders", "-o", "app")
    money = f'package c; import "tag.proto"; {TIME} {MONEY}'
    release(project, "-I", "vendor", "--grpc", money=money)
    project.generate(*ORDERS)
    assert project.modules("orders") == before
    script = """
import common, orders
from app.App import Job
from orders.BankGrpc import BankStub
from orders.TagOuterClass import Tag
from orders.google.protobuf import Timestamp, TimestampProto
assert Timestamp is TimestampProto.Timestamp is common.google.protobuf.Timestamp
assert Tag is common.TagOuterClass.Tag and BankStub is common.BankGrpc.BankStub
assert orders.Shop.Order(placed=Timestamp(seconds=1), tag=Tag()).placed.seconds == 1
assert Job(at=Timestamp()).toDict() == {"at": "1970-01-01T00:00:00Z"}
"""
    run(project, script)


def test_so_are_those_that_an_extern_makes_its_own_sources(project):
    """`unit.proto` is imported only by way of `tag.proto`."""
    files = {"tag": f'import "unit.proto"; {TAG}', "unit": "message Unit {}"}
    project.write({f"vendor/{n}.proto": proto2(text) for n, text in files.items()})
    project.generate(*ORDERS)
    before = project.modules("orders")
    shutil.rmtree(project / "vendor")
    release(project, **files)
    project.generate("o", *ORDERS[3:])
    assert project.modules("orders") == before
    script = """
import common
from orders.TagOuterClass import Tag
from orders.UnitOuterClass import Unit
assert Tag is common.TagOuterClass.Tag and Unit is common.UnitOuterClass.Unit
"""
    run(project, script)


def test_an_extern_s_names_yield_to_a_package_s_own(project):
    flat = "option java_multiple_files = true;"
    imports = 'import "message.proto"; import "basket.proto"; import "other.proto";'
    cart = f"package c; {flat} message Cart {{}}"
    release(project, message="package c;", basket="package c;", other=cart)
    own = f"package o; {flat} {imports} message Basket {{}} message Cart {{}}"
    project.write({"own.proto": proto2(own)})
    project.generate("own.proto", "--extern", "common", "-o", "out")
    script = """
from out import Basket, Cart, Message, Own
assert (Basket, Cart) == (Own.Basket, Own.Cart) and isinstance(Cart(), Message)
"""
    run(project, script)
