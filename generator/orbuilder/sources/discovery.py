"""Finds the schema files in what the user names, and the folders they import from."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from ..errors import InputError, suggestion

SUFFIXES = (".proto", ".proto3")

# Only a hint for where to search. protoc reads the imports properly.
_IMPORT = re.compile(
    r"""(?:^|;)\s*import\s+(?:(?:public|weak|option)\s+)?["']([^"'\n]+)["']""", re.M
)


def require_existing(path: Path) -> None:
    if not path.exists():
        siblings = os.listdir(path.parent) if path.parent.is_dir() else []
        raise InputError(
            f"{path}: no such file or folder{suggestion(path.name, siblings)}"
        )


def schema_files(folder: Path, skip: Callable[[Path], bool]) -> list[Path]:
    """The schemas at any depth, but not in hidden folders such as `.venv`."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        found += [p for p in paths if p.suffix in SUFFIXES and not skip(p)]
    if not found:
        raise InputError(f"{folder}: no .proto or .proto3 file in this folder")
    return sorted(found)


def imports_in(text: bytes) -> list[str]:
    return _IMPORT.findall(text.decode("utf-8-sig", "surrogateescape"))


def read_schema(path: Path) -> bytes:
    text = path.read_bytes()
    if text.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"{path}:1: the file is UTF-16 or UTF-32; save it as UTF-8")
    if b"\r" in text and b"\n" not in text:
        # protoc would take all that follows the first `//` for one comment.
        raise InputError(f"{path}:1: lines end in CR alone; save with LF or CRLF")
    return text


def import_roots(
    files: Sequence[Path], folders: Sequence[Path], includes: Sequence[Path]
) -> list[Path]:
    """The search path, which also decides each file's name. All paths are absolute.

    After the folders given with -I come those that the imports point to, then the
    named folders, and last the common folder of any files that are still left out.
    """
    evident: list[Path] = []
    pending, seen = list(files), set(files)
    for path in pending:
        for name in imports_in(read_schema(path)):
            known = [*includes, *evident, *folders]
            candidates = [*known, *([] if _is_built_in(name) else path.parents)]
            root = next((each for each in candidates if _holds(each, name)), None)
            if root is None:
                continue
            if root not in (*includes, *evident):
                evident.append(root)
            if root / name not in seen:
                seen.add(root / name)
                pending.append(root / name)
    roots = [*includes, *sorted(evident, key=_deepest_first)]
    loose = [f for f in folders if not any(map(f.is_relative_to, roots))]
    roots += sorted(loose)
    left = [f.parent for f in files if not any(map(f.is_relative_to, roots))]
    if left:
        roots.append(Path(os.path.commonpath(left)))
    return list(dict.fromkeys(roots))


def _is_built_in(name: str) -> bool:
    return name.startswith("google/protobuf/")


def _holds(root: Path, name: str) -> bool:
    return ".." not in name.split("/") and os.path.isfile(f"{root}/{name}")


def _deepest_first(path: Path) -> tuple[int, Path]:
    return -len(path.parts), path
