"""The messages that reflection shows a map as: one for each key with its value."""

from __future__ import annotations

from typing import Any, Self

from ..fields.messages import MessageField, MessageType
from ..fields.singular import ScalarField
from ..schema.layout import Field
from ..schema.values import ValueType
from .builder import Builder
from .message import Message
from .reader import MessageOrBuilder


class MapEntryOrBuilder(MessageOrBuilder):
    __slots__ = ()

    def getKey(self) -> Any:
        """The key."""
        return self._layout.fields[0].reflect(self)

    def getValue(self) -> Any:
        """The value. For an enum, as in Java, its number."""
        field = self._layout.fields[1]
        return field.stored(self) if field.type.name == "enum" else field.reflect(self)


class MapEntry(MapEntryOrBuilder, Message):
    """One key with its value."""

    __slots__ = ()


class MapEntryBuilder(MapEntryOrBuilder, Builder[MapEntry]):
    __slots__ = ()

    def _snapshot(self) -> MapEntry:
        # As on the wire, an entry always has both of its fields.
        for field in self._layout.fields:
            field.replace(self, 0, field.stored(self))
        return super()._snapshot()

    def build(self) -> MapEntry:
        """The entry so far."""
        self._snapshot()
        return super().build()

    def setKey(self, key: Any) -> Self:
        """Set the key.

        Raises `TypeError` for a wrong type, and `ValueError` for a key that the map
        cannot hold.
        """
        self._layout.fields[0].set_reflected(self, key)
        return self

    def setValue(self, value: Any) -> Self:
        """Set the value.

        Raises `TypeError` for a wrong type, and `ValueError` for a value that the map
        cannot hold.
        """
        self._layout.fields[1].set_reflected(self, value)
        return self


def entry_field(number: int, name: str, value_type: ValueType[Any]) -> Field:
    if isinstance(value_type, MessageType):
        return MessageField(number, name, value_type)
    return ScalarField(number, name, value_type)


def entry_name(field_name: str) -> str:
    """The name that protoc gives a map's entry type."""
    words = field_name.split("_")
    return "".join(word[:1].upper() + word[1:] for word in words) + "Entry"
