"""Finds what other models use of a weights file that is about to be replaced."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final

from ..backend import DecodeError
from . import references
from .folder import Extent, Folder, Version
from .loading import read_model
from .locations import Locations, leads_to, real

_WORTH_MAPPING: Final = 16 * 1024 * 1024

_locations: Final[dict[Path, tuple[Version, frozenset[str]]]] = {}
"""What each model names, so that saving many to one folder parses each only once."""


def used_by_others(file: Path, target: Path, cls: Any) -> Iterator[Extent]:
    """The extents of the real `file` that belong to models other than `target`.

    Those are the files beside either whose names end in `.onnx`, or as `target`'s does.
    """
    if not file.exists():
        return
    replaced = real(target.parent) / target.name
    for home in {replaced.parent, file.parent}:
        for path in _files_in(home, {".onnx", target.suffix.casefold()}):
            if path not in (replaced, file) and not _is_link(path, replaced):
                # A file that cannot be loaded has no weights to lose.
                with contextlib.suppress(OSError, DecodeError):
                    yield from _extents(path, file, cls)


def _files_in(folder: Path, suffixes: set[str]) -> list[Path]:
    try:
        names = os.listdir(folder)
    except PermissionError:
        return []
    return [
        folder / name
        for name in names
        if os.path.splitext(name)[1].casefold() in suffixes
        and not name.startswith(".saving-")
    ]


def _is_link(path: Path, target: Path) -> bool:
    return path.is_symlink() and real(path) == target


def _extents(path: Path, file: Path, cls: Any) -> Iterator[Extent]:
    if not path.is_file():
        return
    version = Version.of(path.stat())
    known, names = _locations.get(path, (None, frozenset()))
    if known == version and not any(
        leads_to(path.parent / name, file) for name in names
    ):
        return
    model = read_model(path, cls, mapped=version.size >= _WORTH_MAPPING)
    tensors = references.external_tensors(model)
    names = frozenset(map(references.location_of, tensors))
    _locations[path] = version, names
    shared = {name for name in names if leads_to(path.parent / name, file)}
    with Folder(path, Locations(path.parent, [file])) as folder:
        for tensor in tensors:
            if references.location_of(tensor) in shared:
                with contextlib.suppress(ValueError):
                    yield folder.find(tensor)
