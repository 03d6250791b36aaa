"""Lays out a weights file, and writes it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import BinaryIO, Final

from ..buffers import Bytes

_ALIGNMENT: Final = 4096
"""What ONNX recommends for offsets, so that a runtime can map each tensor."""


class Weights:
    def __init__(self, kept: Iterable[tuple[int, Bytes]]) -> None:
        """`kept` is data that must stay at the offset that it has now."""
        self.pieces = list(kept)
        spans = ((offset, offset + len(data)) for offset, data in self.pieces)
        self._ahead = sorted(spans, reverse=True)
        self._end = 0

    def add(self, data: Bytes) -> int:
        """Place the data in the next gap that holds it, and return its offset."""
        offset = _aligned(self._end)
        while self._ahead and self._ahead[-1][0] < offset + len(data):
            offset = max(offset, _aligned(self._ahead.pop()[1]))
        self.pieces.append((offset, data))
        self._end = offset + len(data)
        return offset

    def write(self, file: BinaryIO) -> None:
        for offset, data in self.pieces:
            file.seek(offset)
            file.write(data)
        # An empty tensor's offset must lie within the file too.
        file.truncate(max(offset + len(data) for offset, data in self.pieces))


def _aligned(offset: int) -> int:
    return offset + -offset % _ALIGNMENT
