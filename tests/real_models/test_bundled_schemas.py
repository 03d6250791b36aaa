import ast
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from onnx import onnx_data_pb2, onnx_ml_pb2, onnx_operators_ml_pb2

from onnx_builders import OnnxData, OnnxMl, OnnxOperatorsMl
from orbuilder.onnx import bundle
from orbuilder.onnx.flavors import FLAVORS, compile_release
from orbuilder.onnx.releases import BUNDLED, bundled, read_index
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
    folders = {path.parent.name for path in BUNDLED.glob("*/onnx")}
    assert folders == {release.folder for release in bundled().values()}
    files = {folder: compiled(BUNDLED / folder) for folder in folders}
    return {version: files[each.folder] for version, each in bundled().items()}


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


def test_each_bundled_release_has_the_digest_of_the_official_one(releases):
    for version, files in releases.items():
        assert bundle.digest(files.values()) == bundled()[version].digest, version


def test_equal_schemas_are_stored_once():
    pairs = {(release.digest, release.folder) for release in bundled().values()}
    assert len(pairs) == len(dict(pairs))


def test_the_index_states_each_releases_flavours_and_ir_version(releases):
    for version, files in releases.items():
        by_name = {name.rpartition("/")[2]: file for name, file in files.items()}
        flavors = [flavor for flavor, core in FLAVORS.items() if core in by_name]
        (enum,) = (e for e in by_name["onnx.proto"].enum_type if e.name == "Version")
        assert bundled()[version].flavors == flavors
        assert bundled()[version].ir_version == max(v.number for v in enum.value)


def fetch_wheel(version, folder):
    """Any platform's wheel has the schemas. pip runs nothing that is in a wheel."""
    if kept := list(folder.glob("*.whl")):
        return kept[0]
    target = "--only-binary=:all:", "--platform=win_amd64", "--python-version=3.6"
    command = sys.executable, "-m", "pip", "download", "--no-deps", "--retries=1"
    result = subprocess.run(
        [*command, *target, "-d", folder, f"onnx=={version}"],
        capture_output=True,
        text=True,
    )
    if result.returncode:
        pytest.skip(f"cannot download onnx {version}: {result.stderr[-200:]}")
    (wheel,) = folder.glob("*.whl")
    return wheel


def embedded_descriptor(source):
    """What the protoc of the release's own day made, read from a `_pb2.py`."""
    nodes = ast.walk(ast.parse(source))
    value = next(n.value for n in nodes if getattr(n, "arg", "") == "serialized_pb")
    data = (value.args[0] if isinstance(value, ast.Call) else value).value
    return declarations(data.encode("latin-1") if isinstance(data, str) else data)


@pytest.mark.parametrize("version", ["1.2.1", "1.7.0", "1.11.0"])
def test_the_digests_are_those_of_the_published_wheels(
    releases, version, tmp_path, pytestconfig
):
    cache = getattr(pytestconfig, "cache", None)
    wheel = fetch_wheel(version, cache.mkdir(f"onnx-{version}") if cache else tmp_path)
    assert bundle.digest(compiled(wheel).values()) == bundled()[version].digest
    with zipfile.ZipFile(wheel) as archive:
        names = {"onnx/onnx_pb2.py", "onnx/onnx_ml_pb2.py"} & {*archive.namelist()}
        official = embedded_descriptor(archive.read(min(names)))
    ours = declarations(releases[version][official.name].SerializeToString())
    assert ours.message_type == official.message_type
    assert ours.enum_type == official.enum_type


def test_the_notes_cover_every_bundled_declaration_and_no_other(releases):
    notes = tomllib.loads((BUNDLED / "notes.toml").read_text("utf-8"))
    distinct = {each.folder: releases[version] for version, each in bundled().items()}
    files = [file for release in distinct.values() for file in release.values()]
    assert set(notes) == {name for f in files for name in full_names(f.package, f)}
    assert all(note.strip() and "\n" not in note for note in notes.values())


@pytest.fixture
def run_bundle(tmp_path, monkeypatch):
    """Runs the command with `tmp_path/schemas` in place of the project's folder."""
    shutil.copytree(BUNDLED, tmp_path / "schemas")
    monkeypatch.setattr(bundle, "BUNDLED", tmp_path / "schemas")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["bundle", *map(str, arguments)])
        return bundle.main()

    return run


@pytest.mark.parametrize(
    "arguments", [("1.24.0", "installed"), ("1.2.1",), ("1.16.2", "1.16.2")]
)
def test_bundling_reproduces_the_committed_files(run_bundle, tmp_path, arguments):
    for path in (tmp_path / "schemas" / bundled()[arguments[0]].folder).rglob(
        "*.proto*"
    ):
        path.write_text(path.read_text().replace("//", "// stale"))
    assert run_bundle(*arguments) == 0
    assert data_files(tmp_path / "schemas") == data_files(BUNDLED)


def data_files(folder):
    return {n: text for n, text in read_files(folder).items() if "__" not in n}


def test_every_bundled_file_has_the_current_notes(releases):
    printer = bundle.SchemaPrinter(tomllib.loads((BUNDLED / "notes.toml").read_text()))
    for path in BUNDLED.glob("*/onnx/*"):
        files = releases[version := path.parents[1].name]
        file = files.get(path.name) or files[f"onnx/{path.name}"]
        assert path.read_text() == printer.file(file, version), path


def test_a_new_release_with_a_known_schema_gets_only_a_line(run_bundle, tmp_path):
    assert run_bundle("9.0.0", "installed") == 0
    assert read_index(tmp_path / "schemas")["9.0.0"] == bundled()["1.24.0"]
    assert not (tmp_path / "schemas" / "9.0.0").exists()


@pytest.mark.parametrize(
    "arguments, complaint",
    [
        (("1.16.2", "installed"), "differs from the digest of ONNX 1.16.2"),
        (("9.0.0", "latest"), "needs ONNX's own files"),
        (("9.0", "installed"), "not a full version"),
    ],
)
def test_bundling_records_no_digest_but_an_official_one(
    run_bundle, tmp_path, capsys, arguments, complaint
):
    assert run_bundle(*arguments) == 2
    assert complaint in capsys.readouterr().err
    assert data_files(tmp_path / "schemas") == data_files(BUNDLED)


def release_with(folder, body):
    text = f'syntax = "proto2";\npackage onnx;\nmessage ModelProto {{\n{body}\n}}\n'
    return write_files(folder / "release", {"onnx/onnx.proto": text})


def test_bundling_lists_what_has_no_note(run_bundle, tmp_path, capsys):
    release = release_with(tmp_path, "optional int32 novel = 1;")
    assert run_bundle("9.0.0", release) == 0
    printed = capsys.readouterr().out
    assert printed == "notes.toml has no line for onnx.ModelProto.novel\n"


def test_bundling_refuses_what_it_cannot_print_exactly(run_bundle, tmp_path, capsys):
    assert run_bundle("9.0.0", release_with(tmp_path, "option deprecated = true;")) == 2
    assert "does not print" in capsys.readouterr().err
    assert not (tmp_path / "schemas" / "9.0.0").exists()
