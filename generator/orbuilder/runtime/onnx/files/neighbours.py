"""Finds out which models name a file, and so what a save may do to it."""

from __future__ import annotations

import contextlib
import errno
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Final

from . import naming
from .folder import Extent, Folder
from .index import Index
from .locations import leads_to, real
from .references import Reference

_NO_FILE: Final = (errno.ENOENT, errno.ELOOP, errno.ENOTDIR)


def to_keep(
    location: str, target: Path, own: Iterable[Reference], folder: Folder
) -> list[Extent]:
    """What must survive of the weights file when a model is saved at `target`.

    That is nothing, or else the whole file and then the tensors known to lie in it.
    """
    file = target.parent / location
    if not file.exists():
        return []
    replaced = _leading_to(file, _stored(target) or (), target.parent)
    others, is_unsure = _of_others(file, target)
    others += _leading_to(file, own, target.parent)
    if replaced and not (others or is_unsure):
        return []
    whole = folder.whole(location)
    listed = [entry[:2] for entry in Index(folder, whole.path).entries()]
    if not (replaced or others or listed):
        complaint = (
            "external_data names a file that holds no model's weights; choose another"
            " name, or delete it"
        )
        raise FileExistsError(errno.EEXIST, complaint, str(file))
    ranges = {*listed, *((at.offset, at.length or 0) for at in replaced + others)}
    inside = sorted(each for each in ranges if sum(each) <= whole.length)
    return [whole, *(Extent(whole.path, *each) for each in inside)]


def require_unnamed(target: Path, own: Iterable[Reference]) -> None:
    """Refuse to save a model over its own weights, or over another's."""
    if _leading_to(target, own, target.parent):
        raise ValueError(f"cannot save onto {target}: it holds the model's weights")
    if target.exists() and _stored(target) is None and _of_others(target, target)[0]:
        complaint = "cannot save over a file that holds another model's weights"
        raise FileExistsError(errno.EEXIST, complaint, str(target))


def _stored(path: Path) -> set[Reference] | None:
    with contextlib.suppress(OSError):
        return naming.in_file(path)
    return None


def _of_others(file: Path, target: Path) -> tuple[list[Reference], bool]:
    """The references to `file` that outlive the save, and whether there may be more.

    A location cannot lead upwards, so the models lie beside the file or above it.
    """
    near = {real(target.parent), real(file.parent), real(file).parent}
    replaced = real(target.parent) / target.name
    found, is_unsure = [], False
    for home in near.union(*(each.parents for each in near)):
        with contextlib.suppress(OSError):
            for entry in list(os.scandir(home)):
                try:
                    is_file = entry.is_file() and not entry.name.startswith(".saving-")
                    named = is_file and naming.in_file(entry.path)
                except OSError as error:
                    is_unsure |= home in near and error.errno not in _NO_FILE
                    continue
                if named and replaced not in (home / entry.name, real(entry)):
                    found += _leading_to(file, named, home)
    return found, is_unsure


def _leading_to(file: Path, every: Iterable[Reference], home: Path) -> list[Reference]:
    every = list(every)
    names = {n for n in {at.location for at in every} if leads_to(home / n, file)}
    return [each for each in every if each.location in names]
