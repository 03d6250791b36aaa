"""What the commands, the plugin and an import do about externs."""

import shutil
import sys
import tarfile
import zipfile
from pathlib import Path

import onnx
import pytest

from tests.sharing.modules import with_classes
from tests.sharing.wheels import wheel_of
from tests.support.bindings import FIXTURES
from tests.support.project import config, schema

SHOP = ("protos/shop", "--extern", "base", "-o", "shop")
TASK = schema("message Task { onnx.TensorProto x = 1; }", "onnx/onnx-ml.proto")


def edit(project, name, old, new):
    text = (project / name).read_text()
    assert old in text
    project.write({name: text.replace(old, new)})


def import_error(project):
    return project.spawn(sys.executable, "-c", "import app").stderr.splitlines()[-1]


def test_the_flag_the_plugin_and_an_import_folder_give_the_same_files(project):
    expected = project.read("shop")
    project.generate("protos/shop", "--extern", "base", "-o", "flag")
    project.generate("protos/base", *SHOP[:3], "-o", "both")
    (project / "plugin").mkdir()
    protoc = sys.executable, "-m", "grpc_tools.protoc", "-Iprotos/shop", "-Iprotos/base"
    project.output_of(*protoc, "--orbuilder_out=extern=base:plugin", "order.proto")
    assert project.read("flag") == project.read("plugin") == expected
    assert with_classes(project, "both") == {"OrderOuterClass"}


def test_the_installed_onnx_schema_is_the_shipped_one(project):
    project.write({"task.proto": TASK})
    include = "-I", Path(onnx.__file__).parents[1]
    project.generate("task.proto", *include, "--extern", "onnx_builders", "-o", "out")
    assert with_classes(project) == {"TaskOuterClass"}


def test_an_extern_is_not_run(project):
    for name in ("__init__", "MoneyOuterClass", "SpareOuterClass"):
        edit(project, f"base/{name}.py", "import typing", "1 / 0\nimport typing")
    project.generate(*SHOP, "--check")


def test_an_extern_in_a_zip_file_is_found(project, monkeypatch):
    archive = shutil.make_archive(project / "lib", "zip", project.folder, "base")
    shutil.rmtree(project / "base")
    monkeypatch.syspath_prepend(archive)
    project.generate(*SHOP, "--check")
    assert "base has no other" in project.refused(*SHOP, "--extern", "base.other")
    script = "from shop.OrderOuterClass import Order; Order.parseJson('{}')"
    project.output_of(sys.executable, "-c", script, PYTHONPATH=archive)


@pytest.mark.parametrize("name", ["team_base", "acme.base"])
def test_an_extern_that_is_installed_editable_is_found(project, name):
    """For a package in a folder of another name, setuptools installs a finder."""
    (project / "library").mkdir()
    (project / "base").rename(project / "library/output")
    settings = f"""
        project = {{name = "library", version = "1"}}
        tool.setuptools = {{packages = ["{name}"], package-dir."{name}" = "output"}}"""
    project.write({"library/pyproject.toml": settings})
    with zipfile.ZipFile(wheel_of(project / "library", "editable")) as wheel:
        wheel.extractall(project / "site")
    arguments = ["generate", "protos/shop", "--extern", name, "-o", "shop"]
    script = f"""
import site; site.addsitedir("site")
from orbuilder.cli.main import main
assert main({arguments}) == 0
from shop.OrderOuterClass import Order
print(type(Order.newBuilder().addPricesBuilder()).__module__)"""
    assert project.python(script).endswith(f"{name}.MoneyOuterClass")


def test_one_release_of_several_is_chosen_by_its_subpackage(project):
    project.write({"old.proto": TASK.replace("onnx/onnx-ml", "onnx")})
    arguments = "old.proto", "-o", "out", "--extern"
    assert "onnx_builders.v1_2" in project.refused(*arguments, "onnx_builders")
    project.generate(*arguments, "onnx_builders.v1_2")
    script = "from out import Old; print(type(Old.Task().x).__module__)"
    assert project.python(script) == "onnx_builders.v1_2.Onnx"


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("protos/shop --extern nowhere -o out", "no such package"),
        ("protos/shop --extern json -o out", "did not generate"),
        ("protos/shop --extern ./base -o out", "give the name"),
        ("protos/shop --extern base.nothing -o out", "base has no nothing"),
        ("protos/shop --extern shop -o shop", "its own extern"),
        ("protos/base --extern shop -o base", "its own extern"),
        ("protos/base --extern base -o out", "nothing to generate"),
        ("--onnx 1.16 --extern onnx_builders -o out", "regenerate onnx_builders"),
        ("--extern base", "goes with a SOURCE"),
        ("protos/shop -o out --extern", "expected one argument"),
        ("protos/shop -o out --exturn base", "unrecognized arguments"),
        ("--onnx latest --flavor big", "invalid choice"),
    ],
)
def test_bad_input_gets_one_line(project, arguments, complaint):
    (line,) = project.refused(*arguments.split()).splitlines()
    assert complaint in line


def test_targets_cannot_be_each_others_externs(project):
    target = 'sources = ["protos/geo"]\noutput = "{}"\nextern = ["{}"]'.format
    project.write({"pyproject.toml": config(target("a", "b"), target("b", "a"))})
    assert "one of its own externs" in project.refused()


@pytest.mark.parametrize(
    "name", ["_index.py", "MoneyOuterClass.py", "_runtime/wire.py"]
)
def test_a_damaged_extern_is_refused(project, name):
    project.write({f"base/{name}": "("})
    assert f"its {name} is missing or has been edited" in project.refused(*SHOP)


def test_a_change_at_the_root_of_a_diamond_needs_no_regenerating(project):
    edit(project, "protos/base/money.proto", "int64 cents", "sint64 cents")
    assert "regenerate base" in project.refused(*SHOP, "-I", "protos/base")
    project.generate("protos/base", "-o", "base")
    project.generate("--check")
    script = """
from app.JobOuterClass import Job
job = Job.parseJson('{"order": {"prices": [{"cents": -1}]}, "fee": {"cents": 1}}')
print(bytes(job.order.prices[0]).hex(), bytes(job.fee).hex())"""
    assert project.python(script) == "0801 0802"


def test_an_extern_from_the_first_release_or_none_is_refused(project):
    (project / "base").rename(project / "gone")
    assert "--extern base, which is not installed" in import_error(project)
    with tarfile.open(FIXTURES / "release/9a25e40.tar.xz") as archive:
        archive.extractall(project / "old", filter="data")
    (project / "old/released").rename(project / "base")
    assert "regenerate base with this version" in project.refused(*SHOP)
    assert "shop and its extern base are from different versions" in import_error(
        project
    )


def test_two_externs_may_each_have_a_file_unless_the_versions_disagree(project):
    project.generate("protos/shop", "-I", "protos/base", "-o", "alone")
    arguments = "protos/app", "-I", "protos/geo", "-o", "out"
    arguments += "--extern=base", "--extern=alone", "--extern=onnx_builders"
    assert "each have their own money.proto" in project.generate(*arguments).err
    project.python("from out.JobOuterClass import Job; Job.parseJson('{}')")
    edit(project, "protos/base/money.proto", "USD = 2;", "USD = 2; YEN = 3;")
    project.generate("protos/base", "-o", "base")
    project.generate(*arguments, "--check")
    script = "from out.JobOuterClass import Job; print(Job(currency=3).toDict())"
    assert project.python(script) == "{'currency': 'YEN'}"
    edit(project, "protos/base/money.proto", "int64 cents", "sint64 cents")
    project.generate("protos/base", "-o", "base")
    assert "money.proto that disagree on base.Money" in project.refused(*arguments)


def test_docs_and_diff_take_an_extern(project):
    later = TASK.replace("TensorProto", "NodeProto")
    project.write({"a/task.proto": TASK, "b/task.proto": later})
    changed = project.run("diff", "a", "b", "--extern", "onnx_builders")
    assert changed.code == 1 and "NodeProto" in changed.out
    assert project.run("docs", *SHOP[:3], "-o", "site").code == 0
    page = (project / "site/base.MoneyOuterClass/Money.html").read_text()
    assert "from base.MoneyOuterClass import Money" in page
    assert project.run("docs", "-o", "all").code == 0


def test_stubs_that_an_extern_has_are_not_generated_again(project):
    project.generate("protos/base", "--grpc", "-o", "base")
    project.generate(*SHOP, "--grpc")
    assert with_classes(project, "shop") == {"OrderOuterClass"}
