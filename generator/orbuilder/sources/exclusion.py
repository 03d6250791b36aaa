"""Leaves out the schemas that `--exclude` names, in the patterns of `.gitignore`."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ..errors import InputError
from .discovery import absolute

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Exclusion(NamedTuple):
    pattern: str
    start: Path | None
    """The folder that the pattern starts at, or None to match import paths."""

    def verdict(self, path: Path | str) -> bool | None:
        """None if it does not match, and False if it takes an exclusion back."""
        if isinstance(path, str):
            return None if self.start else _verdict(self.pattern, path)
        if self.start is None:
            return None
        # Only a pattern that leaves its folder is about the files outside it.
        if self.pattern.lstrip("!").startswith("../") or path.is_relative_to(
            self.start
        ):
            return _verdict(self.pattern, os.path.relpath(path, self.start))
        return None


def exclusions(
    patterns: Iterable[str], home: Path, sources: Sequence[Path]
) -> tuple[Exclusion, ...]:
    """A pattern starts at `home`, at each source, and at the start of import paths."""
    home, sources = absolute(home), list(map(absolute, sources))
    # No file is named like this, so a pattern that matches it covers the whole folder.
    whole = [each if each.is_file() else each / "?" for each in sources]
    found = []
    for pattern in patterns:
        pattern = re.sub(r"^(!?)\./", r"\1/", pattern.replace(os.sep, "/"))
        _compiled(pattern)
        starts = [None, *(each.parent for each in whole)]
        is_floating = not re.match(r"(?!!?\*\*/).*/.", pattern)
        # The disk's root serves an absolute pattern.
        for start in (home, Path(home.anchor)) if pattern[:1] == "/" else (home,):
            # In `diff old new --exclude old`, that is a folder inside each of the two.
            is_all = all(map(Exclusion(pattern, start).verdict, whole))
            if not is_all or (start == home and not is_floating):
                starts.append(start)
        found += [Exclusion(pattern, start) for start in dict.fromkeys(starts)]
    return tuple(found)


def is_excluded(path: Path | str, exclude: Sequence[Exclusion]) -> bool:
    """Of an absolute path or an import path. The last pattern that matches decides."""
    verdicts = (each.verdict(path) for each in reversed(exclude))
    return next((each for each in verdicts if each is not None), False)


def remaining(
    files: Sequence[FileDescriptorProto], exclude: Sequence[Exclusion]
) -> list[FileDescriptorProto]:
    """Of compiled files, those that are not excluded, and all that they import."""
    imports = {file.name: _imports(file) for file in files}
    pending = [name for name in imports if not is_excluded(name, exclude)]
    kept = set(pending)
    for name in pending:
        needed = imports.get(name, set()) - kept
        kept |= needed
        pending += needed
    return [file for file in files if file.name in kept]


def _imports(file: FileDescriptorProto) -> set[str]:
    return {*file.dependency, *getattr(file, "option_dependency", ())}


def _verdict(pattern: str, path: str) -> bool | None:
    return _compiled(pattern).check_file(path).include


@functools.cache
def _compiled(pattern: str) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec  # Slow to import.

    try:
        return GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error):
        raise InputError(
            f"cannot exclude '{pattern}': it is no valid pattern"
        ) from None
