# mypy: disable-error-code="import-untyped, import-not-found"
"""Parses text with `text_format`, after respelling what only protoc reads correctly.

That is a field with a reserved name, which is skipped; space or a comment inside a name
in brackets or after a minus sign; a separator after an `Any`'s content; and a few
escapes and numbers. Every line keeps its number, and all that is malformed is left for
`text_format` to refuse.
"""

from __future__ import annotations

import functools
import re
from typing import Any

from google.protobuf import descriptor_pb2, empty_pb2, text_format

from ..backend import FieldDescriptor, Raw
from .any_types import ANY, TypeFinder

_TOKEN = re.compile(
    r"""(#.*|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|[\w.+-]+|\S)"""
)
_ESCAPE = re.compile(
    r"\\(?:(?P<backslash>(?:u|U0000)005[cC])|(?P<octal>[4-7][0-7]{2})|.)"
)
_NOT_DECIMAL = re.compile(r"-?0(?:(?P<hex>[xX][0-9a-fA-F]{1,64})|[0-7]{1,64})")
_QUOTED_WIDTH = 80
_QUOTES = ('"', "'")
_LARGEST_FLOAT = (2 - 2**-23) * 2.0**127
_ROUNDS_TO_INFINITY = (2 - 2**-24) * 2.0**127


def parse(source: str, message: Raw, finder: TypeFinder, ignore_unknown: bool) -> None:
    walk = _Walk(source, finder)
    walk.fields(type(message).DESCRIPTOR)
    _parse(
        "".join(walk.pieces),
        message,
        descriptor_pool=finder,
        allow_unknown_field=ignore_unknown,
    )


def _parse(text: str, message: Raw, **options: Any) -> None:
    """Its errors quote a whole line. Ours quote the part around the fault."""
    try:
        text_format.Parse(text, message, **options)
    except text_format.ParseError as error:
        line = text.split("\n")[(error.GetLine() or 1) - 1]
        start = max((error.GetColumn() or 0) - _QUOTED_WIDTH // 2, 0)
        stop = start + _QUOTED_WIDTH
        part = "..." * (start > 0) + line[start:stop] + "..." * (stop < len(line))
        raise ValueError(str(error).replace(f"'{line}'", f"'{part}'", 1)) from None


class _Walk:
    def __init__(self, source: str, finder: TypeFinder) -> None:
        self._finder = finder
        # Space and tokens alternate, and an empty token ends them.
        self.pieces: list[str] = [*_TOKEN.split(source), ""]
        self._at = -1
        self._advance()

    def _advance(self) -> None:
        self._at += 2
        while self.pieces[self._at].startswith("#"):
            self._at += 2
        self._token = self.pieces[self._at]

    def _take(self) -> str:
        if token := self._token:
            self._advance()
        return token

    def _skip(self, *tokens: str) -> bool:
        return self._token in tokens and bool(self._take())

    def _respell(self, text: str) -> None:
        """Put `text` in the place of the current token, and go on to the next."""
        self.pieces[self._at] = text
        self._take()

    def _replace(self, start: int, text: str) -> None:
        """Put `text` in the place of all from `start` up to the current token."""
        gone = self.pieces[start : self._at]
        breaks = "\n" * "".join(gone).count("\n")
        self.pieces[start : self._at] = [text + breaks, *[""] * (len(gone) - 1)]

    def fields(self, descriptor: Any) -> None:
        """`descriptor` is None inside a field that the schema lacks."""
        while self._token not in ("", "}", ">"):
            start, name = self._at, self._take()
            if name == "[":
                parts = [name]
                while self._token and parts[-1] != "]":
                    parts.append(self._take())
                self._replace(start, name := "".join(parts))
            field = descriptor and _field(descriptor, name)
            self._skip(":")
            self._value(field, inner := self._inner_type(descriptor, field, name))
            if self._token in (",", ";"):
                in_any = inner and not field
                self._respell(" " if in_any else self._token)
            if descriptor and not field and name in _reserved(descriptor):
                text = "".join(self.pieces[start : self._at])
                _parse(text, empty_pb2.Empty(), allow_unknown_field=True)
                self._replace(start, "")

    def _inner_type(self, descriptor: Any, field: Any, name: str) -> Any:
        """The type of the message that follows a name, if the schema tells."""
        if field or not descriptor or descriptor.full_name != ANY:
            return field and field.message_type
        try:
            return self._finder.FindMessageTypeByName(name[1:-1].rpartition("/")[2])
        except KeyError:
            return None

    def _value(self, field: Any, inner: Any) -> None:
        if self._skip("["):
            while self._token and not self._skip("]"):
                self._value(field, inner)
                self._skip(",")
        elif self._skip("{", "<"):
            self.fields(inner)
            self._take()
        elif self._token.startswith(_QUOTES):
            while self._token.startswith(_QUOTES):
                self._respell(_ESCAPE.sub(_escape, self._token))
        else:
            if sign := "-" * (self._token == "-"):
                self._respell("")
            self._respell(_number(sign + self._token, field and field.type))


def _field(descriptor: Any, name: str) -> Any:
    if name.startswith("["):
        try:
            return descriptor.file.pool.FindExtensionByName(name[1:-1])
        except KeyError:
            return None
    fields = descriptor.fields_by_name
    if name in fields:
        return fields[name]
    group = fields.get(name.lower())  # A group goes by the name of its type.
    return group if group and group.type == FieldDescriptor.TYPE_GROUP else None


@functools.cache
def _reserved(descriptor: Any) -> frozenset[str]:
    file = descriptor_pb2.FileDescriptorProto.FromString(descriptor.file.serialized_pb)
    found: Any = file
    scope = file.message_type
    for name in descriptor.full_name.removeprefix(f"{file.package}.").split("."):
        found = next(message for message in scope if message.name == name)
        scope = found.nested_type
    return frozenset(found.reserved_name)


def _escape(found: re.Match[str]) -> str:
    if found["backslash"]:  # It would be unescaped twice.
        return "\\\\"
    if found["octal"]:  # protoc keeps the low byte.
        return f"\\{int(found['octal'], 8) % 256:03o}"
    return {"\\?": "?", "\\X": "\\x"}.get(found[0], found[0])


def _number(token: str, field_type: int | None) -> str:
    if field_type == FieldDescriptor.TYPE_FLOAT:
        return _bounded(token)
    may_be_bool = field_type == FieldDescriptor.TYPE_BOOL and not token.startswith("-")
    if may_be_bool or field_type == FieldDescriptor.TYPE_ENUM:
        if found := _NOT_DECIMAL.fullmatch(token):
            return str(int(token, 16 if found["hex"] else 8))
    return token


def _bounded(token: str) -> str:
    """Pure Python takes the largest float, as it is printed, for infinity."""
    try:
        number = float(token.rstrip("fF"))
    except ValueError:
        return token
    if _LARGEST_FLOAT < abs(number) < _ROUNDS_TO_INFINITY:
        return repr(_LARGEST_FLOAT if number > 0 else -_LARGEST_FLOAT)
    return token
