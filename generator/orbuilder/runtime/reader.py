"""What a message and its builder can both be asked."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from . import display, formats, initialization, reflection
from .backend import Descriptor, FieldDescriptor, OneofDescriptor, Raw
from .containers import FrozenList, MapView
from .records import records_of
from .unknown import UnknownFieldSet

if TYPE_CHECKING:
    from .layout import Layout
    from .message import Message


class MessageOrBuilder:
    """The read-only side of any message or builder."""

    __slots__ = ("_base", "_flat", "_height", "_values")

    _layout: ClassVar[Layout]

    _base: Raw
    """A parsed back-end message, or the empty one. Nobody ever changes it."""
    _values: dict[str, Any]
    """The fields set since, by key. They hide those of the base."""
    _flat: bool
    """The base is empty, and the back end's constructor takes `_values` as it is."""
    _height: int
    """At least the depth of the messages in `_values`."""

    def __init__(self) -> None:
        raise TypeError(f"{type(self).__qualname__} is only an interface")

    def _snapshot(self, depth: int = 0) -> Message:
        raise NotImplementedError

    @classmethod
    def getDescriptor(cls) -> Descriptor:
        """The message type's descriptor."""
        return cls._layout.descriptor()

    def getDescriptorForType(self) -> Descriptor:
        """The message type's descriptor."""
        return self._layout.descriptor()

    def getDefaultInstanceForType(self) -> Message:
        """The message of this type with no field set."""
        return self._layout.default

    def getAllFields(self) -> Mapping[FieldDescriptor, Any]:
        """The fields and extensions that are set, in number order."""
        return MapView(
            {
                field.descriptor(): field.reflect(self)
                for field in self._layout.present(self)
            }
        )

    def hasField(self, field: FieldDescriptor) -> bool:
        """Whether a singular field is set or, if it has no presence, is not zero."""
        found = reflection.field_for(self._layout, field)
        if found.repeated:
            raise found.misuse("is repeated; use getRepeatedFieldCount")
        return found.has(self)

    def getField(self, field: FieldDescriptor) -> Any:
        """A field's value. An enum gives its value's descriptor, a map its entries."""
        return reflection.field_for(self._layout, field).reflect(self)

    def getRepeatedFieldCount(self, field: FieldDescriptor) -> int:
        """The number of items in a repeated field."""
        return reflection.field_for(self._layout, field).count(self)

    def getRepeatedField(self, field: FieldDescriptor, index: int) -> Any:
        """One item of a repeated field."""
        return reflection.field_for(self._layout, field).reflect_at(self, index)

    def hasOneof(self, oneof: OneofDescriptor) -> bool:
        """Whether any field of the oneof is set."""
        return self.getOneofFieldDescriptor(oneof) is not None

    def getOneofFieldDescriptor(self, oneof: OneofDescriptor) -> FieldDescriptor | None:
        """The field of the oneof that is set, or None."""
        for field in reflection.members_of(self._layout, oneof):
            if field.has(self):
                return field.descriptor()
        return None

    def getUnknownFields(self) -> UnknownFieldSet:
        """The fields that arrived but that the schema does not declare."""
        return UnknownFieldSet(records_of(self))

    def isInitialized(self) -> bool:
        """Whether every required field is set, here and in every message below."""
        return not self.findInitializationErrors()

    def findInitializationErrors(self) -> Sequence[str]:
        """The path of each required field that is not set."""
        if not self._layout.can_be_partial:
            return FrozenList()
        return FrozenList(initialization.missing(self._snapshot()))

    def getInitializationErrorString(self) -> str:
        """`findInitializationErrors`, joined with commas."""
        return ", ".join(self.findInitializationErrors())

    def equals(self, other: object) -> bool:
        """The same as `==`: by value for messages, by identity for builders."""
        return self == other

    def toString(self) -> str:
        """The same as `str`: text format, with unknown fields."""
        return str(self)

    def toText(self) -> str:
        """Text format without unknown fields, which is what `parseText` reads."""
        return formats.to_text(self._snapshot(), unknown_fields=False)

    def toJson(
        self, *, indent: int | None = 2, preservingProtoFieldNames: bool = False
    ) -> str:
        """Protobuf's JSON form, which has no place for unknown fields."""
        return formats.to_json(self._snapshot(), indent, preservingProtoFieldNames)

    def __str__(self) -> str:
        return formats.to_text(self._snapshot(), unknown_fields=True)

    def __repr__(self) -> str:
        return display.summary(self)
