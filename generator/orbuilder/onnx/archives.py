"""Reads ONNX's schema files out of a wheel or source archive."""

from __future__ import annotations

import gzip
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath

from ..errors import InputError

IsSchema = Callable[[str], bool]
"""Tells by a file's base name."""

_MAX_SCHEMA_SIZE = 16 * 1024 * 1024
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    zlib.error,
    EOFError,
    RuntimeError,  # A zip member that is encrypted, or packed in an unknown way.
)


def read_archive(path: Path, is_schema: IsSchema) -> dict[str, bytes]:
    """The text of each schema file, by its base name."""
    try:
        read = _read_zip if zipfile.is_zipfile(path) else _read_tar
        return read(path, is_schema)
    except _DAMAGE:
        raise InputError(
            f"{path}: not a wheel or source archive, or a damaged one"
        ) from None


def _wanted(members: Iterable[tuple[str, int]], is_schema: IsSchema) -> dict[str, str]:
    """The schemas of the outermost `onnx/` folder. Nothing is ever unpacked to disk."""
    schemas = {
        name: (PurePosixPath(name), size)
        for name, size in members
        if PurePosixPath(name).parent.name == "onnx"
        and is_schema(PurePosixPath(name).name)
    }
    folders = (path.parent for path, _ in schemas.values())
    outermost = min(folders, key=lambda p: (len(p.parts), p), default=None)
    wanted = {}
    for name, (path, size) in schemas.items():
        if path.parent == outermost:
            if size > _MAX_SCHEMA_SIZE:
                raise InputError(f"{name} is over the limit of 16 MiB for a schema")
            wanted[path.name] = name
    return wanted


def _read_zip(path: Path, is_schema: IsSchema) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        wanted = _wanted(
            ((m.filename, m.file_size) for m in archive.infolist()), is_schema
        )
        return {base: archive.read(name) for base, name in wanted.items()}


def _read_tar(path: Path, is_schema: IsSchema) -> dict[str, bytes]:
    with tarfile.open(path) as archive:
        members = {member.name: member for member in archive if member.isfile()}
        wanted = _wanted(((n, member.size) for n, member in members.items()), is_schema)
        opened = ((b, archive.extractfile(members[name])) for b, name in wanted.items())
        return {base: file.read() for base, file in opened if file is not None}
