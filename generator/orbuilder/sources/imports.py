"""Decides which file each import means, and so what each file is called."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from .discovery import common_folders
from .text import imports_in, read_schema


@dataclass(frozen=True)
class SearchPath:
    """The files to compile, and where their imports come from. Paths are absolute."""

    files: Sequence[Path]
    roots: Sequence[Path]
    includes: Collection[Path] = ()
    """The roots that the user gave for imports."""
    hidden: Collection[str] = ()
    """Names that are an extern's, though a root that we guessed has such a file."""

    def root_of(self, name: str) -> Path | None:
        return None if name in self.hidden else root_of(name, self.roots)

    @functools.cached_property
    def imports(self) -> list[tuple[Path, str, Path | None]]:
        """Each import that protoc will follow: its file, its name, and any root."""
        found = []
        pending, seen = list(self.files), set(self.files)
        for path in pending:
            for name in imports_in(read_schema(path)):
                root = self.root_of(name)
                found.append((path, name, root))
                if root and root / name not in seen:
                    seen.add(root / name)
                    pending.append(root / name)
        return found

    @property
    def imported(self) -> dict[str, Path]:
        return {name: root / name for _, name, root in self.imports if root}

    @property
    def missing(self) -> dict[str, Path]:
        """The names that no root supplies, each with a file that imports it."""
        return {name: path for path, name, root in self.imports if not root}

    def doubts(self) -> Iterator[str]:
        """A warning for each import that passes over a nearer file of the same name.

        protoc knows one file by each name. Where only our own choice of roots would
        hand one folder the file of an unrelated one, that is an error.
        """
        above = _Above()
        for path, name, root in self.imports:
            nearest = root_of(name, above(path, name))
            if root is None or nearest is None or nearest == root:
                continue
            if root in self.includes and nearest not in self.roots:
                continue
            taken, passed = root / name, nearest / name
            if taken.read_bytes() == passed.read_bytes():
                continue
            if root not in self.includes and not path.is_relative_to(root):
                raise InputError(
                    f'{path}: import "{name}" could mean {passed} or {taken}; import'
                    " each by a path that tells them apart, or generate each folder by"
                    " itself"
                )
            yield f'{path}: import "{name}" gives {taken}, not {passed}'


def search_path(
    files: Sequence[Path],
    folders: Sequence[Path],
    includes: Sequence[Path],
    last: Sequence[Path] = (),
    provided: Collection[str] = (),
) -> SearchPath:
    """After the folders given with -I come those that the imports point to, then the
    named folders, the common folder of any files that are still left out, and `last`.

    What an extern has `provided` is not taken from a root that is only a guess.
    """
    named, sources = {*includes, *folders, *last}, set(files)

    def is_stray(root: Path, name: str) -> bool:
        return name in provided and root not in named and root / name not in sources

    above = _Above()
    evident: list[Path] = []
    pending, seen = list(files), set(files)
    for path in pending:
        for name in imports_in(read_schema(path)):
            candidates = (
                root
                for root in (*includes, *evident, *folders, *above(path, name))
                if not is_stray(root, name) or _starts_above(path, root, name)
            )
            if root := root_of(name, candidates):
                if root not in (*includes, *evident):
                    evident.append(root)
                if root / name not in seen and not is_stray(root, name):
                    seen.add(root / name)
                    pending.append(root / name)
    roots = [*includes, *sorted(evident, key=lambda root: (-len(root.parts), root))]
    roots += sorted(f for f in folders if not any(map(f.is_relative_to, roots)))
    left = [f.parent for f in files if not any(map(f.is_relative_to, roots))]
    roots = list(dict.fromkeys([*roots, *common_folders(left), *last]))
    hidden = {n for n in provided if (root := root_of(n, roots)) and is_stray(root, n)}
    return SearchPath(files, roots, {*includes, *last}, hidden)


def root_of(name: str, roots: Iterable[Path]) -> Path | None:
    """The first that holds a file of that name."""
    if {"", ".."} & set(re.split(r"[/\\]", name)):
        return None
    return next((root for root in roots if os.path.isfile(f"{root}/{name}")), None)


class _Above:
    """Where a file's import may start, nearest first, as far as its project's root."""

    def __init__(self) -> None:
        self._folders = functools.cache(_folders_above)

    def __call__(self, path: Path, name: str) -> Sequence[Path]:
        if name.startswith("google/protobuf/"):
            return ()  # protoc has Google's own.
        first, slash, _ = name.partition("/")
        return self._folders(path.parent, first if slash else "")


def _folders_above(folder: Path, first: str) -> list[Path]:
    """For the imports whose paths begin with the folder `first`."""
    folders = folder, *folder.parents
    if project := _project(folder):
        return [each for each in folders if each.is_relative_to(project)]
    # Outside any project, the working folder is the only sign of where one ends.
    end = Path.cwd() if Path.cwd() in folders else folder
    own = {each.parent for each in folders if first and each.name == first}
    return [each for each in folders if each.is_relative_to(end) or each in own]


def _project(folder: Path) -> Path | None:
    for mark in (".git", "pyproject.toml"):
        for each in (folder, *folder.parents):
            if os.path.exists(each / mark):
                return each
    return None


def _starts_above(path: Path, root: Path, name: str) -> bool:
    """Whether the import names a folder that the file itself lies in: no accident."""
    return path.parent.is_relative_to(root / name.partition("/")[0])
