"""What a field's type can hold, how it is encoded, and what it reads as when unset."""

from __future__ import annotations

from google.protobuf.text_encoding import CUnescape

from ..model.nodes import Enum, Shape, ValueType
from .side import Side

_INT32, _UINT32 = range(-(2**31), 2**31), range(2**32)
_INT64, _UINT64 = range(-(2**63), 2**63), range(2**64)

_INTEGERS = {
    "bool": ("varint", range(2)),
    "enum": ("varint", _INT32),
    "int32": ("varint", _INT32),
    "int64": ("varint", _INT64),
    "uint32": ("varint", _UINT32),
    "uint64": ("varint", _UINT64),
    "sint32": ("zigzag", _INT32),
    "sint64": ("zigzag", _INT64),
    "fixed32": ("4 bytes", _UINT32),
    "sfixed32": ("4 bytes", _INT32),
    "fixed64": ("8 bytes", _UINT64),
    "sfixed64": ("8 bytes", _INT64),
}


def encoding(value: ValueType) -> str:
    if value.name in ("bytes", "message", "string"):
        return "length-prefixed"
    return _INTEGERS[value.name][0] if is_integer(value) else value.name


def is_integer(value: ValueType) -> bool:
    return value.name in _INTEGERS


def numbers(value: ValueType, side: Side) -> range | list[int]:
    """All that a field of an integer type can hold."""
    if value.closed:
        return [each.number for each in side.enums[value.given].values]
    return _INTEGERS[value.name][1]


def misfit(old: range | list[int], new: range | list[int]) -> int | None:
    """One of the old numbers that is not among the new, if there is any."""
    if isinstance(new, list):
        held = set(new)
        # This ends soon: a list cannot hold more of a range than its own length.
        candidates = range(old.stop) if isinstance(old, range) else old
        return next((number for number in candidates if number not in held), None)
    if isinstance(old, range):
        old = [number for number in (-1, old[0], old[-1]) if number in old]
    return next((number for number in old if number not in new), None)


def default(shape: Shape, side: Side) -> int | str | bytes | None:
    """In a form that is equal for all types of one encoding."""
    name, text = shape.type.name, shape.default
    if shape.repeated or shape.type.builder is not None:
        return None
    if name in ("bytes", "string"):
        return CUnescape(text or "") if name == "bytes" else (text or "").encode()
    if name in ("double", "float"):
        return repr(float(text or 0))
    if name == "enum" and text is None:
        return side.enums[shape.type.given].values[0].number
    return int(text == "true") if name == "bool" else int(text or 0)


def spelled_default(shape: Shape, side: Side) -> str:
    value = default(shape, side)
    if shape.type.name == "enum":
        return _named(side.enums[shape.type.given], value)
    if shape.type.name == "string":
        return repr(shape.default or "")
    return str(bool(value)).lower() if shape.type.name == "bool" else str(value)


def _named(enum: Enum, number: object) -> str:
    return next(f"{v.name} ({number})" for v in enum.values if v.number == number)


def spelled_type(shape: Shape) -> str:
    value = shape.type
    name = ("group " if value.name == "group" else "") + (value.full_name or value.name)
    if shape.key_type is not None:
        return f"map<{shape.key_type.name}, {name}>"
    return f"repeated {name}" if shape.repeated else name
