import importlib.util
import io
import re
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from orbuilder.onnx.flavors import compile_release
from orbuilder.onnx.releases import BUNDLED, read_release
from tests.support.bindings import read_files, write_files
from tests.support.project import Project

INSTALLED = Path(importlib.util.find_spec("onnx").origin).parent
OFFICIAL = {f"onnx/{p.name}": p.read_bytes() for p in INSTALLED.glob("*.proto")}
OLD = {n: t for n, t in read_files(BUNDLED / "1.0.1").items() if n.endswith(".proto")}


def wheel(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def source_archive(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"onnx-1/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))
    return path


FORMS = pytest.mark.parametrize("pack", [wheel, source_archive, write_files])
ARCHIVES = pytest.mark.parametrize("pack", [wheel, source_archive])


def declarations(release, *flavors):
    files = compile_release(release, flavors, pytest.fail)
    for file in files:
        file.ClearField("source_code_info")
    return {file.name: file for file in files}


@pytest.fixture(scope="module")
def old_package(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("old"))
    project.generate("--onnx", "1.0.1", "--flavor", "ml", "-o", "out")
    assert project.modules() == {"OnnxMl", "OnnxOperatorsMl"}
    return project.read()


@FORMS
def test_each_form_of_a_release_gives_the_same_package(tmp_path, pack, old_package):
    decoy = {"third_party/x/onnx/onnx-ml.proto": b"not the release's own"}
    release = pack(tmp_path / "release", decoy | OLD)
    project = Project(tmp_path / "project")
    project.generate("--onnx", release, "--flavor", "ml", "-o", "out")
    assert project.read() == old_package


def test_latest_is_the_newest_bundled_release():
    versions = [path.parent.name for path in BUNDLED.glob("*/onnx")]
    newest = max(versions, key=lambda name: tuple(map(int, name.split("."))))
    assert read_release("latest") == read_files(BUNDLED / newest / "onnx")


def test_installed_reads_the_onnx_package_and_derives_proto3(tmp_path):
    project = Project(tmp_path)
    flavors = ("--flavor", "proto3", "--flavor", "proto2")
    project.generate("--onnx", "installed", *flavors, "-o", "out")
    expected = {"Onnx", "OnnxOperators", "OnnxProto3", "OnnxOperatorsProto3"}
    assert project.modules() == expected
    # A comment that only ONNX's own file has.
    comment = re.search(rb"// (.+)\n *message NodeProto", OFFICIAL["onnx/onnx.proto"])
    assert comment[1] in project.read()["OnnxProto3.py"]


def test_installed_says_so_when_onnx_is_not(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    message = Project(tmp_path).refused("--onnx", "installed", "-o", "out")
    assert "the onnx package is not installed" in message


def test_derived_proto3_equals_the_bundled_proto3(tmp_path):
    derived = declarations(wheel(tmp_path / "onnx.whl", OFFICIAL), "ml-proto3")
    assert {file.syntax for file in derived.values()} == {"proto3"}
    assert derived == declarations("1.24.0", "ml-proto3")


def test_a_proto3_file_that_the_release_ships_is_used(tmp_path):
    own = {"onnx/onnx.proto": b"", "onnx/onnx.proto3": b"message Shipped {}"}
    (file,) = declarations(write_files(tmp_path, own), "proto3").values()
    assert file.message_type[0].name == "Shipped"


def test_naming_the_operators_file_alone_finds_its_import(tmp_path):
    project = Project(tmp_path)
    project.generate(INSTALLED / "onnx-operators-ml.proto", "-o", "out")
    assert project.modules() == {"OnnxMl", "OnnxOperatorsMl"}


def test_naming_the_onnx_folder_gives_all_flavours_and_no_template(tmp_path):
    assert "onnx/onnx.in.proto" in OFFICIAL
    project = Project(tmp_path, OFFICIAL)
    project.generate("onnx", "-o", "out")
    stems = ("Onnx", "OnnxMl", "OnnxOperators", "OnnxOperatorsMl", "OnnxData")
    assert project.modules() == {s + end for s in stems for end in ("", "Proto3")}


def test_release_1_2_1_explains_its_lack_of_proto3_and_gives_the_rest(tmp_path):
    project = Project(tmp_path)
    result = project.generate("--onnx", "1.2.1", "-o", "out")
    assert "no proto3 form: its schema gives fields default values" in result.err
    assert "Left out: proto3, ml-proto3" in result.err
    assert project.modules() == {"Onnx", "OnnxMl", "OnnxOperators", "OnnxOperatorsMl"}
    message = project.refused("--onnx", "1.2.1", "--flavor", "proto3", "-o", "out")
    assert "ONNX 1.2.1 has no proto3 form" in message


@ARCHIVES
def test_no_member_of_an_archive_is_unpacked(tmp_path, pack, old_package):
    names = ("../../up.proto", f"{tmp_path}/up.py", "onnx/../../../onnx/onnx.proto")
    pack(tmp_path / "release", OLD | dict.fromkeys(names, b"message Up {}"))
    project = Project(tmp_path / "a/b/project")
    project.generate("--onnx", tmp_path / "release", "--flavor", "ml", "-o", "out")
    assert project.read() == old_package
    written = {f"a/b/project/out/{name}" for name in old_package}
    assert set(read_files(tmp_path)) == written | {"release"}


@ARCHIVES
def test_an_archive_that_is_cut_short_is_refused(tmp_path, pack):
    data = pack(tmp_path / "release", OLD).read_bytes()
    project = Project(tmp_path, {"release": data[: len(data) // 2]})
    message = project.refused("--onnx", "release", "-o", "out")
    assert "release: not a wheel or source archive, or a damaged one" in message


def test_a_wheel_that_cannot_be_unpacked_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "release", "w") as archive:
        archive.writestr("onnx/onnx.proto", "")
        archive.getinfo("onnx/onnx.proto").compress_type = 99
    assert "damaged" in Project(tmp_path).refused("--onnx", "release", "-o", "out")


@FORMS
def test_something_other_than_onnx_is_refused(tmp_path, pack):
    pack(tmp_path / "release", {"other/onnx.txt": b""})
    message = Project(tmp_path).refused("--onnx", "release", "-o", "out")
    assert "release: not an ONNX release" in message


def test_an_error_in_a_release_gives_file_and_line(tmp_path):
    project = Project(tmp_path, {"release/onnx/onnx.proto": "\nmessage {}"})
    message = project.refused("--onnx", "release", "-o", "out")
    assert "ONNX release: onnx/onnx.proto:2:9: Expected message name" in message
