import os
import sys

import pytest

from tests.cli.project import ORDER, Project, schema

MONEY = schema("message Money { int64 cents = 1; }")
PRICED = "message Order { Money price = 1; }"


def test_a_folder_gives_every_schema_at_any_depth_but_no_hidden_one(tmp_path):
    files = {
        "protos/shop.proto": ORDER,
        "protos/a/b/units.proto3": MONEY,
        "protos/.venv/other.proto": "not a schema",
        "protos/.#shop.proto": "an editor's lock",
        "protos/notes.txt": "not a schema",
    }
    project = Project(tmp_path, files)
    project.generate("protos", "-o", "out")
    assert project.modules() == {"Shop", "a/b/UnitsProto3"}


@pytest.mark.parametrize(
    ("source", "cwd"),
    [("api/acme/shop/shop.proto", "."), ("shop.proto", "api/acme/shop"), (".", ".")],
)
def test_the_import_root_is_found_from_the_imports(tmp_path, source, cwd):
    files = {
        "api/acme/shop/shop.proto": schema(PRICED, "acme/units.proto"),
        "api/acme/units.proto": MONEY,
    }
    project = Project(tmp_path, files)
    project.generate(source, "-o", project / "out", cwd=cwd)
    assert project.modules() == {"acme/shop/Shop", "acme/Units"}


def test_an_include_folder_comes_before_the_evident_root(tmp_path):
    files = {
        "protos/shop.proto": schema(PRICED, "units.proto"),
        "protos/units.proto": MONEY,
        "vendor/units.proto": MONEY.replace("cents", "pence"),
        "vendor/unused.proto": schema("message Unused {}"),
    }
    project = Project(tmp_path, files)
    project.generate("protos/shop.proto", "-I", "vendor", "-o", "out")
    assert project.modules() == {"Shop", "Units"}
    assert b"def getPence(" in project.read()["Units.py"]


def test_well_known_types_need_no_include_folder(tmp_path):
    body = "message Order { google.protobuf.Duration wait = 1; }"
    text = schema(body, "google/protobuf/duration.proto")
    project = Project(tmp_path, {"shop.proto": text})
    project.generate("shop.proto", "-o", "out")
    assert project.python("import out; print(out.Shop.Order().wait.seconds)") == "0"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (b"caf\xe9.proto", "the file's name is not UTF-8"),
        (b"a.proto\n--version\nb.proto", "protoc takes no line break in a path"),
    ],
)
def test_a_file_name_that_protoc_cannot_carry_is_refused(tmp_path, name, expected):
    project = Project(tmp_path, {f"protos/{os.fsdecode(name)}": ORDER})
    assert expected in project.refused("protos", "-o", "out")
