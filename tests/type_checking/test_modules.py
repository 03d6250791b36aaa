"""What a generated module shows to a linter, and to completion."""

import ast
import subprocess
import sys
from pathlib import Path

import jedi
import pytest

import onnx_builders
from tests.support.bindings import FIXTURES, import_package, orbuilder, write_files

SCHEMAS = [
    FIXTURES / "runtime",
    FIXTURES / "every_kind",
    *(
        FIXTURES / "hard_schemas" / name
        for name in ("builtin-type-name", "enum-alias", "nested-shadows-outer")
    ),
]
OPTIONS = """
syntax = "proto3";
import "google/protobuf/descriptor.proto";
extend google.protobuf.FieldOptions { int32 weight = 50000; }
"""


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linted")
    options = write_files(folder / "schemas", {"options.proto": OPTIONS})
    for number, schemas in enumerate([options, *SCHEMAS]):
        target = folder / f"linted{number}"
        result = orbuilder("generate", schemas, "--grpc", "-o", target)
        assert result.returncode == 0, result.stderr
    return folder


def schema_modules(folder):
    paths = folder.rglob("*.py")
    return [path for path in paths if "\n_FILE = " in path.read_text("utf-8")]


@pytest.mark.parametrize(
    "command",
    [
        "ruff check --isolated --no-cache --select=ALL",
        "ruff format --isolated --no-cache --check --line-length=120",
    ],
)
def test_ruff_leaves_generated_files_alone(output, command):
    pytest.importorskip("ruff")
    paths = [output, Path(onnx_builders.__file__).parent]
    arguments = [sys.executable, "-m", *command.split(), *paths]
    result = subprocess.run(arguments, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-2000:]


def test_no_module_imports_itself(output):
    paths = schema_modules(output)
    assert "DescriptorProtos" in {path.stem for path in paths}
    for path in paths:
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.ImportFrom) and node.level:
                folder = path.parents[node.level - 1]
                folder = folder.joinpath(*(node.module or "").split("."))
                assert path not in [folder / f"{each.name}.py" for each in node.names]


def test_completion_offers_the_names_of_all_and_no_import(output, quick_jedi):
    package = import_package(output / "linted1")
    for name in "Guests", "Three", "Two":
        script = jedi.Script(
            f"from linted1 import {name}\n{name}.",
            project=jedi.Project(output),
            environment=jedi.InterpreterEnvironment(),
        )
        offered = {each.name for each in script.complete() if each.name[0] != "_"}
        assert offered == set(getattr(package, name).__all__)
