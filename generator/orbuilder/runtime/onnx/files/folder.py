"""Finds and reads the data that tensors point at."""

from __future__ import annotations

import functools
import mmap
import os
import stat
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, Final, NamedTuple, Self

from ... import limits
from ...buffers import Bytes, MappedFile, require_intact
from ..hints import StrPath
from . import formats, index, locations
from .references import Reference

_BLOCK: Final = 4 * 1024 * 1024

_MAX_MAPPINGS: Final = 200
"""Each mapping holds a file descriptor, and one model must not take them all."""


class Extent(NamedTuple):
    """Bytes that are known to exist, in a file that a model may use."""

    path: str
    offset: int
    length: int


Data = Bytes | Extent


def length_of(data: Data) -> int:
    return data.length if isinstance(data, Extent) else len(data)


def state_of(status: os.stat_result) -> tuple[int, ...]:
    """Changes when a file is replaced or written into. It starts with the size."""
    return status.st_size, status.st_mtime_ns, status.st_dev, status.st_ino


def map_file(file: BinaryIO) -> MappedFile | None:
    """A mapping holds a file descriptor, so there is none once half are in use."""
    if sys.platform != "win32":
        # Descriptors are given out lowest first, so a new one shows how many there are.
        os.close(lowest := os.dup(file.fileno()))
        if 0 <= os.sysconf("SC_OPEN_MAX") // 2 <= lowest:
            return None
    mapping = MappedFile(file.fileno(), 0, access=mmap.ACCESS_READ)
    mapping.watch(file)
    return mapping


class Folder:
    """A model's weights files, of which it keeps one open at a time."""

    def __init__(self, model: StrPath, home: StrPath, trusted: list[Path]) -> None:
        """Errors name `model`. The others are as for `locations.resolve`."""
        self._model, self._home, self._trusted = model, home, trusted
        self._files: dict[str, Extent] = {}
        self._states: dict[str, tuple[int, ...]] = {}
        self._indexes: dict[str, set[index.Entry]] = {}
        self._mappings: dict[str, memoryview] = {}
        self._current: BinaryIO | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._current is not None:
            self._current.close()
            self._current = None

    def find(self, reference: Reference, needed: int | None, name: str) -> Extent:
        """Where the data of the tensor of that name is, which needs so many bytes."""
        try:
            return self._extent(reference, needed)
        except ValueError as error:
            raise ValueError(f"{self._model}: {name}: {error}") from None
        except FileNotFoundError as error:
            complaint = f"{self._model}: {name}: its weights file is missing"
            raise FileNotFoundError(error.errno, complaint, error.filename) from None

    def _extent(self, reference: Reference, needed: int | None) -> Extent:
        if reference.fault:
            raise ValueError(reference.fault)
        location, offset, stated = reference[:3]
        path, _, size = file = self.whole(location)
        # As in onnxruntime, a length of 0 leaves it to the type and the shape.
        length = stated or needed
        stop = max(offset, size) if length is None else offset + length
        is_pointer = size < 1024 and bytes(self.read(file)).startswith(formats.LFS)
        is_there = stop <= size and not is_pointer
        if is_there and needed in (None, length):
            return Extent(path, offset, stop - offset)
        place = f"bytes {offset:,} to {stop:,} of {location!r}"
        if not is_there:
            head = bytes(self.read(file, 0, min(size, formats.HEAD_SIZE)))
            fault = formats.describe(head) or f"has only {size:,} bytes"
            raise ValueError(f"its data is at {place}, which {fault}")
        raise ValueError(
            f"its type and shape need {needed:,} bytes, but it points at {place}"
        )

    def resolve(self, location: str) -> str:
        return locations.resolve(location, self._home, self._trusted)

    def whole(self, location: str) -> Extent:
        if location not in self._files:
            path = self.resolve(location)
            # This is checked first, since opening a pipe would wait for ever.
            if not stat.S_ISREG(os.stat(path).st_mode):
                raise ValueError(f"the location {location!r} is not a regular file")
            self._stream(path)
            self._files[location] = Extent(path, 0, self._states[path][0])
        return self._files[location]

    def index_of(self, path: str) -> set[index.Entry]:
        if path not in self._indexes:
            size = self._states[path][0]
            read = functools.partial(self.read, Extent(path, 0, size))
            self._indexes[path] = index.decode(read, size)
        return self._indexes[path]

    def _stream(self, path: str) -> BinaryIO:
        if self._current is None or self._current.name != path:
            self.close()
            self._current = open(path, "rb", 8192)  # noqa: SIM115
            state = state_of(os.fstat(self._current.fileno()))
            if self._states.setdefault(path, state) != state:
                self.close()
                raise ValueError(f"{path} changed while it was being read")
        return self._current

    def read(self, data: Data, start: int = 0, size: int | None = None) -> Bytes:
        """All of the data, or a part."""
        size = length_of(data) if size is None else size
        if not isinstance(data, Extent):
            require_intact([data])
            return memoryview(data)[start : start + size]
        stream = self._stream(data.path)
        stream.seek(data.offset + start)
        if len(found := stream.read(size)) != size:
            raise ValueError(f"{data.path} shrank while it was being read")
        return found

    def blocks(self, data: Data) -> Iterator[Bytes]:
        length = length_of(data)
        for start in range(0, length, _BLOCK):
            yield self.read(data, start, min(_BLOCK, length - start))
        if not isinstance(data, Extent):
            require_intact([data])

    def view(self, extent: Extent) -> Bytes:
        """The data, mapped if it is large enough for a message to share."""
        path, offset, length = extent
        if length >= limits.large_size:
            if path not in self._mappings and len(self._mappings) < _MAX_MAPPINGS:
                if mapped := map_file(self._stream(path)):
                    self._mappings[path] = memoryview(mapped)
            if len(self._mappings.get(path, b"")) >= offset + length:
                return self._mappings[path][offset : offset + length]
        return self.read(extent)
