"""Decides which of a caller's buffers can be shared and which must be copied."""

import mmap
from typing import Any, TypeAlias

Bytes: TypeAlias = bytes | memoryview
"""Bytes that nobody can change. A view is flat, with one byte an item."""

_BLOCK = 256 * 1024


class MappedFile(mmap.mmap):
    """A read-only mapping that its maker promises never to close or write under.

    Any other `mmap` is copied: its owner may close it or rewrite the file.
    """


def immutable(buffer: Any) -> Bytes:
    """The buffer's bytes, copied unless they can never change."""
    if type(buffer) is bytes:
        return buffer
    try:
        view = memoryview(buffer)
    except TypeError:
        raise TypeError("expected bytes or another buffer") from None
    if "O" in view.format:
        raise TypeError("expected a buffer of plain data, not of objects")
    owner = view.obj
    if not (view.c_contiguous and view.nbytes):
        return view.tobytes()
    if type(owner) is bytes:
        return owner if view.nbytes == len(owner) else view.cast("B")
    if type(owner) is MappedFile and view.readonly:
        return view.cast("B")
    return view.tobytes()


def same_bytes(left: Bytes, right: Bytes) -> bool:
    if left is right:
        return True
    if len(left) != len(right):
        return False
    if type(left) is bytes and type(right) is bytes:
        return left == right
    # Views compare item by item, far slower than blocks of bytes do.
    return all(
        bytes(left[at : at + _BLOCK]) == bytes(right[at : at + _BLOCK])
        for at in range(0, len(left), _BLOCK)
    )
