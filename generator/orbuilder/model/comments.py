"""Finds the comment on each declaration of a file."""

import textwrap
from collections.abc import Iterator

from google.protobuf.descriptor_pb2 import FileDescriptorProto

Path = tuple[int, ...]
"""Where a declaration lies in its file's descriptor: field numbers and indexes."""


def comments_of(file: FileDescriptorProto) -> dict[Path, str]:
    """As in Javadoc: the comment above a declaration, or else the one after it."""
    return {path: _tidy(text) for path, text in _raw_comments(file)}


def has_undecodable_comment(file: FileDescriptorProto) -> bool:
    return any(isinstance(text, bytes) for _, text in _raw_comments(file))


def _raw_comments(file: FileDescriptorProto) -> Iterator[tuple[Path, str | bytes]]:
    """A comment that is not UTF-8 arrives as bytes."""
    for location in file.source_code_info.location:
        if text := location.leading_comments or location.trailing_comments:
            yield tuple(location.path), text


def _tidy(text: str | bytes) -> str:
    if isinstance(text, bytes):
        text = text.decode(errors="replace")
    lines = (line.rstrip(" \t\r") for line in text.split("\n"))
    return textwrap.dedent("\n".join(lines)).strip("\n")
