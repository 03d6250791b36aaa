"""What Windows and macOS do otherwise, as far as Linux can be made to act like them."""

import builtins
import errno
import fcntl
import io
import os
import sys
from pathlib import Path

import pytest

from orbuilder.errors import InputError
from orbuilder.output import transaction
from orbuilder.output.plan import plan
from tests.support.bindings import read_files, write_files
from tests.support.project import Project, schema


@pytest.fixture
def disk(tmp_path, monkeypatch):
    """A folder in which names keep their case, but are found in any."""
    listdir, rename = os.listdir, os.rename

    def found(path):
        if not (isinstance(path, str | Path) and Path(path).is_relative_to(tmp_path)):
            return path
        place = tmp_path
        for part in Path(path).relative_to(tmp_path).parts:
            try:
                names = listdir(place)
            except OSError:
                names = []
            place /= next((n for n in names if n.lower() == part.lower()), part)
        return str(place)

    def blind(function):
        return lambda path, *more, **named: function(found(path), *more, **named)

    def move(source, target):
        source, existing = found(source), found(target)
        # Replacing a file keeps its spelling. Only a rename of itself changes that.
        same = source == existing
        rename(
            source, Path(existing).with_name(Path(target).name) if same else existing
        )

    for name in "stat lstat listdir scandir mkdir rmdir unlink listxattr".split():
        monkeypatch.setattr(os, name, blind(getattr(os, name)))
    for module in (io, builtins):
        monkeypatch.setattr(module, "open", blind(module.open))
    monkeypatch.setattr(os, "rename", move)
    monkeypatch.setattr(os, "replace", move)
    return tmp_path


def write(root, files):
    transaction.apply({root: plan(root, files)})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["Shop.py"], ["SHOP.py"]),
        (["Api/V1/Shop.py", "Api/Cart.py"], ["api/v1/SHOP.py", "api/Cart.py"]),
        (["Api/Gone.py"], ["api/New.py"]),
    ],
)
def test_a_name_that_changes_only_its_case_is_renamed(disk, before, after):
    write(disk, dict.fromkeys(before, "old"))
    assert (disk / before[0].swapcase()).exists()
    write(disk, files := dict.fromkeys(after, "new"))
    assert {n: text[-3:] for n, text in read_files(disk).items()} == dict.fromkeys(
        after, b"new"
    )
    assert plan(disk, files) == []


def test_a_file_that_git_updated_under_its_former_name_is_renamed(disk):
    write(disk, files := {"SHOP.py": "new"})
    os.rename(disk / "SHOP.py", disk / "Shop.py")
    write(disk, files)
    assert os.listdir(disk) == ["SHOP.py"]


def test_a_failed_run_undoes_a_change_of_case(disk, monkeypatch):
    write(disk, {"Api/Shop.py": "old"})
    before, replace = read_files(disk), os.replace

    def fail(source, target):
        if source.suffix == ".new":
            raise OSError(errno.ENOSPC, "full")
        replace(source, target)

    monkeypatch.setattr(os, "replace", fail)
    with pytest.raises(OSError, match="full"):
        write(disk, {"api/SHOP.py": "new"})
    assert read_files(disk) == before


@pytest.mark.parametrize(
    ("theirs", "expected"),
    [("api/shop.py", "shop.py: not written by"), ("API/mine.py", "API is in the way")],
)
def test_what_is_not_ours_keeps_its_case(disk, theirs, expected):
    write_files(disk, {theirs: "mine"})
    with pytest.raises(InputError, match=expected):
        write(disk, {"api/Shop.py": "new"})
    assert read_files(disk) == {theirs: b"mine"}


def test_no_two_names_in_a_package_differ_only_in_case(tmp_path):
    files = {
        "protos/helpers.proto": schema("message Aid {}"),
        "protos/a.proto": schema('option java_outer_classname = "_Index";'),
        "protos/_Runtime/b.proto": schema(""),
    }
    project = Project(tmp_path, files)
    project.generate("protos", "--onnx", "latest", "--flavor", "ml", "-o", "out")
    paths = [str(path) for path in (project / "out").rglob("*")]
    assert len({path.lower() for path in paths}) == len(paths)
    script = (
        "from out import Helpers, OnnxMl, helpers; Helpers.Aid();"
        " print(type(helpers.make_attribute('a', 1)) is OnnxMl.AttributeProto)"
    )
    assert project.python(script) == "True"


def test_on_macos_a_file_reaches_the_disk_before_it_replaces_one(tmp_path, monkeypatch):
    write(tmp_path, {"A.py": "old", "B.py": "old"})
    steps = []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", "full", raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda _, command: steps.append(command))
    monkeypatch.setattr(os, "fsync", lambda _: steps.append("fsync"))
    monkeypatch.setattr(os, "replace", lambda *_: steps.append("replace"))
    write(tmp_path, {"A.py": "new", "B.py": "new"})
    assert steps == ["fsync", "fsync", "full", "replace", "replace"]
