"""Finds the schema files of an ONNX release, wherever it lies."""

from __future__ import annotations

import bisect
import functools
import importlib.util
import re
import tomllib
from collections.abc import Mapping, Sequence
from importlib.resources import files as package_files
from pathlib import Path
from typing import NamedTuple

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ..errors import InputError, suggestion
from ..sources.discovery import is_schema, schema_files
from ..sources.text import read_schema

BUNDLED = Path(str(package_files("orbuilder.schemas")))
INDEX = "releases.toml"
VERSION_FILE = "VERSION_NUMBER"
"""At the root of ONNX's checkout."""

_SCHEMA = re.compile(r"onnx(-operators|-data)?(-ml)?\.proto3?")
_ARCHIVES = (".whl", ".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz")

_WORDS = ("latest", "installed")
"""These never mean a folder. A number yields to a copy of ONNX of that name."""


class Release(NamedTuple):
    """A line of the index."""

    folder: str
    """Where in `BUNDLED` its files are. Releases with equal descriptors share one."""
    ir_version: int
    flavors: Sequence[str]
    digest: str
    """Of the descriptors of ONNX's own files."""


def read_index(folder: Path) -> dict[str, Release]:
    lines = tomllib.loads((folder / INDEX).read_text("utf-8"))
    return {version: Release(**line) for version, line in lines.items()}


@functools.cache
def bundled() -> Mapping[str, Release]:
    """By version, oldest first."""
    return read_index(BUNDLED)


def bundled_versions() -> list[str]:
    return list(bundled())


def numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"[0-9]{1,9}", version)))


def bundled_version(release: str | Path) -> str | None:
    """The full number of the bundled release that this names, if it names one."""
    if isinstance(release, Path) or is_folder_of_onnx(release, Path()):
        return None
    named = (v for v in bundled() if release in ("latest", v, v.rpartition(".")[0]))
    return max(named, key=numbers, default=None)


def is_folder_of_onnx(release: str, parent: Path) -> bool:
    """Whether a copy of ONNX in `parent` takes this name from the bundled release."""
    folder = schema_folder(parent / release)
    return release not in _WORDS and (folder / "onnx.proto").is_file()


def is_release(text: str) -> bool:
    """Whether an argument that could also be a schema's path means a release."""
    path = Path(text)
    if text in _WORDS:
        return True
    if path.is_dir():
        return is_schema_folder(path) or _is_checkout(path)
    if path.exists():
        return path.suffix in _ARCHIVES
    # Taken for a misspelt release, so that the error names the right one.
    return is_keyword(text) or (text.isalpha() and bool(suggestion(text, _WORDS)))


def _is_checkout(folder: Path) -> bool:
    """A project that keeps a copy of `onnx/` beside its own schemas is not one."""
    inner = folder / "onnx"
    if not (inner / "onnx.proto").is_file():
        return False
    if (folder / VERSION_FILE).is_file():
        return True
    schemas = schema_files(folder, is_template)
    return is_schema_folder(inner) and all(p.parent == inner for p in schemas)


def is_keyword(release: str) -> bool:
    """Whether `release` names a release rather than a path."""
    return release in _WORDS or bool(re.fullmatch(r"[\d.]+\d", release))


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
        found = schema_folder(path).glob("onnx*")
        texts = {p.name: read_schema(p) for p in found if _SCHEMA.fullmatch(p.name)}
    else:
        from .archives import read_archive  # Slow to import.

        texts = read_archive(path, is_schema_name)
    if "onnx.proto" not in texts:
        raise InputError(f"{path}: not an ONNX release; it has no onnx/onnx.proto")
    return texts


def schema_folder(path: Path) -> Path:
    return path if (path / "onnx.proto").is_file() else path / "onnx"


def locate(release: str | Path) -> Path:
    if release == "installed":
        spec = importlib.util.find_spec("onnx")
        if spec is None or spec.origin is None:
            raise InputError("--onnx installed: the onnx package is not installed here")
        return Path(spec.origin).parent
    if version := bundled_version(release):
        return BUNDLED / bundled()[version].folder
    if not release or not Path(release).exists():
        raise InputError(f"unknown ONNX release '{release}'{_advice(str(release))}")
    return Path(release)


def _advice(unknown: str) -> str:
    if number := re.fullmatch(r"[vV]?([0-9]+(\.[0-9]+)*)[-.\w]{0,8}", unknown):
        versions = bundled_versions()
        at = bisect.bisect(versions, numbers(number[1]), key=numbers)
        nearest = versions[max(at - 1, 0) : at + 1]
        verb = "is" if len(nearest) == 1 else "are"
        return (
            f"; the nearest {verb} {' and '.join(nearest)}, and `orbuilder releases`"
            " lists them all"
        )
    return suggestion(unknown, _WORDS) or (
        "; give a number from `orbuilder releases`, latest, installed, or the path of"
        " a wheel, source archive or checkout"
    )
