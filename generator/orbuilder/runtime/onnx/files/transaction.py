"""Replaces files by renaming finished ones over them, and undoes that on failure.

No file is ever written in place, so a mapping of the old one stays valid.
"""

from __future__ import annotations

import contextlib
import io
import os
import shutil
import stat
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO, Final, Self

_STRIDE: Final = 4 * 1024 * 1024


class _EagerFile(io.FileIO):
    """Starts the disk on each large write, so that the final sync has little left."""

    def write(self, data: Any, /) -> int:
        size = super().write(memoryview(data)[:_STRIDE])
        if sys.platform == "linux" and size >= _STRIDE // 16:
            # On pages that are not yet on disk, this only starts the writing.
            start = self.tell() - size
            os.posix_fadvise(self.fileno(), start, size, os.POSIX_FADV_DONTNEED)
        return size


class Transaction:
    def __init__(self) -> None:
        self._scratch: list[Path] = []
        self._undo: list[tuple[Path, Path | None]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, _: object) -> None:
        if error is not None:
            try:
                self._roll_back()
            except OSError as second:
                left = ", ".join(str(p) for p in self._scratch if os.path.lexists(p))
                error.add_note(
                    f"Undoing the save failed too ({second}). Keep these files until a"
                    f" save succeeds, since they hold the old data: {left}"
                )
                return
        for path in self._scratch:
            with contextlib.suppress(OSError):
                path.unlink()

    def stage(
        self,
        target: Path,
        write: Callable[[BinaryIO], object],
        like: Path | None = None,
        sync: bool = True,
    ) -> Path:
        """A complete file beside `target`, with its permissions or `like`'s."""
        staged = self._name_beside(target)
        like = like or target
        old = like.stat() if like.exists() else None
        # The file that it replaces may be private, so it starts out private too.
        mode = 0o666 if old is None else 0o600
        kind = _EagerFile if sync else io.FileIO
        raw = kind(staged, "xb", opener=lambda p, f: os.open(p, f, mode))
        with io.BufferedWriter(raw) as file:
            write(file)
            file.flush()
            if old is not None:
                _copy_permissions(old, staged)
            if sync:
                _sync(file.fileno())
        return staged

    def alias(self, path: Path) -> Path:
        """A second name for what is now at `path`, until the transaction ends."""
        alias = self._name_beside(path)
        try:
            os.link(path, alias, follow_symlinks=False)
        except OSError:
            # FAT and many network drives have no hard links.
            shutil.copy2(path, alias, follow_symlinks=False)
            _sync_path(alias)
        return alias

    def replace(self, staged: Path, target: Path) -> None:
        """A rename that is undone if the transaction fails."""
        backup = self.alias(target) if os.path.lexists(target) else None
        # This is noted first, because an interrupt can arrive just after the rename.
        self._undo.append((target, backup))
        rename(staged, target)

    def _roll_back(self) -> None:
        for target, backup in reversed(self._undo):
            if backup is None:
                target.unlink(missing_ok=True)
            elif not os.path.samestat(backup.lstat(), target.lstat()):
                rename(backup, target)

    def _name_beside(self, path: Path) -> Path:
        self._scratch.append(path.with_name(f".saving-{os.urandom(8).hex()}"))
        return self._scratch[-1]


def rename(source: Path, target: Path) -> None:
    os.replace(source, target)
    # Syncing the folder makes renames reach the disk in order.
    _sync_path(target.parent)


def _sync_path(path: Path) -> None:
    # Not every system can sync a folder, or a file that is open for reading.
    with contextlib.suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # There, `fsync` stops at the drive's cache. Network drives offer nothing more.
        with contextlib.suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _copy_permissions(old: os.stat_result, path: Path) -> None:
    if sys.platform != "win32":
        # A user who may not change a file's owner may still change its group.
        for owner, group in (-1, old.st_gid), (old.st_uid, -1):
            with contextlib.suppress(OSError):
                os.chown(path, owner, group)
    os.chmod(path, stat.S_IMODE(old.st_mode))
