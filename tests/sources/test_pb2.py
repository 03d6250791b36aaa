"""`--pb2`, and the key `pb2`."""

import shutil
import sys

import pytest

from tests.support.project import Project, config, schema

SCHEMAS = {
    "s/lib/job.proto": schema(
        "message Task { google.protobuf.Duration wait = 1; Rate my_rate = 2; }",
        "lib/deep/units.proto",
        "google/protobuf/duration.proto",
    ),
    "s/lib/deep/units.proto": schema("message Rate { int32 n = 1; }"),
    "s/lib/spare.proto": schema("message Extra {}"),
}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("wheel"), SCHEMAS)
    protoc = sys.executable, "-m", "grpc_tools.protoc", "-Is"
    project.output_of(*protoc, "--python_out=.", *SCHEMAS)
    modules = {
        "lib/__init__.py": "print('starting')",
        "lib/other.py": "raise SystemExit('not named')",
        "lib/tools/__init__.py": "raise SystemExit('not named')",
    }
    return project.write(modules)


@pytest.fixture
def project(wheel, tmp_path):
    return Project(shutil.copytree(wheel.folder, tmp_path / "project"))


def test_a_package_gives_what_its_schemas_give_and_stays_unimported(project):
    assert project.generate("--pb2", "lib", "-o", "out").err == ""
    assert "lib" not in sys.modules
    project.generate("s", "-o", "out", "--check")


def test_a_module_gives_its_file_and_imports_to_the_project_s_schemas(project):
    target = 'pb2 = ["lib.deep.units_pb2"]\nsources = ["own"]\noutput = "out"'
    own = schema("message Order { Rate r = 1; }", "lib/deep/units.proto")
    project.write({"pyproject.toml": config(target), "own/shop.proto": own})
    project.generate(cwd="own")
    assert project.modules() == {"Shop", "lib/deep/Units"}
    assert project.run("diff", "own", "own") == (0, "no changes\n", "")


def test_a_module_that_cannot_be_imported_can_be_excluded(project):
    project.write({"lib/bad_pb2.py": "import tensorflow_absent"})
    message = project.refused("--pb2", "lib", "-o", "out")
    assert "importing lib.bad_pb2 raised ModuleNotFoundError" in message
    patterns = "--exclude=lib/bad.proto", "--exclude=job.proto"
    project.generate("--pb2", "lib", *patterns, "-o", "out")
    assert project.modules() == {"lib/Spare", "lib/deep/Units"}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("opentelemetry-proto", "no such module"),
        ("lib.absent_pb2", "no such module"),
        ("string", "protoc did not generate that module"),
        ("json", "that package has no _pb2 module"),
        ("lib.other", "raised SystemExit: not named"),
        ("dies", "Python stopped with status 3"),
    ],
)
def test_anything_else_is_refused(project, name, expected):
    project.write({"dies.py": "import os; os._exit(3)"})
    assert expected in project.refused("--pb2", name, "-o", "out")
