"""Installs the tool as a user does, with nothing of the checkout in reach."""

import os
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

from tests.support.bindings import ROOT, read_files
from tests.support.project import ORDER, Project

PROGRAM = """
import importlib.metadata
from out import Onnx, Shop

order = Shop.Order.newBuilder().setId(7).build()
node = Onnx.NodeProto.parseJson(Onnx.NodeProto(op_type="Relu").toJson())
print(Shop.Order.parseFrom(order.toByteArray()).getId(), node.getOpType())
print(*(each.name for each in importlib.metadata.distributions()))
"""
SHIPPED = {
    "generator/": "",
    "generated/": "",
    "templates/": "orbuilder/templates/",
    "schemas/": "orbuilder/schemas/",
}


def attempt(*command, cwd):
    environment = {
        name: value
        for name, value in os.environ.items()
        # These could point git or Python at the checkout.
        if not name.startswith(("GIT_", "PYTHON"))
    }
    command = list(map(str, command))
    return subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8"
    )


def run(*command, cwd):
    result = attempt(*command, cwd=cwd)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


class Environment:
    """A new virtual environment. This one's pip fills it, which saves seconds."""

    def __init__(self, folder):
        venv.create(folder, symlinks=os.name != "nt")
        self.folder = folder
        self.scripts = folder / ("Scripts" if os.name == "nt" else "bin")
        self.python = shutil.which("python", path=self.scripts)

    def pip(self, *arguments):
        pip = (sys.executable, "-m", "pip", "--disable-pip-version-check")
        return attempt(*pip, "--python", self.python, *arguments, cwd=self.folder)

    def install(self, requirement):
        return self.pip("install", "--no-compile", requirement)


@pytest.fixture(scope="module")
def only_protobuf(tmp_path_factory):
    environment = Environment(tmp_path_factory.mktemp("only_protobuf"))
    result = environment.install("protobuf")
    if result.returncode:
        pytest.skip(f"pip cannot install protobuf: {result.stderr[-300:]}")
    return environment


@pytest.fixture(scope="module")
def shared_environment(tmp_path_factory):
    return Environment(tmp_path_factory.mktemp("tool"))


@pytest.fixture
def tool(shared_environment):
    """Without orbuilder. What an earlier install brought with it may be there."""
    yield shared_environment
    shared_environment.pip("uninstall", "--yes", "orbuilder")
    assert not shutil.which("orbuilder", path=shared_environment.scripts)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The tracked files as they are now, committed to a new repository."""
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("needs git and a git checkout")
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, folder / name)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", *author, "commit", "--no-gpg-sign", "-m", "Copy", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(only_protobuf, repository, tmp_path_factory):
    """`build` makes the sdist and then the wheel from that."""
    folder = tmp_path_factory.mktemp("dist")
    build = sys.executable, "-m", "build", "--no-isolation"
    run(*build, "--outdir", folder, repository, cwd=folder)
    (built,) = folder.glob("*.whl")
    return built


def test_the_wheel_holds_every_file_of_the_product_and_no_other(wheel, repository):
    expected = {
        target + name
        for source, target in SHIPPED.items()
        for name in read_files(repository / source)
        if not name.endswith(".gitattributes")
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {n for n in archive.namelist() if ".dist-info/" not in n} == expected


@pytest.mark.parametrize("origin", ["wheel", "git URL"])
def test_the_installed_tool_makes_a_package_that_needs_only_protobuf(
    origin, only_protobuf, tool, repository, request, tmp_path
):
    url = f"git+{repository.as_uri()}"
    result = tool.install(request.getfixturevalue(origin) if origin == "wheel" else url)
    assert result.returncode == 0, result.stderr
    folder = Project(tmp_path / "project", {"shop.proto": ORDER}).folder

    sources = ("shop.proto", "--onnx", "1.0.1", "--flavor", "proto2")
    run(tool.scripts / "orbuilder", "generate", *sources, "-o", "out", cwd=folder)
    printed = run(only_protobuf.python, "-c", PROGRAM, cwd=folder)
    assert printed.splitlines() == ["7 Relu", "protobuf"]

    shipped = "from onnx_builders.v1_0 import Onnx; print(Onnx.__file__)"
    assert run(tool.python, "-c", shipped, cwd=folder).startswith(str(tool.folder))
    assert shutil.which("protoc-gen-orbuilder", path=tool.scripts)
