"""Remembers which files a model pointed at when it was loaded without its data.

A location is only a name, so beside another model's file of that name the model would
take on those weights. A fingerprint settles the matter, but other tools write none, and
a loaded model must stay equal to its file. So their origins are kept here, outside the
messages: by the identity of each tensor, which edits elsewhere in the model preserve,
and for the latest loads by where the tensors point.
"""

from __future__ import annotations

import collections
import contextlib
import threading
import weakref
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Final

from . import references
from .folder import Extent, Folder, Version


class _Origin:
    """One weights file, as one load found it."""

    def __init__(self, first: Extent) -> None:
        self.file = first.file
        self.version = first.version
        self.spans: set[tuple[int, int]] = set()
        self.holders = {first.version: self.spans}
        """The files known to hold this data, and which parts of it."""

    def is_in(self, extents: Sequence[Extent], folder: Folder) -> bool:
        """Whether those extents of one file have the data that the load saw."""
        spans, found = _spans(extents), extents[0].version
        if spans <= self.holders.get(found, set()):
            return True
        try:
            now = Version.of(self.file.stat())
        except OSError:
            # A move to another disk keeps only the size and the time.
            was = self.version
            return (found.size, found.modified) == (was.size, was.modified)
        return spans <= self.holders.get(now, set()) and all(
            ours == theirs
            for extent in extents
            for ours, theirs in zip(
                folder.blocks(extent._replace(file=self.file, version=now)),
                folder.blocks(extent),
                strict=True,
            )
        )


_lock: Final = threading.Lock()
_all: Final[weakref.WeakSet[_Origin]] = weakref.WeakSet()
_by_tensor: Final[dict[int, _Origin]] = {}
_latest: Final[collections.deque[dict[str, _Origin]]] = collections.deque(maxlen=32)


def note(model: Any, folder: Folder) -> Any:
    """The same model, whose origins are now known as far as its files exist."""
    origins: dict[str, _Origin] = {}

    def mark(tensor: Any) -> Any:
        with contextlib.suppress(OSError, ValueError):
            location, _, _, crc = references.reference_of(tensor)
            if crc is None:
                extent = folder.find(tensor)
                origin = origins.setdefault(location, _Origin(extent))
                origin.spans |= _spans([extent])
                # Our models keep their tensors. An earlier release's must be given one.
                tensor = tensor.toBuilder().build()
                _by_tensor[id(tensor)] = origin
                weakref.finalize(tensor, _by_tensor.pop, id(tensor), None)
        return tensor

    model = references.rewrite_external(model, mark)
    if origins:
        with _lock:
            _all.update(origins.values())
            _latest.append(origins)
    return model


def note_rewrite(kept: Sequence[Extent], new: Version) -> None:
    """These extents of one file have kept their places in a new one."""
    with _lock:
        for origin in _all:
            if kept and (held := origin.holders.get(kept[0].version)):
                origin.holders[new] = held & _spans(kept)


def require_own(found: Iterable[tuple[Any, Extent]], folder: Folder) -> None:
    """Refuse tensors that were loaded with other data than they find now."""
    groups = collections.defaultdict(list)
    for tensor, extent in found:
        if extent.crc is None:
            origin = _by_tensor.get(id(tensor))
            groups[references.location_of(tensor), origin].append(extent)
    recognised = {location for location, origin in groups if origin}
    with _lock:
        loads = list(_latest)
    for (location, origin), extents in groups.items():
        candidates = [origin] if origin else []
        if location not in recognised:
            named = (load[location] for load in reversed(loads) if location in load)
            candidates = [each for each in named if _spans(extents) <= each.spans]
        if candidates and not any(each.is_in(extents, folder) for each in candidates):
            raise _mismatch(extents[0].file, candidates[0].file)


def require_own_if_known(tensor: Any, extent: Extent, folder: Folder) -> None:
    """One tensor's place is too little to go by, so only its identity counts."""
    if id(tensor) in _by_tensor:
        require_own([(tensor, extent)], folder)


def _mismatch(file: Path, origin: Path) -> ValueError:
    if file == origin:
        return ValueError(f"{file} has changed since the model was loaded without it")
    return ValueError(
        f"{file} does not hold this model's weights, which were in {origin}; to move a"
        " model, load it with external_data=True"
    )


def _spans(extents: Iterable[Extent]) -> set[tuple[int, int]]:
    return {(extent.offset, extent.length) for extent in extents}
