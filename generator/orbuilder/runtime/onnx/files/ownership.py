"""Decides by their content whether the bytes that a tensor points at are its weights.

A location is only a name, so beside another model's file of that name a tensor would
take on those weights. Two kinds of evidence prevent that, and each holds for one
reference only. A tensor that has neither takes what it finds.

- `save` stores the CRC-32 of the data in the model.
- Other tools store none, so a load that leaves the data in its file takes samples of
  it. A loaded model must stay equal to its file, so those live only in memory.
"""

from __future__ import annotations

import contextlib
import zlib
from collections.abc import Iterable
from typing import Any, Final

from ... import state
from ..data_types import raw_size
from .folder import Data, Extent, Folder, length_of
from .index import Index
from .references import Reference

_SAMPLES: Final = 5
_SAMPLE_SIZE: Final = 512
_SMALL: Final = 16 * 1024
"""Data up to this size is read whole, which is as quick as taking samples."""

_HIDDEN: Final = "a tensor in a field that the model's class lacks"


def crc_of(data: Data, folder: Folder) -> int:
    crc = 0
    for block in folder.blocks(data):
        crc = zlib.crc32(block, crc)
    return crc


def sample(data: Data, folder: Folder, crc: int = 0) -> int:
    """The CRC of some parts of the data, continued from `crc`.

    Continued from the CRC of all the data, it is the range's label in the index.
    """
    if (length := length_of(data)) <= _SMALL:
        return zlib.crc32(folder.read(data), crc)
    for at in range(_SAMPLES):
        start = (length - _SAMPLE_SIZE) * at // (_SAMPLES - 1)
        crc = zlib.crc32(folder.read(data, start, _SAMPLE_SIZE), crc)
    return crc


def find(
    holder: Any, folder: Folder, check: bool, reference: Reference, hidden: bool = False
) -> Extent:
    """Where a tensor's data is. With `check`, other data raises `ValueError`.

    `holder` is the tensor or, if it is `hidden` among unknown fields, the model.
    """
    name = _HIDDEN if hidden else f"tensor {holder.name!r}"
    extent = folder.find(reference, None if hidden else raw_size(holder), name)
    samples: Any = None if reference.is_tied else state.note_of(holder)
    if not check or (samples is not None and reference[:3] not in samples):
        return extent
    if reference.crc is not None:
        if has_crc(extent, folder, reference.crc):
            return extent
        fault = (
            f"its bytes in {extent.path} are not the weights that it was saved with:"
            " that file belongs to another model, or to another save of this one"
        )
    elif samples is None or samples[reference[:3]] == sample(extent, folder):
        return extent
    else:
        fault = f"{extent.path} does not hold this model's weights as they were loaded"
    raise ValueError(f"{name}: {fault}; to use them anyway, pass check_weights=False")


def has_crc(extent: Extent, folder: Folder, crc: int) -> bool:
    """The index spares reading large data. In formats 2 and 3, a label is the CRC."""
    if extent.length <= _SMALL:
        return crc == zlib.crc32(folder.read(extent))
    index, labels = Index(folder, extent.path), (sample(extent, folder, crc), crc)
    is_listed = any((*extent[1:], label) in index for label in labels)
    return is_listed or crc == crc_of(extent, folder)


def with_samples(
    message: Any, found: Iterable[Reference], folder: Folder, needed: int | None = None
) -> Any:
    """Give a tensor or model, which nobody else holds yet, samples of that data."""
    samples = {}
    for reference in found:
        # A model loads without its data even if its weights are missing or do not fit.
        with contextlib.suppress(OSError, ValueError):
            samples[reference[:3]] = sample(folder.find(reference, needed, ""), folder)
    state.pin(message, samples)
    return message
