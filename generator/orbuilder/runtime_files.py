"""The text of the runtime, which every generated package carries or borrows."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Mapping
from pathlib import Path

from . import __version__

CONTENTS = "_runtime/contents.py"

_RUNTIME = Path(__file__).with_name("runtime")
_ADD_ONS = ("onnx", "rpc")


@functools.cache
def core_files() -> Mapping[str, str]:
    """What is the same in every copy, by its path in a package."""
    return {
        path: file.read_text("utf-8")
        for path, file in _files(_RUNTIME).items()
        if path != CONTENTS and path.split("/")[1] not in _ADD_ONS
    }


def add_on_files(folder: str) -> dict[str, str]:
    """A folder that only some packages have."""
    return {path: f.read_text("utf-8") for path, f in _files(_RUNTIME / folder).items()}


@functools.cache
def core_digest() -> str:
    """Short, since it only tells one version from another."""
    text = ascii([__version__, sorted(core_files().items())])
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _files(folder: Path) -> dict[str, Path]:
    files = folder.rglob("*.py")
    named = ((f"_runtime/{f.relative_to(_RUNTIME).as_posix()}", f) for f in files)
    return dict(sorted(named))
