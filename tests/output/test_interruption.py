"""A run that stops part of the way leaves the previous bindings working."""

import contextlib
import errno
import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest

from orbuilder.output import transaction
from orbuilder.output.plan import plan
from tests.support.project import ORDER, TARGET, Project, config, schema

STOPPED_RUN = Path(__file__).with_name("stopped_run.py")
OLD_PROGRAM = "from out import Shop; print(Shop.Order.parseText('id: 7').getId())"


@pytest.fixture(scope="module")
def pending(tmp_path_factory):
    """The next run adds a folder, updates a module to import it, and removes one."""
    files = {
        "pyproject.toml": config(TARGET),
        "protos/shop.proto": ORDER,
        "protos/cart.proto": schema("message Item {}"),
    }
    project = Project(tmp_path_factory.mktemp("pending"), files)
    project.generate()
    (project / "protos/cart.proto").unlink()
    order = "message Order { int64 id = 1; Money price = 2; }"
    changes = {
        "protos/shop.proto": schema(order, "units/units.proto"),
        "protos/units/units.proto": schema("message Money {}"),
    }
    return project.write(changes)


@pytest.fixture
def project(pending, tmp_path):
    return Project(shutil.copytree(pending.folder, tmp_path / "project"))


def snapshot(folder):
    return {p: p.is_file() and p.read_bytes() for p in folder.rglob("*")}


def failing(function, step, failure):
    count = itertools.count(1)

    def call(*arguments, **keywords):
        if next(count) == step:
            raise failure
        return function(*arguments, **keywords)

    return call


@pytest.mark.parametrize("failure", [OSError, KeyboardInterrupt])
@pytest.mark.parametrize(
    ("owner", "name"),
    [(Path, "mkdir"), (Path, "write_text"), (shutil, "copy2"), (os, "replace")],
)
def test_a_failure_at_any_step_restores_every_folder(tmp_path, owner, name, failure):
    first, second = tmp_path / "first", tmp_path / "new" / "second"
    transaction.apply({first: plan(first, {"kept.py": "1", "gone.py": "1"})})
    before = snapshot(tmp_path)
    files = {"sub/added.py": "2", "kept.py": "2"}
    changes = {root: plan(root, files) for root in (first, second)}
    for step in itertools.count(1):
        with pytest.MonkeyPatch.context() as patch, contextlib.suppress(failure):
            patch.setattr(owner, name, failing(getattr(owner, name), step, failure))
            transaction.apply(changes)
            break
        assert snapshot(tmp_path) == before
    assert step > 2
    assert plan(first, files) == plan(second, files) == []


def test_another_run_may_make_the_same_folder_first(tmp_path, monkeypatch):
    mkdir, root, files = Path.mkdir, tmp_path / "new/out", {"sub/added.py": "1"}
    monkeypatch.setattr(Path, "mkdir", lambda folder: (mkdir(folder), mkdir(folder)))
    transaction.apply({root: plan(root, files)})
    assert plan(root, files) == []


def test_another_run_may_remove_the_same_file_first(tmp_path):
    files = {"kept.py": "2", "added.py": "3"}
    transaction.apply({tmp_path: plan(tmp_path, {"kept.py": "1", "sub/gone.py": "1"})})
    changes = plan(tmp_path, files)
    for _ in range(2):
        transaction.apply({tmp_path: changes})
    assert plan(tmp_path, files) == [] and not (tmp_path / "sub").exists()


def test_a_full_disk_is_reported_and_changes_nothing(project, monkeypatch):
    full = OSError(errno.ENOSPC, "No space left on device")
    monkeypatch.setattr(os, "replace", failing(os.replace, 3, full))
    assert "No space left on device" in project.refused()


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_between_two_renames_undoes_them(project, name):
    before = project.read()
    result = project.spawn(sys.executable, STOPPED_RUN, name, 3)
    assert (result.returncode, result.stderr) == (130, "orbuilder: interrupted\n")
    assert project.read() == before


def test_a_kill_after_any_rename_leaves_bindings_that_work(pending, tmp_path):
    for step in itertools.count(1):
        project = Project(shutil.copytree(pending.folder, tmp_path / str(step)))
        result = project.spawn(sys.executable, STOPPED_RUN, "SIGKILL", step)
        if result.returncode == 0:
            break
        assert result.returncode == -signal.SIGKILL
        assert project.python(OLD_PROGRAM) == "7"
    assert step > 3


def test_a_later_run_completes_a_killed_one_and_clears_up_after_it(project):
    project.spawn(sys.executable, STOPPED_RUN, "SIGKILL", 2)
    (staging,) = (project / "out").glob(".orbuilder*")
    project.generate()
    assert staging.exists(), "it is new, so it may belong to a run still going"
    os.utime(staging, (1000, 1000))
    project.generate()
    project.generate("protos", "-o", "fresh")
    assert project.read("out") == project.read("fresh")
    assert not staging.exists()
