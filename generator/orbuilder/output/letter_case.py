"""Finds how a disk that ignores case, as on Windows and macOS, spells a path.

Python's imports do not ignore it there, so a name that changes only its case must be
changed on the disk too.
"""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Iterator
from pathlib import Path


class LetterCase:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._listed = functools.cache(self._list)
        self._folder_on_disk = functools.cache(self.on_disk)

    def on_disk(self, path: str) -> str:
        """The path, with each part that exists spelled as its folder lists it."""
        folder, slash, name = path.rpartition("/")
        folder = folder and self._folder_on_disk(folder)
        alike = self._listed(folder).get(name.lower())
        if alike and name not in alike and (self._root / folder / name).exists():
            name = alike[0]
        return folder + slash + name

    def _list(self, folder: str) -> dict[str, list[str]]:
        """The names in a folder, by their lower case."""
        names: dict[str, list[str]] = {}
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            for name in os.listdir(self._root / folder):
                names.setdefault(name.lower(), []).append(name)
        return names


def differences(found: str, path: str) -> Iterator[tuple[str, str]]:
    """Both names of each folder or file that has two, the outermost first."""
    have, want = found.split("/"), path.split("/")
    for end in range(1, len(want) + 1):
        if have[end - 1] != want[end - 1]:
            yield "/".join(have[:end]), "/".join(want[:end])
