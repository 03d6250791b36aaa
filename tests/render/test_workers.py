"""Rendering in other processes gives what rendering in this one gives."""

import io
import os
import shutil
import signal
import subprocess
import sys
from multiprocessing.context import SpawnProcess

import pytest

from orbuilder.render import renderer, workers
from tests.support.project import Project, schema

COMMAND = ("protos", "--grpc", "-o", "out")
FILES = {
    "protos/base.proto": schema("// Crème.\nmessage Part { map<int32, Part> of = 1; }"),
    "protos/user.proto": schema(
        "service Desk { rpc Ask(Part) returns (Part); }", "base.proto"
    ),
}


@pytest.fixture(scope="module")
def on_one_core(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("one_core"), FILES)
    project.generate(*COMMAND)
    return project


@pytest.fixture
def started(monkeypatch):
    """The workers' processes, on a machine with two cores."""
    processes, start = [], SpawnProcess.start

    def noting(process):
        start(process)
        processes.append(process)

    monkeypatch.setattr(SpawnProcess, "start", noting)
    monkeypatch.setattr(workers, "cores", lambda: 2)
    return processes


@pytest.fixture
def large(tmp_path, monkeypatch):
    """A project whose schema counts as large."""
    monkeypatch.setattr(renderer, "_BYTES_FOR_A_PROCESS", 1)
    return Project(tmp_path, FILES)


class Terminal(io.StringIO):
    """Acts when the first module is shown."""

    def __init__(self, action):
        super().__init__()
        self._action = action

    def isatty(self):
        return True

    def write(self, text):
        if "[1/3]" in text:
            self._action()
        return super().write(text)


def test_a_small_schema_starts_no_process(tmp_path, started):
    Project(tmp_path, FILES).generate(*COMMAND)
    assert started == []


def test_the_files_are_the_same_and_the_workers_render_them(
    on_one_core, large, started, monkeypatch
):
    def _module(self, job):
        raise AssertionError(f"{job.path} was rendered here")

    monkeypatch.setattr(renderer.Renderer, "_module", _module)
    large.generate(*COMMAND)
    assert large.read() == on_one_core.read()
    assert [each.is_alive() for each in started] == [False, False]


def test_a_worker_that_is_killed_is_made_up_for(on_one_core, large, started):
    large.generate(*COMMAND, stderr=Terminal(lambda: started[0].kill()))
    assert large.read() == on_one_core.read()


def test_a_fault_in_a_template_is_named(large, started):
    large.write({"mine/module.py.j2": "\n{{ nope }}"})
    message = large.refused(*COMMAND, "--templates", "mine")
    assert "mine/module.py.j2:2: UndefinedError" in message and len(started) == 2


def test_a_request_to_stop_ends_the_workers_and_leaves_the_old_package(
    on_one_core, large, started
):
    shutil.copytree(on_one_core / "out", large / "out")
    large.write({name: text.replace("Part", "Bit") for name, text in FILES.items()})
    stop = Terminal(lambda: os.kill(os.getpid(), signal.SIGTERM))
    assert large.run("generate", *COMMAND, stderr=stop).code == 130
    assert large.read() == on_one_core.read()
    assert [each.is_alive() for each in started] == [False, False]


STOPPED = """
import os, signal, sys
from orbuilder.cli import console
from orbuilder.cli.main import main
from orbuilder.render import renderer, workers
renderer._BYTES_FOR_A_PROCESS, workers.cores = 1, lambda: 2
console.progress = lambda text: "[1/3]" in text and {}
sys.exit(main(sys.argv[1:]))
"""


@pytest.mark.parametrize(
    ("stop", "code", "said"),
    [
        ("None", 0, ""),
        ("os.killpg(0, signal.SIGINT)", 130, "orbuilder: interrupted\n"),
        ("os.killpg(0, signal.SIGHUP)", 130, "orbuilder: interrupted\n"),
        ("os.kill(os.getpid(), signal.SIGKILL)", -signal.SIGKILL, None),
    ],
    ids=["not stopped", "Ctrl-C", "terminal closed", "killed"],
)
def test_no_process_is_left_even_if_python_prints_at_its_start(large, stop, code, said):
    large.write({"start/sitecustomize.py": "print('hello')"})
    # This returns only when every process that has the pipes has ended.
    done = subprocess.run(
        [sys.executable, "-c", STOPPED.format(stop), "generate", *COMMAND],
        cwd=large.folder,
        env=os.environ | {"PYTHONPATH": "start"},
        capture_output=True,
        text=True,
        start_new_session=True,
        timeout=120,
    )
    assert done.returncode == code and said in (None, done.stderr), done.stderr
    assert (large / "out").exists() == (code == 0)
