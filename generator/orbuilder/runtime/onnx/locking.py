"""Makes the saves of one file take turns, among threads and processes.

A lock is a file beside the one that it guards, and its holder removes it. The system
releases the lock of a process that dies. Loads take none.
"""

from __future__ import annotations

import contextlib
import errno
import os
import sys
import zlib
from collections.abc import Generator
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
                # It gives up after ten seconds.
                if error.errno != errno.EDEADLOCK:
                    return

    def _release(file: BinaryIO, path: Path) -> None:
        with contextlib.suppress(OSError):
            msvcrt.locking(file.fileno(), msvcrt.LK_UNLCK, 1)
        file.close()
        # This fails, as it should, if the next save has the file open.
        with contextlib.suppress(OSError):
            path.unlink()

else:
    import fcntl

    def _acquire(file: BinaryIO) -> None:
        # Some network drives have no locks.
        with contextlib.suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_EX)

    def _release(file: BinaryIO, path: Path) -> None:
        with contextlib.suppress(OSError):
            path.unlink()
        # Closing is not enough, since a forked child may share the file.
        with contextlib.suppress(OSError):
            fcntl.flock(file, fcntl.LOCK_UN)


@contextlib.contextmanager
def turn_at(*files: Path) -> Generator[None]:
    """Wait until no other save is replacing any of these files."""
    with contextlib.ExitStack() as stack:
        # In one order, so that no two saves wait for each other.
        for path in sorted(set(map(_lock_for, files))):
            stack.enter_context(_holding(path))
        yield


def _lock_for(file: Path) -> Path:
    name = zlib.crc32(os.fsencode(file.name.casefold()))
    return real(file.parent) / f".saving-{name:08x}.lock"


@contextlib.contextmanager
def _holding(path: Path) -> Generator[None]:
    while True:
        with _open(path) as file:
            _acquire(file)
            # Or else its last holder has removed it, and it guards nothing.
            if is_at(file, path):
                try:
                    yield
                finally:
                    _release(file, path)
                return


def _open(path: Path) -> BinaryIO:
    if path.is_symlink():
        raise FileExistsError(errno.EEXIST, "a link is in the way of a lock", str(path))
    try:
        return path.open("ab")
    except PermissionError:
        if not path.exists():
            raise
        # Another user made it.
        return path.open("rb")
