# mypy: disable-error-code="import-untyped, import-not-found"
"""Respells what the text format allows and `text_format` reads wrongly or refuses.

That is a field with a reserved name, which is skipped; space or a comment inside a name
in brackets; two escapes; and the largest float. Every line keeps its number, and all
that is malformed is left for `text_format` to refuse.
"""

from __future__ import annotations

import functools
import re
from typing import Any

from google.protobuf import descriptor_pb2, empty_pb2, text_format

from ..backend import FieldDescriptor
from .any_types import ANY, TypeFinder

_TOKEN = re.compile(
    r"""(#.*|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|[\w.+-]+|\S)"""
)
_ESCAPE = re.compile(r"\\(?:(?:u|U0000)005[cC]|.)")
_QUOTES = ('"', "'")
_LARGEST_FLOAT = (2 - 2**-23) * 2.0**127
_ROUNDS_TO_INFINITY = (2 - 2**-24) * 2.0**127


def respelled(source: str, descriptor: Any, finder: TypeFinder) -> str:
    walk = _Walk(source, finder)
    walk.fields(descriptor)
    return "".join(walk.pieces)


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
            self._value(field, self._held(descriptor, field, name))
            self._skip(",", ";")
            if descriptor and not field and name in _reserved(descriptor):
                text = "".join(self.pieces[start : self._at])
                text_format.Parse(text, empty_pb2.Empty(), allow_unknown_field=True)
                self._replace(start, "")

    def _held(self, descriptor: Any, field: Any, name: str) -> Any:
        if field or not descriptor or descriptor.full_name != ANY:
            return field and field.message_type
        try:
            return self._finder.FindMessageTypeByName(name[1:-1].rpartition("/")[2])
        except KeyError:
            return None

    def _value(self, field: Any, held: Any) -> None:
        if self._skip("["):
            while self._token and not self._skip("]"):
                self._value(field, held)
                self._skip(",")
        elif self._skip("{", "<"):
            self.fields(held)
            self._take()
        elif self._token.startswith(_QUOTES):
            while self._token.startswith(_QUOTES):
                self.pieces[self._at] = _ESCAPE.sub(_escape, self._token)
                self._take()
        else:
            if field and field.type == FieldDescriptor.TYPE_FLOAT:
                self.pieces[self._at] = _bounded(self._token)
            self._take()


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
    """`\\?` is unknown to it, and it unescapes a backslash's code point twice."""
    return "?" if found[0] == "\\?" else "\\\\" if len(found[0]) > 2 else found[0]


def _bounded(token: str) -> str:
    """Pure Python takes the largest float, as it is printed, for infinity."""
    try:
        number = float(token.rstrip("fF"))
    except ValueError:
        return token
    if _LARGEST_FLOAT < abs(number) < _ROUNDS_TO_INFINITY:
        return repr(_LARGEST_FLOAT if number > 0 else -_LARGEST_FLOAT)
    return token
