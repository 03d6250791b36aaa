"""Reads a schema's text for the few hints that are needed before protoc can run."""

from __future__ import annotations

import codecs
import re
from pathlib import Path

from ..errors import InputError
from . import lfs

_STRING = rb""""(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"""
_COMMENT = re.compile(rb"%b|(//[^\n]*|/\*(?s:.*?)(?:\*/|\Z))" % _STRING)
# Each of these matches strings too, so that it finds nothing inside one.
_IMPORT = re.compile(
    rb"""%b|\bimport\b\s*(?:(?:public|weak|option)\s*)?("[^"\n]+"|'[^'\n]+')"""
    % _STRING
)
_LITE = re.compile(rb"%b|\boption\s+optimize_for\s*=\s*(LITE_RUNTIME)\b" % _STRING)


def read_schema(path: Path) -> bytes:
    text = path.read_bytes()
    lfs.require_content(text, path)
    if text.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"{path}:1: the file is UTF-16 or UTF-32; save it as UTF-8")
    if b"\r" in text and b"\n" not in text:
        # protoc would take all that follows the first `//` for one comment.
        raise InputError(f"{path}:1: lines end in CR alone; save with LF or CRLF")
    return text


def imports_in(text: bytes) -> list[str]:
    """Only a hint for where to search. protoc reads the imports properly."""
    names = filter(None, _IMPORT.findall(_code(text))) if b"import" in text else ()
    return [name[1:-1].decode("utf-8", "surrogateescape") for name in names]


def without_lite_runtime(text: bytes) -> bytes | None:
    """If the file is for the lite runtime, its text for the full one.

    Every line and column stays where it was.
    """
    if b"LITE_RUNTIME" in text:
        for found in _LITE.finditer(_code(text)):
            if found[1]:
                start, end = found.span(1)
                return text[:start] + b"SPEED".ljust(end - start) + text[end:]
    return None


def _code(text: bytes) -> bytes:
    """With spaces in place of the comments."""
    return _COMMENT.sub(lambda m: b" " * len(m[1]) if m[1] else m[0], text)
