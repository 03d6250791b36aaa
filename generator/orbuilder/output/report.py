"""Describes planned or applied changes to the user."""

from __future__ import annotations

import difflib
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..render import digests
from .plan import Change

_DIFF_LINES = 12
_DIFF_WIDTH = 100
_NAMED_FILES = 4


def drift(root: Path, changes: Sequence[Change]) -> Iterator[str]:
    """What `--check` prints."""
    for change in changes:
        gone = " (no longer generated)" if change.new is None else ""
        yield f"{change.state}: {root / change.path}{gone}"
        if change.old is not None and change.new is not None:
            yield from _short_diff(change.old, change.new)


def _short_diff(old: str, new: str) -> Iterator[str]:
    # Past the stamps, which always differ, and past the diff's own header.
    before, after = old.split("\n")[1:], new.split("\n")[1:]
    if before[1:] != after[1:] and all(map(digests.is_line, before[:1] + after[:1])):
        before[:1] = after[:1] = [""]  # So do the digests, if anything below them does.
    diff = itertools.islice(
        difflib.unified_diff(before, after, n=0, lineterm=""), 2, None
    )
    for line in itertools.islice(diff, _DIFF_LINES):
        yield "    " + line[:_DIFF_WIDTH]
    if rest := sum(not line.startswith("@@") for line in diff):
        yield f"    ... and {rest:,} more changed lines"


def _some(paths: Sequence[str]) -> str:
    return ", ".join(paths) if len(paths) <= _NAMED_FILES else f"{len(paths)} files"


def summary(root: Path, changes: Sequence[Change], total: int) -> str:
    """The line that ends a run."""
    if not changes:
        return f"{root}: up to date ({total} files)"
    groups = {
        "added": [c.path for c in changes if c.old is None],
        "updated": [c.path for c in changes if c.old is not None and c.new is not None],
        "removed": [c.path for c in changes if c.new is None],
    }
    parts = [f"{verb} {_some(paths)}" for verb, paths in groups.items() if paths]
    unchanged = total - len(groups["added"]) - len(groups["updated"])
    return f"{root}: {'; '.join(parts)}" + (
        f"; {unchanged} unchanged" if unchanged else ""
    )
