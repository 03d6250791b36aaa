"""Lays out a weights file, and writes it."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import BinaryIO, Final

from . import index, ownership
from .folder import Data, Extent, Folder, length_of

_PAGE: Final = 4096
"""Offsets are multiples of this, so that a runtime can map each tensor."""

_WINDOWS_PAGE: Final = 64 * 1024
_WORTH_PADDING: Final = 1024 * 1024
"""Windows maps only from multiples of 64 KiB, so tensors of this size start at one."""


class Weights:
    """A new weights file. It maps nothing, as Windows cannot replace a mapped file."""

    def __init__(self, folder: Folder, kept: Sequence[Extent]) -> None:
        """It starts with what `neighbours.to_keep` gave."""
        self.has_grown = False
        self._folder, self._tensors = folder, kept[1:]
        self._pieces: list[tuple[int, Data]] = [(0, whole) for whole in kept[:1]]
        self._size = kept[0].length if kept else 0
        self._entries = set(folder.index_of(kept[0].path) if kept else ())

    def add(self, data: Data) -> tuple[int, int]:
        """The data's offset and CRC. It goes at the end, unless the file has it."""
        length, crc = length_of(data), ownership.crc_of(data, self._folder)
        if (offset := self._find(data, length, crc)) is None:
            unit = _WINDOWS_PAGE if length >= _WORTH_PADDING else _PAGE
            offset = self._size + -self._size % unit
            self._pieces.append((offset, data))
            self._size, self.has_grown = offset + length, True
        self._entries.add((offset, length, ownership.sample(data, self._folder, crc)))
        return offset, crc

    @functools.cached_property
    def _by_crc(self) -> dict[tuple[int, int], Extent]:
        return {(t.length, ownership.crc_of(t, self._folder)): t for t in self._tensors}

    def _find(self, data: Data, length: int, crc: int) -> int | None:
        if (old := self._by_crc.get((length, crc))) is None:
            return None
        pairs = zip(self._folder.blocks(old), self._folder.blocks(data), strict=True)
        return old.offset if all(a == bytes(b) for a, b in pairs) else None

    def write(self, file: BinaryIO) -> None:
        for offset, data in self._pieces:
            file.seek(offset)
            file.writelines(self._folder.blocks(data))
        file.write(index.encode(self._entries))
