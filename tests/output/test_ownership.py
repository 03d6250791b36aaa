"""Which files a run may write, replace and remove."""

import os

import pytest

from orbuilder.errors import InputError
from orbuilder.output.plan import plan
from tests.support.bindings import read_files
from tests.support.project import (
    ORDER,
    ORDER_WITH_NOTE,
    TARGET,
    Project,
    config,
    schema,
)


@pytest.fixture
def project(tmp_path):
    files = {
        "pyproject.toml": config(TARGET),
        "protos/shop.proto": ORDER,
        "protos/old/cart.proto": schema("message Item {}"),
    }
    project = Project(tmp_path / "project", files)
    project.generate()
    return project


def test_a_stale_module_goes_with_its_folder_and_bytecode(project):
    project.python("import compileall; compileall.compile_dir('out/old', quiet=1)")
    assert list((project / "out/old/__pycache__").iterdir())
    (project / "protos/old/cart.proto").unlink()
    project.generate()
    assert not (project / "out/old").exists()
    project.generate("protos", "-o", "fresh")
    assert project.read("out") == project.read("fresh")


def test_files_that_are_not_ours_are_never_removed(project):
    theirs = {
        "out/old/mine.py": b"MINE = 1\n",
        "out/README.md": b"Ours.\n",
        "out/CopyOfCart.py": project.read()["old/Cart.py"],
    }
    project.write(theirs).generate("protos/shop.proto", "-o", "out/inner")
    inner = project.read("out/inner")
    (project / "protos/old/cart.proto").unlink()
    project.generate()
    assert not (project / "out/old/Cart.py").exists()
    assert theirs.items() <= project.read(".").items()
    assert project.read("out/inner") == inner


def test_a_file_that_is_not_ours_is_never_overwritten(project):
    project.write({"protos/shop.proto": ORDER_WITH_NOTE, "out/__init__.py": ""})
    assert "out/__init__.py: not written by orbuilder" in project.refused()


def test_unchanged_files_are_not_touched(project):
    paths = [project / "out" / name for name in project.read()]
    for path in paths:
        os.utime(path, (1000, 1000))
    project.write({"protos/shop.proto": ORDER_WITH_NOTE}).generate()
    assert [p for p in paths if p.stat().st_mtime != 1000] == [project / "out/Shop.py"]


def test_bytecode_of_the_previous_module_is_not_trusted(project):
    module = project / "out/Shop.py"
    project.python("import compileall; compileall.compile_file('out/Shop.py', quiet=1)")
    before = module.stat()
    project.write({"protos/shop.proto": ORDER.replace("= 1", "= 2")}).generate()
    # As when two runs fall in one second: Python sees the same size and time.
    os.utime(module, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert module.stat().st_size == before.st_size
    assert project.python("import out; print(out.Shop.Order.ID_FIELD_NUMBER)") == "2"


@pytest.mark.parametrize("name", ["old", "Shop.py"])
def test_nothing_is_written_through_a_link(project, name):
    elsewhere = (project / "out" / name).rename(project / name)
    (project / "out" / name).symlink_to(elsewhere)
    assert f"out/{name} is a link" in project.refused()


@pytest.mark.parametrize("name", ["../../Up", "{}/Up", "..", "_runtime"])
def test_no_name_in_a_schema_leads_out_of_the_package(tmp_path, name):
    option = f'option java_outer_classname = "{name.format(tmp_path)}";'
    text = schema(option + 'option java_package = "../.."; message Order {}')
    project = Project(tmp_path / "a/b", {"shop.proto": text})
    project.generate("shop.proto", "-o", "out")
    outside = {path for path in read_files(tmp_path) if not path.startswith("a/b/out/")}
    assert outside == {"a/b/shop.proto"}
    script = "import out; print(getattr(out, out.__all__[0]).getDescriptor().name)"
    assert project.python(script) == "shop.proto"


def test_a_path_outside_the_folder_is_refused_whatever_made_it(tmp_path):
    for path in ("../up.py", "a/../../up.py", f"{tmp_path}/up.py"):
        with pytest.raises(InputError, match="would lie outside"):
            plan(tmp_path / "out", {path: ""})
