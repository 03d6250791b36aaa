"""The rules of Windows and macOS, as far as Linux can play them."""

import contextlib
import errno
import fcntl
import os
import subprocess
import sys
from pathlib import Path

import onnx
import pytest

from onnx_builders import helpers
from tests.onnx_helpers import models

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def in_use():
    """The files that this process has mapped or open."""
    maps = Path("/proc/self/maps").read_text().splitlines()
    names = {line.split(maxsplit=5)[-1] for line in maps}
    for descriptor in Path("/proc/self/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            names.add(os.readlink(descriptor))
    return names


@pytest.mark.parametrize("lean", [False, True])
@pytest.mark.parametrize("external_data", [None, "weights.bin", "other.bin"])
def test_no_file_is_in_use_when_it_is_replaced(path, monkeypatch, lean, external_data):
    models.write_pair(models.everywhere(), path)
    path.with_name("copy.onnx").write_bytes(path.read_bytes())
    replace = os.replace

    def as_on_windows(source, target):
        if {os.path.realpath(source), os.path.realpath(target)} & in_use():
            raise PermissionError(errno.EACCES, "the file is in use", str(target))
        replace(source, target)

    monkeypatch.setattr(os, "replace", as_on_windows)
    model = helpers.load(path, external_data=not lean)
    helpers.save(model, path, external_data=external_data)
    assert helpers.load(path) == models.ours(models.everywhere())
    path.with_name("copy.onnx").unlink()
    name = external_data or ("weights.bin" if lean else None)
    with pytest.raises(PermissionError):
        helpers.save(helpers.load(path, mapped=True), path, external_data=name)


@pytest.mark.parametrize("supported", [True, False])
def test_on_macos_the_drive_is_asked_to_flush(path, monkeypatch, supported):
    models.write_pair(models.adder(1), path)
    flushed, synced = set(), set()

    def control(descriptor, command):
        assert command == 51
        if not supported:
            raise OSError(errno.ENOTSUP, "a network drive")
        flushed.add(os.fstat(descriptor).st_ino)

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
        patch.setattr(fcntl, "fcntl", control)
        patch.setattr(os, "fsync", lambda file: synced.add(os.fstat(file).st_ino))
        helpers.save(models.ours(models.adder()), path, external_data="weights.bin")
    files = {file.stat().st_ino for file in (path.parent, *path.parent.iterdir())}
    assert files <= (flushed if supported else synced)


def test_a_drive_without_locks_can_be_saved_to(path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "no locks")

    monkeypatch.setattr(fcntl, "flock", refuse)
    helpers.save(models.ours(models.adder()), path, external_data="w")
    assert sorted(os.listdir(path.parent)) == ["model.onnx", "w"]


def test_a_lock_that_was_left_behind_is_opened_for_writing(path, monkeypatch):
    """NFS gives an exclusive lock on no other file."""
    model, flock, modes = models.ours(models.adder()), fcntl.flock, set()
    with monkeypatch.context() as killed:
        killed.setattr(Path, "unlink", lambda *_: None)
        helpers.save(model, path)
    (lock,) = path.parent.glob("*.lock")
    assert lock.stat().st_mode & 0o222 == 0o222

    def watched(file, operation):
        modes.add(fcntl.fcntl(file, fcntl.F_GETFL) & os.O_ACCMODE)
        flock(file, operation)

    monkeypatch.setattr(fcntl, "flock", watched)
    helpers.save(model, path)
    assert modes and os.O_RDONLY not in modes
    assert os.listdir(path.parent) == ["model.onnx"]


def test_mapped_loads_leave_half_of_macos_s_file_descriptors(path):
    weights = [models.floats(f"w{n}", n, size=16 * 1024) for n in range(150)]
    model = onnx.ModelProto(graph=onnx.GraphProto(initializer=weights))
    onnx.save(model, path, save_as_external_data=True, all_tensors_to_one_file=False)
    script = """
import mmap, resource, sys
from onnx_builders import helpers
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
for _ in range(2):
    kept = None
    kept = [helpers.load(sys.argv[1], mapped=True) for _ in range(3)]
    assert kept[0] == kept[2] == helpers.load(sys.argv[1])
    assert isinstance(kept[0].graph.initializer[99].getRawDataView().obj, mmap.mmap)
    [file.close() for file in [open(sys.argv[1]) for _ in range(120)]]
"""
    command = [sys.executable, "-c", script, path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
