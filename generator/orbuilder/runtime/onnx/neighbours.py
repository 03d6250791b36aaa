"""Decides what must survive of a weights file that a save is about to replace."""

from __future__ import annotations

import bisect
import contextlib
import functools
import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Final

from ..backend import DecodeError
from . import references
from .data_types import raw_size
from .folder import Extent, Folder, WeightsFile
from .loading import read_model
from .locations import leads_to, real

_Span = tuple[int, int]
"""The start and the end of some bytes."""

_WORTH_MAPPING: Final = 16 * 1024 * 1024


def extents_to_keep(
    model: Any, target: Path, location: str, folder: Folder
) -> list[Extent]:
    """The bytes at `location` that a model could read once `model` is at `target`.

    Another model may read any bytes, through keys that we do not know. So while one
    names the file, only the tensors of the model that is replaced may go. A model
    that we cannot read is taken to name it.
    """
    path, cls = folder.locations.resolve(location), type(model)
    if not path.exists():
        return []
    own = _pointing_at(path, model, target.parent)
    homes = {real(target.parent), real((target.parent / location).parent), path.parent}
    stored = [_stored_in(m, path, cls) for m in _models_in(homes, target, path)]
    others = [tensor for each in stored for tensor in each or ()]
    is_shared = bool(others) or None in stored
    if not (own or is_shared):
        return []
    file = folder.file_at(location)
    spans = {_span_of(tensor, file.version.size) for tensor in own + others}
    if is_shared or any(map(references.foreign_entries, own)):
        replaced = []
        for tensor in _stored_in(target, path, cls) or ():
            with contextlib.suppress(ValueError):
                _, offset, length = folder.find(tensor)
                replaced.append((offset, offset + length))
        spans.update(_without(_occupied(file, folder), replaced))
    return [Extent(file, start, stop - start) for start, stop in spans]


def _models_in(homes: set[Path], target: Path, weights: Path) -> Iterator[Path]:
    """The files that may be models, by their suffix, and that outlive the save."""
    replaced = real(target.parent) / target.name
    for home in homes:
        with contextlib.suppress(PermissionError):
            for name in os.listdir(home):
                suffix = os.path.splitext(name)[1].casefold()
                if suffix in (".onnx", target.suffix.casefold()):
                    path = home / name
                    is_gone = path == replaced or real(path) in (replaced, weights)
                    if not (is_gone or name.startswith(".saving-")):
                        yield path


def _stored_in(path: Path, weights: Path, cls: Any) -> list[Any] | None:
    """The tensors at `path` that point at `weights`, or None if it cannot be read.

    Another user may be able to open it, and another class to parse it.
    """
    try:
        if not path.is_file():
            return []
        model = read_model(path, cls, mapped=path.stat().st_size >= _WORTH_MAPPING)
    except (OSError, DecodeError):
        return None
    return _pointing_at(weights, model, path.parent)


def _pointing_at(weights: Path, model: Any, home: Path) -> list[Any]:
    leads = functools.cache(lambda location: leads_to(home / location, weights))
    tensors = references.external_tensors(model)
    return [tensor for tensor in tensors if leads(references.location_of(tensor))]


def _span_of(tensor: Any, size: int) -> _Span:
    """The most that any reader could take for the tensor, even if `load` refuses."""
    try:
        _, offset, stated = references.reference_of(tensor)
    except ValueError:
        return 0, size
    needed = raw_size(tensor)
    length = size if not stated and needed is None else max(stated or 0, needed or 0)
    return min(offset, size), min(offset + length, size)


def _occupied(file: WeightsFile, folder: Folder) -> list[_Span]:
    """The whole file, except an index and the padding that a save of ours left."""
    index = folder.index(file)
    listed = [span for span in index.spans() if span[1] <= index.start]
    if not listed:
        return [(0, index.start)]
    return listed + [
        (start, stop)
        for start, stop in _without([(0, index.start)], listed)
        if any(b.strip(b"\0") for b in folder.blocks(Extent(file, start, stop - start)))
    ]


def _without(spans: Iterable[_Span], holes: Iterable[_Span]) -> Iterator[_Span]:
    """The parts of the spans that lie in none of the holes."""
    holes = sorted(holes)
    reach = list(itertools.accumulate((stop for _, stop in holes), max))
    for start, stop in spans:
        for at in range(bisect.bisect(reach, start), len(holes)):
            if holes[at][0] >= stop:
                break
            if start < holes[at][0]:
                yield start, holes[at][0]
            start = reach[at]
        if start < stop:
            yield start, stop
