"""The folders of the runtime that only some packages carry."""

from __future__ import annotations

import re

from .. import runtime_files
from . import formatting


def addon_files(folder: str, lender: str | None) -> dict[str, str]:
    """`lender` has the core of the runtime, if this package has not."""
    files = runtime_files.add_on_files(folder)
    if lender is None:
        return files

    def absolute(found: re.Match[str]) -> str:
        return f"{found[1]}{lender}._runtime{found[2] and '.'}{found[2]}"

    def borrowing(path: str, text: str) -> str:
        # Type checkers do not see the aliases that would serve these imports.
        outward = rf"(?m)^( *from )\.{{{path.count('/')}}}(\w?)"
        return formatting.format_overflow(re.sub(outward, absolute, text))

    return {path: borrowing(path, text) for path, text in files.items()}
