"""Goes through text with its schema, so that `text_format` reads it as protoc does.

It respells what only protoc reads correctly: space or a comment inside a name in
brackets or after a minus sign, a separator after an `Any`'s content, and a few escapes
and numbers. Every line keeps its number. It notes the first fault that only protoc
would refuse, and where the values of secret fields are. All else that is malformed is
left for `text_format` to refuse.
"""

from __future__ import annotations

import bisect
import contextlib
import functools
import re
from typing import Any, Final, NamedTuple

from ... import backend
from ...backend import FieldDescriptor
from ...schema.files import scopes
from ...schema.layout import REDACTED
from ..veils import ANY, fields_of, is_secret
from .lookup import extension_of
from .spelling import LARGEST_FLOAT, ROUNDS_TO_INFINITY
from .text_types import MARK, Types

_TOKEN: Final = re.compile(
    r"""((?:\s++|#.*+)*+)("(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|[\w.+-]++|.|\Z)""",
    re.ASCII,
)
_NAME: Final = re.compile(r"\w+|\[[!-~]+\]", re.ASCII)
_ESCAPE: Final = re.compile(
    r"""\\(?:(?:u|U0000)00(?P<ascii>[0-7][0-9a-fA-F])|(?P<octal>[4-7][0-7]{2})"""
    r"""|[abfnrtv\\?'"0-7uUxX]|(?P<unknown>.))|(?P<nul>\x00)"""
)
_NOT_DECIMAL: Final = re.compile(r"-?0(?:(?P<hex>[xX][0-9a-fA-F]{1,64})|[0-7]{1,64})")
_BAD_SUFFIX: Final = re.compile(r"(?:nan|inf|inity|f)f$", re.IGNORECASE)
_POSITION: Final = re.compile(r"(\d+):(\d+) : ")
_NO_SIGN: Final = (
    FieldDescriptor.CPPTYPE_BOOL,
    FieldDescriptor.CPPTYPE_UINT32,
    FieldDescriptor.CPPTYPE_UINT64,
)
_QUOTES: Final = ('"', "'")
_AS_MESSAGE: Final = {"[": "{0 ", ",": ",0 ", "]": "}"}
"""`text_format` cannot always skip a list of messages, but can one that holds them."""


class _Field(NamedTuple):
    """What the walk needs of a field. One that the schema lacks has the defaults."""

    name: str = ""
    kind: int = 0
    inner: Any = None
    is_secret: bool = False


_UNKNOWN: Final = _Field()


class Walk:
    def __init__(self, source: str, types: Types, ignore_unknown: bool) -> None:
        self._types, self._ignore_unknown = types, ignore_unknown
        self._source = source
        # Each token follows an empty piece and its space, and an empty token ends them.
        self._pieces: list[str] = _TOKEN.split(source)
        self._at, self._token = 2, self._pieces[2]
        self._secrets: list[tuple[int, int, str]] = []
        """The tokens before and after each secret value, and its field's name."""
        self.fault: tuple[int, str] | None = None
        self._fields(types.root.cls.DESCRIPTOR)

    def text(self) -> str:
        return "".join(self._pieces)

    def redacted(self) -> str:
        """The source, with no secret's value."""
        pieces, end = _TOKEN.split(self._source), 0
        for name, after, _ in sorted(self._secrets):
            if name >= end:
                end = after - 2
                pieces[name + 1 : end] = [f": {REDACTED}", *[""] * (end - name - 2)]
        return "".join(pieces)

    def complaint(self, error: Exception | None) -> str:
        """The first of our fault and `text_format`'s, which may quote no secret."""
        faults = []
        if self.fault:
            faults.append((self._position(self.fault[0]), self.fault[1]))
        if found := _POSITION.match(text := str(error or "")):
            line, column = int(found[1]), int(found[2])
            # It quotes the whole line, which may have the value of any other field.
            quoted = "'" + self.text().split("\n")[line - 1] + "': "
            text = text[found.end() :].removeprefix(quoted)
            faults.append(((line, column), text))
        if not faults:
            if self._secrets:
                return f"a field is not valid, and it may be one that is {REDACTED}"
            return text.replace(MARK, "")
        position, text = min(faults, key=lambda fault: fault[0])
        if name := self._secret_at(position):
            text = f"The value of {name} is not valid: {REDACTED}"
        return f"{position[0]}:{position[1]} : {text}".replace(MARK, "")

    def _secret_at(self, position: tuple[int, int]) -> str | None:
        """A badly quoted value runs on, so the rest of its last line is secret too."""
        places = range(len(self._pieces))
        at = bisect.bisect_right(places, position, key=self._position) - 1
        line = bisect.bisect_right(places, (position[0], 0), key=self._position) - 1
        found = (
            name for start, end, name in self._secrets if start < at and line < end - 2
        )
        return next(found, None)

    def _position(self, at: int) -> tuple[int, int]:
        before = "".join(self._pieces[:at])
        return before.count("\n") + 1, len(before) - before.rfind("\n")

    def _take(self) -> str:
        if token := self._token:
            self._at += 3
            self._token = self._pieces[self._at]
        return token

    def _respell(self, text: str) -> None:
        """Put `text` in the place of the current token, and go on to the next."""
        self._pieces[self._at] = text
        self._take()

    def _refuse(self, at: int, complaint: str) -> None:
        self.fault = self.fault or (at, complaint)

    def _fields(self, descriptor: Any) -> None:
        """`descriptor` is None inside a field that the schema lacks."""
        known = _by_name(descriptor)
        is_any = descriptor is not None and descriptor.full_name == ANY
        had = ""
        while self._token not in ("", "}", ">"):
            start, name = self._at, self._take()
            if (field := known.get(name)) is None:
                field = self._other_field(descriptor, start, name)
            else:
                self._pieces[start] = field.name
            if is_any and field is not _UNKNOWN:
                if had and "[" in (had[0], field.name[0]):
                    self._refuse(start, "An Any can hold only one message.")
                had = field.name
            named = self._at - 3
            if self._token == ":":
                self._take()
            self._value(field)
            if field.is_secret:
                self._secrets.append((named, self._at, field.name))
            if self._token in (",", ";"):
                self._respell(" " if is_any and field.inner else self._token)

    def _other_field(self, descriptor: Any, start: int, name: str) -> _Field:
        """An extension, the content of an `Any`, or a field that the schema lacks."""
        if name == "[":
            parts = [name]
            while self._token and parts[-1] != "]":
                breaks = self._pieces[self._at - 1].count("\n")
                self._pieces[self._at - 1] = "\n" * breaks
                parts.append(self._token)
                self._respell("")
            self._pieces[start] = name = "".join(parts)
            if descriptor and descriptor.full_name == ANY:
                content = self._types.content(name[1:-1])
                return _Field(name, inner=content and content.cls.DESCRIPTOR)
            if found := descriptor and extension_of(descriptor, name[1:-1]):
                return _field(found, name)
            self._pieces[start] = "0" * len(name)  # It skips only plain names.
        if not _NAME.fullmatch(name):
            self._refuse(start, f"Expected the name of a field, got {name!r}.")
        elif descriptor and not (self._ignore_unknown or name in _reserved(descriptor)):
            self._refuse(
                start,
                f'Message type "{descriptor.full_name}" has no field named "{name}".',
            )
        elif descriptor and name.isdigit() and name in _secret_numbers(descriptor):
            return _Field(name, is_secret=True)
        return _UNKNOWN

    def _value(self, field: _Field) -> None:
        token = self._token
        if token.startswith(_QUOTES):
            while self._token.startswith(_QUOTES):
                if not self._token.endswith(self._token[0], 1):
                    # It would quote the rest of the line, with any secret there.
                    self._refuse(self._at, "A string has no closing quote.")
                self._respell(_ESCAPE.sub(self._escape, self._token))
        elif token in ("{", "<"):
            self._take()
            self._fields(field.inner)
            self._take()
        elif token == "[":
            is_skipped = field is _UNKNOWN and self._pieces[self._at + 3] in ("{", "<")
            marks = _AS_MESSAGE if is_skipped else {}
            self._respell(marks.get(token, token))
            while self._token not in ("", "]"):
                self._value(field)
                if self._token == ",":
                    self._respell(marks.get(",", ","))
            self._respell(marks.get(self._token, self._token))
        else:
            if sign := "-" * (token == "-"):
                self._respell("")
            self._respell(self._word(sign + self._token, field.kind))

    def _escape(self, found: re.Match[str]) -> str:
        if found["unknown"] or found["nul"]:
            self._refuse(
                self._at,
                f"Invalid {found[0]!a} in a string. Write a backslash as two.",
            )
            return "?" * len(found[0])
        if found["ascii"]:  # It would be unescaped twice.
            return f"\\{int(found['ascii'], 16):03o}"
        if found["octal"]:  # protoc keeps the low byte.
            return f"\\{int(found['octal'], 8) % 256:03o}"
        return {"\\?": "?", "\\X": "\\x"}.get(found[0], found[0])

    def _word(self, token: str, kind: int) -> str:
        """A number, or the name of a value."""
        is_valid = token.isascii() and token.isprintable()
        if kind in (FieldDescriptor.CPPTYPE_FLOAT, FieldDescriptor.CPPTYPE_DOUBLE):
            is_valid = is_valid and not _BAD_SUFFIX.search(token)
            if kind == FieldDescriptor.CPPTYPE_FLOAT:
                token = _bounded(token)
        elif kind in _NO_SIGN and token.startswith("-"):
            is_valid = False
        elif kind in (FieldDescriptor.CPPTYPE_BOOL, FieldDescriptor.CPPTYPE_ENUM):
            if found := _NOT_DECIMAL.fullmatch(token):
                token = str(int(token, 16 if found["hex"] else 8))
            with contextlib.suppress(ValueError):  # upb looks up only the low 32 bits.
                is_valid = is_valid and -(2**31) <= int(token, 0) < 2**31
        if not is_valid:
            self._refuse(self._at, f"Invalid value {token!r}.")
        return token


def _field(field: Any, name: str) -> _Field:
    # The bytes of an Any are legible, and may have the secrets of a type that we lack.
    secret = is_secret(field) or field.full_name == f"{ANY}.value"
    return _Field(name, field.cpp_type, field.message_type, secret)


@functools.cache
def _by_name(descriptor: Any) -> dict[str, _Field]:
    """By each name that text may give them."""
    found = {}
    for field in descriptor.fields if descriptor else ():
        found[field.name.removesuffix(MARK)] = _field(field, field.name)
        group = field.message_type if field.type == field.TYPE_GROUP else None
        if (
            group
            and group.containing_type is descriptor
            and group.name.lower() == field.name
        ):
            found.setdefault(group.name, _field(field, group.name))
    return found


@functools.cache
def _secret_numbers(descriptor: Any) -> list[str]:
    """A newer value of a closed enum is an unknown field, and yet may be secret."""
    return [str(field.number) for field in fields_of(descriptor) if is_secret(field)]


@functools.cache
def _reserved(descriptor: Any) -> frozenset[str]:
    file = backend.file_proto.FromString(descriptor.file.serialized_pb)
    return frozenset(dict(scopes(file))[f"{descriptor.full_name}."].reserved_name)


def _bounded(token: str) -> str:
    """Pure Python takes the largest float, as it is printed, for infinity."""
    try:
        number = float(token.rstrip("fF"))
    except ValueError:
        return token
    if LARGEST_FLOAT < abs(number) < ROUNDS_TO_INFINITY:
        return repr(LARGEST_FLOAT if number > 0 else -LARGEST_FLOAT)
    return token
