"""Where a message keeps an extension.

Each extension has a hidden message type of one field, its holder. The extended message
keeps a holder as it would a child, and writes the holder's records as its own.
"""

from __future__ import annotations

from typing import Any

from ..backend import FieldDescriptor, Raw
from ..binary.records import drop_unknown
from ..schema.layout import Layout
from ..state import State
from .messages import MessageField, MessageType


class ExtensionSlot(MessageField[Any, Any]):
    levels = 0

    def __init__(self, owner: Layout, number: int, holder: Layout) -> None:
        value_type = MessageType(holder.message, holder.builder)
        value_type.layout = holder
        super().__init__(number, f"({holder.full_name})", value_type)
        # Two flavours of a file may each declare this extension.
        self.key += holder.file.module
        self.owner = owner
        self.holder = holder
        self.qualified_name = holder.full_name
        self.extension = holder.file.module, holder.full_name
        self.inner: Any = holder.fields[0]
        self.repeated, self.redacted = self.inner.repeated, self.inner.redacted
        owner.by_key[self.key] = self

    @property
    def child(self) -> Layout | None:  # type: ignore[override]
        child: Layout | None = self.inner.child
        return child

    def descriptor(self) -> FieldDescriptor:
        pool = self.holder.file.pool()
        found: FieldDescriptor = pool.FindExtensionByName(self.full_name)
        return found

    def fold(self, base: Raw, stored: Any) -> bool:
        return False  # In a base, it would be an unknown field.

    def stored(self, source: State) -> Any:
        return self.edited(source) or self.holder.default

    def located(self, source: Any, *, editing: bool = False) -> tuple[Any, Any]:
        return self.inner, self.get_builder(source) if editing else self.stored(source)

    def has(self, source: State) -> bool:
        return bool(self.inner.has(self.stored(source)))

    def merge(self, builder: State, other: State) -> None:
        if not (self.repeated or self.child):
            drop_unknown(builder, self.number)
        self.inner.merge(self.get_builder(builder), self.stored(other))
