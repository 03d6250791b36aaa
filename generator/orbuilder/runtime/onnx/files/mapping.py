"""Maps files so that messages can share their bytes."""

from __future__ import annotations

import mmap
import os
import sys
from typing import Any, BinaryIO

from ...buffers import MappedFile
from ..classes import runtime_module


def map_file(file: BinaryIO, cls: Any) -> MappedFile | None:
    """A mapping that `cls` will not copy. It closes when its last view goes.

    A mapping holds a file descriptor, so there is none once half of those are in use.
    """
    if sys.platform != "win32":
        # Descriptors are given out lowest first, so a new one shows how many there are.
        os.close(lowest := os.dup(file.fileno()))
        if 0 <= os.sysconf("SC_OPEN_MAX") // 2 <= lowest:
            return None
    trusted: type[MappedFile] = runtime_module(cls, "buffers").MappedFile
    mapping = trusted(file.fileno(), 0, access=mmap.ACCESS_READ)
    mapping.watch(file)
    return mapping


def require_intact(data: object) -> None:
    """Raise if this views a file that has changed, whichever package mapped it."""
    if check := getattr(getattr(data, "obj", None), "require_intact", None):
        check()
