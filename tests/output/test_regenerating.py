"""A run renders only what has changed, and gives what a fresh run gives."""

import ast
import importlib.util
import shutil
import sys
from pathlib import Path

import pytest

from orbuilder.output import stamp
from orbuilder.render import digests
from orbuilder.render.environment import Templates
from tests.support.project import Project, schema

PART = "message Part {} enum Size { SMALL = 0; }"
FILES = {
    "protos/base.proto": schema(PART),
    "protos/user.proto": schema(
        "message Holder { Part part = 1; }"
        " service Desk { rpc Ask(Part) returns (Part); }",
        "base.proto",
    ),
    "protos/apart.proto": schema("message Alone {}"),
}
COMMAND = ("protos", "--grpc", "-o", "out")
MODULES = {"Apart", "Base", "User"}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("first_run"), FILES)
    project.generate(*COMMAND)
    return project


@pytest.fixture
def project(first_run, tmp_path):
    return Project(shutil.copytree(first_run.folder, tmp_path / "project"))


@pytest.fixture
def rendered(project, monkeypatch):
    """Runs the command, and gives the modules that a template was run for."""
    names, render = set(), Templates.render

    def noting(self, template, context):
        if template == "module.py.j2":
            names.add(context["module"].name)
        elif template == "grpc.py.j2":
            names.add(context["service"].module)
        return render(self, template, context)

    def run(*options):
        names.clear()
        assert project.run("generate", *COMMAND, *options).code in (0, 1)
        return names

    monkeypatch.setattr(Templates, "render", noting)
    return run


@pytest.mark.parametrize("options", [(), ("--check",)])
@pytest.mark.parametrize(
    ("base", "expected"),
    [
        (PART, set()),
        (PART + "\n\n// About nothing.\n", set()),
        ("// A part.\n" + PART, {"Base"}),
        (PART.replace("{}", "{ int32 size = 1; }"), {"Base"}),
        (
            'option java_outer_classname = "Parts";' + PART,
            {"Parts", "User", "DeskGrpc"},
        ),
    ],
)
def test_only_what_an_edit_reaches_is_rendered(
    project, rendered, base, expected, options
):
    project.write({"protos/base.proto": schema(base)})
    assert rendered(*options) == expected


def test_a_template_reaches_only_the_modules_that_use_it(project, rendered):
    project.write({"mine/grpc.py.j2": '{% include "orbuilder/grpc.py.j2" %}'})
    assert rendered("--templates", "mine") == {"DeskGrpc"}
    project.write({"mine/enum.py.j2": '{% include "more.j2" %}', "mine/more.j2": ""})
    assert rendered("--templates", "mine") == MODULES
    assert rendered("--templates", "mine") == set()
    project.write({"mine/more.j2": "MORE = 1\n"})
    assert rendered("--templates", "mine") == MODULES


def test_a_check_passes_under_a_black_of_another_year(project):
    project.write({"mine/enum.py.j2": '{% include "orbuilder/enum.py.j2" %}'})
    project.generate(*COMMAND, "--templates", "mine")
    files = {"later/black-99.1.0.dist-info/METADATA": "Name: black\nVersion: 99.1.0\n"}
    command = "-m", "orbuilder", "generate", *COMMAND, "--templates", "mine", "--check"
    project.write(files).output_of(sys.executable, *command, PYTHONPATH="later")


def test_a_template_whose_name_is_computed_is_always_run(project, rendered):
    include = (
        '{% include "orbuilder/module.py.j2" %}{% include module.syntax ~ ".j2" %}'
    )
    project.write({"mine/module.py.j2": include})
    for text in b"MORE = 1\n", b"MORE = 2\n":
        project.write({"mine/proto3.j2": text})
        assert rendered("--templates", "mine") == MODULES
        assert project.read()["Apart.py"].endswith(text)


def test_another_generator_renders_everything(rendered, monkeypatch):
    monkeypatch.setattr(digests, "CODE", digests.CODE[1:])
    monkeypatch.setattr(digests, "_code", digests._code.__wrapped__)
    assert rendered() == MODULES | {"DeskGrpc"}


def test_an_edit_is_found_even_if_the_checksum_was_made_to_fit(project):
    text = stamp.unstamped(project / "out", "Base.py") + "MINE = 1\n"
    project.write({"out/Base.py": stamp.stamped("Base.py", text)})
    result = project.run("generate", *COMMAND, "--check")
    assert (result.code, result.out.split("\n")[0]) == (1, "stale: out/Base.py")


def test_the_digest_covers_all_the_code_that_the_renderer_imports():
    package = Path(digests.__file__).parents[1]
    covered = {path for pattern in digests.CODE for path in package.glob(pattern)}
    imported = set()
    # The runtime's files are copied anew by every run.
    for path in {*package.glob("model/*.py"), *package.glob("render/*.py")} - {
        package / "render/runtime_copy.py"
    }:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == 2:
                name = ".".join(filter(None, ["orbuilder", node.module]))
                imported.add(Path(importlib.util.find_spec(name).origin))
    assert imported - covered == {package / "errors.py", package / "__init__.py"}
