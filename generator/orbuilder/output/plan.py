"""Compares what should be in an output folder with what is."""

from __future__ import annotations

import enum
import os
import stat
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ..errors import InputError
from . import lists, stamp
from .letter_case import LetterCase, differences


class State(enum.StrEnum):
    MISSING = "missing"
    STALE = "stale"
    """As we wrote it, but the schema has changed since."""
    EDITED = "edited"
    CONFLICTED = "conflicted"
    FOREIGN = "not ours"


@dataclass(frozen=True)
class Change:
    path: str
    state: State
    old: str | None
    new: str | None
    """None if the file is no longer generated."""
    found: str
    """The path as the disk spells it, which may be in another case."""


def plan(root: Path, files: Mapping[str, str], check: bool = False) -> list[Change]:
    """The changes in a safe order: that of `files`, and then the removals.

    A check lets a list pass in any order that a merge has left it in.
    """
    _require_room(root, files)
    changes = []
    cases, kept = LetterCase(root), set()
    for path, text in files.items():
        found = cases.on_disk(path)
        kept.add(found)
        old, new = stamp.read(root / path), stamp.stamped(path, text)
        if old != new or found != path:
            state = _state(old, path, found)
            if check and old and found == path and lists.are_alike(path, old, new):
                continue
            if state is State.EDITED and old and lists.is_doubled(path, old, new):
                state = State.CONFLICTED
            # The package works without ours, so users may have one of their own.
            if not (path == lists.ATTRIBUTES and state is State.FOREIGN):
                changes.append(Change(path, state, old, new, found))
    for path in _leftovers(root, kept):
        old = stamp.read(root / path)
        if old is not None and stamp.is_ours(path, old):
            changes.append(Change(path, _state(old, path), old, None, path))
    _require_own_folders(root, changes)
    return changes


def _state(old: str | None, *paths: str) -> State:
    if old is None:
        return State.MISSING
    for path in paths:
        if stamp.is_ours(path, old):
            if not stamp.is_edited(path, old):
                return State.STALE
            return State.CONFLICTED if stamp.is_conflicted(old) else State.EDITED
    return State.FOREIGN


def _require_own_folders(root: Path, changes: Sequence[Change]) -> None:
    """Only a folder that holds a file of ours may be given another case."""
    held = [c.found for c in changes if c.state not in (State.MISSING, State.FOREIGN)]
    folders = {str(each) for path in held for each in PurePosixPath(path).parents}
    for change in changes:
        for found, wanted in differences(change.found, change.path):
            if wanted != change.path and found not in folders:
                raise InputError(
                    f"{root / found} is in the way of the folder {root / wanted},"
                    " as this disk ignores case"
                )


def _require_room(root: Path, paths: Collection[str]) -> None:
    folders: set[str] = set()
    for path in paths:
        parts = path.split("/")
        if not parts[0] or ".." in parts:
            raise InputError(f"{path} would lie outside {root}")
        folders.update("/".join(parts[:end]) for end in range(len(parts)))
    for path in (*sorted(folders), *paths):
        try:
            # The output folder itself may be a link.
            mode = (root / path).stat(follow_symlinks=not path).st_mode
        except (FileNotFoundError, NotADirectoryError):
            continue
        if stat.S_ISLNK(mode):
            raise InputError(
                f"{root / path} is a link, which could lead outside {root}"
            )
        if stat.S_ISDIR(mode) != (path in folders):
            kind = "folder" if path in folders else "file"
            raise InputError(f"{root / path} is in the way of a {kind} of that name")


def _leftovers(root: Path, files: Collection[str]) -> Iterator[str]:
    """Other files of the same kinds, so bindings and a site can share a folder."""
    suffixes = tuple({os.path.splitext(path)[1] for path in files} - {""})
    for parent, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        prefix = "".join(f"{part}/" for part in Path(parent).parts[len(root.parts) :])
        for path in sorted(prefix + name for name in names if name.endswith(suffixes)):
            if path not in files and not (root / path).is_symlink():
                yield path
