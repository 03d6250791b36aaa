"""Makes each step of a save fail in turn, and looks at what is left."""

import contextlib
import errno
import itertools
import os
import resource
import shutil
import signal
import sys

import onnx
import pytest

from onnx_builders import OnnxMl, helpers
from tests.onnx_helpers import models
from tests.support.bindings import read_files

OLD, NEW = models.ours(models.adder(1)), models.ours(models.adder(2))
STEPS = ("open", "chmod", "fsync", "link", "replace", "unlink")


def no_links(*arguments, **keywords):
    raise OSError(errno.EPERM, "this disk has no hard links")


def save_with(hook, path, external_data, links, model=NEW):
    """Save the model, calling `hook` around each system call that changes the disk."""

    def hooked(call):
        def step(*arguments, **keywords):
            hook(False)
            result = call(*arguments, **keywords)
            hook(True)
            return result

        return step

    with pytest.MonkeyPatch.context() as patch:
        if not links:
            patch.setattr(os, "link", no_links)
        for name in STEPS:
            patch.setattr(os, name, hooked(getattr(os, name)))
        helpers.save(model, path, external_data=external_data)


@pytest.fixture(params=["pair", "single", "weights of another model"])
def reset(request, path, folder):
    def write_old_files():
        shutil.rmtree(folder)
        folder.mkdir()
        if request.param == "pair":
            models.write_pair(models.adder(1), path)
        else:
            onnx.save(models.adder(1), path)
        if request.param == "weights of another model":
            models.write_pair(models.adder(7), folder / "other.onnx")
        return read_files(folder)

    return write_old_files


def failures(reset, path, external_data, links, fails, error):
    """For each step, the files from before a save in which that step failed."""
    for first in itertools.count():
        before, seen = reset(), []

        def hook(done, first=first, seen=seen):
            if done == (error is KeyboardInterrupt):
                seen.append(None)
                if fails(len(seen) - 1, first):
                    raise error

        try:
            save_with(hook, path, external_data, links)
        except (OSError, KeyboardInterrupt):
            yield before
        else:
            assert helpers.load(path) == NEW
        if len(seen) <= first:
            return


either_disk = pytest.mark.parametrize("links", [True, False])
either_layout = pytest.mark.parametrize("external_data", [None, "weights.bin"])


@either_disk
@either_layout
def test_a_failed_step_leaves_the_folder_as_it_was(reset, path, external_data, links):
    error, count = OSError(errno.EIO, "disk fault"), 0
    for before in failures(reset, path, external_data, links, int.__eq__, error):
        assert read_files(path.parent) == before
        count += 1
    assert count >= 4


@either_disk
def test_a_disk_that_fails_for_good_leaves_the_old_model(reset, path, links):
    error, count = OSError(errno.EIO, "disk fault"), 0
    for _ in failures(reset, path, "weights.bin", links, int.__ge__, error):
        assert helpers.load(path) == OLD
        count += 1
    assert count >= 8


def test_an_interrupt_leaves_the_old_files_or_the_new_model(reset, path, folder):
    undone = []
    for before in failures(
        reset, path, "weights.bin", True, int.__eq__, KeyboardInterrupt
    ):
        undone.append(read_files(folder) == before)
        assert undone[-1] or helpers.load(path) == NEW
    # Only the tidying up comes after the point of no return.
    assert undone[0] and undone == sorted(undone, reverse=True)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_an_interrupt_on_any_line_of_the_locking_leaves_no_lock(path, folder):
    tracer = sys.gettrace()
    for line in itertools.count():
        lines = itertools.count()

        def trace(frame, event, _, line=line, lines=lines):
            if frame.f_globals["__name__"].endswith(".files.locking"):
                if event == "line" and next(lines) == line:
                    raise KeyboardInterrupt
                return trace

        sys.settrace(trace)
        try:
            helpers.save(OnnxMl.ModelProto(ir_version=10), path, external_data="w")
            break
        except KeyboardInterrupt:
            assert not list(folder.glob(".saving-*"))
        finally:
            sys.settrace(tracer)
    assert line > 30


@either_disk
@either_layout
def test_a_kill_at_any_moment_leaves_a_whole_model(reset, path, external_data, links):
    reset()
    states = []
    save_with(lambda _: states.append(helpers.load(path)), path, external_data, links)
    assert [state for state, _ in itertools.groupby(states)] == [OLD, NEW]


@pytest.mark.parametrize("name", ["model.onnx", "model.json", "model.textproto"])
def test_a_kill_spares_the_old_model_s_tensors_in_any_field_and_format(folder, name):
    old = models.nested()
    for tensor in models.tensors_in(old):
        tensor.raw_data, tensor.dims[:] = tensor.raw_data[:1024], [256] * len(
            tensor.dims
        )
    helpers.save(models.ours(old), path := folder / name, external_data="weights.bin")
    states, new = [], models.ours(models.finish(old.graph))
    save_with(
        lambda _: states.append(helpers.load(path)), path, "weights.bin", True, new
    )
    assert [state for state, _ in itertools.groupby(states)] == [models.ours(old), new]


def test_a_kill_does_not_make_the_old_model_take_another_s_weights(path, tmp_path):
    helpers.save(OLD, path, external_data="w")
    models.by_us(models.adder(7), tmp_path / "other.onnx")
    (tmp_path / "w").replace(path.with_name("w"))

    def look(_):
        with contextlib.suppress(ValueError):
            assert helpers.load(path) == NEW

    save_with(look, path, "w", True)


@either_layout
def test_a_write_that_runs_out_of_room_changes_nothing(reset, path, external_data):
    before, limit = reset(), resource.getrlimit(resource.RLIMIT_FSIZE)
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN
    with pytest.raises(OSError, match="too large"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, limit[1]))
        try:
            helpers.save(NEW, path, external_data=external_data)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    assert read_files(path.parent) == before


@either_layout
def test_new_data_is_synced_before_it_replaces_a_file(
    reset, path, external_data, monkeypatch
):
    reset()
    synced, replaced, replace = set(), [], os.replace

    def watched(source, target):
        replaced.append(os.stat(source).st_ino in synced)
        replace(source, target)

    monkeypatch.setattr(os, "fsync", lambda file: synced.add(os.fstat(file).st_ino))
    monkeypatch.setattr(os, "replace", watched)
    helpers.save(NEW, path, external_data=external_data)
    assert replaced and all(replaced)


def test_a_damaged_old_model_does_not_stop_a_save(path, folder):
    helpers.save(OLD, path, external_data="weights.bin")
    path.write_bytes(b"\xff\xff")
    helpers.save(NEW, path, external_data="weights.bin")
    assert models.read_with_onnx(path) == models.adder(2)
