"""protoc lets only a file for the lite runtime import another such file."""

from pathlib import Path

import onnx
import pytest

from tests.support.bindings import generate
from tests.support.project import Project, schema

LITE = "option optimize_for = /* small */ LITE_RUNTIME;\n"
FILES = {
    "protos/shop.proto": schema("message Order { Money price = 1; }", "money.proto"),
    "protos/money.proto": schema(LITE + "message Money { Unit u = 1; }", "unit.proto"),
    "protos/unit.proto": schema(LITE + "// Not LITE_RUNTIME.\nmessage Unit {}"),
}


def test_a_schema_imports_the_one_of_the_installed_onnx(tmp_path):
    text = schema("message Task { onnx.TensorProto x = 1; }", "onnx/onnx-ml.proto")
    job = Project(tmp_path, {"job.proto": text}) / "job.proto"
    package = generate(tmp_path, job, "-I", Path(onnx.__file__).parents[1])
    theirs = onnx.TensorProto(name="w", dims=[2])
    task = package.Job.Task(x=package.OnnxMl.TensorProto(name="w", dims=[2]))
    assert bytes(task.x) == theirs.SerializeToString()
    assert package.Job.Task.parseJson(task.toJson()) == task


@pytest.mark.parametrize("source", ["protos", "protos/shop.proto"])
def test_an_imported_file_gives_the_module_that_it_gives_alone(tmp_path, source):
    project = Project(tmp_path, FILES)
    project.generate(source, "-o", "out")
    project.generate("protos/unit.proto", "-o", "alone")
    module = "UnitOuterClass.py"
    assert project.read()[module] == project.read("alone")[module]


def test_an_error_in_an_imported_file_is_placed_in_that_file(tmp_path):
    broken = schema(LITE.strip() + " message Unit { Gone g = 1; }")
    project = Project(tmp_path, FILES | {"protos/unit.proto": broken})
    place = f"error: protos/unit.proto:3:{broken.split(chr(10))[2].index('Gone') + 1}:"
    assert place in project.refused("protos", "-o", "out")


def test_a_lite_file_still_extends_the_lite_file_that_it_imports(tmp_path):
    files = {
        "base.proto": LITE + "message A { extensions 1; }",
        "more.proto": LITE + 'import "base.proto"; extend A { optional int32 n = 1; }',
    }
    project = Project(tmp_path, files)
    project.generate("more.proto", "-o", "out")
    assert project.modules() == {"Base", "More"}
