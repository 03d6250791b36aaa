"""buf calls the plugin for each folder, and keeps the first version of each file."""

import compileall
import shutil
import sys

import pytest

from tests.support.project import PATH, Project, schema

FLAT = "option java_multiple_files = true;"
FILES = {
    "buf.gen.yaml": """{version: v2, plugins: [
        {local: protoc-gen-orbuilder, out: api, opt: [grpc, extern=common]}]}""",
    "protos/money.proto": schema("message Amount { int64 cents = 1; }"),
    "protos/north/a.proto": """syntax = "proto2"; package shop;
        import "google/protobuf/any.proto"; import "south/b.proto";
        message Box { optional google.protobuf.Any content = 1; extensions 9; }""",
    "protos/south/b.proto": schema(FLAT + "message Ball {}"),
    "protos/south/c.proto": schema(
        FLAT + "message Toy { Amount price = 1; } service Till {}", "money.proto"
    ),
    "protos/west/d.proto": """syntax = "proto2"; package shop; import "north/a.proto";
        extend Box { optional int32 size = 9; }""",
    "api/mine.py": "raise SystemExit('a module of the user was run')",
}
PROGRAM = """
import api
from api.north.A import Box
toy = {"@type": "x/shop.Toy", "price": {"cents": "5"}}
box = Box.parseDict({"content": toy, "[shop.size]": 2})
assert box.getExtension(api.west.D.size) == 2
from api.south import Ball, TillGrpc, Toy
assert box.content.unpack(Toy).price.cents == 5
assert not hasattr(api, "mine") and not hasattr(api.south, "Other")
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    if shutil.which("buf", path=PATH) is None:
        pytest.skip("needs buf on PATH")
    project = Project(tmp_path_factory.mktemp("buf"), FILES)
    project.generate("protos/money.proto", "-o", "common")
    project.output_of("buf", "generate", "protos", BUF_CACHE_DIR=str(project / ".buf"))
    assert b"south.C " not in project.read("api")["_index.py"]
    return project


def test_the_package_is_whole(project):
    project.python(PROGRAM)


def test_it_is_whole_in_a_zip_file(project, tmp_path):
    archive = shutil.make_archive(tmp_path / "lib", "zip", project.folder)
    Project(tmp_path).output_of(sys.executable, "-c", PROGRAM, PYTHONPATH=archive)


def test_it_is_whole_as_bytecode_without_sources(project, tmp_path):
    copy = Project(shutil.copytree(project.folder, tmp_path / "copy"))
    assert compileall.compile_dir(copy / "api", legacy=True, quiet=1)
    for source in list((copy / "api").rglob("*.py")):
        source.unlink()
    copy.python(PROGRAM)


def test_it_is_whole_as_an_extern(project):
    project.write({"app.proto": schema("message Job { Toy t = 1; }", "south/c.proto")})
    project.generate("app.proto", "--extern", "api", "-o", "app")
    script = "import app; print(type(app.App.Job().t).__module__)"
    assert project.python(script) == "api.south.C"
