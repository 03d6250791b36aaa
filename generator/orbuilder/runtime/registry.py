"""The set of extensions that a parser should recognise."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from . import reflection, wire
from .backend import Descriptor, FieldDescriptor
from .enums import same_type
from .records import Record

if TYPE_CHECKING:
    from .extensions import BaseExtension, ExtensionSlot
    from .layout import Layout
    from .message import Message

# A MessageSet sends each extension as a group that holds its number and its value.
ITEM, ITEM_NUMBER, ITEM_VALUE = 1, 2, 3


class ExtensionRegistry:
    """Extensions to recognise while parsing. Any other stays an unknown field."""

    class ExtensionInfo(NamedTuple):
        """A registered extension and, if it holds messages, the default one."""

        descriptor: FieldDescriptor
        defaultInstance: Message | None

    def __init__(self) -> None:
        self._slots: dict[tuple[Layout, int], ExtensionSlot] = {}
        self._modifiable = True

    @classmethod
    def newInstance(cls) -> ExtensionRegistry:
        """An empty registry to add to."""
        return cls()

    @classmethod
    def getEmptyRegistry(cls) -> ExtensionRegistry:
        """An empty registry that cannot be added to."""
        return cls().getUnmodifiable()

    def getUnmodifiable(self) -> ExtensionRegistry:
        """A read-only view of this registry."""
        view = ExtensionRegistry()
        view._slots = self._slots
        view._modifiable = False
        return view

    def add(self, extension: BaseExtension[Any] | FieldDescriptor) -> None:
        """Recognise an extension from now on."""
        if not self._modifiable:
            raise TypeError("this registry is read-only; use newInstance()")
        slot = getattr(reflection.extensions.get(extension, extension), "_field", None)
        if slot is None:
            raise TypeError(f"expected an extension, got {extension!r}")
        self._slots[slot.owner, slot.number] = slot

    def findExtensionByName(self, fullName: str) -> ExtensionInfo | None:
        """The registered extension with that full name, or None."""
        slots = self._slots.values()
        return next((self._info(s) for s in slots if s.full_name == fullName), None)

    def findExtensionByNumber(
        self, containingType: Descriptor, fieldNumber: int
    ) -> ExtensionInfo | None:
        """The registered extension of that type with that number, or None."""
        for (owner, number), slot in self._slots.items():
            if number == fieldNumber and same_type(owner.descriptor(), containingType):
                return self._info(slot)
        return None

    findImmutableExtensionByName = findExtensionByName
    findImmutableExtensionByNumber = findExtensionByNumber

    def _info(self, slot: ExtensionSlot) -> ExtensionInfo:
        default = None if slot.child is None else slot.child.default
        return self.ExtensionInfo(slot.descriptor(), default)

    def _with_tag(self, layout: Layout, tag: int) -> ExtensionSlot | None:
        slot = self._slots.get((layout, tag >> 3))
        return slot if slot is not None and slot.inner.tag == tag else None

    def _claim(
        self, layout: Layout, records: list[Record]
    ) -> tuple[dict[ExtensionSlot, list[Record]], list[Record]]:
        """The records of each registered extension, and those that are left."""
        claimed: dict[ExtensionSlot, list[Record]] = {}
        left = []
        for record in records:
            number, own = (
                _in_item(record) if layout.message_set else (record[0], [record])
            )
            slot = self._slots.get((layout, number))
            if slot is None or not own:
                left.append(record)
            else:
                claimed.setdefault(slot, []).extend(own)
        return claimed, left


def _in_item(record: Record) -> tuple[int, list[Record]]:
    """The extension number and the value in a MessageSet's record."""
    number, wire_type, value = record
    if wire_type == wire.LENGTH:
        return number, [(ITEM_VALUE, wire.LENGTH, value)]
    if (number, wire_type) != (ITEM, wire.GROUP):
        return number, []
    numbers = [r[2] for r in value if r[:2] == (ITEM_NUMBER, wire.VARINT)]
    payloads = [r for r in value if r[:2] == (ITEM_VALUE, wire.LENGTH)]
    return numbers[0] if numbers else 0, payloads[:1]


ExtensionRegistryLite = ExtensionRegistry
