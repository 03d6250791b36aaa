"""The index that `save` puts at the end of a weights file.

It lists the ranges that `save` placed, each with the label that `ownership` goes by:

    (offset: u64, length: u64, label: u32) in rising order, their count: u64, `_MAGIC`

All are little-endian. Other readers go by offsets, and never reach the index. Stored
files have this layout, so it must stay readable.
"""

from __future__ import annotations

import bisect
import struct
from collections.abc import Collection
from typing import Final

from .folder import Extent, Folder

Entry = tuple[int, ...]

_MAGIC: Final = b"\x89CRC32\r\n"
_ENTRY: Final = struct.Struct("<QQI")
_END: Final = struct.Struct("<Q8s")


def encode(entries: Collection[Entry]) -> bytes:
    listed = b"".join(_ENTRY.pack(*entry) for entry in sorted(entries))
    return listed + _END.pack(len(entries), _MAGIC)


class Index:
    """It is empty if another tool wrote the end of the file."""

    def __init__(self, folder: Folder, path: str) -> None:
        self._folder, self._path, self._start, self._count = folder, path, 0, 0
        if (end := folder.size(path) - _END.size) >= 0:
            count, magic = _END.unpack(folder.read(Extent(path, end, _END.size)))
            if magic == _MAGIC and count * _ENTRY.size <= end:
                self._start, self._count = end - count * _ENTRY.size, count

    def _entry(self, at: int) -> Entry:
        extent = Extent(self._path, self._start + at * _ENTRY.size, _ENTRY.size)
        return _ENTRY.unpack(self._folder.read(extent))

    def __contains__(self, entry: Entry) -> bool:
        at = bisect.bisect_left(range(self._count), entry, key=self._entry)
        return at < self._count and self._entry(at) == entry

    def entries(self) -> list[Entry]:
        return list(map(self._entry, range(self._count)))
