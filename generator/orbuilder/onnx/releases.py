"""Finds the schema files of an ONNX release, wherever it lies."""

from __future__ import annotations

import gzip
import importlib.util
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from importlib.resources import files as package_files
from pathlib import Path, PurePosixPath

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ..errors import InputError, suggestion
from ..sources.discovery import is_schema, schema_files
from ..sources.text import read_schema

BUNDLED = Path(str(package_files("orbuilder.schemas")))

_SCHEMA = re.compile(r"onnx(-operators|-data)?(-ml)?\.proto3?")
_ARCHIVES = (".whl", ".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz")
_MAX_SCHEMA_SIZE = 16 * 1024 * 1024
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    zlib.error,
    EOFError,
    RuntimeError,  # A zip member that is encrypted, or packed in an unknown way.
)


def bundled_versions() -> list[str]:
    """Oldest first."""
    names = (path.parent.name for path in BUNDLED.glob("*/onnx"))
    return sorted(names, key=lambda name: list(map(int, re.findall(r"\d+", name))))


def _names() -> list[str]:
    return [*bundled_versions(), "latest", "installed"]


def is_release(text: str) -> bool:
    """Whether an argument that could also be a schema's path means a release."""
    path, names = Path(text), _names()
    if text in names:
        return True
    if path.is_dir():
        return is_schema_folder(path) or _is_checkout(path)
    if path.exists():
        return path.suffix in _ARCHIVES
    # Taken for a misspelt release, so that the error lists the right ones.
    is_word = text.isalpha()
    return is_keyword(text) or (is_word and bool(suggestion(text, names)))


def _is_checkout(folder: Path) -> bool:
    """A project that keeps a copy of `onnx/` beside its own schemas is not one."""
    inner = folder / "onnx"
    if not (inner / "onnx.proto").is_file():
        return False
    if (folder / "VERSION_NUMBER").is_file():
        return True
    schemas = schema_files(folder, is_template)
    return is_schema_folder(inner) and all(p.parent == inner for p in schemas)


def is_keyword(release: str) -> bool:
    """Whether `release` names a release rather than a path."""
    return release in ("latest", "installed") or bool(
        re.fullmatch(r"[\d.]+\d", release)
    )


def is_template(path: Path) -> bool:
    """ONNX makes its schemas from these, which are not valid themselves."""
    return path.name.startswith("onnx") and path.name.endswith(".in.proto")


def is_schema_name(name: str) -> bool:
    """Whether an import path is that of one of ONNX's files, in any flavour."""
    return bool(_SCHEMA.fullmatch(name.rpartition("/")[2]))


def is_schema_folder(path: Path) -> bool:
    """Whether this is ONNX's own `onnx/` folder, with no other schema in it."""
    if not ((path / "onnx.proto").is_file() and (path / "onnx-ml.proto").is_file()):
        return False
    schemas = filter(is_schema, path.rglob("*"))
    return all(
        p.parent == path and (_SCHEMA.fullmatch(p.name) or is_template(p))
        for p in schemas
    )


def module_folders(files: Sequence[FileDescriptorProto]) -> dict[str, str]:
    """ONNX's own files lose their leading `onnx/`."""
    return {
        file.name: ""
        for file in files
        if file.name.startswith("onnx/") and _SCHEMA.fullmatch(file.name[5:])
    }


def read_release(release: str | Path) -> dict[str, bytes]:
    """The text of each of the release's schema files, by its base name."""
    path = locate(release)
    if path.is_dir():
        folder = path if (path / "onnx.proto").is_file() else path / "onnx"
        found = (p for p in folder.glob("onnx*") if _SCHEMA.fullmatch(p.name))
        texts = {p.name: read_schema(p) for p in found}
    else:
        try:
            texts = _read_zip(path) if zipfile.is_zipfile(path) else _read_tar(path)
        except _DAMAGE:
            raise InputError(
                f"{path}: not a wheel or source archive, or a damaged one"
            ) from None
    if "onnx.proto" not in texts:
        raise InputError(f"{path}: not an ONNX release; it has no onnx/onnx.proto")
    return texts


def locate(release: str | Path) -> Path:
    versions = bundled_versions()
    if release == "installed":
        spec = importlib.util.find_spec("onnx")
        if spec is None or spec.origin is None:
            raise InputError("--onnx installed: the onnx package is not installed here")
        return Path(spec.origin).parent
    if release == "latest" or release in versions:
        return BUNDLED / (versions[-1] if release == "latest" else release)
    if not release or not Path(release).exists():
        choices = _names()
        raise InputError(
            f"unknown ONNX release '{release}'{suggestion(str(release), choices)}\n"
            f"Give one of {', '.join(choices)}, or the path of a wheel, source archive"
            " or checkout."
        )
    return Path(release)


def _wanted(members: Iterable[tuple[str, int]]) -> dict[str, str]:
    """The schemas of the outermost `onnx/` folder. Nothing is ever unpacked to disk."""
    schemas = {
        name: (PurePosixPath(name), size)
        for name, size in members
        if PurePosixPath(name).parent.name == "onnx"
        and _SCHEMA.fullmatch(PurePosixPath(name).name)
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


def _read_zip(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        wanted = _wanted((m.filename, m.file_size) for m in archive.infolist())
        return {base: archive.read(name) for base, name in wanted.items()}


def _read_tar(path: Path) -> dict[str, bytes]:
    with tarfile.open(path) as archive:
        members = {member.name: member for member in archive if member.isfile()}
        wanted = _wanted((name, member.size) for name, member in members.items())
        opened = ((b, archive.extractfile(members[name])) for b, name in wanted.items())
        return {base: file.read() for base, file in opened if file is not None}
