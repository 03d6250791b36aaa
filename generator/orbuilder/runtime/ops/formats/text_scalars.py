"""Reads the text format's strings, numbers and names, as the values of records.

It takes what protoc takes, and also Python's spellings of numbers.
"""

from __future__ import annotations

import functools
import re
import struct
from array import array
from collections.abc import Callable
from typing import Any, Final

from ... import backend, wire
from ...schema import values

_RARE_ESCAPE: Final = re.compile(
    r"\\(?:(?P<octal>[4-7][0-7]{0,2})|[xX](?P<hex>[0-9a-fA-F]{1,2})|(?P<itself>[\\?])"
    r"""|(?P<point>u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})|[^abfnrtv'"0-3])|\x00"""
)
"""Those that Python reads in another way than protoc, or should not read at all."""

_OCTAL: Final = re.compile(r"-?0[0-9]+")
_SUFFIX: Final = re.compile(r"(?<=[0-9.])[fF]$")
_ANY_WORD: Final = re.compile(
    r"[-+]?([a-z_]\w*|0[box]\w+|(\d[\d_]*+\.?\d*|\.\d+)(e[-+]?\d+)?f?)", re.IGNORECASE
)
_BOOLEANS: Final = {"true": 1, "True": 1, "t": 1, "false": 0, "False": 0, "f": 0}


def unquoted(token: str) -> bytes:
    if token[-1] == "\n":
        raise ValueError("A string lacks its closing quote.")
    text = _RARE_ESCAPE.sub(_respelled, token[1:-1])
    return text.encode().decode("unicode_escape").encode("latin-1")


def _respelled(found: re.Match[str]) -> str:
    if found["octal"]:  # protoc keeps the low byte.
        data = bytes([int(found["octal"], 8) % 256])
    elif found["hex"]:
        data = bytes([int(found["hex"], 16)])
    elif found["itself"]:
        data = found["itself"].encode()
    elif found["point"]:
        point = int(found["point"][1:], 16)
        if point > 0x10FFFF or 0xD800 <= point < 0xE000:
            raise ValueError(f"The escape {found[0]} stands for no character.")
        data = chr(point).encode()
    else:
        raise ValueError(f"Invalid {found[0]!a} in a string. Write a backslash as two.")
    return "".join(f"\\x{byte:02x}" for byte in data)


def reader(field: Any) -> tuple[int, Callable[[str], int]]:
    """The wire type of a field that holds no string, and what reads its values."""
    if field.enum_type:
        return wire.VARINT, functools.partial(_enum, field.enum_type)
    if field.type == field.TYPE_BOOL:
        return wire.VARINT, _boolean
    if field.type == field.TYPE_FLOAT:
        return wire.FIXED32, functools.partial(_real, "f")
    if field.type == field.TYPE_DOUBLE:
        return wire.FIXED64, functools.partial(_real, "d")
    name = backend.field_proto.Type.Name(field.type).removeprefix("TYPE_")
    kind: values.Integer = getattr(values, name)
    return kind.wire_type, functools.partial(_encoded, kind)


def skipped(word: str) -> int:
    if not _ANY_WORD.fullmatch(word):
        raise ValueError(f"Expected a value, got {word!r}.")
    return 0


def _integer(low: int, high: int, word: str) -> int:
    try:
        number = int(word, 8 if _OCTAL.fullmatch(word) else 0)
    except ValueError:
        raise ValueError(f"Expected an integer, got {word!r}.") from None
    if not low <= number <= high or (word[0] == "-" and not low):
        raise ValueError(f"Expected an integer from {low} to {high}, got {word}.")
    return number


def _encoded(kind: values.Integer, word: str) -> int:
    number = _integer(kind.low, kind.high, word)
    if kind.name.startswith("sint"):
        return number << 1 ^ number >> 63
    return number % 2**32 if kind.wire_type == wire.FIXED32 else number % 2**64


def _real(code: str, word: str) -> int:
    try:
        if _OCTAL.match(word):
            raise ValueError
        # The array rounds to the field's width, and makes what is too large infinite.
        number = array(code, [float(_SUFFIX.sub("", word))])[0]
    except ValueError:
        raise ValueError(f"Expected a decimal number, got {word!r}.") from None
    return int.from_bytes(struct.pack(f">{code}", number))


def _boolean(word: str) -> int:
    if word[:1].isdigit():
        return _integer(0, 1, word)
    if word not in _BOOLEANS:
        raise ValueError(f"Expected true or false, got {word!r}.")
    return _BOOLEANS[word]


def _enum(enum: Any, word: str) -> int:
    if word in enum.values_by_name:
        return int(enum.values_by_name[word].number)
    if word.lstrip("+-")[:1].isdigit():
        number = _integer(values.INT32.low, values.INT32.high, word)
        if not enum.is_closed or number in enum.values_by_number:
            return number
    raise ValueError(f'Enum type "{enum.full_name}" has no value {word!r}.')
