"""The names that `diff` reports, against those of really generated classes."""

import pytest

from orbuilder.onnx.releases import BUNDLED
from tests.diff.cases import CASES, module_of
from tests.diff.support import (
    diff,
    members,
    module_names,
    outermost,
    public_names,
    verdict,
)
from tests.support.bindings import generate

# Annotations cannot show that the name `N` in them is now another class.
SAME_SPELLING = {"message_to_enum": {"M.a", "M(a=)", "M.getA"}}


@pytest.fixture(scope="module")
def bindings(table, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("bindings")
    return generate(scratch, table.old), generate(scratch, table.new)


@pytest.fixture(scope="module")
def releases(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("releases")
    flavors = "--flavor", "proto2", "--flavor", "ml"
    versions = "1.0.1", "1.2.1", "1.24.0"
    return {v: generate(scratch, "--onnx", v, *flavors) for v in versions}


def really(old, new):
    """The names that vanish, change type and appear between two real modules."""
    was, now = public_names(old), public_names(new)
    retyped = {name for name in was.keys() & now.keys() if was[name] != now[name]}
    gone, new = was.keys() - now, now.keys() - was
    return outermost(gone, retyped), outermost(retyped), outermost(new, retyped)


def said(changes, module):
    gone, retyped, new = (
        members(changes, fate, module) for fate in ("gone", "retyped", "new")
    )
    return outermost(gone), retyped, outermost(new)


@pytest.mark.parametrize("case", CASES)
def test_a_change_gets_its_verdict_and_a_reason(table, case):
    changes = table.changes[module_of(case)]
    assert changes
    assert verdict(*changes) == CASES[case].verdict
    assert all(each["reasons"] for each in changes if each["action"] == "changed")


@pytest.mark.parametrize("case", CASES)
def test_the_names_reported_are_those_that_change(table, bindings, case):
    module = module_of(case)
    gone, retyped, new = really(*(getattr(package, module) for package in bindings))
    assert said(table.changes[module], module) == (
        gone,
        retyped | SAME_SPELLING.get(case, set()),
        new,
    )


@pytest.mark.parametrize("versions", [("1.0.1", "1.2.1"), ("1.2.1", "1.24.0")])
def test_the_names_reported_between_releases_are_those_that_change(releases, versions):
    changes = diff(*versions, "--flavor", "proto2", "--flavor", "ml")
    old, new = (releases[version] for version in versions)
    assert len(module_names(old)) == 4
    for module in module_names(old):
        gone, retyped, _ = really(getattr(old, module), getattr(new, module))
        assert said(changes, module)[0] == gone
        assert said(changes, module)[1] == retyped


def test_the_names_reported_from_proto2_to_proto3_are_those_that_change(
    releases, tmp_path
):
    folder = BUNDLED / "1.24.0" / "onnx"
    changes = diff(folder / "onnx.proto", folder / "onnx.proto3")
    proto3 = generate(tmp_path, folder / "onnx.proto3").OnnxProto3
    expected = really(releases["1.24.0"].Onnx, proto3)
    assert "ModelProto.hasIrVersion" in expected[0]
    assert said(changes, "Onnx") == expected
