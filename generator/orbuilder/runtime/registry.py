"""The extensions that a parser should recognise. Stored pickles name this module."""

from __future__ import annotations

import importlib
from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

from .backend import Descriptor, FieldDescriptor
from .binary.records import Record, addressed
from .schema.enums import same_type
from .schema.layout import Layout

extensions: dict[Any, Any] = {}
"""The `Extension` for each extension's descriptor, in every pool that holds it."""


class Named(Protocol):
    """An extension."""

    def isRepeated(self) -> bool: ...


def declared(module: str, full_name: str) -> Any:
    """The extension that a pickle names, or None if the schema has lost it."""
    return importlib.import_module(module)._FILE.extensions.get(full_name)


class ExtensionRegistry:
    """Extensions to recognise while parsing. Any other stays an unknown field."""

    class ExtensionInfo(NamedTuple):
        """A registered extension and, if it holds messages, the default one."""

        descriptor: FieldDescriptor
        defaultInstance: Any

    def __init__(self) -> None:
        self._slots: dict[tuple[Layout, int], Any] = {}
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

    def add(self, extension: Named | FieldDescriptor) -> None:
        """Recognise an extension from now on."""
        if not self._modifiable:
            raise TypeError("this registry is read-only; use newInstance()")
        slot = getattr(extensions.get(extension, extension), "_field", None)
        if slot is None:
            raise TypeError(f"expected an extension, got {extension!r}")
        self._slots[slot.owner, slot.number] = slot

    def findExtensionByName(
        self, fullName: str
    ) -> ExtensionRegistry.ExtensionInfo | None:
        """The registered extension with that full name, or None."""
        slots = self._slots.values()
        return next((self._info(s) for s in slots if s.full_name == fullName), None)

    def findExtensionByNumber(
        self, containingType: Descriptor, fieldNumber: int
    ) -> ExtensionRegistry.ExtensionInfo | None:
        """The registered extension of that type with that number, or None."""
        for (owner, number), slot in self._slots.items():
            if number == fieldNumber and same_type(owner.descriptor(), containingType):
                return self._info(slot)
        return None

    findImmutableExtensionByName = findExtensionByName
    findImmutableExtensionByNumber = findExtensionByNumber

    def __reduce__(self) -> tuple[Any, ...]:
        names = [slot.extension for slot in self._slots.values()]
        return restored, (names, self._modifiable)

    def _info(self, slot: Any) -> ExtensionRegistry.ExtensionInfo:
        default = None if slot.child is None else slot.child.default
        return self.ExtensionInfo(slot.descriptor(), default)

    def _with_tag(self, layout: Layout, tag: int) -> Any:
        slot = self._slots.get((layout, tag >> 3))
        return slot if slot is not None and slot.inner.tag == tag else None

    def _claim(
        self, layout: Layout, records: list[Record]
    ) -> tuple[dict[Any, list[Record]], list[Record]]:
        """The records of each registered extension, and those that are left."""
        claimed: dict[Any, list[Record]] = {}
        left = []
        for record in records:
            number, own = addressed(layout, record)
            slot = self._slots.get((layout, number))
            if slot is None or not own:
                left.append(record)
            else:
                claimed.setdefault(slot, []).extend(own)
        return claimed, left


def restored(names: Iterable[tuple[str, str]], modifiable: bool) -> ExtensionRegistry:
    """A registry from a pickle. Stored pickles call this and `declared` by name."""
    registry = ExtensionRegistry()
    for extension in filter(None, (declared(*name) for name in names)):
        registry.add(extension)
    return registry if modifiable else registry.getUnmodifiable()


ExtensionRegistryLite = ExtensionRegistry
