import io
import sys

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from tests.support.project import Project, schema

SCHEMAS = {
    "protos/shop.proto": schema("// Sold.\nmessage A { B b = 1; }", "sub/units.proto"),
    "protos/sub/units.proto": schema("message B {}"),
}


def with_set(folder, *options):
    project = Project(folder, SCHEMAS)
    protoc = (sys.executable, "-m", "grpc_tools.protoc", "-Iprotos", "-oset.binpb")
    project.output_of(*protoc, *options, "shop.proto")
    return project


def with_file(folder, **file):
    """A project, some folders down, with a set that protoc would never write."""
    data = FileDescriptorSet(file=[file]).SerializeToString()
    return Project(folder / "a" / "project", {"set.binpb": data})


def test_a_set_gives_the_same_package_as_its_schemas(tmp_path):
    project = with_set(tmp_path, "--include_imports", "--include_source_info")
    project.generate("set.binpb", "-o", "from_set")
    project.generate("protos", "-o", "out")
    assert project.read("from_set") == project.read("out")


def test_a_set_without_its_imports_says_how_to_make_one(tmp_path):
    message = with_set(tmp_path).refused("set.binpb", "-o", "out")
    assert "set.binpb: sub/units.proto: File not found" in message
    assert "--include_imports" in message and "use -I" not in message


@pytest.mark.parametrize("data", [b"", b"\x0a\x20cut short"])
def test_a_damaged_set_is_refused(tmp_path, data):
    message = Project(tmp_path, {"set.binpb": data}).refused("set.binpb", "-o", "out")
    assert "set.binpb: neither a .proto or .proto3 file nor a descriptor set" in message


@pytest.mark.parametrize(
    "name", ["../up.proto", "a/../../up.proto", "{}/up.proto", "..\\up.proto", "-oup"]
)
def test_a_file_name_that_leads_elsewhere_is_refused(tmp_path, name):
    project = with_file(tmp_path, name=name.format(tmp_path))
    assert "not a valid schema file name" in project.refused("set.binpb", "-o", "out")


def test_a_type_name_that_is_no_identifier_is_refused(tmp_path):
    project = with_file(tmp_path, name="a.proto", message_type=[{"name": "A:pass"}])
    message = project.refused("set.binpb", "-o", "out")
    assert "set.binpb: Invalid symbol name: A:pass" in message
    assert "--include_imports" not in message


def pipe(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


def test_a_set_can_be_piped_in(tmp_path, monkeypatch):
    project = with_set(tmp_path, "--include_imports", "--include_source_info")
    data = (project / "set.binpb").read_bytes()
    pipe(monkeypatch, data)
    project.generate("-", "-o", "out")
    project.generate("protos", "-o", "out", "--check")
    pipe(monkeypatch, data)
    project.write({"protos/sub/units.proto": schema("message B { bool b = 1; }")})
    assert "added field shop.B.b" in project.run("diff", "-", "protos").out


@pytest.mark.parametrize(
    ("data", "arguments", "expected"),
    [
        (b"", "generate - -o out", "standard input is empty"),
        (b"message A {}", "generate - -o out", "standard input: not a descriptor set"),
        (b"", "generate - -o out --watch", "--watch cannot read standard input"),
        (b"", "diff - -", "only one of OLD and NEW"),
        (b"", "generate ./- -o out", "no such file"),
    ],
)
def test_a_pipe_without_a_set_is_refused(
    tmp_path, monkeypatch, data, arguments, expected
):
    pipe(monkeypatch, data)
    command, *rest = arguments.split()
    assert expected in Project(tmp_path).refused(*rest, command=command)
