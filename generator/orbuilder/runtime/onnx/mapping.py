"""Maps files so that messages can share their bytes."""

from __future__ import annotations

import mmap
import os
import sys
from typing import Any, BinaryIO

from ..buffers import MappedFile
from .classes import runtime_module


def has_room(file: BinaryIO) -> bool:
    """Whether a mapping, which holds a file descriptor, leaves half of them free."""
    if sys.platform == "win32":
        return True
    # Descriptors are given out lowest first, so a new one shows how many are in use.
    os.close(lowest := os.dup(file.fileno()))
    limit = os.sysconf("SC_OPEN_MAX")
    return limit < 0 or lowest < limit // 2


def map_file(file: BinaryIO, cls: Any) -> MappedFile:
    """A mapping that `cls` will not copy. It closes when its last view goes."""
    trusted: type[MappedFile] = runtime_module(cls, "buffers").MappedFile
    mapping = trusted(file.fileno(), 0, access=mmap.ACCESS_READ)
    # The runtime of orbuilder's first release does not watch its mappings.
    if hasattr(mapping, "watch"):
        mapping.watch(file)
    return mapping


def require_intact(data: object) -> None:
    """Raise if this views a file that has changed, whichever package mapped it."""
    if check := getattr(getattr(data, "obj", None), "require_intact", None):
        check()
