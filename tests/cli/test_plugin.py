import shutil
import subprocess
import sys

import pytest

from orbuilder.onnx.releases import BUNDLED
from tests.support.project import ORDER, PATH, Project, schema

SCHEMAS = {
    "protos/shop.proto": schema(
        "// Une commande passée.\n"
        "message Order { optional Money price = 1; map<string, int32> counts = 2; }",
        "common/units.proto",
    ),
    "protos/common/units.proto": schema("message Money { int64 minor_units = 1; }"),
}
BUF_CONFIG = """\
version: v2
plugins:
  - local: protoc-gen-orbuilder
    out: plugged
    strategy: all
"""
BUNDLED_PROTOC = (sys.executable, "-m", "grpc_tools.protoc")


def tool(name):
    return shutil.which(name, path=PATH) or pytest.skip(f"needs {name} on PATH")


def run_protoc(project, protoc, *arguments):
    (project / "plugged").mkdir()
    return project.spawn(*protoc, "--orbuilder_out=plugged", *arguments)


def assert_same_package(project, result, *arguments):
    assert result.returncode == 0, result.stderr
    project.generate(*arguments, "-o", "out")
    assert project.read("plugged") == project.read("out")


def test_protoc_gives_the_files_of_the_command_line(tmp_path):
    project = Project(tmp_path, SCHEMAS)
    result = run_protoc(project, [tool("protoc")], "-Iprotos", "shop.proto")
    assert_same_package(project, result, "protos")


def test_buf_gives_the_files_of_the_command_line(tmp_path):
    project = Project(tmp_path, SCHEMAS | {"buf.gen.yaml": BUF_CONFIG})
    cache = str(tmp_path / "cache")
    result = project.spawn(tool("buf"), "generate", "protos", BUF_CACHE_DIR=cache)
    assert_same_package(project, result, "protos")


def test_onnx_gets_the_same_names_and_helpers(tmp_path):
    project = Project(tmp_path)
    files = ("onnx/onnx-operators-ml.proto", "onnx/onnx-data.proto")
    result = run_protoc(project, [tool("protoc")], f"-I{BUNDLED / '1.24.0'}", *files)
    assert_same_package(project, result, "--onnx", "1.24.0", "--flavor", "ml")
    assert {"OnnxMl.py", "helpers.py"} <= set(project.read("plugged"))


def test_editions_and_templates_work_as_on_the_command_line(tmp_path):
    files = {
        "a.proto": 'edition = "2024"; message M { int32 n = 1; }',
        "mine/index.py.j2": '{% include "orbuilder/index.py.j2" %}MINE = 1\n',
    }
    project = Project(tmp_path, files)
    option = "--orbuilder_opt=templates=mine"
    result = run_protoc(project, BUNDLED_PROTOC, "-I.", option, "a.proto")
    assert_same_package(project, result, "a.proto", "--templates", "mine")
    assert b"MINE = 1" in project.read("plugged")["_index.py"]


def test_an_unknown_option_is_reported_through_protoc(tmp_path):
    project = Project(tmp_path, {"shop.proto": ORDER})
    option = "--orbuilder_opt=fast"
    result = run_protoc(project, BUNDLED_PROTOC, "-I.", option, "shop.proto")
    assert result.returncode == 1
    assert (
        "unknown option 'fast'; the options are extern=PACKAGE, grpc and"
        in result.stderr
    )
    assert project.read("plugged") == {}


def test_a_second_folder_of_templates_is_refused(tmp_path):
    project = Project(tmp_path, {"shop.proto": ORDER})
    options = "--orbuilder_opt=templates=a,b", "--orbuilder_opt=templates=c"
    result = run_protoc(project, BUNDLED_PROTOC, "-I.", *options, "shop.proto")
    assert result.returncode == 1
    assert "templates is given twice, as 'a,b' and 'c'" in result.stderr


def test_the_plugin_says_how_it_is_used_when_run_by_hand():
    command = [tool("protoc-gen-orbuilder")]
    result = subprocess.run(command, input="hello", capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "")
    assert "is run by protoc" in result.stderr


@pytest.mark.parametrize("options", ["grpc,templates=a,b", "templates=a,b,grpc"])
def test_grpc_works_as_on_the_command_line_and_beside_templates(tmp_path, options):
    files = {
        "a.proto": schema("message M {} service S { rpc Go(M) returns (M); }"),
        "a,b/index.py.j2": '{% include "orbuilder/index.py.j2" %}MINE = 1\n',
    }
    project = Project(tmp_path, files)
    option = f"--orbuilder_opt={options}"
    result = run_protoc(project, BUNDLED_PROTOC, "-I.", option, "a.proto")
    assert_same_package(project, result, "a.proto", "--grpc", "--templates", "a,b")
    assert "SGrpc.py" in project.read("plugged")


def test_the_newest_edition_that_protoc_offers_is_taken(tmp_path):
    if sys.platform != "linux":
        pytest.skip("the newest protoc is installed on Linux only")
    text = 'edition = "2026"; message Order { int32 id = 1; repeated int32 all = 2; }'
    project = Project(tmp_path, {"shop.proto": text})
    result = run_protoc(project, [tool("protoc")], "shop.proto")
    assert result.returncode == 0, result.stderr
    script = "from plugged import Order as O; print(bytes(O(id=0, all=[1])).hex())"
    # Explicit presence, and a packed list.
    assert project.python(script) == "0800120101"


def test_an_enum_value_s_own_json_name_is_written_and_read(tmp_path):
    if sys.platform != "linux":
        pytest.skip("the newest protoc is installed on Linux only")
    text = """edition = "2026"; import "google/protobuf/json_enumvalue_options.proto";
        enum Size { SMALL = 0; LARGE = 1 [(pb.enumvalue.json).string = "xl"]; }
        message Order { repeated Size sizes = 1; }"""
    project = Project(tmp_path, {"shop.proto": text})
    result = run_protoc(project, [tool("protoc")], "shop.proto")
    assert result.returncode == 0, result.stderr
    script = """from plugged import Order
order = Order.parseDict({"sizes": ["xl", "LARGE", "SMALL"]}, ignoringUnknownFields=True)
print(*order.toDict()["sizes"])"""
    assert project.python(script) == "xl xl SMALL"


@pytest.mark.parametrize("back_end", ["upb", "python"])
def test_options_for_compilers_are_left_out_as_protoc_does_it(tmp_path, back_end):
    files = {
        "marks.proto": """import "google/protobuf/descriptor.proto";
            message Mark {
              optional string kept = 1;
              optional string draft = 2 [retention = RETENTION_SOURCE];
            }
            extend google.protobuf.MessageOptions {
              optional string owner = 50000 [retention = RETENTION_SOURCE];
              optional int32 rank = 50001;
              repeated Mark mark = 50002;
            }""",
        "units.proto": """import "marks.proto";
            message Bare { option (owner) = "private"; }
            message Money {
              option (owner) = "private";
              option (rank) = 1;
              option (mark) = { kept: "public" draft: "private" };
              option deprecated = true;
              extensions 9 [verification = UNVERIFIED];
            }""",
        "shop.proto": 'import "units.proto"; message Order { optional Money m = 1; }',
    }
    project = Project(tmp_path, files)
    (project / "plugged").mkdir()
    result = project.spawn(
        *(*BUNDLED_PROTOC, "--orbuilder_out=plugged", "-I.", "shop.proto"),
        PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION=back_end,
    )
    assert_same_package(project, result, "shop.proto")
    units = project.read("plugged")["Units.py"]
    assert b"private" not in units
