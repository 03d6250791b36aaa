import os
import sys
from pathlib import PureWindowsPath

import pytest

from orbuilder.sources.discovery import common_folders
from tests.support.project import ORDER, Project, config, schema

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


def plots(*folders):
    """Each folder has a `common.proto` of its own, and a file that imports it."""
    files = {}
    for number, folder in enumerate(folders):
        ground = f"message Ground {{ int32 of_{number} = 1; }}"
        plot = f"message Plot{number} {{ Ground ground = 1; }}"
        files[f"protos/{folder}/common.proto"] = schema(ground)
        files[f"protos/{folder}/plot{number}.proto"] = schema(plot, "common.proto")
    return files


@pytest.mark.parametrize(
    "sources",
    [
        ["protos"],
        ["protos/north", "protos/south"],
        ["protos/north/plot0.proto", "protos/south/plot1.proto"],
        ["protos/north", "protos/south/plot1.proto"],
    ],
)
def test_an_import_is_never_bound_to_the_namesake_in_another_folder(tmp_path, sources):
    message = Project(tmp_path, plots("north", "south")).refused(*sources, "-o", "out")
    assert "protos/south/common.proto or protos/north/common.proto" in message


def test_each_folder_can_import_its_namesake_as_a_target_of_its_own(tmp_path):
    target = 'sources = ["protos/{0}"]\noutput = "out"\nsubpackage = "{0}"'
    settings = config(target.format("north"), target.format("south"))
    project = Project(tmp_path, plots("north", "south") | {"pyproject.toml": settings})
    assert project.generate().err == ""
    script = "import out; print(out.south.Plot1OuterClass.Plot1().ground.of_1)"
    assert project.python(script) == "0"


def test_an_import_that_passes_over_a_nearer_file_is_pointed_out(tmp_path):
    project = Project(tmp_path, plots(".", "south"))
    warning = "gives protos/common.proto, not protos/south/common.proto"
    assert warning in project.generate("protos", "-o", "out").err
    assert warning not in project.generate("protos", "-I", "protos", "-o", "out").err


def test_an_include_folder_that_hides_another_is_pointed_out(tmp_path):
    project = Project(tmp_path, plots("north", "south"))
    folders = ("-I", "protos/north", "-I", "protos/south")
    result = project.generate("protos/south/plot1.proto", *folders, "-o", "out")
    assert "gives protos/north/common.proto, not protos/south/common" in result.err


@pytest.mark.parametrize(
    "text",
    [
        '/*\nimport "item.proto";\n*/',
        '// Once: a; import "item.proto";',
        "option java_package = \"a; import 'item.proto'\";",
    ],
)
def test_an_import_in_a_comment_or_a_string_moves_no_module(tmp_path, text):
    files = {"protos/shop/item.proto": ORDER, "protos/shop/cart.proto": schema(text)}
    project = Project(tmp_path, files)
    project.generate("protos", "-o", "out")
    assert project.modules() == {"shop/Item", "shop/Cart"}


@pytest.mark.parametrize(
    "text",
    [
        '/* Prices. */ import /* of */ public // goods\n "acme/units.proto";',
        'option java_package = "//a/*"; import"acme/units.proto";',
        "message A {} import 'acme/units.proto';",
    ],
)
def test_an_import_is_found_among_comments_and_strings(tmp_path, text):
    files = {"api/acme/shop.proto": schema(text), "api/acme/units.proto": MONEY}
    project = Project(tmp_path, files)
    project.generate("api/acme/shop.proto", "-o", "out")
    assert project.modules() == {"acme/Shop", "acme/Units"}


@pytest.mark.parametrize("source", ["protos", "protos/SHOP.PROTO"])
def test_a_suffix_in_capitals_is_a_schema_and_is_named_as_in_java(tmp_path, source):
    project = Project(tmp_path, {"protos/SHOP.PROTO": ORDER})
    project.generate(source, "-o", "out")
    assert project.modules() == {"SHOPPROTO"}


def test_two_files_that_define_one_type_are_pointed_out(tmp_path):
    project = Project(tmp_path, {"protos/a.proto": ORDER, "protos/b.proto": ORDER})
    warning = project.generate("protos", "-o", "out").err
    assert "a.proto and b.proto each define shop.Order;" in warning
    assert project.generate("--onnx", "1.0.1", "-o", "flavours").err == ""


def test_files_on_several_drives_get_a_root_on_each():
    folders = map(PureWindowsPath, ["C:/a/b/c", "D:/x", "c:/a/d", "//host/share/y"])
    assert list(map(str, common_folders(folders))) == [
        "C:\\a",
        "D:\\x",
        "\\\\host\\share\\y",
    ]
