"""A model's folder: the only place where its weights files may lie."""

from __future__ import annotations

import os
import stat
from pathlib import Path, PureWindowsPath
from typing import Any, Final, NamedTuple, TypeVar

from .. import limits
from ..buffers import Bytes
from . import impostors, mapping, references

B = TypeVar("B", bound=Bytes)

_MAX_MAPPINGS: Final = 200
"""Each holds a file descriptor, of which a process may have as few as 256."""


class Extent(NamedTuple):
    """Bytes that are known to exist, in a file that a model may use."""

    file: Path
    offset: int
    length: int


class Folder:
    def __init__(self, model: Path, *, follow_model: bool) -> None:
        """With `follow_model`, a model that is a link has its target's folder too.

        Download caches link both a model and its weights into one store of blobs.
        """
        self._model = model
        self._roots = [real(model.parent)]
        if follow_model:
            self._roots.append(real(model).parent)
        self._files: dict[str, tuple[Path, int, bytes]] = {}
        self._mappings: dict[Path, memoryview] = {}

    def resolve(self, location: str) -> Path:
        """The file that a location leads to, after links. It need not exist."""
        # By Windows' rules, which cover POSIX's, so that all systems refuse alike.
        spelt = PureWindowsPath(location)
        if not spelt.parts or "\0" in location:
            raise ValueError(f"the location {location!r} names no file")
        if not spelt.anchor and ".." not in spelt.parts:
            file = real(self._model.parent / location)
            if any(map(file.is_relative_to, self._roots)):
                return file
        raise ValueError(
            f"the location {location!r} must stay inside the model's folder: it cannot"
            " be absolute, contain '..' or follow a link that leads out"
        )

    def find(self, tensor: Any) -> Extent:
        """Where an external tensor's data is."""
        where = f"{self._model}: tensor {tensor.name!r}"
        try:
            return self._extent(references.reference_of(tensor))
        except ValueError as error:
            raise ValueError(f"{where}: {error}") from None
        except FileNotFoundError as error:
            complaint = f"{where}: its weights file is missing"
            raise FileNotFoundError(error.errno, complaint, error.filename) from None

    def _extent(self, reference: references.Reference) -> Extent:
        location, offset, length = reference
        if location not in self._files:
            self._files[location] = self._inspect(location)
        file, size, head = self._files[location]
        stop = max(offset, size) if length is None else offset + length
        if stop <= size and not impostors.is_lfs_pointer(head):
            return Extent(file, offset, stop - offset)
        fault = impostors.describe(head) or f"has only {size:,} bytes"
        raise ValueError(
            f"its data is at bytes {offset:,} to {stop:,} of {location!r},"
            f" which {fault}"
        )

    def _inspect(self, location: str) -> tuple[Path, int, bytes]:
        file = self.resolve(location)
        status = file.stat()
        # Before it is opened, since opening a pipe would wait for ever.
        if not stat.S_ISREG(status.st_mode):
            raise ValueError(f"the location {location!r} is not a regular file")
        with file.open("rb") as stream:
            return file, status.st_size, stream.read(impostors.HEAD_SIZE)

    def read(self, extent: Extent) -> bytes:
        with extent.file.open("rb") as stream:
            stream.seek(extent.offset)
            return _whole(stream.read(extent.length), extent)

    def view(self, extent: Extent, cls: Any) -> Bytes:
        """The data, mapped if it is large enough for a message of `cls` to share."""
        file, offset, length = extent
        if length < limits.large_size:
            return self.read(extent)
        if file not in self._mappings:
            if len(self._mappings) >= _MAX_MAPPINGS:
                return self.read(extent)
            with file.open("rb") as stream:
                self._mappings[file] = memoryview(mapping.map_file(stream, cls))
        return _whole(self._mappings[file][offset : offset + length], extent)


def _whole(data: B, extent: Extent) -> B:
    if len(data) != extent.length:
        raise ValueError(f"{extent.file} shrank while it was being read")
    return data


def real(path: Path) -> Path:
    # Unlike `Path.resolve`, this leaves a loop of links for `open` to report.
    return Path(os.path.realpath(path))
