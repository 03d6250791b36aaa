"""Maps files so that messages can share their bytes."""

from __future__ import annotations

import mmap
import sys
from typing import Any, BinaryIO

from .classes import runtime_module


def map_file(file: BinaryIO, cls: Any) -> mmap.mmap:
    """A mapping that `cls` will not copy. It closes when its last view goes."""
    trusted: type[mmap.mmap] = runtime_module(cls, "buffers").MappedFile
    return trusted(file.fileno(), 0, access=mmap.ACCESS_READ)


def release_pages(mapping: mmap.mmap) -> None:
    """Stop holding what has been read so far. It is read again if it is needed."""
    if sys.platform != "win32":
        mapping.madvise(mmap.MADV_DONTNEED)
