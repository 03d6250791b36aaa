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
from ...buffers import Bytes
from ..data_types import raw_size
from .folder import Data, Extent, Folder, length_of
from .references import Reference

_SAMPLES: Final = 5
_SAMPLE_SIZE: Final = 512
_SMALL: Final = 16 * 1024
"""Data up to this size is read whole, which is as quick as taking samples."""


def crc_of(data: Data, folder: Folder) -> int:
    crc = 0
    for block in folder.blocks(data):
        crc = zlib.crc32(block, crc)
    return crc


def sample(data: Data, folder: Folder, crc: int = 0) -> int:
    """The CRC of some parts of the data, continued from `crc`.

    Stored labels depend on which parts, so those cannot change.
    """
    if (length := length_of(data)) <= _SMALL:
        return zlib.crc32(folder.read(data), crc)
    for at in range(_SAMPLES):
        start = (length - _SAMPLE_SIZE) * at // (_SAMPLES - 1)
        crc = zlib.crc32(folder.read(data, start, _SAMPLE_SIZE), crc)
    return crc


def find(holder: Any, reference: Reference, folder: Folder) -> Extent:
    """`holder` is the tensor or, if that lies among unknown fields, the model."""
    needed = raw_size(holder) if hasattr(holder, "dims") else None
    return folder.find(reference, needed, _name(holder))


def _name(holder: Any) -> str:
    if hasattr(holder, "dims"):
        return f"tensor {holder.name!r}"
    return "a tensor in a field that the model's class lacks"


def read(
    tensor: Any, reference: Reference, folder: Folder, check: bool, mapped: bool = False
) -> Bytes:
    extent = find(tensor, reference, folder)
    data = folder.view(extent) if mapped else folder.read(extent)
    if check:
        whole = data if isinstance(data, bytes) else None
        require_own(tensor, reference, extent, folder, whole)
    return data


def require_own(
    holder: Any, reference: Reference, at: Extent, folder: Folder, whole: Data | None
) -> None:
    """`whole` is the data if all of it gets read anyway. Otherwise samples will do."""
    samples: Any = None if reference.is_tied else state.note_of(holder)
    if samples is not None and reference[:3] not in samples:
        return
    if reference.crc is not None:
        if has_crc(at, folder, reference.crc, whole):
            return
        fault = (
            f"its bytes in {at.path} are not the weights that it was saved with:"
            " that file belongs to another model, or to another save of this one"
        )
    elif samples is None or samples[reference[:3]] == sample(at, folder):
        return
    else:
        fault = f"{at.path} does not hold this model's weights as they were loaded"
    raise ValueError(
        f"{_name(holder)}: {fault}; to use them anyway, pass check_weights=False"
    )


def has_crc(extent: Extent, folder: Folder, crc: int, whole: Data | None) -> bool:
    if whole is None and extent.length > _SMALL:
        index, labels = folder.index_of(extent.path), (sample(extent, folder, crc), crc)
        if any((*extent[1:], label) in index for label in labels):
            return True
    return crc == crc_of(whole or extent, folder)


def with_samples(holder: Any, found: Iterable[Reference], folder: Folder) -> Any:
    """Give a tensor or model, which nobody else holds yet, samples of that data."""
    samples = {}
    for reference in found:
        # A model loads without its data even if its weights are missing or do not fit.
        with contextlib.suppress(OSError, ValueError):
            samples[reference[:3]] = sample(find(holder, reference, folder), folder)
    state.pin(holder, samples)
    return holder
