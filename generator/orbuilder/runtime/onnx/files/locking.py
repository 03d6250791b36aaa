"""Makes the saves of one file take turns, among threads and processes.

A lock is a file beside the one that it guards, and its last holder removes it. The
system releases the lock of a process that dies. Loads take none.
"""

from __future__ import annotations

import contextlib
import errno
import os
import sys
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

from .locations import is_at, real

if sys.platform == "win32":
    import msvcrt

    def _acquire(file: BinaryIO) -> None:
        while True:
            try:
                return msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
            except OSError as error:
                # Windows stops waiting after ten seconds, with this error.
                if error.errno != errno.EDEADLOCK:
                    return

    def _unlock(file: BinaryIO) -> None:
        msvcrt.locking(file.fileno(), msvcrt.LK_UNLCK, 1)

    def _remove_if_free(path: Path) -> None:
        # This fails, as it should, if another save has the file open.
        path.unlink()

else:
    import fcntl

    def _acquire(file: BinaryIO, flags: int = 0) -> None:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | flags)
        except OSError as error:
            if error.errno == errno.EBADF:
                complaint = "cannot lock another user's file; delete it if no save runs"
                raise PermissionError(errno.EACCES, complaint, file.name) from None
            # Any error but a busy lock means that the drive has no locks.
            if isinstance(error, BlockingIOError):
                raise

    def _unlock(file: BinaryIO) -> None:
        # Closing is not enough, since a forked child may share the file.
        fcntl.flock(file, fcntl.LOCK_UN)

    def _remove_if_free(path: Path) -> None:
        with _open_existing(path) as file:
            _acquire(file, fcntl.LOCK_NB)
            if is_at(file, path):
                path.unlink()
            _unlock(file)


def run_locked(files: Iterable[Path], action: Callable[[], None]) -> None:
    """Call `action` while no other save is replacing any of these files."""
    # All saves lock in one order, so that no two wait for each other.
    paths = sorted(set(map(_lock_for, files)))
    opened: list[BinaryIO] = []
    try:
        for path in paths:
            _lock(path, opened)
        action()
        _release(paths, opened)
    except BaseException:
        # Not `finally`, so that this also finishes a release that Ctrl-C interrupted.
        _release(paths, opened)
        raise


def _lock_for(file: Path) -> Path:
    name = zlib.crc32(os.fsencode(file.name.casefold()))
    return real(file.parent) / f".saving-{name:08x}.lock"


def _lock(path: Path, opened: list[BinaryIO]) -> None:
    while True:
        try:
            opened.append(path.open("xb"))
            # NFS locks only a file that is open for writing, whichever user waits.
            with contextlib.suppress(OSError, AttributeError):
                os.fchmod(opened[-1].fileno(), 0o666)
        except FileExistsError:
            try:
                opened.append(_open_existing(path))
            except FileNotFoundError:
                continue
        _acquire(opened[-1])
        if is_at(opened[-1], path):
            return
        # Its last holder has removed this file, so the lock on it guards nothing.
        opened.pop().close()


def _release(paths: list[Path], opened: list[BinaryIO]) -> None:
    for file in opened:
        with contextlib.suppress(OSError, ValueError):
            _unlock(file)
        file.close()
    for path in paths:
        with contextlib.suppress(OSError):
            _remove_if_free(path)


def _open_existing(path: Path) -> BinaryIO:
    if path.is_symlink():
        raise FileExistsError(errno.EEXIST, "a link is in the way of a lock", str(path))
    try:
        return path.open("r+b")
    except PermissionError:
        return path.open("rb")
