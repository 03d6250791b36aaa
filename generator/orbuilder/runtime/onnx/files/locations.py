"""Decides where the location that a tensor names may lead.

A model's author chooses the location, and can ship links beside the model. So it must
stay in the model's folder, or where the caller or a download cache vouches for it.
"""

from __future__ import annotations

import functools
import ntpath
import os
from pathlib import Path
from typing import Any, BinaryIO, Final

from ..hints import StrPath

_STORE_MARKER: Final = ".huggingface-shared-blobs"
_INSIDE: Final = "must stay inside the model's folder"


def resolve(location: str, folder: StrPath, trusted: list[Path]) -> str:
    """The file that a location leads to, which need not exist.

    Its path is free of links if the model's folder is. `trusted` has the other real
    folders and files that a link may lead to.
    """
    is_beside, path = _is_beside(location), os.path.join(folder, location)
    if is_beside and not os.path.islink(path):
        return path
    file, home = real(path), real(folder)
    if any(map(file.is_relative_to, [home, *trusted])) or _is_cached(Path(path), home):
        return str(file)
    raise ValueError(
        f"the location {location!r} {_INSIDE}, but a link leads it to {file}; if you"
        " trust that place, name it as trusted_folder"
    )


def _is_cached(link: Path, home: Path) -> bool:
    """Whether this is a download of the same repository in Hugging Face's cache.

    There, `REPO/snapshots/REV/NAME` links to a file in `REPO/blobs`, which may link on
    to a store beside `REPO`. Neither folder counts if it is itself a link.
    """
    if not link.is_symlink():
        return False
    first_stop = real((link.parent / link.readlink()).parent)
    repository, last_stop = first_stop.parent, real(link).parent
    if first_stop.name != "blobs" or repository / "snapshots" not in home.parents:
        return False
    store = repository.parent / "blobs"
    in_store = last_stop.parent == store and (store / _STORE_MARKER).is_file()
    return in_store or last_stop == first_stop


@functools.lru_cache
def _is_beside(location: str) -> bool:
    """Whether it is a plain name. This raises if it spells a way out of the folder."""
    # Windows' rules apply everywhere, so that all systems refuse alike. The one
    # exception is a name like `w:0`, which only Windows reads as a drive.
    spelt = location.replace("\\", "/")
    rest = ntpath.splitdrive(spelt)[1]
    is_absolute = "/" in (spelt[:1], rest[:1]) or os.path.splitdrive(location)[0]
    if is_absolute or ".." in rest.split("/"):
        raise ValueError(
            f"the location {location!r} {_INSIDE}: it cannot be absolute or contain"
            " '..'"
        )
    if set(spelt.split("/")) <= {"", "."} or "\0" in location:
        raise ValueError(f"the location {location!r} names no file")
    return "/" not in spelt


def path_of(file: Any) -> Path | None:
    """The path of a file object, or None if it is no file on disk under its `name`."""
    try:
        path = Path(file.name)
        return path if path.is_file() and is_at(file, path) else None
    except (AttributeError, TypeError, OSError, ValueError):
        return None


def is_at(file: BinaryIO, path: Path) -> bool:
    """Whether the open file still has that name."""
    try:
        return os.path.samestat(os.fstat(file.fileno()), path.stat())
    except FileNotFoundError:
        return False


def leads_to(path: Path, file: Path) -> bool:
    # Unlike `Path.exists`, this takes any text that a model may give as a location.
    return os.path.exists(path) and file.exists() and path.samefile(file)


def trusting(folder: StrPath | None) -> list[Path]:
    """A caller's `trusted_folder`, as `resolve` takes it."""
    return [] if folder is None else [real(folder)]


def real(path: StrPath) -> Path:
    # Unlike `Path.resolve`, this leaves a loop of links for `open` to report.
    return Path(os.path.realpath(path))
