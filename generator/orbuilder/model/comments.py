"""Finds the comments of a file, and frees their text from the comment marks."""

import os
import re
from collections.abc import Iterator
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from .nodes import Comments

Path = tuple[int, ...]
"""Where a declaration lies in its file's descriptor: field numbers and indexes."""

PACKAGE: Path = (FileDescriptorProto.PACKAGE_FIELD_NUMBER,)

_DECLARATIONS = frozenset(
    "enum_type extension field message_type method nested_type oneof_decl service"
    " value".split()
)


def comments_of(file: FileDescriptorProto) -> dict[Path, Comments]:
    """In the order of the file."""
    return {
        path: Comments(
            _tidy(leading), _tidy(trailing), tuple(filter(None, map(_tidy, detached)))
        )
        for path, (leading, trailing, *detached) in _raw_comments(file)
    }


def header_of(comments: dict[Path, Comments]) -> tuple[str, ...]:
    """What stands around the statements that declare nothing, such as `syntax`."""
    file = FileDescriptorProto
    statements = (
        file.SYNTAX_FIELD_NUMBER,
        file.EDITION_FIELD_NUMBER,
        file.PACKAGE_FIELD_NUMBER,
        file.DEPENDENCY_FIELD_NUMBER,
        file.OPTIONS_FIELD_NUMBER,
    )
    blocks: list[str] = []
    for path, found in comments.items():
        if path and path[0] in statements:
            blocks += found.detached
            # Those on an import or an option are about that line alone.
            if len(path) == 1 and path != PACKAGE and found.text:
                blocks.append(found.text)
    return tuple(blocks)


def by_full_name(
    file: FileDescriptorProto, comments: dict[Path, Comments]
) -> dict[str, Comments]:
    """Those of the declarations. An enum value is named within its enum."""
    named = {}
    for path, found in comments.items():
        proto: Any = file
        names = [file.package] if file.package else []
        for number, index in zip(path[::2], path[1::2], strict=False):
            field = proto.DESCRIPTOR.fields_by_number.get(number)
            if field is None or field.name not in _DECLARATIONS:
                break
            listed = getattr(proto, field.name)
            if not 0 <= index < len(listed):
                break
            proto = listed[index]
            names.append(proto.name)
        else:
            if path and len(path) % 2 == 0:
                named[".".join(names)] = found
    return named


def has_undecodable_comment(file: FileDescriptorProto) -> bool:
    texts = (text for _, listed in _raw_comments(file) for text in listed)
    return any(isinstance(text, bytes) for text in texts)


def _raw_comments(file: FileDescriptorProto) -> Iterator[tuple[Path, list[Any]]]:
    """Leading, trailing, then detached. One that is not UTF-8 arrives as bytes."""
    for at in file.source_code_info.location:
        if at.leading_comments or at.trailing_comments or at.leading_detached_comments:
            texts = [at.leading_comments, at.trailing_comments]
            yield tuple(at.path), [*texts, *at.leading_detached_comments]


def _tidy(text: str | bytes) -> str:
    """Lines, blank lines and indentation stay, as they make paragraphs and lists."""
    if isinstance(text, bytes):
        text = text.decode(errors="replace")
    lines = [line.rstrip(" \t\r\f\v") for line in _without_marks(text).split("\n")]
    # Not textwrap.dedent, whose idea of white space depends on the version of Python.
    margins = [line[: -len(line.lstrip(" \t"))] for line in lines if line]
    width = len(os.path.commonprefix(margins))
    return "\n".join(line[width:] for line in lines).strip("\n").lstrip(" \t")


def _without_marks(text: str) -> str:
    """protoc takes off `//`, `/*`, `*/` and one star on each further line of a block.

    That leaves the last sign of `///`, `//!`, `/**` and `/*!`, the `<` that may follow
    it, and what is over of a row of slashes or stars.
    """
    text = text.replace("\r\n", "\n")
    first, *rest = lines = text.removesuffix("\n").split("\n")
    if all(line.startswith("/") for line in lines):
        return re.sub(r"(?m)^/+(<(?= ))?", "", text)
    # Only a block can end within a line.
    ends_inline = not text.endswith("\n")
    is_list = first.strip("* ") and any(line.startswith("* ") for line in rest)
    is_emphasis = re.match(r"\*+[^\s*][^*]*\*", first) and not ends_inline
    if not (is_list or is_emphasis):
        text = re.sub(r"\A\*+(<(?= ))?", "", text)
    if ends_inline:
        text = re.sub(r"(?<!\S)\*+\Z", "", text)
    return re.sub(r"(?m)^([/!]<?(?= |$)|/+$|\*+$)", "", text)
