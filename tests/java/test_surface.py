import json

import pytest

from tests.java import subjects, surface
from tests.support import bindings

JAVADOC = json.loads((bindings.FIXTURES / "javadoc_members.json").read_text())


def members_for(java, module):
    members = surface.members_of(java, subjects.outer_class(module.__name__))
    declared = module.getDescriptor().message_types_by_name
    assert {f"{name}.Builder" for name in declared} <= {m.owner for m in members}
    return members


@pytest.mark.parametrize("name", subjects.CORE_MODULES)
def test_core_module_has_every_member_of_its_java_class(java, name):
    module = subjects.shipped(name)
    assert surface.missing_from(module, members_for(java, module)) == []


@pytest.mark.parametrize("name", subjects.EVERY_KIND_MODULES)
def test_every_kind_of_field_has_its_java_members(java, every_kind, name):
    module = getattr(every_kind, name)
    assert surface.missing_from(module, members_for(java, module)) == []


def test_any_has_the_members_of_the_class_in_the_jar(java, tmp_path):
    schema = 'syntax = "proto3"; import "google/protobuf/any.proto";'
    package = bindings.generate_text(tmp_path, {"user.proto": schema})
    members = [
        member._replace(owner=f"Any.{member.owner}")
        for member in surface.members_of(java, "com.google.protobuf.Any")
    ]
    assert {"pack", "is", "unpack"} <= {member.name for member in members}
    assert surface.missing_from(package.google.protobuf.AnyProto, members) == []


@pytest.mark.parametrize("page", JAVADOC)
def test_every_member_on_a_javadoc_page_exists(page):
    module = subjects.shipped(JAVADOC[page]["module"])
    for owner, name in JAVADOC[page]["members"]:
        assert callable(surface.resolve(module, f"{owner}.{name}"))


def test_a_lost_method_arity_or_constant_is_noticed(java, every_kind, monkeypatch):
    tree = every_kind.Kinds3.Tree
    monkeypatch.delattr(tree.Builder, "removeChildren")
    monkeypatch.setattr(tree.Builder, "addChildren", lambda self, value: self)
    monkeypatch.setattr(tree, "LEFT_FIELD_NUMBER", 2)
    members = members_for(java, every_kind.Kinds3)
    missing = surface.missing_from(every_kind.Kinds3, members)
    assert {(member.name, member.detail) for member in missing} == {
        ("removeChildren", "1"),
        ("addChildren", "2"),
        ("LEFT_FIELD_NUMBER", "1"),
    }
