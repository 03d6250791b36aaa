"""What a message and its builder can both be asked."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .. import state
from ..backend import Descriptor, FieldDescriptor, OneofDescriptor
from ..binary.records import records_of
from ..containers import ImmutableList, MapView
from ..ops import display, formats, reflection, required
from ..unknown import UnknownFieldSet


class MessageOrBuilder(state.State):
    """The read-only side of any message or builder."""

    __slots__ = ()

    def __init__(self) -> None:
        raise TypeError(f"{type(self).__qualname__} is only an interface")

    def _snapshot(self) -> state.State:
        return self

    def __locate__(self, field: FieldDescriptor, editing: bool = False) -> Any:
        """The field that a descriptor stands for, and what holds its value."""
        found = reflection.field_for(self._layout, field)
        return (
            found.located(self, editing=editing) if found.extension else (found, self)
        )

    @classmethod
    def getDescriptor(cls) -> Descriptor:
        """The message type's descriptor."""
        descriptor: Descriptor = cls._layout.descriptor()
        return descriptor

    def getDescriptorForType(self) -> Descriptor:
        """The message type's descriptor."""
        return self.getDescriptor()

    def getDefaultInstanceForType(self) -> Any:
        """The message of this type with no field set."""
        return self._layout.default

    def getAllFields(self) -> Mapping[FieldDescriptor, Any]:
        """The fields and extensions that are set, in number order."""
        values = {}
        for field in self._layout.present(self):
            found, holder = field.located(self)
            values[field.descriptor()] = found.reflect(holder)
        return MapView(values)

    def hasField(self, field: FieldDescriptor) -> bool:
        """Whether a singular field is set or, if it has no presence, is not zero.

        Raises `TypeError` if `field` is no descriptor, and `ValueError` if it is
        another message's or is repeated.
        """
        found, holder = self.__locate__(field)
        if found.repeated:
            raise found.misuse("is repeated; use getRepeatedFieldCount")
        return bool(found.has(holder))

    def getField(self, field: FieldDescriptor) -> Any:
        """A field's value. An enum gives its value's descriptor, a map its entries.

        Raises `TypeError` if `field` is no descriptor, and `ValueError` if it is
        another message's.
        """
        found, holder = self.__locate__(field)
        return found.reflect(holder)

    def getRepeatedFieldCount(self, field: FieldDescriptor) -> int:
        """The number of items in a repeated field.

        Raises `TypeError` if `field` is no descriptor, and `ValueError` if it is
        another message's or is not repeated.
        """
        found, holder = self.__locate__(field)
        return int(found.count(holder))

    def getRepeatedField(self, field: FieldDescriptor, index: int) -> Any:
        """One item of a repeated field.

        Raises `IndexError` for an index out of range, `TypeError` for a wrong type, and
        `ValueError` if the field is another message's or is not repeated.
        """
        found, holder = self.__locate__(field)
        return found.reflect_at(holder, index)

    def hasOneof(self, oneof: OneofDescriptor) -> bool:
        """Whether any field of the oneof is set.

        Raises `TypeError` if `oneof` is no descriptor, and `ValueError` if it is
        another message's.
        """
        return self.getOneofFieldDescriptor(oneof) is not None

    def getOneofFieldDescriptor(self, oneof: OneofDescriptor) -> FieldDescriptor | None:
        """The field of the oneof that is set, or None.

        Raises `TypeError` if `oneof` is no descriptor, and `ValueError` if it is
        another message's.
        """
        for field in reflection.members_of(self._layout, oneof):
            if field.has(self):
                return field.descriptor()
        return None

    def getUnknownFields(self) -> UnknownFieldSet:
        """The fields that arrived but that the schema does not declare."""
        known = state.memo(self) if type(self) is self._layout.message else {}
        if UnknownFieldSet not in known:
            known[UnknownFieldSet] = UnknownFieldSet(records_of(self))
        fields: UnknownFieldSet = known[UnknownFieldSet]
        return fields

    def isInitialized(self) -> bool:
        """Whether every required field is set, here and in every message below."""
        return not self.findInitializationErrors()

    def findInitializationErrors(self) -> Sequence[str]:
        """The path of each required field that is not set."""
        if not self._layout.can_be_partial:
            return ImmutableList()
        return ImmutableList(required.missing(self._snapshot()))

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
        self,
        *,
        indent: int | None = 2,
        preservingProtoFieldNames: bool = False,
        printingEnumsAsInts: bool = False,
        alwaysPrintFieldsWithNoPresence: bool = False,
        types: Iterable[type] = (),
    ) -> str:
        """Protobuf's JSON form, which has no place for unknown fields.

        `types` are the classes from other packages that an `Any` may hold. Raises
        `ValueError` for a value that has no JSON form.
        """
        style = (
            preservingProtoFieldNames,
            printingEnumsAsInts,
            alwaysPrintFieldsWithNoPresence,
            False,
        )
        return formats.to_json(self._snapshot(), style, types, indent)

    def toDict(
        self,
        *,
        preservingProtoFieldNames: bool = False,
        printingEnumsAsInts: bool = False,
        alwaysPrintFieldsWithNoPresence: bool = False,
        native: bool = False,
        types: Iterable[type] = (),
    ) -> dict[str, Any]:
        """What `json.loads` would make of `toJson`, with the same options.

        With `native`, integers, floats, bytes and map keys stay as they are, and times
        become `datetime` and `timedelta`. Raises `ValueError` for a value that has no
        such form.
        """
        style = (
            preservingProtoFieldNames,
            printingEnumsAsInts,
            alwaysPrintFieldsWithNoPresence,
            native,
        )
        document: dict[str, Any] = formats.to_dict(self._snapshot(), style, types)
        return document

    def __str__(self) -> str:
        return formats.to_text(self._snapshot(), unknown_fields=True)

    def __repr__(self) -> str:
        return display.summary(self)
