"""Finds and reads the data that tensors point at."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, Final, NamedTuple, Self, TypeVar

from .. import limits
from ..buffers import Bytes
from . import fingerprints, impostors, mapping, references
from .data_types import raw_size
from .locations import Locations

B = TypeVar("B", bound=Bytes)

_BLOCK: Final = 4 * 1024 * 1024

_MAX_MAPPINGS: Final = 200
"""For one model, so that it leaves file descriptors for the next."""


class Version(NamedTuple):
    """Tells a file from one that has replaced it, and from itself after a write."""

    device: int
    inode: int
    size: int
    modified: int

    @classmethod
    def of(cls, status: os.stat_result) -> Version:
        return cls(status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns)


class Extent(NamedTuple):
    """Bytes that are known to exist, in a file that a model may use."""

    file: Path
    version: Version
    offset: int
    length: int
    crc: int | None
    """Their fingerprint, if the tensor has one."""


class _Source(NamedTuple):
    file: Path
    version: Version
    head: bytes
    entries: frozenset[tuple[int, ...]]


class Folder:
    """A model's weights files, of which it keeps one open at a time."""

    def __init__(
        self,
        model: Path,
        locations: Locations,
        on_open: Callable[[], object] = lambda: None,
    ) -> None:
        """`model` is for messages. `on_open` is called once for each file."""
        self.locations = locations
        self._model = model
        self._on_open = on_open
        self._sources: dict[str, _Source] = {}
        self._mappings: dict[Path, memoryview] = {}
        self._current: tuple[Path, Version, BinaryIO] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._current is not None:
            self._current[2].close()
            self._current = None

    def find(self, tensor: Any) -> Extent:
        """Where an external tensor's data is."""
        where = f"{self._model}: tensor {tensor.name!r}"
        try:
            return self._extent(references.reference_of(tensor), raw_size(tensor))
        except ValueError as error:
            raise ValueError(f"{where}: {error}") from None
        except FileNotFoundError as error:
            complaint = f"{where}: its weights file is missing"
            raise FileNotFoundError(error.errno, complaint, error.filename) from None

    def _extent(self, reference: references.Reference, needed: int | None) -> Extent:
        location, offset, stated, crc = reference
        if location not in self._sources:
            self._sources[location] = self._inspect(location)
        file, version, head, entries = self._sources[location]
        # As in onnxruntime, a length of 0 leaves it to the type and the shape.
        length = stated or needed
        stop = max(offset, version.size) if length is None else offset + length
        place = f"bytes {offset:,} to {stop:,} of {location!r}"
        if stop > version.size or impostors.is_lfs_pointer(head):
            fault = impostors.describe(head) or f"has only {version.size:,} bytes"
            raise ValueError(f"its data is at {place}, which {fault}")
        if needed not in (None, length):
            raise ValueError(
                f"its type and shape need {needed:,} bytes, but it points at {place}"
            )
        extent = Extent(file, version, offset, stop - offset, crc)
        if crc is None or (offset, extent.length, crc) in entries:
            return extent
        if fingerprints.crc_of(self.blocks(extent)) != crc:
            raise ValueError(
                f"{place} are not the weights that it was saved with: that file"
                " belongs to another model, or to another save of this one"
            )
        return extent

    def _inspect(self, location: str) -> _Source:
        file = self.locations.resolve(location)
        # Before it is opened, since opening a pipe would wait for ever.
        if not stat.S_ISREG(file.stat().st_mode):
            raise ValueError(f"the location {location!r} is not a regular file")
        version, stream = self._open(file)
        self._on_open()
        stream.seek(0)
        head = stream.read(impostors.HEAD_SIZE)
        entries = fingerprints.read_index(stream, version.size)
        return _Source(file, version, head, entries)

    def _open(self, file: Path) -> tuple[Version, BinaryIO]:
        if self._current is None or self._current[0] != file:
            self.close()
            stream = file.open("rb")
            self._current = file, Version.of(os.fstat(stream.fileno())), stream
        return self._current[1:]

    def _stream(self, extent: Extent) -> BinaryIO:
        version, stream = self._open(extent.file)
        if version != extent.version:
            raise ValueError(f"{extent.file} changed while it was being read")
        return stream

    def read(self, extent: Extent) -> bytes:
        stream = self._stream(extent)
        stream.seek(extent.offset)
        return _whole(stream.read(extent.length), extent)

    def blocks(self, extent: Extent) -> Iterator[bytes]:
        """The data, a little at a time."""
        for start in range(0, extent.length, _BLOCK):
            length = min(_BLOCK, extent.length - start)
            yield self.read(
                extent._replace(offset=extent.offset + start, length=length)
            )

    def view(self, extent: Extent, cls: Any) -> Bytes:
        """The data, mapped if it is large enough for a message of `cls` to share."""
        file, _, offset, length, _ = extent
        if length < limits.large_size:
            return self.read(extent)
        if file not in self._mappings:
            stream = self._stream(extent)
            if len(self._mappings) >= _MAX_MAPPINGS or not mapping.has_room(stream):
                return self.read(extent)
            self._mappings[file] = memoryview(mapping.map_file(stream, cls))
        return _whole(self._mappings[file][offset : offset + length], extent)


def _whole(data: B, extent: Extent) -> B:
    if len(data) != extent.length:
        raise ValueError(f"{extent.file} shrank while it was being read")
    return data
