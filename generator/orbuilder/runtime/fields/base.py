"""How any field checks its arguments, and what reflection may ask of it."""

from __future__ import annotations

import operator
import reprlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Final

from ..binary.records import drop_unknown
from ..schema.enums import UNRECOGNIZED
from ..schema.layout import REDACTED, Field
from ..state import S, State

REFUSALS: Final = TypeError, ValueError
"""What a check raises."""


class CheckedField(Field):
    def clear(self, builder: S) -> S:
        drop_unknown(builder, self.number)
        return self.store(builder, None)

    def _not_repeated(self, *arguments: Any) -> Any:
        raise self.misuse("is not repeated")

    count: Callable[..., int] = _not_repeated
    reflect_at: Callable[..., Any] = _not_repeated
    add_reflected: Callable[..., object] = _not_repeated
    set_reflected_at: Callable[..., object] = _not_repeated

    def get_builder(self, builder: State) -> Any:
        raise self.misuse("is not a singular message field")

    def get_builder_at(self, builder: State, index: int) -> Any:
        raise self.misuse("is not a repeated message field")

    def checked(self, check: Callable[[Any], Any], value: Any) -> Any:
        """The result of `check`, with the field and value named in any error."""
        try:
            return check(value)
        except REFUSALS as error:
            raise self.refusal(error, value) from None

    def refusal(self, error: Exception, value: object) -> Exception:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        cause, got = str(error), type(value).__qualname__
        if self.redacted:
            # The checks of enums and messages may quote what they were given.
            cause = cause if self.type.cls is None else f"wrong {self.type.name}"
            got = f"{REDACTED} ({got})"
        elif self.type.layout is None or isinstance(value, (int, float, str)):
            # What stands for a message may have secrets in it.
            got = _describe(value)
        if self.type.name == "enum" and isinstance(value, int):
            got += _NO_NUMBER if int(value) == UNRECOGNIZED else ""
        return kind(f"{self.full_name}: {cause}, got {got}")

    def items_of(self, values: Any) -> tuple[Any, ...]:
        """The items of an iterable argument, unchecked."""
        if isinstance(values, (list, tuple)):
            return tuple(values)
        return tuple(self.checked(_iterate, values))

    def position(self, index: Any, size: int) -> int:
        """`index`, if it is below `size`. As in Java, it cannot be negative."""
        at: int = index if type(index) is int else self.checked(_index, index)
        if not 0 <= at < size:
            raise IndexError(f"{self.full_name}: index {at} is out of range")
        return at


_NO_NUMBER: Final = (
    ". That member stands for any number that the enum lacks; pass the value that a"
    " getter gave, which has the real number"
)


def _index(value: Any) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError("expected an integer index")
    return operator.index(value)


def _iterate(values: Any) -> Iterator[Any]:
    if isinstance(values, (str, bytes, bytearray)):
        raise TypeError("expected a list of values, not one string")
    # An array's own conversion is ten times faster than iterating over it.
    items: Iterable[Any] = values.tolist() if hasattr(values, "tolist") else values
    try:
        return iter(items)
    except TypeError:
        raise TypeError("expected an iterable") from None


def _describe(value: Any) -> str:
    if isinstance(value, (bytes, bytearray)):
        value = value[:80]
    elif type(value) is int and value.bit_length() > 256:
        return f"an int of {value.bit_length()} bits"
    short = reprlib.Repr()
    short.maxother = short.maxstring = 80
    return f"{short.repr(value)} ({type(value).__qualname__})"
