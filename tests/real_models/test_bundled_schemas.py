import shutil
import sys
import tomllib

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from onnx import onnx_data_pb2, onnx_ml_pb2, onnx_operators_ml_pb2

from onnx_builders import OnnxData, OnnxMl, OnnxOperatorsMl
from orbuilder.onnx import bundle
from orbuilder.onnx.flavors import compile_release
from orbuilder.onnx.releases import BUNDLED, bundled_versions
from tests.support.bindings import read_files, write_files

each_official_module = pytest.mark.parametrize(
    ("ours", "official"),
    [
        (OnnxMl, onnx_ml_pb2),
        (OnnxData, onnx_data_pb2),
        (OnnxOperatorsMl, onnx_operators_ml_pb2),
    ],
)


def compiled(release):
    return {file.name: file for file in compile_release(release, (), lambda note: None)}


@pytest.fixture(scope="module")
def releases():
    return {version: compiled(version) for version in bundled_versions()}


def declarations(data):
    """A file without its comments, and without the JSON names that protoc derives."""
    file = FileDescriptorProto.FromString(data)
    file.ClearField("source_code_info")
    messages = list(file.message_type)
    for message in messages:
        messages += message.nested_type
        for field in message.field:
            field.ClearField("json_name")
    return file


def full_names(prefix, scope):
    lists = "message_type nested_type enum_type value field oneof_decl".split()
    for each in (each for name in lists for each in getattr(scope, name, ())):
        yield f"{prefix}.{each.name}"
        yield from full_names(f"{prefix}.{each.name}", each)


@each_official_module
def test_bundled_and_shipped_descriptors_equal_onnxs_own(releases, ours, official):
    expected = declarations(official.DESCRIPTOR.serialized_pb)
    bundled = releases["1.24.0"][expected.name]
    assert declarations(bundled.SerializeToString()) == expected
    assert declarations(ours.getDescriptor().serialized_pb) == expected


def test_the_notes_cover_every_bundled_declaration_and_no_other(releases):
    notes = tomllib.loads((BUNDLED / "notes.toml").read_text("utf-8"))
    files = [file for release in releases.values() for file in release.values()]
    assert set(notes) == {name for f in files for name in full_names(f.package, f)}
    assert all(note.strip() and "\n" not in note for note in notes.values())


@pytest.fixture
def run_bundle(tmp_path, monkeypatch):
    """Runs the command with `tmp_path/schemas` in place of the project's folder."""
    (tmp_path / "schemas").mkdir()
    shutil.copy(BUNDLED / "notes.toml", tmp_path / "schemas")
    monkeypatch.setattr(bundle, "BUNDLED", tmp_path / "schemas")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["bundle", *map(str, arguments)])
        return bundle.main()

    return run


@pytest.mark.parametrize(
    ("version", "source"),
    [("1.24.0", "installed"), ("1.2.1", "1.2.1"), ("1.0.1", "1.0.1")],
)
def test_bundling_reproduces_the_committed_files(run_bundle, tmp_path, version, source):
    assert run_bundle(version, source) == 0
    assert read_files(tmp_path / "schemas" / version) == read_files(BUNDLED / version)


def release_with(folder, body):
    text = f'syntax = "proto2";\npackage onnx;\nmessage ModelProto {{\n{body}\n}}\n'
    return write_files(folder / "release", {"onnx/onnx.proto": text})


def test_bundling_lists_what_has_no_note(run_bundle, tmp_path, capsys):
    assert run_bundle("9.0", release_with(tmp_path, "optional int32 novel = 1;")) == 0
    printed = capsys.readouterr().out
    assert printed == "notes.toml has no line for onnx.ModelProto.novel\n"


def test_bundling_refuses_what_it_cannot_print_exactly(run_bundle, tmp_path, capsys):
    assert run_bundle("9.0", release_with(tmp_path, "option deprecated = true;")) == 2
    assert "does not print" in capsys.readouterr().err
    assert not (tmp_path / "schemas" / "9.0").exists()
