"""What Java's well-known types have beyond their fields."""

from __future__ import annotations

from typing import Any, Self, TypeVar

from ..errors import InvalidProtocolBufferException
from .message import Message

M = TypeVar("M", bound=Message)


class AnyMessage(Message):
    """The base of `google.protobuf.Any`."""

    __slots__ = ()

    @classmethod
    def pack(cls, message: Message, typeUrlPrefix: str = "type.googleapis.com") -> Self:
        """An `Any` that holds `message`."""
        if not hasattr(message, "convertTo"):
            raise TypeError(f"expected a message, got {type(message).__qualname__}")
        url = f"{typeUrlPrefix.removesuffix('/')}/{message._layout.full_name}"
        constructor: Any = cls
        packed: Self = constructor(type_url=url, value=message.toByteArray())
        return packed

    def is_(self, clazz: type[Message]) -> bool:
        """Whether this holds a message of that class. In Java, `is`."""
        return self._type_url().endswith("/" + clazz._layout.full_name)

    def unpack(self, clazz: type[M]) -> M:
        """The message inside. Raises `InvalidProtocolBufferException` for another."""
        if not self.is_(clazz):
            raise InvalidProtocolBufferException(
                f"the Any holds {self._type_url()!r}, not {clazz._layout.full_name}"
            )
        return clazz.parseFrom(self._layout.by_number[2].stored(self))

    def _type_url(self) -> str:
        return str(self._layout.by_number[1].reflect(self))
