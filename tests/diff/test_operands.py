"""What OLD and NEW may name, and which of their files are compared."""

import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from orbuilder.onnx.releases import BUNDLED
from orbuilder.sources.protoc import compile_files
from tests.diff.support import diff, members, outline
from tests.support.bindings import write_files
from tests.support.command import orbuilder

HEAD = 'syntax = "proto3"; package shop; '
ORDER = "message Order { int32 id = 1; }"
NOTED = "message Order { int32 id = 1; string note = 2; }"
MONEY = "message Money { int64 cents = 1; }"
PRICED = "message Order { Money price = 1; }"
NOTE_ADDED = {"added field shop.Order.note": "compatible"}
LATEST = BUNDLED / "1.24.0" / "onnx"
PROTO2 = "--flavor", "proto2"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    write_files(".", {name: HEAD + text for name, text in files.items()})


def test_two_files_are_compared_whatever_their_names():
    write({"old.proto": ORDER, "elsewhere/new.proto": NOTED})
    assert outline(diff("old.proto", "elsewhere/new.proto")) == NOTE_ADDED


def test_comments_and_layout_are_no_change():
    write({"a.proto": ORDER + MONEY, "b.proto": f"// Money.\n{MONEY}\n\n{ORDER}"})
    result = orbuilder("diff", "a.proto", "b.proto")
    assert (result.returncode, result.stdout) == (0, "no changes\n")


@pytest.mark.parametrize(
    "old, addition, renamed",
    [
        ("old/shop.proto", "message Shop {}", "ShopOuterClass"),
        ("copy.proto", 'option java_outer_classname = "Store";', "Store"),
    ],
)
def test_a_module_that_the_schema_itself_renames_breaks_code(old, addition, renamed):
    write({old: ORDER, "new/shop.proto": addition + ORDER})
    change = diff(old, "new/shop.proto")[0]
    assert change["kind"] == "module" and change["breaks_code"]
    assert [(m["fate"], m["name"]) for m in change["members"]] == [
        ("gone", Path(old).stem.title()),
        ("new", renamed),
    ]


def test_a_file_renamed_within_a_folder_is_one_break_and_is_still_compared():
    write({"old/shop.proto": ORDER, "new/store.proto": NOTED})
    assert outline(diff("old", "new")) == {"changed module Shop": "code", **NOTE_ADDED}


def test_a_type_that_moves_breaks_code_but_not_the_wire_nor_its_users():
    write(
        {
            "old/shop.proto": PRICED + MONEY,
            "new/shop.proto": 'import "money.proto";' + PRICED,
            "new/money.proto": MONEY,
        }
    )
    changes = diff("old", "new")
    assert outline(changes) == {
        "added module MoneyOuterClass": "compatible",
        "changed message shop.Money": "code",
    }
    assert members(changes, "gone", "Shop") == {"Money", "MoneyOrBuilder"}


def test_a_removed_file_takes_its_module_and_types_along():
    write({"old/a.proto": ORDER, "old/b.proto": MONEY, "new/a.proto": ORDER})
    assert outline(diff("old", "new")) == {
        "removed module B": "code",
        "removed message shop.Money": "code",
    }


def test_a_new_module_that_displaces_a_class_of_the_package_breaks_code():
    write({"old/a.proto": ORDER, "new/a.proto": ORDER, "new/parser.proto": ""})
    changes = diff("old", "new")
    assert outline(changes) == {"added module Parser": "code"}
    assert members(changes, "retyped", "Parser") == {"Parser"}


def test_a_new_package_keeps_the_classes_but_breaks_any():
    write({"old.proto": PRICED + MONEY})
    Path("new.proto").write_text(HEAD.replace("shop", "store") + PRICED + MONEY)
    assert outline(diff("old.proto", "new.proto")) == {"changed module Old": "wire"}


@pytest.mark.parametrize(
    "arguments",
    [
        "v1 v2 -I lib",
        "v1 v2 -I . -I lib",
        "v1 v2 -I v1 -I v2 -I lib",
        "v1 v2 -I v2 -I lib",
        "v1/shop.proto v2/shop.proto -I . -I lib",
        "v1/shop.proto v2/shop.proto -I v1 -I v2 -I lib",
        "v1/shop.proto v2 -I lib",
    ],
)
def test_import_folders_serve_both_sides_without_mixing_them(arguments):
    uses = 'import "money.proto";'
    write(
        {
            "lib/money.proto": MONEY,
            "v1/shop.proto": uses + ORDER,
            "v2/shop.proto": uses + NOTED,
        }
    )
    assert outline(diff(*arguments.split())) == NOTE_ADDED


def test_a_descriptor_set_is_a_baseline_for_a_file_or_a_folder(tmp_path):
    write({"old.proto": ORDER, "protos/old.proto": NOTED, "new.proto": NOTED})
    files = compile_files([tmp_path / "old.proto"], [tmp_path])
    Path("old.binpb").write_bytes(FileDescriptorSet(file=files).SerializeToString())
    assert outline(diff("old.binpb", "new.proto")) == NOTE_ADDED
    assert outline(diff("old.binpb", "protos")) == NOTE_ADDED


def test_a_release_may_be_a_wheel_an_archive_a_checkout_or_installed():
    shutil.copytree(LATEST, "checkout/onnx")
    write({"checkout/third_party/other.proto": ORDER})
    Path("checkout/VERSION_NUMBER").write_text("1.24.0")
    with zipfile.ZipFile("onnx.whl", "w") as wheel:
        for path in LATEST.glob("*.proto"):
            wheel.write(path, f"onnx/{path.name}")
    with tarfile.open("onnx.tar.gz", "w:gz") as archive:
        archive.add("checkout", "onnx-1.24.0")
    assert diff("onnx.whl", "onnx.tar.gz", *PROTO2) == []
    assert diff("checkout", "installed", *PROTO2) == []


def test_a_project_with_a_copy_of_onnx_is_an_ordinary_folder():
    for side, text in (("old", ORDER), ("new", NOTED)):
        write({f"{side}/shop.proto": text})
        write_files(side, {"onnx/onnx.proto": (LATEST / "onnx.proto").read_bytes()})
    assert outline(diff("old", "new")) == NOTE_ADDED


def test_a_number_is_a_release_unless_a_folder_has_that_name():
    assert diff("1.16.0", "1.17", *PROTO2) == []
    write({"1.16/shop.proto": ORDER, "1.17/shop.proto": NOTED})
    assert outline(diff("1.16", "1.17")) == NOTE_ADDED


def test_a_file_is_compared_with_its_own_flavor_of_a_release():
    Path("fork.proto").write_text((LATEST / "onnx.proto3").read_text() + "message X {}")
    (change,) = diff("latest", "fork.proto")
    assert (change["name"], change["modules"]) == ("onnx.X", ["OnnxProto3"])


def test_flavors_are_compared_along_with_their_imports():
    files = diff(LATEST / "onnx-operators.proto", LATEST / "onnx-operators-ml.proto3")
    assert {change["action"] for change in files} == {"changed"}
    assert not any(c["members"] for c in files if c["kind"] == "module")
    assert outline(files)["changed field onnx.ModelProto.ir_version"] == "code"
    assert outline(files)["changed field onnx.NodeProto.input"] == "wire"
    assert diff("latest:proto2", "latest:proto3") == files


def test_a_release_without_proto3_is_explained_and_loses_only_those_modules():
    result = orbuilder("diff", "1.0.1", "1.2.1")
    assert result.returncode == 1
    assert result.stderr.count("1.2.1 has no proto3 form") == 1
    assert result.stdout.count("AttributeProto.ref_attr_name") == 1
    assert "removed module OnnxProto3: breaks code" in result.stdout
    assert "removed message" not in result.stdout


def test_a_change_to_several_flavors_is_listed_once_with_the_accessors_of_each():
    changes = diff("1.0.1", "1.24.0")
    (change,) = (c for c in changes if c["name"] == "onnx.TensorProto.data_type")
    assert change["modules"] == ["Onnx", "OnnxMl", "OnnxMlProto3", "OnnxProto3"]
    assert "TensorProto.getDataType" in members([change], "retyped", "Onnx")
    assert members([change], "gone", "Onnx") == set()
    assert "TensorProto.getDataTypeValue" in members([change], "gone", "OnnxProto3")


def test_a_type_moves_within_its_own_flavor():
    changes = diff("1.2.1", "1.24.0", *PROTO2, "--flavor", "ml")
    (change,) = (c for c in changes if c["name"] == "onnx.FunctionProto")
    assert {each["text"]: each["modules"] for each in change["reasons"]} == {
        "moves to module Onnx": ["OnnxOperators"],
        "moves to module OnnxMl": ["OnnxOperatorsMl"],
    }


@pytest.mark.parametrize(
    "arguments, complaint",
    [
        (["a.proto", "aa.proto"], "did you mean 'a.proto'"),
        (["a.proto", "broken.proto"], "broken.proto:1:"),
        (["a.proto", "notes.txt"], "nor a descriptor set"),
        (["a.proto", "empty"], "no .proto or .proto3 file"),
        (["a.proto", "damaged.whl"], "not a wheel or source archive"),
        (["a.proto", ""], "cannot be empty"),
        (["a.proto", "1.2.0"], "the nearest are 1.1.2 and 1.2.1"),
        (["a.proto", "lastest"], "did you mean 'latest'"),
        (["a.proto", "latest:proto4"], "unknown flavour 'proto4'"),
        (["a.proto", "1.2.1", "--flavor", "proto3"], "has no proto3 form"),
        (["a.proto", "a.proto", *PROTO2], "--flavor goes with an ONNX release"),
        (["1.7:ml", "1.8:ml", *PROTO2], "--flavor proto2 conflicts with 1.7:ml"),
        (["a.proto", "a.proto", "-I", "nowhere"], "no such folder to import from"),
    ],
)
def test_bad_input_exits_with_2_and_says_why(arguments, complaint):
    write(
        {
            "a.proto": ORDER,
            "broken.proto": "message {",
            "notes.txt": "",
            "damaged.whl": "",
        }
    )
    Path("empty").mkdir()
    result = orbuilder("diff", "--json", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert complaint in result.stderr
