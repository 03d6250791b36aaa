"""Extensions.

Each extension has a hidden message type of one field, its holder. The extended message
keeps a holder as it would a child, and writes the holder's records as its own.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

from . import encoding, registry, wire
from .backend import FieldDescriptor
from .builder import Builder
from .fields.base import B, Field
from .fields.messages import MessageField, MessageType
from .hints import ABSENT
from .layout import Layout
from .message import Message
from .reader import MessageOrBuilder

if TYPE_CHECKING:
    from .file import File

M = TypeVar("M", bound=Message)
T = TypeVar("T")


class ExtensionSlot(MessageField[Any, Any]):
    """Where an extended message keeps one extension's holder."""

    levels = 0

    def __init__(self, owner: Layout, number: int, holder: Layout) -> None:
        value_type = MessageType(holder.message, holder.builder)
        super().__init__(number, f"({holder.full_name})", value_type)
        # Two flavours of a file may each declare this extension.
        self.key += holder.file.module
        self.owner = owner
        self.holder = holder
        self.qualified_name = holder.full_name
        self.inner = holder.fields[0]
        self.repeated = self.inner.repeated
        owner.by_key[self.key] = self

    @property
    def child(self) -> Layout | None:
        return self.inner.child

    def descriptor(self) -> FieldDescriptor:
        pool = self.holder.file.pool()
        found: FieldDescriptor = pool.FindExtensionByName(self.full_name)
        return found

    def stored(self, source: MessageOrBuilder) -> Any:
        held = source._values.get(self.key)
        return self.holder.default if held is None else held

    def located(self, source: MessageOrBuilder) -> tuple[Field, MessageOrBuilder]:
        return self.inner, self.stored(source)

    def editable(self, builder: MessageOrBuilder) -> Builder[Any]:
        holder: Builder[Any] = super().get_builder(builder)
        return holder

    def has(self, source: MessageOrBuilder) -> bool:
        return self.inner.has(self.stored(source))

    def clear(self, builder: B) -> B:
        builder._values.pop(self.key, None)
        return builder

    def merge(self, builder: Builder[Any], other: Message) -> None:
        self.inner.merge(self.editable(builder), self.stored(other))

    def lower(self, stored: Any) -> wire.Rope:
        records = encoding.encode(stored)
        if not self.owner.message_set or not records.size:
            return records
        number = wire.varint(registry.ITEM_NUMBER << 3) + wire.varint(self.number)
        item = wire.Rope()
        item.add_record(
            registry.ITEM << 3 | wire.GROUP, wire.Rope(number, *records.chunks)
        )
        return item

    def path(self, position: int) -> str:
        return ""

    def reflect(self, source: MessageOrBuilder) -> Any:
        return self.inner.reflect(self.stored(source))

    def count(self, source: MessageOrBuilder) -> int:
        return self.inner.count(self.stored(source))

    def reflect_at(self, source: MessageOrBuilder, index: int) -> Any:
        return self.inner.reflect_at(self.stored(source), index)

    def set_reflected(self, builder: MessageOrBuilder, value: Any) -> None:
        self.inner.set_reflected(self.editable(builder), value)

    def add_reflected(self, builder: MessageOrBuilder, value: Any) -> None:
        self.inner.add_reflected(self.editable(builder), value)

    def set_reflected_at(
        self, builder: MessageOrBuilder, index: int, value: Any
    ) -> None:
        self.inner.set_reflected_at(self.editable(builder), index, value)

    def get_builder(self, builder: MessageOrBuilder) -> Any:
        return self.inner.get_builder(self.editable(builder))

    def get_builder_at(self, builder: MessageOrBuilder, index: int) -> Any:
        return self.inner.get_builder_at(self.editable(builder), index)


class BaseExtension(Generic[M]):
    """Names one extension of the message type `M`."""

    __slots__ = ("_field",)

    def __init__(
        self, file: File, full_name: str, extendee: type[M], field: Field
    ) -> None:
        owner, number = extendee._layout, field.number
        if owner.message_set:
            field.renumber(registry.ITEM_VALUE)
        field.name, field.qualified_name = f"({full_name})", full_name
        self._field = ExtensionSlot(owner, number, file.hidden(full_name, [field]))
        file.extensions[full_name] = self

    def getDescriptor(self) -> FieldDescriptor:
        """The extension's descriptor."""
        return self._field.descriptor()

    def getNumber(self) -> int:
        """The extension's field number."""
        return self._field.number

    def isRepeated(self) -> bool:
        """Whether it holds a list."""
        return self._field.repeated

    def getMessageDefaultInstance(self) -> Message | None:
        """The default message, if the extension holds messages."""
        child = self._field.child
        return None if child is None else child.default

    def _get(self, source: MessageOrBuilder) -> Any:
        inner: Any = self._field.inner
        holder = self._field.stored(source)
        return inner.get_list(holder) if inner.repeated else inner.get(holder)

    def __repr__(self) -> str:
        return f"<extension {self._field.full_name} = {self._field.number}>"


class Extension(BaseExtension[M], Generic[M, T]):
    """An extension that holds one `T`."""

    __slots__ = ()

    def getDefaultValue(self) -> T:
        """What `getExtension` gives while the extension is not set."""
        value: T = self._get(self._field.owner.default)
        return value


class RepeatedExtension(BaseExtension[M], Generic[M, T]):
    """An extension that holds a list of `T`."""

    __slots__ = ()

    def getDefaultValue(self) -> Sequence[T]:
        """The empty list."""
        values: Sequence[T] = self._get(self._field.owner.default)
        return values


class ExtendableOrBuilder(MessageOrBuilder, Generic[M]):
    """The read-only side of a message that has extension ranges."""

    __slots__ = ()

    def _slot(self, extension: object) -> ExtensionSlot:
        if not isinstance(extension, BaseExtension):
            raise TypeError(f"expected an extension, got {extension!r}")
        slot = extension._field
        if slot.owner is not self._layout:
            raise slot.misuse(f"does not extend {self._layout.full_name}")
        return slot

    def getAllFieldsRaw(self) -> Mapping[FieldDescriptor, Any]:
        """The same as `getAllFields`."""
        return self.getAllFields()

    def hasExtension(self, extension: Extension[M, Any]) -> bool:
        """Whether a singular extension is set."""
        slot = self._slot(extension)
        if slot.repeated:
            raise slot.misuse("is repeated; use getExtensionCount")
        return slot.has(self)

    def getExtensionCount(self, extension: RepeatedExtension[M, Any]) -> int:
        """The number of items in a repeated extension."""
        return self._slot(extension).count(self)

    @overload
    def getExtension(self, extension: Extension[M, T], /) -> T: ...

    @overload
    def getExtension(self, extension: RepeatedExtension[M, T], /) -> Sequence[T]: ...

    @overload
    def getExtension(self, extension: RepeatedExtension[M, T], index: int, /) -> T: ...

    def getExtension(self, extension: Any, index: Any = ABSENT, /) -> Any:
        """An extension's value or default, or one item of a repeated one."""
        slot = self._slot(extension)
        if index is ABSENT:
            return extension._get(self)
        if not slot.repeated:
            raise slot.misuse("is not repeated")
        inner: Any = slot.inner
        return inner.get(slot.stored(self), index)


class ExtendableBuilder(ExtendableOrBuilder[M], Builder[M]):
    """The builder of a message that has extension ranges."""

    __slots__ = ()

    @overload
    def setExtension(self, extension: Extension[M, T], value: T, /) -> Self: ...

    @overload
    def setExtension(
        self, extension: RepeatedExtension[M, T], values: Iterable[T], /
    ) -> Self: ...

    @overload
    def setExtension(
        self, extension: RepeatedExtension[M, T], index: int, value: T, /
    ) -> Self: ...

    def setExtension(self, extension: Any, first: Any, second: Any = ABSENT, /) -> Self:
        """Set an extension, or one item of a repeated one."""
        slot = self._slot(extension)
        if second is ABSENT:
            slot.set_reflected(self, first)
        else:
            slot.set_reflected_at(self, first, second)
        return self

    def addExtension(self, extension: RepeatedExtension[M, T], value: T) -> Self:
        """Append an item to a repeated extension."""
        self._slot(extension).add_reflected(self, value)
        return self

    def clearExtension(self, extension: BaseExtension[M]) -> Self:
        """Unset an extension."""
        return self._slot(extension).clear(self)
