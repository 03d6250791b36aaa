"""Tells a file from one that has taken its name, and from itself after a write."""

from __future__ import annotations

import os
import sys
import zlib
from typing import BinaryIO, Final, NamedTuple

_AT_EMPTY_PATH: Final = 0x1000
_STATX_BTIME: Final = 0x800


class Version(NamedTuple):
    """Changes when a file is replaced or written into."""

    device: int
    inode: int
    size: int
    modified: int

    @classmethod
    def of(cls, status: os.stat_result) -> Version:
        return cls(status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns)


def identity_of(file: BinaryIO) -> int:
    """A number that survives renaming and editing the open file, but not replacing it.

    A new file often gets the inode of a deleted one, so its time of creation counts.
    On a disk that keeps none, an edited file passes for a new one, which is the safe
    way to be wrong.
    """
    status = os.fstat(file.fileno())
    # Before Python 3.12, Windows gives the time of creation as `st_ctime`.
    created = getattr(status, "st_birthtime", status.st_ctime)
    if sys.platform == "linux":
        created = _created_on_linux(file) or status.st_mtime_ns
    return zlib.crc32(f"{status.st_dev}:{status.st_ino}:{created}".encode())


def _created_on_linux(file: BinaryIO) -> int | None:
    """`os.stat` lacks the time of creation there, so this asks statx(2)."""
    import ctypes

    answer = ctypes.create_string_buffer(256)
    if statx := getattr(ctypes.pythonapi, "statx", None):
        statx(file.fileno(), b"", _AT_EMPTY_PATH, _STATX_BTIME, answer)
    stx_mask, stx_btime = answer.raw[:4], answer.raw[80:92]
    is_known = int.from_bytes(stx_mask, sys.byteorder) & _STATX_BTIME
    return int.from_bytes(stx_btime) if is_known else None
