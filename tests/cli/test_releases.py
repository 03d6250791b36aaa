"""ONNX releases by number, one or several at a time."""

import shutil

import onnx
import pytest
from onnx import helper

from orbuilder.onnx.releases import BUNDLED, bundled_version
from tests.support.bindings import generate
from tests.support.project import ORDER, Project, config

PROTO2 = "--flavor", "proto2"


def folders(project):
    return {name.rpartition("/")[0] for name in project.modules()}


def test_the_list_agrees_with_onnxs_own_table_of_releases(tmp_path):
    result = Project(tmp_path).run("releases")
    assert (result.code, result.err) == (0, "")
    rows = {row[0]: row[1:] for row in map(str.split, result.out.splitlines()[1:])}
    assert list(rows)[0] == "1.0.0" and list(rows)[-1] == onnx.__version__
    assert rows["1.2.1"] == ["3", "proto2", "ml"]
    assert rows["1.17.0"] == ["10", "proto2", "proto3", "ml", "ml-proto3", "1.16.0"]
    for version, ir_version, *_ in helper.VERSION_TABLE:
        assert int(rows[bundled_version(version)][0]) == ir_version, version


@pytest.mark.parametrize(
    "name, version", [("1.16", "1.16.2"), ("1.1", "1.1.2"), ("1.10.1", "1.10.1")]
)
def test_a_minor_version_is_its_newest_patch(name, version):
    assert bundled_version(name) == version


@pytest.mark.parametrize(
    "name, advice",
    [
        ("1.16.9", "the nearest are 1.16.2 and 1.17.0"),
        ("1.2.0", "the nearest are 1.1.2 and 1.2.1"),
        ("1.20.0rc1", "the nearest are 1.20.0 and 1.20.1"),
        ("v1.16.2", "the nearest are 1.16.2 and 1.17.0"),
        ("0.2", "the nearest is 1.0.0"),
        ("2", f"the nearest is {onnx.__version__}"),
        ("lastest", "did you mean 'latest'"),
        ("missing.whl", "or the path of a wheel"),
        ("", "or the path of a wheel"),
    ],
)
@pytest.mark.parametrize("command", ["generate", "docs"])
def test_an_unknown_release_gets_one_line_of_advice(tmp_path, command, name, advice):
    message = Project(tmp_path).refused("--onnx", name, "-o", "out", command=command)
    assert advice in message and message.count("\n") == 1


def test_each_of_several_releases_gets_a_subpackage_on_one_runtime(tmp_path):
    names = "1.7.0", "1.16", "1.2.1", "1.2.3", "1.16.2"
    package = generate(tmp_path, *(f"--onnx={name}" for name in names), *PROTO2)
    old, new = package.v1_7.Onnx, package.v1_16.Onnx
    assert (old.Version.IR_VERSION, new.Version.IR_VERSION) == (7, 10)
    assert hasattr(package.v1_2_1.Onnx, "DenotationConstProto")
    assert not hasattr(package.v1_2_3.Onnx, "DenotationConstProto")
    data = onnx.NodeProto(name="n", overload="o").SerializeToString()
    assert new.NodeProto.parseFrom(data).overload == "o"
    assert old.NodeProto.parseFrom(data).toByteArray() == data
    assert isinstance(old.NodeProto(), package.Message)
    assert isinstance(new.NodeProto(), package.Message)


def test_a_release_of_any_kind_is_named_after_its_version(tmp_path):
    project = Project(tmp_path, {"shop.proto": ORDER, "fork/VERSION_NUMBER": "1.8.7\n"})
    shutil.copytree(BUNDLED / "1.8.0/onnx", project / "fork/onnx")
    shutil.make_archive(project / "onnx-1.5.0", "gztar", BUNDLED / "1.5.0")
    names = "fork", "onnx-1.5.0.tar.gz", "installed"
    options = (f"--onnx={name}" for name in names)
    project.generate("shop.proto", *options, *PROTO2, "-o", "out")
    assert folders(project) == {"", "v1_8", "v1_5", "v1_24"}
    assert "Shop" in project.modules()


def test_releases_that_cannot_be_told_apart_are_refused(tmp_path):
    project = Project(tmp_path)
    shutil.copytree(BUNDLED / "1.8.0", project / "fork")
    message = project.refused("--onnx=latest", "--onnx=fork", "-o", "out")
    assert "cannot tell which version of ONNX fork is" in message
    message = project.refused("--onnx=latest", "--onnx=installed", "-o", "out")
    assert f"latest and installed are both ONNX {onnx.__version__}" in message


def test_the_config_takes_a_list_of_releases(tmp_path):
    target = 'onnx = ["1.7", "1.9.0"]\nflavors = ["ml"]\nsubpackage = "x"\noutput="out"'
    project = Project(tmp_path, {"pyproject.toml": config(target)})
    project.generate()
    assert folders(project) == {"x/v1_7", "x/v1_9"}


def test_a_copy_of_onnx_keeps_a_name_that_is_also_a_number(tmp_path):
    files = {
        "1.16/onnx/onnx.proto": ORDER,
        "1.17/notes.txt": "",
        "pyproject.toml": config('onnx = "1.16"\nflavors = ["proto2"]\noutput = "out"'),
    }
    project = Project(tmp_path, files)
    project.generate(cwd="1.17")
    assert b"class Order(" in project.read()["Onnx.py"]
    project.generate("--onnx", "1.16", *PROTO2, "-o", "out", "--check")
    project.generate("--onnx", "1.17", *PROTO2, "-o", "out")
    assert b"class ModelProto(" in project.read()["Onnx.py"]


@pytest.mark.parametrize("command", ["generate", "docs"])
@pytest.mark.parametrize(
    "options", ["-o a -o b", "-o a --output=b", "-o c --templates a --templates b"]
)
def test_an_option_that_holds_one_value_refuses_a_second(project, command, options):
    message = project.refused("protos", *options.split(), command=command)
    assert message.endswith(" is given twice, as 'a' and 'b'; give one\n")


def test_the_same_value_twice_is_no_conflict(project):
    project.generate("protos", "-o", "out", "-o", "./out", "--check")


def test_a_key_that_is_given_twice_in_the_config_is_refused(tmp_path):
    target = 'onnx = "1.7"\nonnx = "1.16"\noutput = "out"'
    message = Project(tmp_path, {"pyproject.toml": config(target)}).refused()
    assert "pyproject.toml: Cannot overwrite a value (at line 3" in message
