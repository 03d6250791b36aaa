"""Finds the comments of a file, and frees their text from the comment marks."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from .nodes import Comments
from .statements import spelled

Path = tuple[int, ...]
"""Where a declaration lies in its file's descriptor: field numbers and indexes."""

PACKAGE: Path = (FileDescriptorProto.PACKAGE_FIELD_NUMBER,)

_DECLARATIONS = frozenset(
    "enum_type extension field message_type method nested_type oneof_decl service"
    " value".split()
)


def comments_of(file: FileDescriptorProto) -> dict[Path, Comments]:
    """In the order of the file."""
    return {path: _comments(*texts) for _, path, texts in _raw_comments(file)}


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
    """Those of the declarations. An enum value is named within its enum.

    The file's own statements are under the empty name.
    """
    named = {}
    statements = defaultdict(list)
    locations = file.source_code_info.location
    # Two `reserved` lines have one path, so `comments` holds only the last of them.
    for at, path, texts in _raw_comments(file):
        proto, names, rest = _declaration_at(file, path)
        owner = ".".join(names) if proto is not file else ""
        if not rest:
            if owner:
                named[owner] = comments[path]
            continue
        found = _comments(*texts)
        if proto is file and rest != (file.EXTENSION_FIELD_NUMBER,):
            found = replace(found, detached=())  # Those are the file's header.
        if found.text or found.detached:
            text, extensions = spelled(proto, rest, _indexes_within(locations, at))
            # An `extend` block has no name, so its comment goes with what it holds.
            owners = [".".join([*names, name]) for name in extensions] or [owner]
            for each in owners if text else ():
                statements[each].append((text, found))
    for name, listed in statements.items():
        named[name] = replace(named.get(name, Comments()), statements=tuple(listed))
    return named


def _declaration_at(
    file: FileDescriptorProto, path: Path
) -> tuple[Any, list[str], Path]:
    """The innermost one on the path, the parts of its name, and the path within it."""
    proto: Any = file
    names = [file.package] if file.package else []
    while len(path) >= 2:
        field = proto.DESCRIPTOR.fields_by_number.get(path[0])
        if field is None or field.name not in _DECLARATIONS:
            break
        listed = getattr(proto, field.name)
        if not 0 <= path[1] < len(listed):
            break
        proto, path = listed[path[1]], path[2:]
        names.append(proto.name)
    return proto, names, path


def _indexes_within(locations: Any, start: int) -> Iterator[int]:
    """Which items of its list a statement adds. Their locations follow its own."""
    path, span = locations[start].path[:], locations[start].span[:]
    # A span is a line and a column twice over, without the second line if it is one.
    end = span[2:] if len(span) == 4 else span[:1] + span[2:]
    for at in range(start + 1, len(locations)):
        if locations[at].span[:2] >= end:
            return
        if locations[at].path[:-1] == path:
            yield locations[at].path[-1]


def has_undecodable_comment(file: FileDescriptorProto) -> bool:
    texts = (text for *_, listed in _raw_comments(file) for text in listed)
    return any(isinstance(text, bytes) for text in texts)


def _raw_comments(file: FileDescriptorProto) -> Iterator[tuple[int, Path, list[Any]]]:
    """Each location that has any, by index: leading, trailing, then detached.

    One that is not UTF-8 arrives as bytes.
    """
    for index, at in enumerate(file.source_code_info.location):
        if at.leading_comments or at.trailing_comments or at.leading_detached_comments:
            texts = [at.leading_comments, at.trailing_comments]
            yield index, tuple(at.path), [*texts, *at.leading_detached_comments]


def _comments(*texts: str | bytes) -> Comments:
    leading, trailing, *detached = map(_tidy, texts)
    return Comments(leading, trailing, tuple(filter(None, detached)))


def _tidy(text: str | bytes) -> str:
    """Lines, blank lines and indentation stay, as they make paragraphs and lists."""
    if isinstance(text, bytes):
        text = text.decode(errors="replace")
    lines = [line.rstrip(" \t\r\f\v") for line in _without_marks(text).split("\n")]
    # Not textwrap.dedent, whose idea of white space depends on the version of Python.
    margins = [line[: -len(line.lstrip(" \t"))] for line in lines if line]
    columns = (len(set(column)) == 1 for column in zip(*margins, strict=False))
    width = sum(itertools.takewhile(bool, columns))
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
