"""The story of docs/sharing.md, with wheels in an environment of their own."""

import shutil
import sys
import venv
from importlib.metadata import distribution
from pathlib import Path

from tests.sharing.wheels import wheel_of
from tests.support.project import Project, schema

FIRST = """
enum Currency { NONE = 0; EUR = 1; }
message Amount { int64 cents = 1; }"""
SECOND = """
enum Currency { NONE = 0; EUR = 1; USD = 2; }
message Tax { int32 percent = 1; }
message Amount { int64 cents = 1; Tax tax = 2; }"""
ORDER = "message Order { Amount price = 1; Currency currency = 2; }"

# An order from a newer program, at 5 cents with a tax of 19 per cent, in USD.
DATA = "0a06 0805 1202 0813 1002"
PROGRAM = f"""
import importlib.metadata
from orders.Shop import Order
order = Order.parseFrom(bytes.fromhex("{DATA}"))
assert bytes(order) == bytes.fromhex("{DATA}")
print(*sorted(f"{{d.name}}=={{d.version}}" for d in importlib.metadata.distributions()))
print(order.currency.name, order.toDict())
"""


def built(project, name, version, *needs):
    settings = f"""
        project = {{name = "{name}", version = "{version}", dependencies = {[*needs]}}}
        tool.setuptools.packages.find.include = ["{name}*"]"""
    project.write({f"{name}-project/pyproject.toml": settings})
    return wheel_of(project / f"{name}-project")


def released_common(project, version, body):
    project.write({"c/money.proto": schema(body)})
    project.generate("c", "-o", "common-project/common")
    return built(project, "common", version, "protobuf")


def environment_with_protobuf(folder):
    """Its protobuf is a copy of this one's, so that no index is needed."""
    venv.create(folder, symlinks=sys.platform != "win32")
    (packages,) = folder.glob("**/site-packages")
    for file in distribution("protobuf").files:
        if file.locate().exists():
            (packages / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file.locate(), packages / file)
    scripts = folder / ("Scripts" if sys.platform == "win32" else "bin")
    return Path(shutil.which("python", path=scripts))


def test_one_wheel_is_upgraded_and_the_other_sees_what_it_gained(tmp_path, monkeypatch):
    project = Project(tmp_path, {"o/shop.proto": schema(ORDER, "money.proto")})
    common = released_common(project, "1.0", FIRST)
    monkeypatch.syspath_prepend(common)
    project.generate("o", "--extern", "common", "-o", "orders-project/orders")
    orders = built(project, "orders", "1.0", "common>=1.0")
    python = environment_with_protobuf(tmp_path / "environment")
    protobuf = f"protobuf=={distribution('protobuf').version}"

    def installed(*wheels):
        options = "--no-index", "--no-compile", "--disable-pip-version-check"
        pip = sys.executable, "-m", "pip", "--python", python
        project.output_of(*pip, "install", *options, *wheels)
        return project.output_of(python, "-I", "-c", PROGRAM).splitlines()

    assert installed(common, orders) == [
        f"common==1.0 orders==1.0 {protobuf}",
        "UNRECOGNIZED {'price': {'cents': '5'}, 'currency': 2}",
    ]
    assert installed(released_common(project, "1.1", SECOND)) == [
        f"common==1.1 orders==1.0 {protobuf}",
        "USD {'price': {'cents': '5', 'tax': {'percent': 19}}, 'currency': 'USD'}",
    ]
