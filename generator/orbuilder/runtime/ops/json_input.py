"""Checks a JSON document against the schema before `json_format` reads it.

That module hands values to `int`, `float` and `base64`, which take more than JSON
allows and round without a word. What it does refuse is left for it to refuse.
"""

from __future__ import annotations

import json
import math
import numbers
import re
import reprlib
import struct
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NoReturn

from ..backend import FieldDescriptor
from .any_types import ANY, TypeFinder

_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_BASE64 = re.compile(r"([A-Za-z0-9+/]*|[A-Za-z0-9_-]*)(={0,2})")
_TIMES = {
    "google.protobuf.Duration": ("a duration such as '1.5s'", r"-?\d+(\.\d+)?s"),
    "google.protobuf.Timestamp": (
        "a time such as '2020-01-02T03:04:05Z'",
        r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)",
    ),
}
_FREE_FORM = {f"google.protobuf.{name}" for name in ("ListValue", "Struct", "Value")}
_EMPTY = "google.protobuf.Empty"
_FIELD_MASK = "google.protobuf.FieldMask"
_OWN_FORM = {ANY, _FIELD_MASK, *_TIMES, *_FREE_FORM}


def load(text: str) -> Any:
    """The document, with every number exact."""
    return json.loads(
        text, parse_float=Decimal, parse_int=Decimal, object_pairs_hook=_distinct
    )


def _distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f"duplicate key {reprlib.repr(key)}")
        members[key] = value
    return members


class Checker:
    """Copies a document, with each value in the one form that is read correctly."""

    def __init__(self, finder: TypeFinder, ignore_unknown: bool) -> None:
        self._finder = finder
        self._ignore_unknown = ignore_unknown
        self._names: dict[Any, dict[str, Any]] = {}

    def message(self, value: Any, descriptor: Any, path: str) -> Any:
        name = descriptor.full_name
        if _is_wrapper(descriptor):
            return self._item(value, descriptor.fields_by_name["value"], path)
        if name in _FREE_FORM:
            return _free_form(value, path)
        if name in _TIMES:
            return _time(value, *_TIMES[name], path)
        if name == _FIELD_MASK:
            return _string(value, path)
        if name == ANY:
            return self._any(_object(value, path), path)
        members, seen = _object(value, path), set()
        for key, member in members.items():
            if (field := self._field(descriptor, key)) is not None:
                if field in seen:
                    raise ValueError(f"{path} has the field {field.name} twice")
                seen.add(field)
                if member is not None:
                    members[key] = self._value(member, field, f"{path}.{key}")
        return members

    def _field(self, descriptor: Any, key: Any) -> Any:
        if descriptor not in self._names:
            added = descriptor.file.pool.FindAllExtensions(descriptor)
            self._names[descriptor] = (
                {f"[{field.full_name}]": field for field in added}
                | {field.name: field for field in descriptor.fields}
                | {field.json_name: field for field in descriptor.fields}
            )
        names = self._names[descriptor]
        if key not in names and isinstance(key, str) and key.startswith("["):
            # json_format tries an extension's name again without its last part.
            key = key.rpartition(".")[0] + "]"
        return names.get(key)

    def _any(self, members: dict[Any, Any], path: str) -> Any:
        if "@type" not in members:
            return members
        url = _string(members.pop("@type"), f"{path}.@type")
        try:
            content = self._finder.FindMessageTypeByName(url.rpartition("/")[2])
        except KeyError:
            raise ValueError(
                f"{path} holds the unknown type {url!r}; pass its class in types=[...]"
            ) from None
        if content.full_name == _EMPTY and members.get("value") == {}:
            del members["value"]  # Some languages write it, and the others do not.
        if not (content.full_name in _OWN_FORM or _is_wrapper(content)):
            return {"@type": url, **self.message(members, content, path)}
        if "value" not in members or (len(members) > 1 and not self._ignore_unknown):
            _refuse(list(members), "the one key 'value' beside '@type'", path)
        return {"@type": url, "value": self.message(members["value"], content, path)}

    def _value(self, value: Any, field: Any, path: str) -> Any:
        entry = field.message_type
        if entry is not None and entry.GetOptions().map_entry:
            return self._map(_object(value, path), entry.fields_by_name, path)
        if not _is_repeated(field):
            return self._item(value, field, path)
        if not isinstance(value, (list, tuple)):
            _refuse(value, "an array", path)
        return [self._item(v, field, f"{path}[{i}]") for i, v in enumerate(value)]

    def _map(self, members: dict[Any, Any], entry: Any, path: str) -> Any:
        checked = {}
        for spelled, value in members.items():
            key = self._item(spelled, entry["key"], f"a key of {path}")
            if key in checked:
                raise ValueError(f"{path} has the key {key} twice")
            checked[key] = self._item(value, entry["value"], f"{path}[{key!r}]")
        return checked

    def _item(self, value: Any, field: Any, path: str) -> Any:
        match field.cpp_type:
            case FieldDescriptor.CPPTYPE_MESSAGE:
                return self.message(value, field.message_type, path)
            case FieldDescriptor.CPPTYPE_STRING:
                is_bytes = field.type == FieldDescriptor.TYPE_BYTES
                return _base64(value, path) if is_bytes else _string(value, path)
            case FieldDescriptor.CPPTYPE_ENUM:
                return _enum(value, field.enum_type, path)
            case FieldDescriptor.CPPTYPE_FLOAT:
                return _real(value, "<f", path)
            case FieldDescriptor.CPPTYPE_DOUBLE:
                return _real(value, "<d", path)
            case FieldDescriptor.CPPTYPE_BOOL:
                return value
        return _integer(value, path)


def _is_wrapper(descriptor: Any) -> bool:
    return bool(descriptor.file.name == "google/protobuf/wrappers.proto")


def _is_repeated(field: Any) -> bool:
    # protobuf 5 has only `label`, and 7 only `is_repeated`.
    if hasattr(field, "is_repeated"):
        return bool(field.is_repeated)
    return bool(field.label == FieldDescriptor.LABEL_REPEATED)


def _refuse(value: Any, expected: str, path: str) -> NoReturn:
    shown = f"{value:.20g}" if isinstance(value, Decimal) else reprlib.repr(value)
    raise ValueError(f"expected {expected} at {path}, got {shown}")


def _object(value: Any, path: str) -> dict[Any, Any]:
    if not isinstance(value, Mapping):
        _refuse(value, "a JSON object", path)
    return dict(value)


def _string(value: Any, path: str) -> str:
    if not isinstance(value, str):
        _refuse(value, "a string", path)
    return value


def _base64(value: Any, path: str) -> Any:
    found = _BASE64.fullmatch(value) if isinstance(value, str) else None
    if found is None or found.end(1) % 4 == 1 or (found[2] and len(value) % 4):
        _refuse(value, "base64", path)
    return value


def _time(value: Any, expected: str, pattern: str, path: str) -> str:
    if not (isinstance(value, str) and re.fullmatch(pattern, value, re.ASCII)):
        _refuse(value, expected, path)
    # As in Java, what is finer than a nanosecond is dropped.
    return re.sub(r"(\.\d{9})\d+", r"\1", value)


def _exact(value: Any) -> Decimal | None:
    """The finite number that a value is or spells."""
    if isinstance(value, str):
        value = Decimal(value) if _NUMBER.fullmatch(value) else None
    elif isinstance(value, numbers.Integral):
        value = None if isinstance(value, bool) else Decimal(int(value))
    elif isinstance(value, numbers.Real):
        value = Decimal.from_float(float(value))
    return value if isinstance(value, Decimal) and value.is_finite() else None


def _integer(value: Any, path: str, expected: str = "an integer") -> int:
    number = _exact(value)
    # The bound comes first, or 1e999999999 would be written out.
    if number is None or number.copy_abs() > 2**64 or number != int(number):
        _refuse(value, expected, path)
    return int(number)


def _enum(value: Any, enum: Any, path: str) -> Any:
    if value is None and enum.full_name == "google.protobuf.NullValue":
        return 0
    if isinstance(value, str) and not re.fullmatch(r"\s*[-+]?\d[\d_]*\s*", value):
        return value
    expected = f"a name or number of {enum.full_name}"
    if not -(2**31) <= (number := _integer(value, path, expected)) < 2**31:
        _refuse(value, expected, path)
    return number


def _real(value: Any, width: str, path: str) -> Any:
    if isinstance(value, str) and value in ("NaN", "Infinity", "-Infinity"):
        return value
    return _rounded(value, width, path)


def _rounded(value: Any, width: str, path: str) -> float:
    """Rounded first and bounded then: the largest float is printed a little larger."""
    if (number := _exact(value)) is None:
        _refuse(value, "a finite number", path)
    try:
        rounded: float = struct.unpack(width, struct.pack(width, float(number)))[0]
    except OverflowError:
        rounded = math.inf
    if math.isinf(rounded):
        _refuse(value, f"a number that fits {8 * struct.calcsize(width)} bits", path)
    return rounded


def _free_form(value: Any, path: str) -> Any:
    if value is None or isinstance(value, (str, bool)):
        return value
    if isinstance(value, Mapping):
        return {
            _string(key, f"a key of {path}"): _free_form(member, f"{path}.{key}")
            for key, member in value.items()
        }
    if isinstance(value, (list, tuple)):
        return [_free_form(item, f"{path}[{i}]") for i, item in enumerate(value)]
    if not isinstance(value, (Decimal, numbers.Real)):
        _refuse(value, "a JSON value", path)
    return _rounded(value, "<d", path)
