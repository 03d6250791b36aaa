"""Lays out a weights file, and writes it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import BinaryIO, Final

from ..buffers import Bytes
from . import fingerprints, mapping
from .fingerprints import Entry
from .folder import Extent, Folder

_ALIGNMENT: Final = 4096
"""What ONNX recommends for offsets, so that a runtime can map each tensor."""


class Weights:
    """It copies from files, and maps none: Windows cannot replace a mapped file."""

    def __init__(self, folder: Folder, kept: Iterable[Extent]) -> None:
        """`kept` is data that must stay at the offset that it has now."""
        self._folder = folder
        places = {(extent.offset, extent.length): extent for extent in kept}
        self._pieces: list[tuple[int, Bytes | Extent]] = [
            (offset, extent) for (offset, _), extent in sorted(places.items())
        ]
        self._entries = {
            Entry(extent.offset, extent.length, extent.crc)
            for extent in places.values()
            if extent.crc is not None
        }
        spans = ((offset, offset + length) for offset, length in places)
        self._ahead = sorted(spans, reverse=True)
        self._end = 0
        self._size = max((stop for _, stop in self._ahead), default=0)

    def add(self, data: Bytes | Extent) -> Entry:
        """Place the data in the next gap that holds it."""
        length = data.length if isinstance(data, Extent) else len(data)
        offset = _aligned(self._end)
        while self._ahead and self._ahead[-1][0] < offset + length:
            offset = max(offset, _aligned(self._ahead.pop()[1]))
        self._pieces.append((offset, data))
        self._end = offset + length
        self._size = max(self._size, self._end)
        return self._list(offset, length, data)

    def keep(self, extent: Extent) -> Entry:
        """The place of data that was given as `kept`."""
        return self._list(extent.offset, extent.length, extent)

    def _list(self, offset: int, length: int, data: Bytes | Extent) -> Entry:
        crc = data.crc if isinstance(data, Extent) else None
        if crc is None:
            crc = fingerprints.crc_of(self._blocks(data))
        self._entries.add(entry := Entry(offset, length, crc))
        return entry

    def _blocks(self, data: Bytes | Extent) -> Iterable[Bytes]:
        if isinstance(data, Extent):
            yield from self._folder.blocks(data)
            return
        mapping.require_intact(data)
        yield data
        mapping.require_intact(data)

    def write(self, file: BinaryIO) -> None:
        for offset, data in self._pieces:
            file.seek(offset)
            file.writelines(self._blocks(data))
        file.seek(self._size)
        file.write(fingerprints.index_of(self._entries))


def _aligned(offset: int) -> int:
    return offset + -offset % _ALIGNMENT
