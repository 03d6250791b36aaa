"""Ties a tensor in a model file to its bytes in a weights file.

`save` notes the CRC-32 of each tensor's data in the model (see `references`), and ends
the weights file with an index of them, which spares `load` from reading the data:

    (offset: u64, length: u64, crc: u32) for each tensor, their count: u64, `_MAGIC`

All are little-endian. Other readers go by offsets, and never reach the index. Stored
files have this layout, so it must stay readable.
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Collection, Iterable
from typing import BinaryIO, Final, NamedTuple

from ..buffers import Bytes

_MAGIC: Final = b"\x89CRC32\r\n"
_ENTRY: Final = struct.Struct("<QQI")
_END: Final = struct.Struct("<Q8s")


class Entry(NamedTuple):
    offset: int
    length: int
    crc: int


def crc_of(blocks: Iterable[Bytes]) -> int:
    crc = 0
    for block in blocks:
        crc = zlib.crc32(block, crc)
    return crc


def index_of(entries: Collection[Entry]) -> bytes:
    listed = b"".join(_ENTRY.pack(*entry) for entry in sorted(entries))
    return listed + _END.pack(len(entries), _MAGIC)


def read_index(file: BinaryIO, size: int) -> frozenset[tuple[int, ...]]:
    """The entries at the file's end: none, if another tool wrote that."""
    if size < _END.size:
        return frozenset()
    file.seek(size - _END.size)
    count, magic = _END.unpack(file.read(_END.size))
    start = size - _END.size - count * _ENTRY.size
    if magic != _MAGIC or start < 0:
        return frozenset()
    file.seek(start)
    return frozenset(_ENTRY.iter_unpack(file.read(count * _ENTRY.size)))
