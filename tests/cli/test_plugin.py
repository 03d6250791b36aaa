import shutil
import subprocess
import sys

import pytest

from orbuilder.onnx.releases import BUNDLED
from tests.cli.project import ORDER, PATH, Project, schema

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
    assert "unknown option 'fast'; the only one is templates=DIR" in result.stderr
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
