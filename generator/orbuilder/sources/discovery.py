"""Finds the schema files in what the user names."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path, PurePath
from typing import TypeVar

from ..errors import InputError, suggestion

P = TypeVar("P", bound=PurePath)


def absolute(path: Path) -> Path:
    # Links are not resolved: a linked file is imported under the link's name.
    return Path(os.path.abspath(path))


def is_schema(path: PurePath) -> bool:
    return path.suffix.lower() in (".proto", ".proto3")


def require_existing(path: Path) -> None:
    if not path.exists():
        siblings = os.listdir(path.parent) if path.parent.is_dir() else []
        raise InputError(
            f"{path}: no such file or folder{suggestion(path.name, siblings)}"
        )


def schema_files(folder: Path, skip: Callable[[Path], bool]) -> list[Path]:
    """The schemas at any depth, but not in hidden folders such as `.venv`."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        found += [p for p in paths if is_schema(p) and not skip(p)]
    if not found:
        raise InputError(f"{folder}: no .proto or .proto3 file in this folder")
    return sorted(found)


def common_folders(folders: Iterable[P]) -> list[P]:
    """The deepest folder that holds them all: on Windows, one for each drive."""
    by_drive: dict[PurePath, list[P]] = defaultdict(list)
    for folder in folders:
        by_drive[type(folder)(folder.anchor)].append(folder)
    return [
        next(
            candidate
            for candidate in (group[0], *group[0].parents)
            if all(each.is_relative_to(candidate) for each in group)
        )
        for group in by_drive.values()
    ]
