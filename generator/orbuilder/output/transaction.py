"""Applies changes to output folders: all of them or, on any failure, none."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..errors import InputError
from .letter_case import differences
from .plan import Change, State

_STAGING_PREFIX = ".orbuilder-staging-"
_STAGED = re.compile(r"\d+\.(new|old)")
# A run stages for a moment. A younger folder may be that of a run beside this one.
_ABANDONED_SECONDS = 60


def apply(changes: Mapping[Path, Sequence[Change]]) -> None:
    """Every file is written aside first. Only renames then remain, and are undone."""
    located = [(root, change) for root in changes for change in changes[root]]
    foreign = [str(root / c.found) for root, c in located if c.state is State.FOREIGN]
    if foreign:
        raise InputError(
            f"{', '.join(foreign)}: not written by orbuilder, so not overwritten;"
            " move it away, or choose another output folder"
        )
    for root in changes:
        _remove_abandoned_staging(root)
    with contextlib.ExitStack() as cleanup, contextlib.ExitStack() as undo:
        staging = {}
        for root in (root for root in changes if changes[root]):
            _make_folders(root, cleanup)
            staging[root] = Path(tempfile.mkdtemp(prefix=_STAGING_PREFIX, dir=root))
            cleanup.callback(shutil.rmtree, staging[root], ignore_errors=True)
        moves = []
        for index, (root, change) in enumerate(located):
            target = root / change.path
            new, old = staging[root] / f"{index}.new", staging[root] / f"{index}.old"
            if change.new is not None:
                _make_folders(target.parent, cleanup)
                new.write_text(change.new, "utf-8", newline="\n")
            if change.old is not None:
                try:
                    shutil.copy2(target, old)
                except FileNotFoundError:
                    if change.new is not None:
                        raise
                    continue  # A run beside this one has removed it.
            moves.append((change, target, new, old))
        replacing = [new for change, _, new, _ in moves if change.old and change.new]
        for folder in staging.values():
            _flush([new for new in replacing if new.parent == folder])
        renames = {
            root / found: root / wanted
            for root, change in located
            for found, wanted in differences(change.found, change.path)
        }
        for found, wanted in renames.items():
            undo.callback(os.rename, wanted, found)
            os.rename(found, wanted)
        for change, target, new, old in moves:
            # Registered first, so that an interrupt between the two steps is undone.
            if change.old is None:
                undo.callback(target.unlink, missing_ok=True)
            else:
                undo.callback(os.replace, old, target)
            if change.new is None:
                target.unlink(missing_ok=True)
            else:
                os.replace(new, target)
        undo.pop_all()
    for root, change in located:
        _tidy(root, root / change.found)


def _flush(files: Sequence[Path]) -> None:
    """Put on the disk what will replace a file, or a power cut could leave neither."""
    for path in files:
        with path.open("r+b") as file:
            os.fsync(file.fileno())
            if sys.platform == "darwin" and path == files[-1]:
                import fcntl

                # There fsync stops at the drive's cache. One call empties all of it,
                # on the file systems that have the call.
                with contextlib.suppress(OSError):
                    fcntl.fcntl(file.fileno(), fcntl.F_FULLFSYNC)


def _remove_abandoned_staging(root: Path) -> None:
    """What a run that was killed outright had no chance to remove."""
    for folder in root.glob(f"{_STAGING_PREFIX}*"):
        with contextlib.suppress(OSError):
            age = time.time() - folder.stat().st_mtime
            if age > _ABANDONED_SECONDS and not folder.is_symlink():
                for file in list(folder.iterdir()):
                    if _STAGED.fullmatch(file.name):
                        file.unlink()
                folder.rmdir()


def _make_folders(folder: Path, cleanup: contextlib.ExitStack) -> None:
    """Make the folder, and have it removed again if it ends up empty."""
    if not folder.exists() and folder != folder.parent:
        _make_folders(folder.parent, cleanup)
        # `new/..` is there as soon as `new` is, and another run may be at work too.
        with contextlib.suppress(FileExistsError):
            folder.mkdir()
            cleanup.callback(_remove_if_empty, folder)


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()


def _tidy(root: Path, path: Path) -> None:
    # Python trusts bytecode whose source has the same size and second of change.
    cache = path.parent / "__pycache__"
    if path.suffix == ".py" and cache.is_dir() and not cache.is_symlink():
        for bytecode in cache.glob(f"{path.stem}.*.pyc"):
            bytecode.unlink(missing_ok=True)
    if not path.exists():
        _remove_if_empty(cache)
        for folder in path.relative_to(root).parents[:-1]:
            _remove_if_empty(root / folder)
