"""Decides which of a caller's buffers can be shared and which must be copied."""

import contextlib
import mmap
import os
import sys
from collections.abc import Iterable
from typing import Any, BinaryIO, Self, TypeAlias

Bytes: TypeAlias = bytes | memoryview
"""Bytes that nobody can change. A view is flat, with one byte an item."""

_BLOCK = 256 * 1024

_RELEASES = 64
"""How often one pass over a mapped file lets go of its pages."""


class MappedFile(mmap.mmap):
    """A read-only mapping that its maker promises never to close or write under.

    Any other `mmap` is copied: its owner may close it or rewrite the file.
    """

    _source: tuple[str, os.stat_result] | None = None
    _descriptor: int

    def __new__(cls, fileno: int, length: int, *, access: int) -> Self:
        # `mmap` keeps a duplicate of the descriptor and hides its number, which is the
        # lowest free one. Another thread may get that first, so it is only a guess.
        os.close(guess := os.dup(fileno))
        mapping = super().__new__(cls, fileno, length, access=access)
        mapping._descriptor = guess
        return mapping

    def watch(self, file: BinaryIO) -> None:
        """Note the state of the mapped file, which was opened by its name."""
        self._source = os.path.realpath(file.name), os.fstat(file.fileno())

    def require_intact(self) -> None:
        """Raise if the file was written into: a read would mislead, or crash."""
        if self._source is None:
            return
        path, was = self._source
        modified = was.st_mtime_ns
        # Only the descriptor still leads to a file that has been renamed.
        for way in self._descriptor, path:
            with contextlib.suppress(OSError):
                if os.path.samestat(now := os.stat(way), was):
                    modified = now.st_mtime_ns
                    break
        if modified != was.st_mtime_ns or self.size() != len(self):
            raise OSError(
                f"{path} was written into while a message was mapped from it, so"
                " that message has lost its data; replace such a file, and never open"
                " it for writing"
            )

    def release_pages(self) -> None:
        """Stop holding what has been read so far. It is read again if it is needed."""
        if sys.platform != "win32":
            self.madvise(mmap.MADV_DONTNEED)


def _mapping_of(data: Bytes) -> MappedFile | None:
    owner = data.obj if type(data) is memoryview else None
    return owner if type(owner) is MappedFile else None


def require_intact(chunks: Iterable[Bytes]) -> None:
    """Raise if any is a view of a mapped file that has changed."""
    last = None
    for chunk in chunks:
        if type(chunk) is memoryview:
            mapping = _mapping_of(chunk)
            if mapping is not None and mapping is not last:
                mapping.require_intact()
                last = mapping


def read_now(data: Bytes, start: int, stop: int) -> Bytes:
    """A view or, of a mapped file, a copy that is made while its pages are at hand."""
    view = memoryview(data)[start:stop]
    return view if _mapping_of(data) is None else bytes(view)


def passed_over(data: Bytes, start: int, stop: int) -> None:
    """Keep a mapped file out of memory while a parser steps over its large values.

    Reading one byte can make megabytes of the page cache count as resident.
    """
    if (mapping := _mapping_of(data)) is not None:
        if start * _RELEASES // len(data) != stop * _RELEASES // len(data):
            mapping.release_pages()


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
