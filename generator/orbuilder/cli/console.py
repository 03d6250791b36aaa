"""What the command prints. Results go to stdout, and all else to stderr."""

from __future__ import annotations

import re
import shutil
import sys
from typing import TextIO

_ERASE_LINE = "\r\x1b[K"
_CONTROL = r"(?!\r?\n|\t)[\0-\x1f\x7f-\x9f]"


def progress(text: str) -> None:
    """Say what is going on, on a terminal only, until the next thing is printed."""
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        print(_ERASE_LINE + text[:width], end="", file=sys.stderr, flush=True)


def result(text: str) -> None:
    _line(text, sys.stdout)


def note(text: str) -> None:
    # It may quote a file's content, which must not steer the terminal.
    text = re.sub(_CONTROL, lambda found: ascii(found[0])[1:-1], text)
    _line(f"orbuilder: {text}", sys.stderr)


def error(failure: Exception) -> None:
    if isinstance(failure, OSError) and failure.filename:
        note(f"error: {failure.filename}: {failure.strerror}")
    else:
        note(f"error: {failure}")


def _line(text: str, stream: TextIO) -> None:
    progress("")
    encoding = stream.encoding or "utf-8"
    printable = text.encode(encoding, "backslashreplace").decode(encoding)
    print(printable, file=stream, flush=True)
