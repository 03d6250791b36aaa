"""Finds out which models name a file, and so what a save may do to it."""

from __future__ import annotations

import contextlib
import errno
import os
from pathlib import Path
from typing import Final

from . import naming
from .folder import Extent, Folder
from .locations import leads_to, real
from .references import Reference

_NO_FILE: Final = (errno.ENOENT, errno.ELOOP, errno.ENOTDIR)

_Models = dict[Path, set[Reference]]
"""The references of each model, by its path."""


def to_keep(
    target: Path, location: str | None, own: set[Reference], folder: Folder
) -> list[Extent]:
    """What must survive of the weights file when a model is saved at `target`.

    That is nothing, or else the whole file and then the tensors known to lie in it.
    This raises if the save would write into a file that it must not.
    """
    file, saved = target.parent / (location or target.name), {target: own}
    if _leading_to(target, saved):
        raise ValueError(f"cannot save onto {target}: it holds the model's weights")
    if not (target.exists() or file.exists()):
        return []
    neighbours, is_unsure = _neighbours(target, file)
    if _leading_to(target, neighbours):
        complaint = "cannot save over a file that holds another model's weights"
        raise FileExistsError(errno.EEXIST, complaint, str(target))
    if location is None or not file.exists():
        return []
    replaced, others = [], _leading_to(file, neighbours) + _leading_to(file, saved)
    with contextlib.suppress(OSError):
        replaced = _leading_to(file, {target: naming.in_file(target)})
    if replaced and not (others or is_unsure):
        return []
    whole = folder.whole(location)
    ranges = {entry[:2] for entry in folder.index_of(whole.path)}
    ranges.update((at.offset, at.length or 0) for at in replaced + others)
    if not ranges:
        complaint = (
            "external_data names a file that holds no model's weights; choose another"
            " name, or delete it"
        )
        raise FileExistsError(errno.EEXIST, complaint, str(file))
    inside = sorted(each for each in ranges if sum(each) <= whole.length)
    return [whole, *(Extent(whole.path, *each) for each in inside)]


def _neighbours(target: Path, file: Path) -> tuple[_Models, bool]:
    """The models that outlive the save, and whether there may be more.

    A location cannot lead upwards, so they lie beside the two files or above them.
    """
    near = {real(target.parent), real(file.parent), real(file).parent}
    replaced = real(target.parent) / target.name
    found, is_unsure = {}, False
    for home in near.union(*(each.parents for each in near)):
        with contextlib.suppress(OSError):
            for entry in list(os.scandir(home)):
                if entry.name.startswith(".saving-") or entry.path == str(replaced):
                    continue
                try:
                    named = entry.is_file() and naming.in_file(entry.path)
                    if named and real(entry) != replaced:
                        found[Path(entry)] = named
                except OSError as error:
                    is_unsure |= home in near and error.errno not in _NO_FILE
    return found, is_unsure


def _leading_to(file: Path, models: _Models) -> list[Reference]:
    found = []
    for path, every in models.items():
        names = {at.location for at in every}
        names = {name for name in names if leads_to(path.parent / name, file)}
        found += [at for at in every if at.location in names]
    return found
