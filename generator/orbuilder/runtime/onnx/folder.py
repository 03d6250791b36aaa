"""Finds and reads the data that tensors point at."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, Final, NamedTuple, Self, TypeVar

from .. import limits
from ..buffers import Bytes
from . import file_kinds, mapping, references
from .data_types import raw_size
from .file_identity import Version, identity_of
from .hints import StrPath
from .index import Index
from .locations import Locations

B = TypeVar("B", bound=Bytes)

_BLOCK: Final = 4 * 1024 * 1024

_MAX_MAPPINGS: Final = 200
"""Each mapping holds a file descriptor, and one model must not take them all."""


class WeightsFile(NamedTuple):
    """A file as it was when it was first opened."""

    path: Path
    version: Version
    head: bytes


class Extent(NamedTuple):
    """Bytes that are known to exist, in a file that a model may use."""

    file: WeightsFile
    offset: int
    length: int


class Folder:
    """A model's weights files, of which it keeps one open at a time."""

    def __init__(
        self,
        model: StrPath,
        locations: Locations,
        on_open: Callable[[], object] = lambda: None,
    ) -> None:
        """Errors name `model`. `on_open` is called once for each file."""
        self.locations = locations
        self.copied_from: dict[Extent, set[int]] = {}
        """The labels of each range's original, for the copies that `ownership` met."""
        self._model = os.fspath(model)
        self._on_open = on_open
        self._files: dict[str, WeightsFile] = {}
        self._indexes: dict[WeightsFile, Index] = {}
        self._identities: dict[WeightsFile, int] = {}
        self._mappings: dict[Path, memoryview] = {}
        self._current: tuple[Path, Version, BinaryIO] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        # An index refers back to this folder, and that cycle would keep mappings open.
        self._indexes.clear()

    def close(self) -> None:
        if self._current is not None:
            self._current[2].close()
            self._current = None

    def find(self, tensor: Any) -> Extent:
        """Where an external tensor's data is."""
        try:
            return self._extent(references.reference_of(tensor), raw_size(tensor))
        except ValueError as error:
            raise ValueError(f"{self._where(tensor)}: {error}") from None
        except FileNotFoundError as error:
            complaint = f"{self._where(tensor)}: its weights file is missing"
            raise FileNotFoundError(error.errno, complaint, error.filename) from None

    def _where(self, tensor: Any) -> str:
        return f"{self._model}: tensor {tensor.name!r}"

    def _extent(self, reference: references.Reference, needed: int | None) -> Extent:
        location, offset, stated = reference
        file = self.file_at(location)
        # As in onnxruntime, a length of 0 leaves it to the type and the shape.
        length, size = stated or needed, file.version.size
        stop = max(offset, size) if length is None else offset + length
        is_there = stop <= size and not file_kinds.is_lfs_pointer(file.head)
        if is_there and needed in (None, length):
            return Extent(file, offset, stop - offset)
        place = f"bytes {offset:,} to {stop:,} of {location!r}"
        if not is_there:
            fault = file_kinds.describe(file.head) or f"has only {size:,} bytes"
            raise ValueError(f"its data is at {place}, which {fault}")
        raise ValueError(
            f"its type and shape need {needed:,} bytes, but it points at {place}"
        )

    def file_at(self, location: str) -> WeightsFile:
        if location not in self._files:
            path = self.locations.resolve(location)
            # This is checked first, since opening a pipe would wait for ever.
            if not stat.S_ISREG(os.stat(path).st_mode):
                raise ValueError(f"the location {location!r} is not a regular file")
            version, stream = self._open(path)
            self._on_open()
            stream.seek(0)
            head = stream.read(file_kinds.HEAD_SIZE)
            self._files[location] = WeightsFile(path, version, head)
        return self._files[location]

    def index(self, file: WeightsFile) -> Index:
        if file not in self._indexes:
            size = file.version.size
            self._indexes[file] = Index(lambda *at: self.read(Extent(file, *at)), size)
        return self._indexes[file]

    def identity(self, file: WeightsFile) -> int:
        if file not in self._identities:
            self._identities[file] = identity_of(self._stream(file))
        return self._identities[file]

    def _open(self, file: Path) -> tuple[Version, BinaryIO]:
        if self._current is None or self._current[0] is not file:
            self.close()
            stream = file.open("rb")
            self._current = file, Version.of(os.fstat(stream.fileno())), stream
        return self._current[1:]

    def _stream(self, file: WeightsFile) -> BinaryIO:
        version, stream = self._open(file.path)
        if version != file.version:
            raise ValueError(f"{file.path} changed while it was being read")
        return stream

    def read(self, extent: Extent) -> bytes:
        stream = self._stream(extent.file)
        stream.seek(extent.offset)
        return _whole(stream.read(extent.length), extent)

    def blocks(self, extent: Extent) -> Iterator[bytes]:
        """The data, a little at a time."""
        for start in range(0, extent.length, _BLOCK):
            length = min(_BLOCK, extent.length - start)
            yield self.read(Extent(extent.file, extent.offset + start, length))

    def view(self, extent: Extent, cls: Any) -> Bytes:
        """The data, mapped if it is large enough for a message of `cls` to share."""
        file, offset, length = extent.file.path, extent.offset, extent.length
        if length < limits.large_size:
            return self.read(extent)
        if file not in self._mappings:
            stream = self._stream(extent.file)
            if len(self._mappings) >= _MAX_MAPPINGS or not mapping.has_room(stream):
                return self.read(extent)
            self._mappings[file] = memoryview(mapping.map_file(stream, cls))
        return _whole(self._mappings[file][offset : offset + length], extent)


def _whole(data: B, extent: Extent) -> B:
    if len(data) != extent.length:
        raise ValueError(f"{extent.file.path} shrank while it was being read")
    return data
