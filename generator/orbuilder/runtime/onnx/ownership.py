"""Decides whether the bytes that a tensor points at are its own weights.

A location is only a name, so beside another model's file of that name a tensor would
take on those weights. Two kinds of evidence prevent that, and each holds for one
reference only. A tensor that has neither takes what it finds.

- A fingerprint is the CRC-32 of the data, which `save` stores in the model.
- An origin says what a tensor pointed at when it was loaded without its data. Other
  tools write no fingerprint, and a loaded model must stay equal to its file, so an
  origin lives only in memory.

Both are compared with the labels of the range, which spares reading the data. A range
that `save` placed has its CRC in the file's index. Any other range is labelled with the
identity of its file, and a save that keeps the range lists that label in the new index.
"""

from __future__ import annotations

import contextlib
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Final, NamedTuple

from ..buffers import Bytes
from . import classes, references
from .folder import Extent, Folder
from .locations import Locations, real
from .references import Reference

_FINGERPRINT: Final = 2047
"""The unknown field of the `location` entry that holds two varints: the CRC-32 of
`OFFSET:LENGTH:LOCATION`, and then that of the data. An earlier release wrote only the
second, and reads only the last, so it and this one read each other's models.

Other readers pass over the field. A key of our own would not do: onnxruntime refuses
those, and `checksum` stands for the SHA-1 of the whole file.
"""

_ORIGIN: Final = "onnx origin"
_SAMPLE_SIZE: Final = 512
_SMALL: Final = 16 * 1024


class _Origin(NamedTuple):
    reference: Reference
    path: Path
    file_size: int
    labels: set[int]
    sample: int


def verified(tensor: Any, extent: Extent, folder: Folder, check: bool = True) -> Any:
    """The tensor, without its fingerprint if the data does not match that.

    With `check`, this raises `ValueError` if the data is not the tensor's own.
    """
    crc = fingerprint_of(tensor)
    if crc is not None and _has_crc(extent, folder, crc):
        return tensor
    if check and (fault := _fault(tensor, crc is not None, extent, folder)):
        raise ValueError(
            f"tensor {tensor.name!r}: {fault}; to use these weights anyway, pass"
            " check_weights=False"
        )
    return tensor if crc is None else with_fingerprint(tensor, None)


def _has_crc(extent: Extent, folder: Folder, crc: int) -> bool:
    """Whether the data has that CRC, or had it when `save` placed it there."""
    # Small data is read sooner than it is looked up.
    if extent.length <= _SMALL and crc == zlib.crc32(folder.read(extent)):
        return True
    listed = folder.index(extent.file).labels(extent.offset, extent.length)
    return crc in listed or crc == crc_of(folder.blocks(extent))


def _fault(tensor: Any, crc_differs: bool, at: Extent, folder: Folder) -> str | None:
    """Why to refuse a tensor that no fingerprint vouches for, if there is a reason."""
    path = at.file.path
    origin: _Origin | None = classes.memo_of(_carrier(tensor)).get(_ORIGIN)
    if origin is not None:
        is_repointed = origin.reference != references.reference_of(tensor)
        if is_repointed or origin.labels & labels_of(at, folder):
            return None
        is_copy = _equals_original(origin, at, folder)
        if is_copy is None:
            is_copy = not crc_differs and _resembles(origin, at, folder)
        if is_copy:
            folder.copied_from.setdefault(at, set()).update(origin.labels)
            return None
    if crc_differs:
        return (
            f"its bytes in {path} are not the weights that it was saved with: that file"
            " belongs to another model, or to another save of this one"
        )
    if origin is None:
        return None
    if real(path) == origin.path:
        return f"{path} has changed into another file since the model was loaded"
    return (
        f"{path} does not hold this model's weights, which were in {origin.path}"
        " (to move a model, load it with external_data=True)"
    )


def _equals_original(origin: _Origin, extent: Extent, folder: Folder) -> bool | None:
    """Whether the file that the load saw has the same data in this range.

    The answer is None if that file is gone, or differs because it was edited since.
    """
    home = Folder(origin.path, Locations(origin.path.parent))
    with contextlib.suppress(OSError, ValueError), home:
        original = extent._replace(file=home.file_at(origin.path.name))
        if origin.labels & labels_of(original, home):
            if all(map(bytes.__eq__, home.blocks(original), folder.blocks(extent))):
                return True
            if _sample(original, home) == origin.sample:
                return False
    return None


def _resembles(origin: _Origin, extent: Extent, folder: Folder) -> bool:
    """The only test that is left once the file that the load saw is gone."""
    found = extent.file.version.size, _sample(extent, folder)
    return found == (origin.file_size, origin.sample)


def _sample(extent: Extent, folder: Folder) -> int:
    """The CRC of the data's start, middle and end. A lean load cannot read it all."""
    size = min(_SAMPLE_SIZE, extent.length)
    first, last = extent.offset, extent.offset + extent.length - size
    starts = first, (first + last) // 2, last
    return crc_of(folder.read(Extent(extent.file, start, size)) for start in starts)


def with_origin(tensor: Any, extent: Extent, folder: Folder) -> Any:
    """An equal tensor with an origin, unless its fingerprint rejects the data."""
    if _carrier(tensor) is tensor:
        tensor = _standalone(tensor)
    else:
        tensor = references.change_location_entry(tensor, _standalone)
    crc, labels = fingerprint_of(tensor), labels_of(extent, folder)
    if not (crc is None or crc in labels or _has_crc(extent, folder, crc)):
        return tensor
    classes.memo_of(_carrier(tensor))[_ORIGIN] = _Origin(
        references.reference_of(tensor),
        extent.file.path,
        extent.file.version.size,
        labels | {folder.identity(extent.file)},
        _sample(extent, folder),
    )
    return tensor


def _carrier(tensor: Any) -> Any:
    """The message that holds the origin: the `location` entry, which edits share.

    Classes without external data have no entries, so there it is the tensor.
    """
    has_entries = hasattr(tensor, "getExternalDataList")
    return references.location_entry(tensor) if has_entries else tensor


def _standalone(message: Any) -> Any:
    """An equal message that has no parent.

    A part of a large message is copied when it is put into another message, and the
    copy would not have the origin.
    """
    return type(message).parseFrom(message.toByteArray())


def labels_of(extent: Extent, folder: Folder) -> set[int]:
    """What the index lists for the range, or else the identity of its file.

    A range that proved to be a copy has the labels of its original too.
    """
    listed = folder.index(extent.file).labels(extent.offset, extent.length)
    own = listed or {folder.identity(extent.file)}
    return own.union(folder.copied_from.get(extent, ()))


def crc_of(blocks: Iterable[Bytes]) -> int:
    crc = 0
    for block in blocks:
        crc = zlib.crc32(block, crc)
    return crc


def fingerprint_of(tensor: Any) -> int | None:
    """The CRC that the tensor's data must have, unless its reference has changed."""
    unknown = references.location_entry(tensor).getUnknownFields()
    match list(unknown.getField(_FINGERPRINT).getVarintList()):
        case [crc]:
            return int(crc)
        case [reference, crc] if reference == _crc_of_reference(tensor):
            return int(crc)
    return None


def with_fingerprint(tensor: Any, crc: int | None) -> Any:
    """The tensor with that CRC tied to its reference, or with none."""

    def change(entry: Any) -> Any:
        unknown = entry.getUnknownFields().toBuilder().clearField(_FINGERPRINT)
        for value in [] if crc is None else [_crc_of_reference(tensor), crc]:
            unknown.mergeVarintField(_FINGERPRINT, value)
        return entry.toBuilder().setUnknownFields(unknown.build()).build()

    return references.change_location_entry(tensor, change)


def _crc_of_reference(tensor: Any) -> int:
    location, offset, length = references.reference_of(tensor)
    return zlib.crc32(f"{offset}:{length}:{location}".encode(errors="replace"))
