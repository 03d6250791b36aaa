"""Extensions, and the messages and builders that take them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, TypeVar, overload

from .. import registry
from ..backend import FieldDescriptor
from ..binary import records
from ..binary.splicing import ITEM_VALUE
from ..fields.extensions import ExtensionSlot
from ..hints import ABSENT
from ..schema.layout import Field
from .builder import Builder
from .file import File
from .message import Message
from .reader import MessageOrBuilder

M = TypeVar("M", bound=Message)
T = TypeVar("T")
# Not `typing.Self`, which jedi takes for the class that declares the method.
Self = TypeVar("Self", bound="ExtendableBuilder[Any]")


class BaseExtension(Generic[M]):
    """Names one extension of the message type `M`."""

    __slots__ = ("_field",)

    def __init__(
        self, file: File, full_name: str, extendee: type[M], field: Field
    ) -> None:
        owner, number = extendee._layout, field.number
        if owner.message_set:
            field.renumber(ITEM_VALUE)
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
        inner, holder = self._field.located(source)
        return inner.get_list(holder) if inner.repeated else inner.get(holder)

    def __reduce__(self) -> tuple[Any, ...]:
        return registry.declared, self._field.extension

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
        """Whether a singular extension is set.

        Raises `TypeError` for a wrong type, and `ValueError` if the extension extends
        another message or is repeated.
        """
        slot = self._slot(extension)
        if slot.repeated:
            raise slot.misuse("is repeated; use getExtensionCount")
        return slot.has(self)

    def getExtensionCount(self, extension: RepeatedExtension[M, Any]) -> int:
        """The number of items in a repeated extension.

        Raises `TypeError` for a wrong type, and `ValueError` if the extension extends
        another message or is not repeated.
        """
        inner, holder = self._slot(extension).located(self)
        return int(inner.count(holder))

    @overload
    def getExtension(self, extension: Extension[M, T], /) -> T:
        """An extension's value, or its default if it is not set.

        Raises `TypeError` for a wrong type, and `ValueError` if the extension extends
        another message.
        """

    @overload
    def getExtension(self, extension: RepeatedExtension[M, T], /) -> Sequence[T]:
        """All items of a repeated extension.

        Raises `TypeError` for a wrong type, and `ValueError` if the extension extends
        another message.
        """

    @overload
    def getExtension(self, extension: RepeatedExtension[M, T], index: int, /) -> T:
        """One item of a repeated extension.

        Raises `IndexError` for an index out of range, `TypeError` for a wrong type, and
        `ValueError` if the extension extends another message or is not repeated.
        """

    def getExtension(self, extension: Any, index: Any = ABSENT, /) -> Any:
        """An extension's value or default, or one item of a repeated one.

        Raises `IndexError` for an index out of range, `TypeError` for a wrong type, and
        `ValueError` if the extension extends another message.
        """
        slot = self._slot(extension)
        if index is ABSENT:
            return extension._get(self)
        if not slot.repeated:
            raise slot.misuse("is not repeated")
        return slot.inner.get(slot.stored(self), index)


class ExtendableBuilder(ExtendableOrBuilder[M], Builder[M]):
    """The builder of a message that has extension ranges."""

    __slots__ = ()

    @overload
    def setExtension(self: Self, extension: Extension[M, T], value: T, /) -> Self:
        """Set an extension.

        Raises `TypeError` for a wrong type, and `ValueError` if the extension extends
        another message or cannot hold the value.
        """

    @overload
    def setExtension(
        self: Self, extension: RepeatedExtension[M, T], values: Iterable[T], /
    ) -> Self:
        """Replace all items of a repeated extension.

        Raises `TypeError` for a wrong type, and `ValueError` if the extension extends
        another message or cannot hold a value.
        """

    @overload
    def setExtension(
        self: Self, extension: RepeatedExtension[M, T], index: int, value: T, /
    ) -> Self:
        """Replace one item of a repeated extension.

        Raises `IndexError` for an index out of range, `TypeError` for a wrong type, and
        `ValueError` if the extension extends another message or cannot hold the value.
        """

    def setExtension(
        self: Self, extension: Any, first: Any, second: Any = ABSENT, /
    ) -> Self:
        """Set an extension, or one item of a repeated one.

        Raises `IndexError` for an index out of range, `TypeError` for a wrong type, and
        `ValueError` if the extension extends another message or cannot hold the value.
        """
        inner, holder = self._slot(extension).located(self, editing=True)
        if second is ABSENT:
            inner.set_reflected(holder, first)
            records.drop_unknown(self, extension.getNumber())
        else:
            inner.set_reflected_at(holder, first, second)
        return self

    def addExtension(self: Self, extension: RepeatedExtension[M, T], value: T) -> Self:
        """Append an item to a repeated extension.

        Raises `TypeError` for a wrong type, and `ValueError` if the extension extends
        another message, is not repeated or cannot hold the value.
        """
        inner, holder = self._slot(extension).located(self, editing=True)
        inner.add_reflected(holder, value)
        return self

    def clearExtension(self: Self, extension: BaseExtension[M]) -> Self:
        """Unset an extension.

        Raises `TypeError` for a wrong type, and `ValueError` if the extension extends
        another message.
        """
        return self._slot(extension).clear(self)
