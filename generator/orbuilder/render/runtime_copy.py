"""The files of the runtime that a generated package carries."""

from __future__ import annotations

import functools
import hashlib
import re
from collections.abc import Mapping
from pathlib import Path

from .. import runtime
from . import formatting

CONTENTS = "_runtime/contents.py"
VERSION_FILE = "_runtime/version.py"
CHECKS = ("_runtime/pickles.py", "_runtime/packages.py", VERSION_FILE)
"""What a package needs to check its externs, before it borrows their runtime."""

_RUNTIME = Path(runtime.__file__).parent
_CORE = ("", *"api binary fields ops ops/formats schema state storage".split())
_UNSORTED = "# ruff: noqa: I001 (an extern's imports)\n"


@functools.cache
def core_files() -> Mapping[str, str]:
    """What is the same in every copy."""
    return {path: text for path, text in _files(*_CORE).items() if path != CONTENTS}


def core_digest() -> str:
    """Short, since it only tells one version from another."""
    return hashlib.sha256(ascii(sorted(core_files().items())).encode()).hexdigest()[:12]


def addon_files(folder: str, lender: str | None) -> dict[str, str]:
    """A folder that only some packages have. `lender` has the core, if this has not."""
    inner = (path.parent for path in (_RUNTIME / folder).glob("*/__init__.py"))
    files = _files(folder, *sorted(f"{folder}/{each.name}" for each in inner))
    if lender is None:
        return files

    def absolute(found: re.Match[str]) -> str:
        return f"{found[1]}{lender}._runtime{found[2] and '.'}{found[2]}"

    def borrowing(path: str, text: str) -> str:
        # Type checkers do not see the aliases that would serve these imports.
        outward = rf"(?m)^( *from )\.{{{path.count('/')}}}(\w?)"
        text, count = re.subn(outward, absolute, text)
        return formatting.format_overflow(_UNSORTED + text if count else text)

    return {path: borrowing(path, text) for path, text in files.items()}


def _files(*folders: str) -> dict[str, str]:
    return {
        f"_runtime/{path.relative_to(_RUNTIME).as_posix()}": path.read_text("utf-8")
        for folder in folders
        for path in sorted((_RUNTIME / folder).glob("*.py"))
    }
