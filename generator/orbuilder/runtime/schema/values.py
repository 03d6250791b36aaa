"""The scalar types: how a value is checked, stored, read back and compared.

A stored value is one that the back end returns from a parsed message and takes back,
or else a `memoryview` of large bytes, or a `NotUtf8`.
"""

from __future__ import annotations

import contextlib
import operator
import re
from array import array
from collections.abc import Callable
from typing import Any, Final, Generic, TypeVar

from .. import limits, wire
from ..backend import KEEPS_MINUS_ZERO, NATIVE, EnumValueDescriptor
from ..buffers import Bytes, immutable, same_bytes
from . import enums

T = TypeVar("T")
E = TypeVar("E", bound=enums.ProtocolMessageEnum)

_ESCAPES: Final = "surrogateescape"


class NotUtf8(bytes):
    """A string that is not UTF-8, which only proto2 allows. No base holds one."""


class ValueType(Generic[T]):
    """The type of a field's value, or of each of its items."""

    read: Callable[[Any], T] | None = None
    """Turns a stored value into the public one, where they differ."""

    back_end_knows_zero = True
    """Whether the back end agrees with `is_zero`. If not, we leave zeros out."""

    exact: type | None = None
    """The class whose values the back end checks as `check` does, and then stores."""

    cls: Any = None
    """The class of the values, if they are messages or enums."""

    layout: Any = None
    """The layout of the values, if they are messages."""

    def __init__(self, name: str, wire_type: int) -> None:
        self.name = name
        self.wire_type = wire_type

    def check(self, value: Any) -> Any:
        """The value to store. Raises `TypeError` or `ValueError`."""
        raise NotImplementedError

    def check_quickly(self, values: tuple[Any, ...]) -> tuple[Any, ...] | None:
        """The values to store, or None if each needs a `check` of its own."""
        return None

    def is_zero(self, stored: Any) -> bool:
        """Whether a field without presence leaves this value off the wire."""
        return not stored

    def same(self, left: Any, right: Any) -> bool:
        return bool(left == right)

    def reflect(self, stored: Any) -> Any:
        """The value as `getField` gives it."""
        return stored if self.read is None else self.read(stored)

    def check_reflected(self, value: Any) -> Any:
        """Like `check`, for the values that `setField` takes."""
        return self.check(value)


def _plain(value: Any) -> Any:
    """A NumPy scalar as the Python value that it holds."""
    return value.item() if getattr(value, "shape", None) == () else value


class Integer(ValueType[int]):
    exact = int

    def __init__(self, name: str, wire_type: int) -> None:
        super().__init__(name, wire_type)
        bits = int(name[-2:])
        self.low = 0 if name.startswith(("uint", "fixed")) else -(2 ** (bits - 1))
        self.high = self.low + 2**bits - 1

    def check(self, value: Any) -> int:
        if type(value) is not int:
            value = _plain(value)
            if isinstance(value, bool) or not hasattr(value, "__index__"):
                raise TypeError("expected an integer")
            value = int(operator.index(value))
        if not self.low <= value <= self.high:
            raise ValueError(f"expected a number in the range of {self.name}")
        number: int = value
        return number

    def check_quickly(self, values: tuple[Any, ...]) -> tuple[Any, ...] | None:
        low, high = self.low, self.high
        for value in values:
            if type(value) is not int or not low <= value <= high:
                return None
        return values


class Real(ValueType[float]):
    back_end_knows_zero = KEEPS_MINUS_ZERO
    exact = float if NATIVE else None

    def __init__(self, name: str, wire_type: int, code: str) -> None:
        super().__init__(name, wire_type)
        self._code = code

    def check(self, value: Any) -> float:
        if type(value) is not float:
            value = _plain(value)
            if isinstance(value, bool) or not hasattr(value, "__float__"):
                raise TypeError("expected a real number")
            try:
                value = float(value)
            except OverflowError:
                raise ValueError("expected a number that fits a double") from None
        # The array rounds to the field's width, as the wire will.
        number: float = value if self._code == "d" else array("f", (value,))[0]
        return number

    def check_quickly(self, values: tuple[Any, ...]) -> tuple[Any, ...] | None:
        if set(map(type, values)) != {float}:
            return None
        return tuple(array(self._code, values))

    def is_zero(self, stored: float) -> bool:
        return stored.hex() == "0x0.0p+0"

    def same(self, left: float, right: float) -> bool:
        # Every NaN is spelt alike, and the two zeros are not.
        return left.hex() == right.hex()


class Boolean(ValueType[bool]):
    exact = bool

    def check(self, value: Any) -> bool:
        if type(value) is not bool and type(value := _plain(value)) is not bool:
            raise TypeError("expected True or False")
        return value


def _as_bytes(stored: Bytes) -> bytes:
    owner = stored.obj if isinstance(stored, memoryview) else stored
    return (
        owner if type(owner) is bytes and len(owner) == len(stored) else bytes(stored)
    )


class Binary(ValueType[bytes]):
    read = staticmethod(_as_bytes)

    def check(self, value: Any) -> Bytes:
        if type(value) is bytes and len(value) < limits.large_size:
            return value
        stored = immutable(value)
        # A small view would keep a large buffer alive for nothing.
        return memoryview(stored) if len(stored) >= limits.large_size else bytes(stored)

    def same(self, left: Bytes, right: Bytes) -> bool:
        return same_bytes(left, right)


def as_text(stored: str | bytes) -> str:
    if isinstance(stored, str):
        return stored
    # Java gives one U+FFFD for an encoded surrogate, where Python would give three.
    return re.sub(b"\xed[\xa0-\xbf][\x80-\xbf]?", b"\xff", stored).decode(
        errors="replace"
    )


def as_utf8(stored: str | bytes) -> bytes:
    return stored.encode() if isinstance(stored, str) else bytes(stored)


def check_key(value: Any) -> str:
    """A proto2 map's key. Surrogate escapes stand for bytes that are not UTF-8.

    With U+FFFD in their place, as in other strings, two keys could read as one.
    """
    try:
        return STRING.check(value)
    except ValueError:
        with contextlib.suppress(UnicodeEncodeError):
            if as_key(from_key(value)) == value:
                return str.__str__(value)
        raise


def as_key(stored: str | bytes) -> str:
    return stored if isinstance(stored, str) else stored.decode(errors=_ESCAPES)


def from_key(key: str) -> str | bytes:
    """The stored string that a key stands for."""
    return key if key.isascii() else STRING.check_utf8(key.encode(errors=_ESCAPES))


class Text(ValueType[str]):
    exact = str

    def __init__(self, *, verified: bool) -> None:
        super().__init__("string", wire.LENGTH)
        self.verified = verified
        self.read = None if verified else as_text

    def check(self, value: Any) -> str:
        if type(value) is str and value.isascii():
            return value
        if not isinstance(value, str):
            raise TypeError("expected a str")
        if not value.isascii():
            try:
                value.encode()
            except UnicodeEncodeError:
                raise ValueError("expected text without lone surrogates") from None
        return str.__str__(value)

    def check_quickly(self, values: tuple[Any, ...]) -> tuple[Any, ...] | None:
        for value in values:
            if type(value) is not str or not value.isascii():
                return None
        return values

    def check_utf8(self, value: Any) -> str | bytes:
        data = bytes(immutable(value))
        try:
            return data.decode()
        except UnicodeDecodeError:
            if self.verified:
                raise ValueError("expected valid UTF-8") from None
            return NotUtf8(data)

    def same(self, left: Any, right: Any) -> bool:
        return as_text(left) == as_text(right)


class _Members(dict[int, E]):
    """An enum's members by number. Any other number gives an unrecognized value."""

    cls: type[E]

    def __missing__(self, number: int) -> E:
        return enums.unrecognized(self.cls, number)


class EnumType(ValueType[E]):
    """Stored as the number. A closed enum holds only numbers that it declares."""

    def __init__(self, cls: type[E], *, closed: bool = False) -> None:
        super().__init__("enum", wire.VARINT)
        self.cls = cls
        self.closed = closed
        self.members = _Members({int(member): member for member in cls})
        self.members.cls = cls
        self.read = self.members.__getitem__

    def check(self, value: Any) -> int:
        if type(value) is int and value in self.members:
            return value
        if type(value) is not int and not isinstance(value, self.cls):
            if type(_plain(value)) is not int:
                raise TypeError(self._expected(value))
        if (number := int(value)) in self.members:
            return number
        if isinstance(value, enums.Unrecognized) and not self.closed:
            return number
        raise ValueError(f"expected a declared value of {self.cls.__qualname__}")

    def _expected(self, value: object) -> str:
        expected = f"expected a member of {self.cls.__qualname__}"
        if not isinstance(value, str):
            return expected
        if value in self.cls.__members__:
            return f"{expected}, such as {self.cls.__qualname__}.{value}"
        return f"{expected}; valueOf(name) gives the member with a name"

    def check_number(self, value: Any) -> int:
        if isinstance(value, enums.ProtocolMessageEnum) or self.closed:
            return self.check(value)
        return INT32.check(value)

    def reflect(self, stored: int) -> Any:
        if stored in self.members:
            return self.members[stored].getValueDescriptor()
        enum = self.cls.getDescriptor()
        name = f"UNKNOWN_ENUM_VALUE_{enum.name}_{stored}"
        return enums.UnknownEnumValue(name, stored, enum)

    def check_reflected(self, value: Any) -> int:
        if isinstance(value, (EnumValueDescriptor, enums.UnknownEnumValue)):
            self.cls.valueOf(value)
            value = value.number
        return self.check_number(value)


INT32: Final = Integer("int32", wire.VARINT)
INT64: Final = Integer("int64", wire.VARINT)
UINT32: Final = Integer("uint32", wire.VARINT)
UINT64: Final = Integer("uint64", wire.VARINT)
SINT32: Final = Integer("sint32", wire.VARINT)
SINT64: Final = Integer("sint64", wire.VARINT)
FIXED32: Final = Integer("fixed32", wire.FIXED32)
FIXED64: Final = Integer("fixed64", wire.FIXED64)
SFIXED32: Final = Integer("sfixed32", wire.FIXED32)
SFIXED64: Final = Integer("sfixed64", wire.FIXED64)
FLOAT: Final = Real("float", wire.FIXED32, "f")
DOUBLE: Final = Real("double", wire.FIXED64, "d")
BOOL: Final = Boolean("bool", wire.VARINT)
BYTES: Final = Binary("bytes", wire.LENGTH)
STRING: Final = Text(verified=False)
UTF8_STRING: Final = Text(verified=True)
