import sys
import tomllib
from unittest import mock

import pytest

from onnx_builders import OnnxMl as Onnx
from onnx_builders import OnnxProto3
from orbuilder.pytest_plugin import pytest_assertrepr_compare as explain
from tests.support.bindings import ROOT
from tests.support.project import Project

A, B = Onnx.NodeProto(name="a"), Onnx.NodeProto(name="b")

TESTS = """
import sys

def test_nothing_was_loaded_for_the_plugin():
    heavy = ("orbuilder.", "onnx_builders", "google.protobuf")
    loaded = [name for name in sys.modules if name.startswith(heavy)]
    assert loaded == ["orbuilder.pytest_plugin"]

def test_the_bindings_are_not_rewritten():
    from onnx_builders import OnnxMl
    assert type(OnnxMl.__loader__).__name__ == "SourceFileLoader"

def test_two_graphs():
    from onnx_builders.OnnxMl import GraphProto, NodeProto
    a, b = (GraphProto(node=[NodeProto()] * 30 + [NodeProto(name=n)]) for n in "xy")
    assert a == b
"""


def test_pytest_finds_the_plugin_and_names_the_path(tmp_path):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    ((name, module),) = declared["project"]["entry-points"]["pytest11"].items()
    shipped = str(ROOT / "generated" / "onnx_builders")
    # As a wheel installs it: an editable install lists no package among its files.
    files = {
        "test_it.py": TESTS,
        "ours-1.dist-info/METADATA": "Name: ours\nVersion: 1\n",
        "ours-1.dist-info/entry_points.txt": f"[pytest11]\n{name} = {module}\n",
        "ours-1.dist-info/RECORD": "onnx_builders/__init__.py,,\n",
        "onnx_builders/__init__.py": f"__path__ = [{shipped!r}]",
    }
    others = [f"-pno:{each}" for each in ("anyio", "hypothesispytest", "xdist")]
    done = Project(tmp_path, files).spawn(sys.executable, "-m", "pytest", *others)
    assert "1 failed, 2 passed" in done.stdout, done.stdout
    assert "node[30].name: 'x' -> 'y'" in done.stdout


def test_it_serves_any_generated_package(shop):
    Order = shop.Shop.Order
    assert explain("==", Order(note="a"), Order()) == [
        "Order(...) == Order(...)",
        "note: 'a' -> None",
    ]


@pytest.mark.parametrize(
    ("left", "right", "line"),
    [
        (Onnx.GraphProto(node=[A, A]).node, [A, B], "are at [1]:\nname: 'a' -> 'b'"),
        ([A, A], [A, B, A], "2 and 3 items, the first to differ are at [1]:\nname:"),
        ({"k": A}, {"j": A, "k": B}, "are at ['k']:\nname: 'a' -> 'b'"),
        (A.toBuilder(), A, "build()"),
        (A, OnnxProto3.NodeProto(name="a"), "onnx_builders.OnnxProto3.NodeProto"),
    ],
)
def test_other_sides_that_would_look_the_same(left, right, line):
    assert line in "\n".join(explain("==", left, right))


def test_all_else_is_left_to_pytest():
    assert explain("!=", A, A) is None
    pairs = [(1, 2), (A, 1), (mock.Mock(), A), ([A], [A, B]), ({1: A}, {2: A})]
    for left, right in *pairs, ([1], [2]), (Onnx.Version.IR_VERSION, A):
        assert explain("==", left, right) is None


def test_values_that_fail_when_they_are_read_are_left_to_pytest():
    class Lazy(dict):
        def __getitem__(self, key):
            raise RuntimeError

    assert explain("==", Lazy(a=1), Lazy(a=2)) is None
