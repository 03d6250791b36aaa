"""Maps files so that messages can share their bytes."""

from __future__ import annotations

import mmap
from typing import Any, BinaryIO

from ..buffers import MappedFile
from .classes import runtime_module


def map_file(file: BinaryIO, cls: Any) -> MappedFile:
    """A mapping that `cls` will not copy. It closes when its last view goes."""
    trusted: type[MappedFile] = runtime_module(cls, "buffers").MappedFile
    return trusted(file.fileno(), 0, access=mmap.ACCESS_READ)
