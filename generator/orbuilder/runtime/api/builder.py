"""The base class of generated builders."""

from __future__ import annotations

from types import GenericAlias
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

from .. import packages, state
from ..backend import FieldDescriptor, OneofDescriptor
from ..binary import records, streams
from ..hints import Buffer, Readable, as_file
from ..ops import merging, parsing, reflection, required
from ..registry import ExtensionRegistry
from ..state import NO_DETAILS
from ..unknown import UnknownFieldSet
from .reader import MessageOrBuilder

M = TypeVar("M", bound=MessageOrBuilder)
# Not `typing.Self`, which jedi takes for the class that declares the method.
Self = TypeVar("Self", bound="Builder[Any]")


class Builder(MessageOrBuilder, state.BuilderState, Generic[M]):
    """Collects a message's fields. Setters chain, and check their arguments.

    They raise `TypeError` for a wrong type, `IndexError` for an index out of range, and
    `ValueError` for a number out of range, an undeclared enum value or text that is
    not Unicode. The builder is then as it was.
    """

    __slots__ = ()

    __hash__ = None  # type: ignore[assignment]

    if not TYPE_CHECKING:
        # `Generic`'s own would compile the name in each generated class's bases.
        __class_getitem__ = classmethod(GenericAlias)

    def __init__(self, prototype: M | None = None) -> None:
        """A builder that is empty, or starts with the values of `prototype`.

        Raises `TypeError` if that is a builder, or a message of another class.
        """
        if prototype is None:
            self._base, self._values = self._layout.empty, {}
            self.__details__, self.__live__ = NO_DETAILS, False
            self.__built__ = self.__parent__ = None
        else:
            state.start(self, self._own_type(prototype), None)

    def _own_type(self, value: object) -> state.State:
        cls: type[state.State] = self._layout.message
        if type(value) is not cls:
            kind = type(value)
            raise TypeError(
                f"expected {cls.__module__}.{cls.__qualname__},"
                f" got {kind.__module__}.{kind.__qualname__}"
                + ("" if kind is type(self) else packages.way_out(cls, value))
            )
        return value

    def _snapshot(self) -> M:
        message: M = state.snapshot(self)
        return message

    def build(self) -> M:
        """The message so far. The builder and its children can go on being used.

        Raises `UninitializedMessageException` if a required field is not set, and
        `LimitExceededError` if the message is too deep for a parser.
        """
        message: M = state.snapshot(self)
        if self._layout.can_be_partial:
            required.require(message)
        return message

    def buildPartial(self) -> M:
        """The message so far, even if a required field is not set.

        Raises `LimitExceededError` if the message is too deep for a parser.
        """
        return self._snapshot()

    def getDefaultInstanceForType(self) -> M:
        """The message of this type with no field set."""
        message: M = self._layout.default
        return message

    def clear(self: Self) -> Self:
        """Unset every field, and detach all child builders."""
        state.restart(self, self._layout.default)
        return self

    def clone(self: Self) -> Self:
        """An independent builder with the same values."""
        return type(self)(self._snapshot())

    @overload
    def mergeFrom(self: Self, other: M, /) -> Self:
        """Merge in a message.

        Scalars that it sets win, lists are appended and messages are merged. Raises
        `TypeError` for a builder, or a message of another class.
        """

    @overload
    def mergeFrom(
        self: Self,
        data: Buffer | Readable,
        /,
        extensionRegistry: ExtensionRegistry | None = None,
    ) -> Self:
        """Merge in an encoded message, from a buffer or the rest of a binary file.

        Raises `InvalidProtocolBufferException` if the data is corrupt, and `TypeError`
        if it is neither a buffer nor a binary file.
        """

    @overload
    def mergeFrom(
        self: Self,
        data: Buffer,
        offset: int,
        length: int,
        extensionRegistry: ExtensionRegistry | None = None,
        /,
    ) -> Self:
        """Merge in an encoded message that is a part of a buffer.

        Raises `InvalidProtocolBufferException` if the data is corrupt, and `IndexError`
        if the part is not within the buffer.
        """

    def mergeFrom(
        self: Self, source: Any, /, *rest: Any, extensionRegistry: Any = None
    ) -> Self:
        """Merge in a message, or an encoded one.

        Scalars that it sets win, lists are appended and messages are merged.

        Raises `InvalidProtocolBufferException` if the data is corrupt, `TypeError` for
        a builder or any other type, and `IndexError` if a part is not within its
        buffer.
        """
        if isinstance(source, state.State) and not (rest or extensionRegistry):
            merging.merge(self, self._own_type(source))
        else:
            merging.merge_encoded(
                self, *parsing.arguments(source, rest, extensionRegistry)
            )
        return self

    def mergeDelimitedFrom(
        self, input: Readable, extensionRegistry: ExtensionRegistry | None = None
    ) -> bool:
        """Merge in what `writeDelimitedTo` wrote; False at the end of the file.

        Raises `InvalidProtocolBufferException` if the data is corrupt, and `TypeError`
        if `input` is not a binary file.
        """
        data = streams.read_delimited(as_file(input, "read"))
        if data is not None:
            merging.merge_encoded(self, data, extensionRegistry)
        return data is not None

    def setUnknownFields(self: Self, unknownFields: UnknownFieldSet) -> Self:
        """Replace the unknown fields.

        Raises `TypeError` for anything but an `UnknownFieldSet`.
        """
        records.set_unknown(self, _records(unknownFields))
        return self

    def mergeUnknownFields(self: Self, unknownFields: UnknownFieldSet) -> Self:
        """Add to the unknown fields.

        Raises `TypeError` for anything but an `UnknownFieldSet`.
        """
        records.add_unknown(self, _records(unknownFields))
        return self

    def setField(self: Self, field: FieldDescriptor, value: Any) -> Self:
        """Set a field to a value of the kind that `getField` gives.

        Raises `TypeError` for a wrong type, and `ValueError` if the field is another
        message's or cannot hold the value.
        """
        found, holder = self.__locate__(field, True)
        found.set_reflected(holder, value)
        if holder is not self:
            records.drop_unknown(self, field.number)
        return self

    def clearField(self: Self, field: FieldDescriptor) -> Self:
        """Unset a field.

        Raises `TypeError` if `field` is no descriptor, and `ValueError` if it is
        another message's.
        """
        reflection.field_for(self._layout, field).clear(self)
        return self

    def clearOneof(self: Self, oneof: OneofDescriptor) -> Self:
        """Unset whichever field of the oneof is set.

        Raises `TypeError` if `oneof` is no descriptor, and `ValueError` if it is
        another message's.
        """
        for field in reflection.members_of(self._layout, oneof):
            field.clear(self)
        return self

    def setRepeatedField(
        self: Self, field: FieldDescriptor, index: int, value: Any
    ) -> Self:
        """Replace one item of a repeated field.

        Raises `IndexError` for an index out of range, `TypeError` for a wrong type, and
        `ValueError` if the field is another message's, is not repeated or cannot hold
        the value.
        """
        found, holder = self.__locate__(field, True)
        found.set_reflected_at(holder, index, value)
        return self

    def addRepeatedField(self: Self, field: FieldDescriptor, value: Any) -> Self:
        """Append an item to a repeated field.

        Raises `TypeError` for a wrong type, and `ValueError` if the field is another
        message's, is not repeated or cannot hold the value.
        """
        found, holder = self.__locate__(field, True)
        found.add_reflected(holder, value)
        return self

    def getFieldBuilder(self, field: FieldDescriptor) -> Builder[Any]:
        """The live builder of a message field, which this makes present.

        Raises `TypeError` if `field` is no descriptor, and `ValueError` if it is not a
        singular message field of this type.
        """
        found, holder = self.__locate__(field, True)
        child: Builder[Any] = found.get_builder(holder)
        return child

    def getRepeatedFieldBuilder(
        self, field: FieldDescriptor, index: int
    ) -> Builder[Any]:
        """The live builder of one item of a repeated message field.

        Raises `IndexError` for an index out of range, `TypeError` for a wrong type, and
        `ValueError` if the field is not a repeated message field of this type.
        """
        found, holder = self.__locate__(field, True)
        child: Builder[Any] = found.get_builder_at(holder, index)
        return child

    def newBuilderForField(self, field: FieldDescriptor) -> Builder[Any]:
        """An empty, unattached builder for a message field's type or a map's entry.

        Raises `TypeError` if `field` is no descriptor, and `ValueError` if it is not a
        message field of this type.
        """
        found = reflection.field_for(self._layout, field)
        if found.child is None:
            raise found.misuse("is not a message field")
        builder: Builder[Any] = found.child.builder()
        return builder

    def hashCode(self) -> int:
        """A 32-bit hash of the builder's identity."""
        return object.__hash__(self) % 2**32 - 2**31

    def __copy__(self: Self) -> Self:
        return self.clone()

    def __deepcopy__(self: Self, memo: object) -> Self:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._snapshot(),)


def _records(fields: object) -> tuple[records.Record, ...]:
    if not isinstance(fields, UnknownFieldSet):
        raise TypeError(f"expected UnknownFieldSet, got {type(fields).__qualname__}")
    return fields._records
