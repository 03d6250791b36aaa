"""The base class of generated builders."""

from __future__ import annotations

from typing import Any, Generic, Self, TypeVar, overload

from . import initialization, nesting, parsing, reflection, streams
from .backend import FieldDescriptor, OneofDescriptor
from .buffers import Bytes
from .hints import Buffer, Readable
from .message import Message
from .reader import MessageOrBuilder
from .records import UNKNOWN, encode_records, records_of
from .registry import ExtensionRegistry
from .unknown import UnknownFieldSet

M = TypeVar("M", bound=Message)

_new = object.__new__


class Builder(MessageOrBuilder, nesting.Live, Generic[M]):
    """Collects a message's fields. Setters chain, and check their arguments."""

    __slots__ = ("__weakref__",)

    __hash__ = None  # type: ignore[assignment]

    def __init__(self, prototype: M | None = None) -> None:
        layout = self._layout
        if prototype is None:
            self._base = layout.empty
            self._values = {}
            self._flat = True
            self._height = 0
        else:
            self._adopt(self._own_type(prototype))

    def _own_type(self, value: object) -> Message:
        cls = self._layout.message
        if type(value) is not cls:
            kind = type(value)
            raise TypeError(
                f"expected {cls.__module__}.{cls.__qualname__},"
                f" got {kind.__module__}.{kind.__qualname__}"
            )
        return value

    def _adopt(self, message: Message) -> None:
        self._base = message._base
        self._values = message._values.copy()
        self._flat = message._flat
        self._height = message._height

    def _snapshot(self, depth: int = 0) -> M:
        message: Any = _new(self._layout.message)
        message._base = self._base
        message._flat = self._flat
        if self._flat:
            message._values = self._values.copy()
            message._height = 0
        else:
            message._values = nesting.frozen_values(self, depth)
            message._height = self._height
            nesting.check_height(message)
        built: M = message
        return built

    def build(self) -> M:
        """The message so far. The builder and its children can go on being used.

        Raises `UninitializedMessageException` if a required field is not set.
        """
        message = self._snapshot()
        if self._layout.can_be_partial:
            initialization.require(message)
        return message

    def buildPartial(self) -> M:
        """The message so far, even if a required field is not set."""
        return self._snapshot()

    def getDefaultInstanceForType(self) -> M:
        """The message of this type with no field set."""
        default: Any = self._layout.default
        message: M = default
        return message

    def clear(self) -> Self:
        """Unset every field, and detach all child builders."""
        self._adopt(self._layout.default)
        return self

    def clone(self) -> Self:
        """An independent builder with the same values."""
        return type(self)(self._snapshot())

    @overload
    def mergeFrom(self, other: M, /) -> Self: ...

    @overload
    def mergeFrom(
        self,
        data: Buffer | Readable,
        /,
        extensionRegistry: ExtensionRegistry | None = None,
    ) -> Self: ...

    @overload
    def mergeFrom(
        self,
        data: Buffer,
        offset: int,
        length: int,
        extensionRegistry: ExtensionRegistry | None = None,
        /,
    ) -> Self: ...

    def mergeFrom(
        self, source: Any, /, *rest: Any, extensionRegistry: Any = None
    ) -> Self:
        """Merge in a message, or an encoded one.

        Scalars that it sets win, lists are appended and messages are merged.
        """
        if isinstance(source, MessageOrBuilder) and not (rest or extensionRegistry):
            self._merge(self._own_type(source))
        else:
            self._merge_encoded(*parsing.arguments(source, rest, extensionRegistry))
        return self

    def mergeDelimitedFrom(
        self, input: Readable, extensionRegistry: ExtensionRegistry | None = None
    ) -> bool:
        """Merge in what `writeDelimitedTo` wrote; False at the end of the file."""
        data = streams.read_delimited(input)
        if data is not None:
            self._merge_encoded(data, extensionRegistry)
        return data is not None

    def _merge_encoded(self, data: Bytes, registry: ExtensionRegistry | None) -> None:
        # Parsed in full first, so that bad input leaves the builder as it was.
        other = parsing.parse(self._layout.message, data, registry)
        parsing.clear_overwritten(self, data, 0, len(data), registry)
        self._merge(other)

    def _merge(self, other: Message) -> None:
        if not self._values and self._base is self._layout.empty:
            self._adopt(other)
            return
        for field in self._layout.present(other):
            field.merge(self, other)
        self._add_unknown(encode_records(records_of(other)))

    def _add_unknown(self, data: bytes) -> None:
        if data:
            held = self._values.get(UNKNOWN)
            if held is None:
                held = encode_records(records_of(self))
            self._set_unknown(held + data)

    def _set_unknown(self, data: bytes) -> None:
        self._values[UNKNOWN] = data
        self._flat = False

    def setUnknownFields(self, unknownFields: UnknownFieldSet) -> Self:
        """Replace the unknown fields."""
        self._set_unknown(_encoded(unknownFields))
        return self

    def mergeUnknownFields(self, unknownFields: UnknownFieldSet) -> Self:
        """Add to the unknown fields."""
        self._add_unknown(_encoded(unknownFields))
        return self

    def setField(self, field: FieldDescriptor, value: Any) -> Self:
        """Set a field to a value of the kind that `getField` gives."""
        reflection.field_for(self._layout, field).set_reflected(self, value)
        return self

    def clearField(self, field: FieldDescriptor) -> Self:
        """Unset a field."""
        return reflection.field_for(self._layout, field).clear(self)

    def clearOneof(self, oneof: OneofDescriptor) -> Self:
        """Unset whichever field of the oneof is set."""
        for field in reflection.members_of(self._layout, oneof):
            field.clear(self)
        return self

    def setRepeatedField(self, field: FieldDescriptor, index: int, value: Any) -> Self:
        """Replace one item of a repeated field."""
        reflection.field_for(self._layout, field).set_reflected_at(self, index, value)
        return self

    def addRepeatedField(self, field: FieldDescriptor, value: Any) -> Self:
        """Append an item to a repeated field."""
        reflection.field_for(self._layout, field).add_reflected(self, value)
        return self

    def getFieldBuilder(self, field: FieldDescriptor) -> Builder[Any]:
        """The live builder of a message field, which this makes present."""
        found = reflection.field_for(self._layout, field)
        child: Builder[Any] = found.get_builder(self)
        return child

    def getRepeatedFieldBuilder(
        self, field: FieldDescriptor, index: int
    ) -> Builder[Any]:
        """The live builder of one item of a repeated message field."""
        found = reflection.field_for(self._layout, field)
        child: Builder[Any] = found.get_builder_at(self, index)
        return child

    def newBuilderForField(self, field: FieldDescriptor) -> Builder[Any]:
        """An empty, unattached builder for a message field's type or a map's entry."""
        found = reflection.field_for(self._layout, field)
        if found.child is None:
            raise found.misuse("is not a message field")
        return found.child.builder()

    def hashCode(self) -> int:
        """A 32-bit hash of the builder's identity."""
        return object.__hash__(self) % 2**32 - 2**31

    def __copy__(self) -> Self:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Self:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._snapshot(),)


def _encoded(fields: object) -> bytes:
    if not isinstance(fields, UnknownFieldSet):
        raise TypeError(f"expected UnknownFieldSet, got {type(fields).__qualname__}")
    return fields.toByteArray()
