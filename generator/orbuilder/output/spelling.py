"""Finds how a disk that ignores case, as on Windows and macOS, spells a path.

Python's imports do not ignore it there, so a name that changes only its case must be
changed on the disk too.
"""

from __future__ import annotations

import functools
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath


class Spellings:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._names = functools.cache(lambda folder: set(os.listdir(folder)))

    def on_disk(self, path: str) -> str:
        """The path, with each part that exists spelled as its folder lists it."""
        found = PurePosixPath()
        for part in path.split("/"):
            folder = self._root / found
            if (folder / part).exists() and part not in self._names(folder):
                alike = (n for n in self._names(folder) if n.lower() == part.lower())
                part = next(alike, part)
            found /= part
        return str(found)


def differences(found: str, path: str) -> Iterator[tuple[str, str]]:
    """Both spellings of each folder or file that has two, the outermost first."""
    have, want = found.split("/"), path.split("/")
    for end in range(1, len(want) + 1):
        if have[end - 1] != want[end - 1]:
            yield "/".join(have[:end]), "/".join(want[:end])
