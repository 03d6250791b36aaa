"""Lays out a weights file, and writes it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import BinaryIO, Final

from ..buffers import Bytes
from . import index, mapping, ownership
from .folder import Extent, Folder

_PAGE: Final = 4096
"""Offsets are multiples of this, so that a runtime can map each tensor."""

_WINDOWS_PAGE: Final = 64 * 1024
_WORTH_PADDING: Final = 1024 * 1024
"""Windows maps only from multiples of 64 KiB, so tensors of this size start at one."""


class Weights:
    """A new weights file. It maps nothing, as Windows cannot replace a mapped file."""

    def __init__(self, folder: Folder, kept: Iterable[Extent]) -> None:
        """`kept` is data that must stay at the offset that it has now."""
        self._folder = folder
        self._entries: set[index.Entry] = set()
        self._pieces: list[tuple[int, Bytes | Extent]] = []
        self._ahead: list[tuple[int, int]] = []
        """The kept spans that `add` has yet to pass, with the next one last."""
        self._end = self._size = 0
        for extent in sorted(kept):
            file, offset, length = extent
            for label in ownership.labels_of(extent, folder):
                self._entries.add((offset, length, label))
            # Extents may overlap, and each byte is copied only once.
            start = max(offset, self._size)
            self._size = max(offset + length, self._size)
            self._pieces.append((start, Extent(file, start, self._size - start)))
            self._ahead.append((start, self._size))
        self._ahead.reverse()

    def add(self, data: Bytes | Extent) -> index.Entry:
        """Place the data in the next gap that holds it."""
        length = data.length if isinstance(data, Extent) else len(data)
        unit = _WINDOWS_PAGE if length >= _WORTH_PADDING else _PAGE
        offset = self._end + -self._end % unit
        while self._ahead and self._ahead[-1][0] < offset + length:
            stop = self._ahead.pop()[1]
            offset = max(offset, stop + -stop % unit)
        self._pieces.append((offset, data))
        self._end = offset + length
        self._size = max(self._size, self._end)
        return self._list(offset, length, data)

    def keep(self, extent: Extent) -> index.Entry:
        """The place of data that was given as `kept`."""
        return self._list(extent.offset, extent.length, extent)

    def _list(self, offset: int, length: int, data: Bytes | Extent) -> index.Entry:
        entry = offset, length, ownership.crc_of(self._blocks(data))
        self._entries.add(entry)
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
        file.write(index.encode(self._entries))
