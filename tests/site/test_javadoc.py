"""The pages that match five Javadoc pages of ONNX's Java bindings."""

import json

import pytest

from tests.support.bindings import FIXTURES

JAVADOC = json.loads((FIXTURES / "javadoc_members.json").read_text("utf-8"))


def as_members(classes):
    return {tuple(name.rpartition(".")[::2]) for name in classes}


def entries_on(site, module, kind, subject):
    if kind == "uses":
        path = f"{module}/{subject}-uses.html"
        methods = site.uses(path, "returning") | site.uses(path, "taking")
        return methods | as_members(site.classes(path, "uses-implementing"))
    path = f"{module}/{subject or 'index'}.html"
    classes = site.classes(path, "module-messages") | site.classes(path, "module-enums")
    return {(subject, name) for name in site.members(path)} | as_members(classes)


@pytest.mark.parametrize("name", JAVADOC)
def test_the_matching_page_lists_every_public_entry(shipped, name):
    page = JAVADOC[name]
    listed = entries_on(shipped, page["module"], page["kind"], page["subject"])
    assert set(map(tuple, page["members"])) - listed == set()


def test_a_uses_page_adds_to_javadoc_only_what_takes_the_interface(shipped):
    page = JAVADOC["uses-of-OnnxMlProto3.TensorProtoOrBuilder"]
    listed = entries_on(shipped, page["module"], page["kind"], page["subject"])
    helpers = {each for each in listed if each[0] == "../helpers/index"}
    assert listed - helpers - set(map(tuple, page["members"])) == {
        ("AttributeProto.Builder", "addAllTensors"),
        ("GraphProto.Builder", "addAllInitializer"),
    }


def test_returning_a_type_is_told_from_taking_it(shipped):
    path = "Onnx/NodeProto-uses.html"
    returning, taking = shipped.uses(path, "returning"), shipped.uses(path, "taking")
    assert {
        ("GraphProtoOrBuilder", "getNodeList"),
        ("NodeProto", "parseFrom"),
        ("NodeProto", "parser"),
        ("NodeProto.Builder", "build"),
    } <= returning - taking
    assert {
        ("GraphProto", "__init__"),
        ("GraphProto.Builder", "addAllNode"),
        ("NodeProto", "newBuilder"),
        ("NodeProto.Builder", "mergeFrom"),
    } <= taking - returning


def test_uses_in_other_modules_of_the_same_flavour_are_listed(shipped):
    uses = shipped.uses("OnnxMl/TensorProto-uses.html", "returning")
    assert ("../OnnxData/SequenceProto", "getTensorValues") in uses
    assert not [owner for owner, _ in uses if "Proto3" in owner]
