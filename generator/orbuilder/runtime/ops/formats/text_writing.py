# mypy: disable-error-code="import-untyped, import-not-found"
"""Writes the text format, as `text_format` does, from a message of the named class.

`text_format` itself cannot hide a secret, calls methods that a field of the same name
hides, and writes any URL of an `Any` as if it were a name.
"""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any, Final

from google.protobuf.text_encoding import CEscape

from ... import backend, limits
from ...backend import Raw
from ...binary.records import Record, parse_records, records_in, without_unknown
from ...errors import InvalidProtocolBufferException
from ...schema.layout import REDACTED
from ...state import State, layout_of
from ..copying import extensions_in
from ..veils import ANY, fields_of, is_hidden, is_secret
from .lookup import Lookup, class_of
from .spelling import TYPE_URL, is_map, is_repeated, name_in_text, shortest

_DEEPEST: Final = 2 * limits.MAX_DEPTH
"""From this indent on, bytes are not opened, however many messages they may hold."""


def write(message: State, unknown_fields: bool, redact: bool, data: bytes) -> str:
    """`data` is the message's encoding."""
    layout, lookup = layout_of(message), Lookup(message)
    declared, make = layout.descriptor(), backend.class_for
    if layout.has_extensions and (
        extensions_in(message) or without_unknown(layout, data) is None
    ):
        declared, make = lookup.extended(declared), class_of
    writer = _Writer(lookup, unknown_fields, redact)
    writer.fields(declared, make(declared).FromString(data), "")
    return "".join(writer.lines)


class _Writer:
    def __init__(self, lookup: Lookup, unknown_fields: bool, redact: bool) -> None:
        self._lookup = lookup
        self._unknown_fields, self._redact = unknown_fields, redact
        self.lines: list[str] = []

    def fields(self, declared: Any, message: Raw, indent: str) -> None:
        if declared.full_name == ANY and self._expand(message, indent):
            return
        # Through the class, because a field of the same name hides the method.
        for field, value in type(message).ListFields(message):
            self._field(field, value, indent)
        if self._unknown_fields and (records := records_in(message)):
            # A newer value of a closed enum is an unknown field, and yet may be secret.
            secret = {field.number for field in fields_of(declared) if is_secret(field)}
            for record in records:
                if self._redact and record[0] in secret:
                    self.lines.append(f"{indent}{record[0]}: {REDACTED}\n")
                else:
                    self._unknown(record, indent)

    def _field(self, field: Any, value: Any, indent: str) -> None:
        name, spell, repeats, has_keys, hides = _row(field)
        lines, deeper = self.lines, indent + "  "
        if hides and self._redact:
            lines.append(f"{indent}{name}: {REDACTED}\n")
            return
        for item in sorted(value) if has_keys else value if repeats else (value,):
            if spell:
                lines.append(f"{indent}{name}: {spell(item)}\n")
                continue
            lines.append(f"{indent}{name} {{\n")
            if has_keys:
                for part, content in _entry(field, item, value[item]):
                    self._field(part, content, deeper)
            else:
                self.fields(field.message_type, item, deeper)
            lines.append(f"{indent}}}\n")

    def _expand(self, message: Raw, indent: str) -> bool:
        """Write the content of an `Any`, if text can name it and it is not corrupt."""
        url, start = message.type_url, len(self.lines)
        is_named = len(indent) < _DEEPEST and TYPE_URL.fullmatch(url)
        if not (content := is_named and self._lookup.content(url)):
            return False
        self.lines.append(f"{indent}[{url}] {{\n")
        try:
            inner = class_of(content).FromString(message.value)
            self.fields(content, inner, indent + "  ")
        except (backend.DecodeError, UnicodeDecodeError, TypeError, RecursionError):
            del self.lines[start:]
            return False
        self.lines.append(f"{indent}}}\n")
        return True

    def _unknown(self, record: Record, indent: str) -> None:
        number, _, value = record
        if type(value) is bytes and len(indent) < _DEEPEST:
            with contextlib.suppress(InvalidProtocolBufferException):
                value = parse_records(value)
        if type(value) is not list:
            text = value if type(value) is int else _quoted(value, False)
            self.lines.append(f"{indent}{number}: {text}\n")
            return
        self.lines.append(f"{indent}{number} {{\n")
        for inner in value:
            self._unknown(inner, indent + "  ")
        self.lines.append(f"{indent}}}\n")


def _entry(field: Any, key: Any, value: Any) -> Iterator[tuple[Any, Any]]:
    for part, content in zip(field.message_type.fields, (key, value), strict=True):
        if part.has_presence or content or str(content) == "-0.0":
            yield part, content


@functools.cache
def _row(field: Any) -> tuple[str, Callable[[Any], str] | None, bool, bool, bool]:
    spell = None if field.message_type else _speller(field)
    return (
        name_in_text(field),
        spell,
        is_repeated(field),
        is_map(field),
        is_hidden(field),
    )


def _speller(field: Any) -> Callable[[Any], str]:
    if field.enum_type:
        # Of several names for a number, the first is written.
        names = {value.number: value.name for value in reversed(field.enum_type.values)}
        return lambda number: names.get(number) or str(number)
    if field.cpp_type == field.CPPTYPE_STRING:
        return functools.partial(_quoted, is_text=field.type == field.TYPE_STRING)
    if field.type == field.TYPE_FLOAT:
        return lambda number: str(shortest(number))
    return lambda number: str(number).lower()


def _quoted(value: Any, is_text: bool) -> str:
    return f'"{CEscape(value, is_text)}"'
