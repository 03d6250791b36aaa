# mypy: disable-error-code="import-untyped, import-not-found"
"""Turns the back end's messages into JSON's values, by one table for each type."""

from __future__ import annotations

import functools
import math
import operator
import re
from binascii import b2a_base64
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, Final, NamedTuple, TypeAlias

from google.protobuf.message_factory import GetMessageClass

from ...backend import FieldDescriptor, Raw
from ...binary.records import encode_records, records_in
from ...schema import times
from ...schema.layout import REDACTED
from ...schema.values import as_text
from ..veils import is_secret
from .lookup import class_of, current
from .spelling import (
    NULL_VALUE,
    by_number,
    enum_name,
    form_of,
    is_map,
    is_repeated,
    key_in_json,
    shortest,
)

Write: TypeAlias = Callable[[Any], Any]

_EPOCH: Final = datetime(1970, 1, 1)
_SECOND: Final = timedelta(seconds=1)
_ALL: Final = operator.itemgetter(slice(None))
"""A slice is much faster than iterating over the back end's list."""
_WIDE: Final = (FieldDescriptor.CPPTYPE_INT64, FieldDescriptor.CPPTYPE_UINT64)


class Style(NamedTuple):
    proto_names: bool
    enum_numbers: bool
    defaults: bool
    native: bool


@functools.cache
def writer(declared: Any, held: Any, style: Style) -> Write:
    write: Write = getattr(_Table(declared, held, style), form_of(declared))
    return write


class _Table(dict[Any, tuple[str, Write | None]]):
    """Each held field's key and function, which is None if the value stays as it is.

    A row is added when it is first needed. Threads may race to add equal ones.
    """

    def __init__(self, declared: Any, held: Any, style: Style) -> None:
        self._declared, self._style = declared, style
        # Through the class, because a field of the same name hides the method.
        self._list_set = GetMessageClass(held).ListFields
        self._list: Write = self._list_set
        self._held = by_number(held)
        if form_of(declared) != "fields":
            self._values = operator.attrgetter(*(field.name for field in self._held))
        self._hides_extensions = held is not declared and declared.extension_ranges
        if self._hides_extensions or style.defaults:
            self._list = self._list_more

    def __missing__(self, held: Any) -> tuple[str, Write | None]:
        declared = self._declared.fields_by_number.get(held.number, held)
        write = _field(declared, held, self._style)
        if write is not None and is_secret(declared):
            write = functools.partial(_discreetly, declared.full_name, write)
        row = self[held] = key_in_json(declared, self._style.proto_names), write
        return row

    def fields(self, message: Raw) -> dict[str, Any]:
        members = {}
        for field, value in self._list(message):
            key, write = self[field]
            members[key] = value if write is None else write(value)
        return members

    def _list_more(self, message: Raw) -> list[tuple[Any, Any]]:
        """With the extensions, which the raw schema lacks, and the zeros, if asked."""
        found = dict(self._list_set(message))
        if self._hides_extensions and (records := records_in(message)):
            cls = class_of(current.get().extended(self._declared))
            listed = cls.ListFields(cls.FromString(encode_records(records)))
            found |= {field: value for field, value in listed if field.is_extension}
        for field in self._held if self._style.defaults else ():
            if not self._declared.fields_by_number[field.number].has_presence:
                found.setdefault(
                    field, [] if is_repeated(field) else field.default_value
                )
        return sorted(found.items(), key=lambda pair: pair[0].number)

    def wrapper(self, message: Raw) -> Any:
        value, write = self._values(message), self[self._held[0]][1]
        return value if write is None else write(value)

    def value(self, message: Raw) -> Any:
        for field, value in self._list_set(message):
            if type(value) is float and not math.isfinite(value):
                raise ValueError(f"a Value cannot hold {value}")
            if type(value) is not int:  # Which is its null, in every style.
                write = self[field][1]
                return value if write is None else write(value)
        return None

    def timestamp(self, message: Raw) -> Any:
        seconds, nanos = self._values(message)
        if self._style.native:
            return times.to_datetime(seconds, nanos)
        times.check_timestamp(seconds, nanos)
        return f"{(_EPOCH + _SECOND * seconds).isoformat()}{_fraction(nanos)}Z"

    def duration(self, message: Raw) -> Any:
        seconds, nanos = times.check_duration(*self._values(message))
        if self._style.native:
            return times.to_timedelta(seconds, nanos)
        sign = "-" if seconds < 0 or nanos < 0 else ""
        return f"{sign}{abs(seconds)}{_fraction(abs(nanos))}s"

    def mask(self, message: Raw) -> str:
        paths = ",".join(self.wrapper(message))
        if re.search("[A-Z]|_(?![a-z])", paths):
            raise ValueError(f"the FieldMask {paths!r} has no camelCase form")
        return re.sub("_(.)", lambda found: found[1].upper(), paths)

    def any(self, message: Raw) -> dict[str, Any]:
        url, data = self._values(message)
        if not (url or data):
            return {}
        if (content := current.get().content(url)) is None:
            raise ValueError(
                f"an Any holds the unknown type {url!r}; pass its class in types=[...]"
            )
        parse, write, is_object = _content(content, self._style)
        if is_object:
            return {"@type": url, **write(parse(data))}
        return {"@type": url, "value": write(parse(data))}


@functools.cache
def _content(declared: Any, style: Style) -> tuple[Write, Write, bool]:
    parse = class_of(declared).FromString
    return parse, writer(declared, declared, style), form_of(declared) == "fields"


def _discreetly(name: str, write: Write, value: Any) -> Any:
    try:
        return write(value)
    except ValueError:
        raise ValueError(f"the value {REDACTED} of {name} has no such form") from None


def _field(declared: Any, held: Any, style: Style) -> Write | None:
    if is_map(held):
        key, value = declared.message_type.fields
        write = _item(value, held.message_type.fields[1], style)
        is_text = key.type == FieldDescriptor.TYPE_STRING
        return _map(None if is_text or style.native else _key, write)
    write = _item(declared, held, style)
    if not is_repeated(held):
        return write
    return _ALL if write is None else lambda items: [*map(write, _ALL(items))]


def _map(spell: Write | None, write: Write | None) -> Write:
    def write_map(items: Any) -> dict[Any, Any]:
        members = {}
        for key in sorted(items):
            value = items[key]
            members[spell(key) if spell else key] = write(value) if write else value
        return members

    return write_map


def _key(key: int) -> str:
    return str(key).lower()


def _item(declared: Any, held: Any, style: Style) -> Write | None:
    if declared.message_type:
        return writer(declared.message_type, held.message_type, style)
    if declared.enum_type:
        return None if style.enum_numbers else _enum(declared.enum_type)
    if declared.type == FieldDescriptor.TYPE_STRING:
        # Outside the raw schema, upb gives bytes for a string that is not UTF-8.
        return as_text if held is declared else None
    if style.native:
        return None
    if declared.cpp_type in _WIDE:
        return str
    return _SPELLED.get(declared.type)


class _Names(dict[int, Any]):
    def __missing__(self, number: int) -> int:
        return number


@functools.cache
def _enum(enum: Any) -> Write:
    if enum.full_name == NULL_VALUE:
        return lambda number: None
    # Of several names for a number, the first is written.
    return _Names({v.number: enum_name(v) for v in reversed(enum.values)}).__getitem__


def _double(number: float) -> float | str:
    if math.isfinite(number):
        return number
    return "NaN" if number != number else "Infinity" if number > 0 else "-Infinity"


def _float(number: float) -> float | str:
    return shortest(number) if math.isfinite(number) else _double(number)


def _fraction(nanos: int) -> str:
    """Three, six or nine digits."""
    if not nanos:
        return ""
    return "." + str(nanos).zfill(9).removesuffix("000").removesuffix("000")


_SPELLED: Final[dict[int, Write]] = {
    FieldDescriptor.TYPE_BYTES: lambda data: b2a_base64(data, newline=False).decode(),
    FieldDescriptor.TYPE_DOUBLE: _double,
    FieldDescriptor.TYPE_FLOAT: _float,
}
