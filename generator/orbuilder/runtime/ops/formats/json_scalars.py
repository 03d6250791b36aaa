"""Reads JSON's text, and its values other than messages, exactly.

Python's `int`, `float` and `base64` take more than JSON allows, and round without a
word. Each reader here takes a value and the levels of nesting that are left, which only
a message needs. It also takes what `toDict(native=True)` gives.
"""

from __future__ import annotations

import binascii
import contextlib
import functools
import json
import math
import numbers
import re
import reprlib
from collections.abc import Callable, Collection, Mapping
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any, Final, TypeAlias

from ...backend import FieldDescriptor
from ...schema import times
from ...schema.layout import REDACTED
from .spelling import LARGEST_FLOAT, NULL_VALUE, ROUNDS_TO_INFINITY, enum_name

Read: TypeAlias = Callable[[Any, int], Any]

_NUMBER: Final = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_LIKE_A_NUMBER: Final = re.compile(r"\s*[-+]?\d[\d_]*\s*")
_MINUS_ZERO: Final = re.compile(r"-0(?![^\s,\]}])")
_PLAIN: Final = (str, bytes, numbers.Number, datetime, timedelta, type(None))
_NOT_FINITE: Final = ("NaN", "Infinity", "-Infinity")
_DURATION: Final = re.compile(r"(-?)(\d+)(?:\.(\d+))?s", re.ASCII)
_TIMESTAMP: Final = re.compile(
    r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d+))?(Z|[-+](?:[01]\d|2[0-3]):[0-5]\d)",
    re.ASCII,
)


class Members(tuple[tuple[str, Any], ...]):
    """An object as its text gave it, so that a key that comes twice can be refused."""

    __slots__ = ()


_decoder: Final = functools.partial(
    json.JSONDecoder,
    object_pairs_hook=Members,
    parse_float=Decimal,
    parse_constant=Decimal,
)
_decode: Final = _decoder().decode
_decode_signs: Final = _decoder(parse_int=Decimal).decode


def load(text: str) -> object:
    """The document, with every number exact. An `int` would lose the sign of -0."""
    return (_decode_signs if _MINUS_ZERO.search(text) else _decode)(text)


class Refusal(ValueError):
    """A complaint about a `{value}` at a `{path}`, which grows on the way up."""

    def __init__(self, complaint: str, value: object = None) -> None:
        self.complaint, self.shown, self.path = complaint, _shown(value), ""

    def within(self, step: str) -> Refusal:
        self.path = step + self.path
        return self

    def of_key(self) -> Refusal:
        self.complaint = self.complaint.replace("{path}", "a key of {path}")
        return self

    def redacted(self) -> Refusal:
        """The path below a secret field goes too, since it has the keys of maps."""
        self.shown, self.path = REDACTED, ""
        return self

    def __str__(self) -> str:
        return self.complaint.format(value=self.shown, path=self.path)


def expected(what: str, value: object, *, is_whole: bool = False) -> Refusal:
    """A string where a whole message or list belongs may be its JSON, with secrets."""
    if is_whole and isinstance(value, (str, bytes)):
        return Refusal(f"expected {what} at {{path}}, got a string")
    return Refusal(f"expected {what} at {{path}}, got {{value}}", value)


def _shown(value: object) -> str:
    # What an object or an array holds may be the value of a secret field.
    if isinstance(value, (Members, Mapping)):
        return "an object"
    if isinstance(value, (list, tuple)):
        return "an array"
    if isinstance(value, Decimal) or type(value) is int:
        return f"{Decimal(value):.20g}"
    if not isinstance(value, _PLAIN):
        return f"a value of type {type(value).__qualname__}"
    short = reprlib.Repr()
    short.maxother = short.maxstring = 100
    return short.repr(value)


def members(value: object) -> Collection[tuple[Any, Any]]:
    if type(value) is Members:
        return value
    if isinstance(value, (dict, Mapping)):
        return value.items()
    raise expected("a JSON object", value, is_whole=True)


def string(value: object, room: int = 0) -> str:
    if not isinstance(value, str):
        raise expected("a string", value)
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            raise expected("text without lone surrogates", value) from None
    return value if type(value) is str else str.__str__(value)


def _boolean(value: object, room: int) -> bool:
    if type(value) is not bool:
        raise expected("true or false", value)
    return value


def boolean_key(value: object, room: int) -> bool:
    return value == "true" if value in ("true", "false") else _boolean(value, room)


def _bytes(value: object, room: int) -> bytes:
    if isinstance(value, str):
        text = value if "=" in value else value + "=" * (-len(value) % 4)
        if not ("+" in text or "/" in text):
            text = text.replace("-", "+").replace("_", "/")
        try:
            if not (len(text) % 4 or text.endswith("===")):
                return binascii.a2b_base64(text, strict_mode=True)
        except ValueError:
            pass
    elif isinstance(value, (bytes, bytearray, memoryview)):
        return bytes(value)
    raise expected("base64", value)


def _exact(value: object) -> Decimal | None:
    """The finite number that a value is or spells."""
    if type(value) is int:
        return Decimal(value)
    if isinstance(value, str) and _NUMBER.fullmatch(value):
        with contextlib.suppress(ArithmeticError):
            value = Decimal(value)
    elif isinstance(value, numbers.Integral):
        value = None if isinstance(value, bool) else Decimal(int(value))
    elif isinstance(value, numbers.Real):
        value = Decimal.from_float(float(value))
    return value if isinstance(value, Decimal) and value.is_finite() else None


def _integer(low: int, high: int, what: str = "") -> Read:
    what = what or f"an integer from {low} to {high - 1}"

    def read(value: Any, room: int) -> int:
        if type(value) is str and len(value) <= 20 and value.isascii():
            if value.removeprefix("-").isdigit():
                value = int(value)
        if type(value) is int and low <= value < high:
            return value
        number = _exact(value)
        # The bounds come first, or 1e999999999 would be written out.
        if number is None or not low <= number < high or number != int(number):
            raise expected(what, value)
        return int(number)

    return read


def double(value: Any, room: int) -> float:
    if isinstance(value, float) or (type(value) is str and value in _NOT_FINITE):
        return float(value)
    exact = value if type(value) is Decimal and value.is_finite() else _exact(value)
    if exact is None:
        raise expected("a finite number", value)
    if math.isinf(number := float(exact)):
        raise expected("a number that fits 64 bits", value)
    return number


def _float(value: object, room: int) -> float:
    """The back end rounds it, but the largest float is printed a little too large."""
    if not LARGEST_FLOAT < abs(number := double(value, room)) < math.inf:
        return number
    if abs(number) >= ROUNDS_TO_INFINITY:
        raise expected("a number that fits 32 bits", value)
    return math.copysign(LARGEST_FLOAT, number)


@functools.cache
def enum(declared: Any, closed: bool, ignore_unknown: bool) -> Read:
    """Its reader gives None for a name that is to be ignored."""
    named: dict[str, int] = {
        enum_name(value): value.number for value in declared.values
    }
    named |= {value.name: value.number for value in declared.values}
    what = f"a name or number of {declared.full_name}"
    integer = _integer(-(2**31), 2**31, what)

    def read(value: object, room: int) -> int | None:
        if isinstance(value, str):
            if value in named:
                return named[value]
            if not _LIKE_A_NUMBER.fullmatch(value):
                if ignore_unknown:
                    return None
                raise expected(what, value)
        if value is None and declared.full_name == NULL_VALUE:
            return 0
        number: int = integer(value, room)
        if closed and number not in declared.values_by_number:
            raise expected(what, value)
        return number

    return read


def timestamp(value: object) -> tuple[int, int]:
    try:
        if isinstance(value, str) and (found := _TIMESTAMP.fullmatch(value)):
            moment = datetime.fromisoformat(found[1] + found[3])
            return times.from_datetime(moment)[0], _nanos(found[2])
        if isinstance(value, datetime):
            return times.from_datetime(value)
    except ValueError:
        raise expected("a time of the years 1 to 9999, with its zone", value) from None
    raise expected("a time such as '2020-01-02T03:04:05Z'", value)


def duration(value: object) -> tuple[int, int]:
    try:
        if isinstance(value, str) and (found := _DURATION.fullmatch(value)):
            sign = -1 if found[1] else 1
            return times.check_duration(sign * int(found[2]), sign * _nanos(found[3]))
        if isinstance(value, timedelta):
            return times.from_timedelta(value)
    except ValueError:
        raise expected("a duration of at most 10,000 years", value) from None
    raise expected("a duration such as '1.5s'", value)


def _nanos(digits: str | None) -> int:
    """As in Java, what is finer than a nanosecond is dropped."""
    return int(digits[:9].ljust(9, "0")) if digits else 0


_BY_KIND: Final[dict[int, Read]] = {
    FieldDescriptor.CPPTYPE_BOOL: _boolean,
    FieldDescriptor.CPPTYPE_DOUBLE: double,
    FieldDescriptor.CPPTYPE_FLOAT: _float,
    FieldDescriptor.CPPTYPE_INT32: _integer(-(2**31), 2**31),
    FieldDescriptor.CPPTYPE_INT64: _integer(-(2**63), 2**63),
    FieldDescriptor.CPPTYPE_STRING: string,
    FieldDescriptor.CPPTYPE_UINT32: _integer(0, 2**32),
    FieldDescriptor.CPPTYPE_UINT64: _integer(0, 2**64),
}


def scalar(field: Any) -> Read:
    return _bytes if field.type == field.TYPE_BYTES else _BY_KIND[field.cpp_type]
