"""The line by which a run knows that a module need not be rendered again.

It has one digest of the module's text and of all that the text follows from: the
module's part of the model, the templates, and the code that uses them. So it vouches
for nothing once any of those has changed, whatever was done to the file's first line.
"""

from __future__ import annotations

import functools
import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

_LINE = "# Digest of its inputs and text: {}\n"
_DIGITS = 12
_PACKAGE = Path(__file__).parents[1]
CODE = (
    "model/*.py",
    "render/*.py",
    "runtime/schema/layout.py",
    "runtime/schema/files.py",
)
"""The generator's files that have a part in the text of a module."""


def digest(value: object) -> str:
    """The same for equal values, on any machine and under any hash seed."""
    return hashlib.sha256(json.dumps(value, default=_plain).encode()).hexdigest()


def _plain(value: Any) -> object:
    if isinstance(value, bytes):
        return value.hex()
    return sorted(value) if isinstance(value, frozenset) else vars(value)


def tools(templates: Mapping[str, str]) -> str:
    """The digest of what turns a model into text.

    It leaves out black, whose versions only lay out the same code in other ways.
    """
    return digest([_code(), templates])


@functools.cache
def _code() -> str:
    """Cached, because a process goes on with the code that it has loaded."""
    paths = (path for pattern in CODE for path in _PACKAGE.glob(pattern))
    return digest(sorted(path.read_text("utf-8") for path in paths))


def with_line(inputs: str, text: str) -> str:
    return _line(inputs, text) + text


def is_current(inputs: str, text: str) -> bool:
    """Whether `with_line` gave this text for these inputs."""
    first, end, rest = text.partition("\n")
    return first + end == _line(inputs, rest)


def is_line(line: str) -> bool:
    return line.startswith(_LINE.partition("{")[0])


def _line(inputs: str, text: str) -> str:
    found = hashlib.sha256(inputs.encode())
    found.update(text.encode())
    return _LINE.format(found.hexdigest()[:_DIGITS])
