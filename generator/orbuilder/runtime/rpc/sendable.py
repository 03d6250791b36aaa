"""What may be sent where a method takes or gives a generated message."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol, TypeAlias, TypeVar

from .. import conversion

T = TypeVar("T")


class GoogleMessage(Protocol):
    """A message of a `_pb2` module. Its type's name is checked when it is sent."""

    def SerializePartialToString(self) -> bytes: ...


Sendable: TypeAlias = T | GoogleMessage


def writer(cls: Any) -> Callable[[Any], bytes]:
    """The serializer for messages of that class's type, from any binding."""
    full_name, write, _ = conversion.of_class(cls)

    def serializer(message: Any) -> bytes:
        if type(message) is cls:
            return write(message)
        # The other side would read the bytes of any type without complaint.
        try:
            return conversion.encoded_as(full_name, message)
        except TypeError:
            raise TypeError(f"expected {cls!r}, not {type(message)!r}") from None

    return serializer
