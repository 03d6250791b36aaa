"""Reads the text format as protoc does, into the records of the message's encoding.

`text_format` would not do: it misreads some escapes, takes two messages in one `Any`,
quotes secrets in its errors, and calls methods that a field of the same name hides.
"""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Callable
from typing import Any, Final, NamedTuple

from ... import backend, wire
from ...binary.records import Record, encode_records
from ...binary.splicing import ITEM, ITEM_NUMBER, ITEM_VALUE
from ...schema.files import scopes
from ...schema.layout import REDACTED
from ..veils import ANY, is_hidden
from . import text_scalars as scalars
from .lookup import Lookup, class_of, extension_of, packed
from .spelling import TYPE_URL, is_repeated, is_set_item, name_in_text

_TOKEN: Final = re.compile(
    r"""(?:\s++|#.*+)*+("(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'"""
    r"""|["'].*+\n|[\w.+-]++|.|\Z)""",
    re.ASCII,
)
"""A string that is not closed takes its line's end along. The last token is empty."""

_NAME: Final = re.compile(r"\w+|\[[!-~]+\]", re.ASCII)
_QUOTES: Final = ('"', "'")
_CLOSERS: Final = {"{": "}", "<": ">"}


class _Field(NamedTuple):
    """One that the schema lacks has the defaults, and takes any value."""

    declared: Any = None
    wire_type: int = wire.LENGTH
    read: Callable[[str], int] | None = scalars.skipped
    """It is None for a message or a string."""
    inner: Any = None
    only: object = None
    """What a message has at most one of: the field or its oneof. A list has None."""
    is_secret: bool = False


_UNKNOWN: Final = _Field()


class Reader:
    """An error's place is that of the current token."""

    def __init__(self, source: str, lookup: Lookup, ignore_unknown: bool) -> None:
        self._source = source + "\n"
        self._lookup, self._ignore_unknown = lookup, ignore_unknown
        self._tokens: list[str] = _TOKEN.findall(self._source)
        self._at = 0
        self._secret, self._secret_end = "", -1
        """The last secret field that was met, and the last token of its value."""

    def encoding(self, declared: Any) -> bytes:
        try:
            return encode_records(self._fields(declared, ""))
        except ValueError as error:
            line, column = self._place(self._at)
            cause = str(error)
            # A badly quoted value runs on, so the rest of its last line is secret too.
            if self._secret and line == self._place(min(self._at, self._secret_end))[0]:
                cause = f"The value of {self._secret} is not valid: {REDACTED}"
            raise ValueError(f"{line}:{column} : {cause}") from None

    def _place(self, at: int) -> tuple[int, int]:
        found = next(itertools.islice(_TOKEN.finditer(self._source), at, None))
        before = self._source[: min(found.start(1), len(self._source) - 1)]
        return before.count("\n") + 1, len(before) - before.rfind("\n")

    def _takes(self, token: str) -> bool:
        if is_next := self._tokens[self._at] == token:
            self._at += 1
        return is_next

    def _expect(self, token: str) -> None:
        if not self._takes(token):
            raise ValueError(f'Expected "{token}".')

    def _refusal(self, at: int, complaint: str) -> ValueError:
        self._at = at
        return ValueError(complaint)

    def _fields(self, declared: Any, closer: str) -> list[Record]:
        """`declared` is None inside a field that the schema lacks."""
        known, is_any = _by_name(declared), declared and declared.full_name == ANY
        records: list[Record] = []
        had: dict[object, str] = {}
        while self._tokens[self._at] not in (closer, ""):
            start, name = self._at, self._name()
            if is_any and name[0] == "[":
                if records:
                    raise self._refusal(start, "An Any can hold only one message.")
                records += self._content(start, name[1:-1])
                had = {field.only: name for field in known.values()}
            else:
                field = known.get(name) or self._other_field(declared, start, name)
                if field.only in had:
                    complaint = f'"{name}" cannot be set, as "{had[field.only]}" is.'
                    raise self._refusal(start, complaint)
                records += (found := self._field(field))
                # As in protoc, a zero does not count where it means "not set".
                if field.only and (field.declared.has_presence or found[0][2]):
                    had[field.only] = name
            if not self._takes(","):
                self._takes(";")
        return records

    def _name(self) -> str:
        """Space and comments may stand anywhere between brackets."""
        tokens, start = self._tokens, self._at
        end = start + 1
        while tokens[start] == "[" and tokens[end - 1] != "]" and tokens[end]:
            end += 1
        if not _NAME.fullmatch(name := "".join(tokens[start:end])):
            raise ValueError(f"Expected the name of a field, got {tokens[start][0]!r}.")
        self._at = end
        return name

    def _other_field(self, declared: Any, start: int, name: str) -> _Field:
        """An extension, or a field that the schema lacks."""
        if (
            declared
            and name[0] == "["
            and (found := extension_of(declared, name[1:-1]))
        ):
            return _row(found)
        if declared and not (self._ignore_unknown or name in _reserved(declared)):
            raise self._refusal(
                start,
                f'Message type "{declared.full_name}" has no field named "{name}".',
            )
        return _UNKNOWN

    def _content(self, start: int, url: str) -> list[Record]:
        if not (content := TYPE_URL.fullmatch(url) and self._lookup.content(url)):
            raise self._refusal(start, f"An Any holds the unknown type {url!r}.")
        self._takes(":")
        cls, data = class_of(content), encode_records(self._message(content))
        self._at -= 1  # A required field is missed at the closing brace.
        data = packed(cls, cls.FromString(data))
        self._at += 1
        return [(1, wire.LENGTH, url.encode()), (2, wire.LENGTH, data)]

    def _field(self, field: _Field) -> list[Record]:
        if hides := field.is_secret and self._secret_end < self._at:
            self._secret, self._secret_end = field.declared.name, len(self._tokens)
        has_colon = self._takes(":")
        if field.only or not self._takes("["):
            values = [self._value(field, has_colon)]
        else:
            values = []
            while not self._takes("]"):
                if values:
                    self._expect(",")
                values.append(self._value(field, has_colon))
        if hides:
            self._secret_end = self._at - 1
        if field is _UNKNOWN:
            return []
        number, wire_type = field.declared.number, field.wire_type
        if not (values or has_colon or field.inner):
            raise self._refusal(self._at - 2, 'Expected ":".')
        if field.inner and is_set_item(field.declared):
            item = [
                (ITEM_NUMBER, wire.VARINT, number),
                (ITEM_VALUE, wire_type, *values),
            ]
            return [(ITEM, wire.GROUP, item)]
        return [(number, wire_type, value) for value in values]

    def _value(self, field: _Field, has_colon: bool) -> Any:
        tokens, start = self._tokens, self._at
        if field.inner or (field is _UNKNOWN and tokens[start] in _CLOSERS):
            records = self._message(field.inner)
            return records if field.wire_type == wire.GROUP else encode_records(records)
        if not has_colon:
            raise ValueError('Expected ":".')
        if tokens[start].startswith(_QUOTES):
            if field.read and field is not _UNKNOWN:
                raise ValueError("Expected a number or a name, got a string.")
            return self._string(field)
        if not field.read:
            raise ValueError(f"Expected a string, got {tokens[start]!r}.")
        word = "-" * self._takes("-") + tokens[self._at]
        # Python would read other scripts' digits.
        value = field.read(word if word.isascii() else ascii(word))
        self._at += 1
        return value

    def _message(self, declared: Any) -> list[Record]:
        closer = ">" if self._takes("<") else "}"
        if closer == "}":
            self._expect("{")
        records = self._fields(declared, closer)
        self._expect(closer)
        return records

    def _string(self, field: _Field) -> bytes:
        start, pieces = self._at, []
        while self._tokens[self._at].startswith(_QUOTES):
            pieces.append(scalars.unquoted(self._tokens[self._at]))
            self._at += 1
        data = b"".join(pieces)
        if field.declared and field.declared.type == field.declared.TYPE_STRING:
            try:
                data.decode()
            except UnicodeDecodeError:
                raise self._refusal(start, "A string is not valid UTF-8.") from None
        return data


@functools.cache
def _row(field: Any) -> _Field:
    wire_type, read = (
        wire.GROUP if field.type == field.TYPE_GROUP else wire.LENGTH
    ), None
    if not (field.message_type or field.cpp_type == field.CPPTYPE_STRING):
        wire_type, read = scalars.reader(field)
    only = None if is_repeated(field) else field.containing_oneof or field
    return _Field(field, wire_type, read, field.message_type, only, is_hidden(field))


@functools.cache
def _by_name(declared: Any) -> dict[str, _Field]:
    """A group goes by its type's name too."""
    fields = declared.fields if declared else ()
    return {name: _row(f) for f in fields for name in (name_in_text(f), f.name)}


@functools.cache
def _reserved(declared: Any) -> frozenset[str]:
    file = backend.file_proto.FromString(declared.file.serialized_pb)
    return frozenset(dict(scopes(file))[f"{declared.full_name}."].reserved_name)
