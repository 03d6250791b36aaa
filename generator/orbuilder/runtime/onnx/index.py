"""The index that `save` puts at the end of a weights file.

It lists the ranges that are in use, each with the labels that `ownership` goes by:

    (offset: u64, length: u64, label: u32) in rising order, their count: u64, `_MAGIC`

All are little-endian. Other readers go by offsets, and never reach the index. Stored
files have this layout, so it must stay readable.
"""

from __future__ import annotations

import bisect
import struct
from collections.abc import Callable, Collection
from typing import Final

Entry = tuple[int, int, int]

_MAGIC: Final = b"\x89CRC32\r\n"
_ENTRY: Final = struct.Struct("<QQI")
_END: Final = struct.Struct("<Q8s")
_PAGE: Final = 1024 * _ENTRY.size


def encode(entries: Collection[Entry]) -> bytes:
    listed = b"".join(_ENTRY.pack(*entry) for entry in sorted(entries))
    return listed + _END.pack(len(entries), _MAGIC)


class Index:
    """Reads pages on demand, so that looking up one tensor costs a few reads.

    It is empty if another tool wrote the end of the file.
    """

    def __init__(self, read: Callable[[int, int], bytes], size: int) -> None:
        self.start, self._count = size, 0
        if size >= _END.size:
            count, magic = _END.unpack(read(size - _END.size, _END.size))
            start = size - _END.size - count * _ENTRY.size
            if magic == _MAGIC and start >= 0:
                self.start, self._count = start, count
        self._read, self._pages = read, dict[int, bytes]()

    def _entry(self, at: int) -> Entry:
        page, place = divmod(at * _ENTRY.size, _PAGE)
        if page not in self._pages:
            size = min(_PAGE, self._count * _ENTRY.size - page * _PAGE)
            self._pages[page] = self._read(self.start + page * _PAGE, size)
        return _ENTRY.unpack_from(self._pages[page], place)

    def labels(self, offset: int, length: int) -> set[int]:
        found = set()
        lowest = offset, length, 0
        first = bisect.bisect_left(range(self._count), lowest, key=self._entry)
        for entry in map(self._entry, range(first, self._count)):
            if entry[:2] != (offset, length):
                break
            found.add(entry[2])
        return found

    def spans(self) -> list[tuple[int, int]]:
        """The start and the end of each range."""
        entries = map(self._entry, range(self._count))
        return [(offset, offset + length) for offset, length, _ in entries]
