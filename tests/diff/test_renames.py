"""The verdict on a message that loses its name, against really stored `Any` values."""

from pathlib import Path

import pytest
from google.protobuf.any_pb2 import Any
from google.protobuf.json_format import MessageToDict, ParseDict, ParseError

from tests.diff.oracles import message_class, pool_of
from tests.diff.support import diff
from tests.support.bindings import write_files

AB = "{ int32 a = 1; int32 b = 2; }"
# Each is a package, with its old text and its new one.
RENAMED = {
    "unused": (f"message A {AB}", f"message B {AB}"),
    "empty": ("message A {}", "message B {}"),
    "grown": (f"message A {AB}", "message B { int32 a = 1; int32 b = 2; B c = 3; }"),
    "nested": (f"message A {AB}", "message M { message A { bool z = 9; } }"),
    "in_field": (
        f"message A {AB} message M {{ A m = 1; }}",
        "message B { int32 x = 1; int32 y = 2; } message M { B m = 1; }",
    ),
    "in_method": (
        f"message A {AB} service S {{ rpc Go(A) returns (A); }}",
        "message B { int32 x = 1; int32 y = 2; } service S { rpc Go(B) returns (B); }",
    ),
}
REMOVED = {
    "alone": ("message A { bool p = 1; }", ""),
    "beside_another": (f"message A {AB}", "message B { int32 a = 1; bool z = 9; }"),
    "empty_alone": ("message A {}", ""),
}


def compared(folder, cases, head=""):
    """By package, the change that removes its message A."""
    for at, side in enumerate(("old", "new")):
        texts = {
            f"{name}.proto": f'syntax = "proto3"; package {name}; {head} {pair[at]}'
            for name, pair in cases.items()
        }
        write_files(folder / side, texts)
    changes = diff(folder / "old", folder / "new")
    return {c["name"][:-2]: c for c in changes if c["name"].endswith(".A")}


def verdicts(change):
    return change["breaks_wire"], change["breaks_json"]


@pytest.fixture(scope="module")
def renames(tmp_path_factory):
    folder = tmp_path_factory.mktemp("renames")
    changes = compared(folder, RENAMED | REMOVED)
    return changes, pool_of(folder / "old"), pool_of(folder / "new")


@pytest.mark.parametrize("case", RENAMED)
def test_a_rename_breaks_both_formats_as_it_does_a_stored_any(renames, case):
    changes, old, new = renames
    successor = f"{case}.{'M.A' if case == 'nested' else 'B'}"
    stored = Any()
    stored.Pack(message_class(old, f"{case}.A")())
    assert not stored.Unpack(message_class(new, successor)())
    written = MessageToDict(stored, descriptor_pool=old)
    assert ParseDict(written, Any(), descriptor_pool=old) == stored
    with pytest.raises(ParseError):
        ParseDict(written, Any(), ignore_unknown_fields=True, descriptor_pool=new)
    assert verdicts(changes[case]) == (True, True)
    assert f"renamed to {successor}:" in changes[case]["reasons"][0]["text"]


@pytest.mark.parametrize("case", REMOVED)
def test_a_message_of_another_package_or_shape_is_no_successor(renames, case):
    assert verdicts(renames[0][case]) == (False, False)


def test_a_field_that_all_messages_have_does_not_decide_the_successor(tmp_path):
    shared = "int32 id = 1; int32 etag = 2;"
    old = f"message A {{ {shared} bool a = 3; }}"
    new = f"message Y {{ {shared} bool y = 3; }} message Z {{ {shared} bool a = 3; }}"
    (reason,) = compared(tmp_path, {"shop": (old, new)})["shop"]["reasons"]
    assert "renamed to shop.Z:" in reason["text"]


def test_a_removal_breaks_a_schema_that_has_an_any(tmp_path):
    changes = compared(tmp_path, REMOVED, 'import "google/protobuf/any.proto";')
    assert [verdicts(changes[case]) for case in REMOVED] == [(True, True)] * 3


@pytest.mark.parametrize("package, breaks", [("shop", False), ("store", True)])
def test_a_move_to_another_file_breaks_if_the_package_differs(
    tmp_path, monkeypatch, package, breaks
):
    monkeypatch.chdir(tmp_path)
    shop, other = (f'syntax = "proto3"; package {each};' for each in ("shop", package))
    write_files("old", {"a.proto": f"{shop} message A {AB}", "b.proto": other})
    write_files("new", {"a.proto": shop, "b.proto": f"{other} message A {AB}"})
    stored = Any()
    stored.Pack(message_class(pool_of(Path("old").absolute()), "shop.A")())
    moved = message_class(pool_of(Path("new").absolute()), f"{package}.A")()
    assert stored.Unpack(moved) != breaks
    (change,) = (each for each in diff("old", "new") if each["name"] == "shop.A")
    assert verdicts(change) == (breaks, breaks)
