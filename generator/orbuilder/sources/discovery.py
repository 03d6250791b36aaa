"""Finds the schema files in what the user names, and the folders they import from."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path, PurePath
from typing import TypeVar

from ..errors import InputError, suggestion
from .text import imports_in, read_schema

P = TypeVar("P", bound=PurePath)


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


def import_roots(
    files: Sequence[Path], folders: Sequence[Path], includes: Sequence[Path]
) -> list[Path]:
    """The search path, which also decides each file's name. All paths are absolute.

    After the folders given with -I come those that the imports point to, then the
    named folders, and last the common folder of any files that are still left out.
    """
    evident: list[Path] = []
    pending, seen = list(files), set(files)
    for path in pending:
        for name in imports_in(read_schema(path)):
            root = root_of(name, [*includes, *evident, *folders, *_above(path, name)])
            if root is None:
                continue
            if root not in (*includes, *evident):
                evident.append(root)
            if root / name not in seen:
                seen.add(root / name)
                pending.append(root / name)
    roots = [*includes, *sorted(evident, key=_deepest_first)]
    loose = [f for f in folders if not any(map(f.is_relative_to, roots))]
    roots += sorted(loose)
    left = [f.parent for f in files if not any(map(f.is_relative_to, roots))]
    return list(dict.fromkeys([*roots, *common_folders(left)]))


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


def imports_reached(
    files: Sequence[Path], roots: Sequence[Path]
) -> Iterator[tuple[Path, str, Path]]:
    """Each import that protoc will follow: its file, its name, and its root."""
    pending, seen = list(files), set(files)
    for path in pending:
        for name in imports_in(read_schema(path)):
            if root := root_of(name, roots):
                yield path, name, root
                if root / name not in seen:
                    seen.add(root / name)
                    pending.append(root / name)


def missing_imports(files: Sequence[Path], roots: Sequence[Path]) -> set[str]:
    """The names that are imported, at any remove, and that no root has."""
    reached = {
        *files,
        *(root / name for _, name, root in imports_reached(files, roots)),
    }
    names = {name for path in reached for name in imports_in(read_schema(path))}
    return {name for name in names if not root_of(name, roots)}


def doubtful_imports(
    files: Sequence[Path], roots: Sequence[Path], includes: Sequence[Path]
) -> Iterator[str]:
    """A warning for each import that passes over a nearer file of the same name.

    protoc knows one file by each name. Where only our own choice of roots would hand
    one folder the file of an unrelated one, that is an error.
    """
    for path, name, root in imports_reached(files, roots):
        nearest = root_of(name, _above(path, name))
        if nearest is None or nearest == root:
            continue
        if root in includes and nearest not in roots:
            continue
        taken, passed = root / name, nearest / name
        if taken.read_bytes() == passed.read_bytes():
            continue
        if root not in includes and not path.is_relative_to(root):
            raise InputError(
                f'{path}: import "{name}" could mean {passed} or {taken}; import each'
                " by a path that tells them apart, or generate each folder by itself"
            )
        yield f'{path}: import "{name}" gives {taken}, not {passed}'


def root_of(name: str, roots: Iterable[Path]) -> Path | None:
    """The first that holds a file of that name."""
    if {"", ".."} & set(re.split(r"[/\\]", name)):
        return None
    return next((root for root in roots if os.path.isfile(f"{root}/{name}")), None)


def _above(path: Path, name: str) -> Sequence[Path]:
    """Where the file's import may start, nearest first. protoc has Google's own."""
    return () if name.startswith("google/protobuf/") else path.parents


def _deepest_first(path: Path) -> tuple[int, Path]:
    return -len(path.parts), path
