"""Finds the comment on each declaration of a file."""

import textwrap
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorProto

Path = tuple[int, ...]
"""Where a declaration lies in its file's descriptor: field numbers and indexes."""


def comments_of(file: FileDescriptorProto) -> dict[Path, str]:
    """As in Javadoc: the comment above a declaration, or else the one after it."""
    found = {}
    for location in file.source_code_info.location:
        text: Any = location.leading_comments or location.trailing_comments
        if text:
            found[tuple(location.path)] = _tidy(text)
    return found


def has_undecodable_comment(file: FileDescriptorProto) -> bool:
    return any("\ufffd" in comment for comment in comments_of(file).values())


def _tidy(text: str | bytes) -> str:
    # A comment that is not UTF-8 arrives as bytes.
    if isinstance(text, bytes):
        text = text.decode(errors="replace")
    lines = (line.rstrip(" \t\r") for line in text.split("\n"))
    return textwrap.dedent("\n".join(lines)).strip("\n")
