# mypy: disable-error-code="import-untyped, import-not-found"
"""Turns JSON's values into the back end's messages, by one table for each type.

A message is read as the keywords of its constructor, so that the back end makes a whole
document in one call. One that keywords cannot describe is made on the spot.
"""

from __future__ import annotations

import functools
import math
import numbers
import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any, Final, TypeAlias

from google import protobuf
from google.protobuf.message_factory import GetMessageClass

from ... import backend, limits
from ...backend import Raw
from ...schema.values import DOUBLE
from ..veils import is_secret
from . import json_scalars as scalars
from .json_scalars import Members, Read, Refusal, expected, members
from .lookup import class_of, current, extension_of, packed
from .spelling import NULL_VALUE, by_number, form_of, is_map, is_repeated

_STRUCT: Final = "google.protobuf.Struct"
_TAKE_NULL: Final = (NULL_VALUE, "google.protobuf.Value")
_EMPTY: Final = "google.protobuf.Empty"
_NO_VALUE: Final[tuple[object, ...]] = (("value", {}), ("value", Members()))
_EXTENSION: Final = re.compile(r"\[([\w.]+)\]", re.ASCII)
_TWICE: Final = "{path} has the field {value} twice"
_MAPS_TAKE_KEYWORDS: Final = int(protobuf.__version__.partition(".")[0]) >= 7

_KINDS: Final[dict[type, int]] = {
    type(None): 0,
    bool: 3,
    **dict.fromkeys([int, float, Decimal, numbers.Real], 1),
    str: 2,
    **dict.fromkeys([dict, Members, Mapping], 4),
    **dict.fromkeys([list, tuple], 5),
}
"""The field of a `Value` that holds each class. A subclass comes before its base."""

_Row: TypeAlias = tuple[Any, Read, str | None, bool]
"""A field's keyword, function and oneof, and whether null is a value of it.

A key that is not a field's has something other than a string for a keyword.
"""


@functools.cache
def _reader(declared: Any, held: Any, ignore_unknown: bool) -> Read:
    read: Read = getattr(Table(declared, held, ignore_unknown), form_of(declared))
    return read


class Table:
    """Each of its forms takes a value, and the levels of nesting that are left."""

    def __init__(self, declared: Any, held: Any, ignore_unknown: bool) -> None:
        self._declared, self._held = declared, held
        self._ignore_unknown = ignore_unknown
        self._cls = GetMessageClass(held)
        self._keywords = [field.name for field in by_number(held)]
        self._names = [field.name for field in by_number(declared)]
        self._form: Read = getattr(self, form_of(declared))
        self._rows: dict[str, _Row] = {}

    def _fill(self) -> dict[str, _Row]:
        """On first use, as types hold each other. No thread sees only some rows."""
        fields, held = self._declared.fields, self._held.fields_by_number
        made = [_row(f, held[f.number], self._ignore_unknown) for f in fields]
        rows = {field.name: row for field, row in zip(fields, made, strict=True)}
        rows |= {field.json_name: row for field, row in zip(fields, made, strict=True)}
        self._rows = rows
        return rows

    def document(self, value: object) -> Raw:
        try:
            return _made(self._cls, self._form(value, limits.MAX_DEPTH))
        except Refusal as refusal:
            raise refusal.within(self._declared.name) from None

    def fields(self, document: object, room: int) -> Any:
        if room < 0:
            raise RecursionError
        rows = self._rows or self._fill()
        keywords: dict[Any, Any] = {}
        oneofs: tuple[str, ...] = ()
        has_others = False
        for key, value in members(document):
            if key in rows:
                keyword, read, oneof, takes_null = rows[key]
            else:
                keyword, read, oneof, takes_null = self._other_row(key)
                has_others = True
            if keyword in keywords:
                raise Refusal(_TWICE, key)
            if value is None and not takes_null:
                keywords[keyword] = None
                continue
            if oneof is not None:
                if oneof in oneofs:
                    rival = f"another of the oneof {oneof}"
                    raise Refusal(f"{{path}} has {{value}} and {rival}", key)
                oneofs += (oneof,)
            try:
                keywords[keyword] = read(value, room - 1)
            except Refusal as refusal:
                raise refusal.within(f".{key}") from None
        return self._with_extensions(keywords) if has_others else keywords

    def _other_row(self, key: object) -> _Row:
        """That of an extension, or of a key that is to be ignored."""
        if field := self._extension(key):
            return field, *_row(field, field, self._ignore_unknown)[1:]
        if self._ignore_unknown and isinstance(key, str):
            return (key,), _ignore, None, False
        known = ", ".join(self._names) or "none"
        name = self._declared.full_name
        raise Refusal(
            f"{name} has no field named {{value}} at {{path}}; it has {known}", key
        )

    def _with_extensions(self, found: dict[Any, Any]) -> Any:
        keywords = {key: value for key, value in found.items() if type(key) is str}
        extensions = [
            _encoded_extension(key, value)
            for key, value in found.items()
            if key not in keywords and value is not None
        ]
        if not extensions:
            return keywords
        message = self._cls(**keywords)
        self._cls.MergeFromString(message, b"".join(extensions))
        return message

    def _extension(self, key: object) -> Any:
        declared = self._declared
        found = isinstance(key, str) and _EXTENSION.fullmatch(key)
        if not (found and declared.extension_ranges):
            return None
        if declared is not self._held:
            declared = current.get().extended(declared)
            class_of(declared)  # The tables of its extensions need their classes.
        # As in `json_format`, the name is tried again without its last part.
        name, shorter = found[1], found[1].rpartition(".")[0]
        return extension_of(declared, name) or extension_of(declared, shorter)

    def wrapper(self, value: object, room: int, index: int = 0) -> dict[str, Any]:
        if room < 0:
            raise RecursionError
        row = (self._rows or self._fill())[self._names[index]]
        return {row[0]: row[1](value, room - 1)}

    def value(self, value: Any, room: int) -> dict[str, Any]:
        kind = _KINDS.get(type(value))
        if kind is None:
            kind = next((_KINDS[c] for c in _KINDS if isinstance(value, c)), None)
        if kind is None or (isinstance(value, float) and not math.isfinite(value)):
            raise expected("a JSON value", value)
        if kind == 1 and not isinstance(value, (float, Decimal)) and abs(value) > 2**53:
            if (
                scalars.double(value, room) != int(value)
                and not current.get().is_json_text
            ):
                raise expected("a string, as a double would round the number", value)
        return self.wrapper(value, room, kind)

    def timestamp(self, value: object, room: int) -> dict[str, Any]:
        return self._pair(scalars.timestamp(value), room)

    def duration(self, value: object, room: int) -> dict[str, Any]:
        return self._pair(scalars.duration(value), room)

    def _pair(self, values: tuple[Any, Any], room: int) -> dict[str, Any]:
        if room < 0:
            raise RecursionError
        return {self._keywords[0]: values[0], self._keywords[1]: values[1]}

    def mask(self, value: object, room: int) -> dict[str, Any]:
        if "_" in (text := scalars.string(value)):
            raise expected("paths in camelCase", value)
        text = re.sub("[A-Z]", lambda found: f"_{found[0].lower()}", text)
        return self.wrapper(text.split(",") if text else [], room)

    def any(self, document: object, room: int) -> dict[str, Any]:
        urls = [value for key, value in members(document) if key == "@type"]
        rest = Members([pair for pair in members(document) if pair[0] != "@type"])
        if not (urls or rest):
            return self._pair((None, None), room)
        if len(urls) != 1:
            raise Refusal("{path} must have the key '@type' once")
        try:
            url = scalars.string(urls[0])
        except Refusal as refusal:
            raise refusal.within(".@type") from None
        if (content := current.get().content(url)) is None:
            raise Refusal(
                "{path} holds the unknown type {value}; pass its class in types=[...]",
                url,
            )
        data = _content(content, self._ignore_unknown)(rest, room)
        return self._pair((url, data), room)


@functools.cache
def _content(declared: Any, ignore_unknown: bool) -> Callable[[Members, int], bytes]:
    """What encodes the message in an `Any`, from the members beside its type."""
    cls, read = class_of(declared), _reader(declared, declared, ignore_unknown)
    is_object, is_empty = form_of(declared) == "fields", declared.full_name == _EMPTY

    def encode(rest: Members, room: int) -> bytes:
        if is_empty:  # Some languages write it with a value, and the others do not.
            rest = Members(pair for pair in rest if pair not in _NO_VALUE)
        if is_object:
            inner = read(rest, room)
        else:
            values = [value for key, value in rest if key == "value"]
            if len(values) != 1 or (len(rest) > 1 and not ignore_unknown):
                raise Refusal("{path} must have the one key 'value' beside '@type'")
            inner = read(values[0], room - 1)
        message = _made(cls, inner)
        try:
            return packed(cls, message)
        except ValueError as error:
            raise Refusal(f"{error} at {{path}}") from None

    return encode


def _made(cls: Any, read: Any) -> Raw:
    try:
        return cls(**read) if type(read) is dict else read
    except AttributeError as error:
        # Outside the raw schema, pure Python cannot set a field with a method's name.
        raise Refusal(f"{error} at {{path}}") from None


def _ignore(value: object, room: int) -> None:
    """Even what is ignored must be JSON with one meaning."""
    if type(value) is Members:
        if len(named := dict(value)) != len(value):
            raise Refusal("{path} has a key that comes twice")
        value = list(named.values())
    for item in value if type(value) is list else ():
        _ignore(item, room)


def _encoded_extension(field: Any, value: Any) -> bytes:
    holder = class_of(field.containing_type)()
    # Not as an attribute, because a field of the same name hides it.
    extensions = object.__getattribute__(holder, "Extensions")
    if is_repeated(field):
        extensions[field].extend(value)
    elif field.message_type:
        type(value).CopyFrom(extensions[field], value)
        type(value).SetInParent(extensions[field])
    else:
        extensions[field] = value
    return backend.serialize(holder)


@functools.cache
def _row(declared: Any, held: Any, ignore_unknown: bool) -> _Row:
    if is_map(held):
        read = _map(declared, held, ignore_unknown)
    else:
        read = _item(declared, held, ignore_unknown)
    if is_repeated(held) and not is_map(held):
        read = _list(read, ignore_unknown and bool(declared.enum_type))
    elif held.has_presence and not declared.has_presence:
        read = functools.partial(_unless_zero, read)
    if is_secret(declared):
        read = functools.partial(_discreetly, read)
    kind, oneof = declared.message_type or declared.enum_type, declared.containing_oneof
    takes_null = bool(kind and kind.full_name in _TAKE_NULL) and not is_repeated(held)
    return held.name, read, oneof and oneof.name, takes_null


def _unless_zero(read: Read, value: object, room: int) -> float | None:
    """Where the back end takes -0.0 for zero, it is we who leave zero out."""
    number: float = read(value, room)
    return None if DOUBLE.is_zero(number) else number


def _discreetly(read: Read, value: object, room: int) -> Any:
    try:
        return read(value, room)
    except Refusal as refusal:
        raise refusal.redacted() from None


def _item(declared: Any, held: Any, ignore_unknown: bool) -> Read:
    if declared.enum_type:
        closed = bool(held.enum_type and held.enum_type.is_closed)
        return scalars.enum(declared.enum_type, closed, ignore_unknown)
    if not declared.message_type:
        return scalars.scalar(declared)
    read = _reader(declared.message_type, held.message_type, ignore_unknown)
    # Keywords cannot set an extension, and a Struct takes them for its members.
    in_map = held.containing_type.GetOptions().map_entry
    if (
        held.is_extension
        or held.message_type.full_name == _STRUCT
        or (in_map and not _MAPS_TAKE_KEYWORDS)
    ):
        cls = GetMessageClass(held.message_type)
        return lambda value, room: _made(cls, read(value, room))
    return read


def _list(read: Read, has_gaps: bool) -> Read:
    def read_list(value: Any, room: int) -> list[Any]:
        if type(value) is Members or not isinstance(value, (list, tuple)):
            raise expected("an array", value, is_whole=True)
        items = []
        try:
            for item in value:
                items.append(read(item, room))
        except Refusal as refusal:
            raise refusal.within(f"[{len(items)}]") from None
        return [item for item in items if item is not None] if has_gaps else items

    return read_list


def _map(declared: Any, held: Any, ignore_unknown: bool) -> Read:
    key, value = declared.message_type.fields
    read_key = scalars.boolean_key if key.type == key.TYPE_BOOL else scalars.scalar(key)
    read = _item(value, held.message_type.fields[1], ignore_unknown)
    step = ".{}" if declared.containing_type.full_name == _STRUCT else "[{!r}]"

    def read_map(document: object, room: int) -> dict[Any, Any]:
        items = {}
        for spelled, member in members(document):
            if room < 0:  # An entry is a level too.
                raise RecursionError
            try:
                key = read_key(spelled, room)
            except Refusal as refusal:
                raise refusal.of_key() from None
            if key in items:
                raise Refusal("{path} has the key {value} twice", key)
            try:
                items[key] = read(member, room - 1)
            except Refusal as refusal:
                raise refusal.within(step.format(key)) from None
        if ignore_unknown and value.enum_type:
            return {key: item for key, item in items.items() if item is not None}
        return items

    return read_map
