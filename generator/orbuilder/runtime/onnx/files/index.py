"""The index that `save` puts at the end of a weights file. It must stay readable.

It lists the ranges that `save` placed, in numbers that are all little-endian:

    (offset: u64, length: u64, label: u32) in rising order, their count: u64, `_MAGIC`

A label is the data's CRC-32, which format 4 continues over the samples that
`ownership.sample` takes. Other readers go by offsets, and never reach the index.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Collection
from typing import Final

from ...buffers import Bytes

Entry = tuple[int, ...]

_MAGIC: Final = b"\x89CRC32\r\n"
_ENTRY: Final = struct.Struct("<QQI")
_END: Final = struct.Struct("<Q8s")


def encode(entries: Collection[Entry]) -> bytes:
    listed = b"".join(_ENTRY.pack(*entry) for entry in sorted(entries))
    return listed + _END.pack(len(entries), _MAGIC)


def decode(read: Callable[[int, int], Bytes], size: int) -> set[Entry]:
    """Those of a file, of which there are none if another tool wrote its end."""
    if (end := size - _END.size) >= 0:
        count, magic = _END.unpack(read(end, _END.size))
        if magic == _MAGIC and (length := count * _ENTRY.size) <= end:
            return set(_ENTRY.iter_unpack(read(end - length, length)))
    return set()
