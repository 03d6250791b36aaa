"""The base class of generated messages."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from .. import state, wire
from ..binary import decoding, encoding, streams
from ..hints import Buffer, Readable, Writable, as_file
from ..ops import conversion, copying, equality, formats, parsing, required
from ..parser import Parser
from ..registry import ExtensionRegistry
from . import completion, habits
from .builder import Builder
from .reader import MessageOrBuilder

T = TypeVar("T")
# Not `typing.Self`, which jedi takes for the class that declares the method.
Self = TypeVar("Self", bound="Message")


class Message(MessageOrBuilder):
    """An immutable, hashable message, which threads can share."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        habits.answer_fields(cls)

    def _finish(self) -> None:
        """A constructor calls this last."""
        if self._layout.can_be_partial:
            required.require(self)

    @classmethod
    def __from_python__(cls: type[Self], value: object) -> Self | None:
        """The message that one of Python's own values stands for, in an argument."""
        return None

    @classmethod
    def getDefaultInstance(cls: type[Self]) -> Self:
        """The message with no field set."""
        message: Self = cls._layout.default
        return message

    def getDefaultInstanceForType(self: Self) -> Self:
        """The message of this type with no field set."""
        return self.getDefaultInstance()

    def newBuilderForType(self) -> Builder[Any]:
        """An empty builder for this type."""
        return self.getDefaultInstance().toBuilder()

    def toBuilder(self) -> Builder[Any]:
        """A builder that starts with this message's values."""
        builder: Builder[Any] = self._layout.builder(self)
        return builder

    @classmethod
    def parser(cls: type[Self]) -> Parser[Self]:
        """The parser for this type, which also reads partial messages."""
        return Parser(cls)

    def getParserForType(self: Self) -> Parser[Self]:
        """The parser for this type."""
        return self.parser()

    @classmethod
    def parseFrom(
        cls: type[Self],
        data: Buffer | Readable,
        extensionRegistry: ExtensionRegistry | None = None,
    ) -> Self:
        """Parse a buffer or the rest of a binary file.

        Large bytes fields stay views of immutable input. Raises
        `InvalidProtocolBufferException` if the data is corrupt or lacks a required
        field, and `TypeError` if it is neither a buffer nor a binary file.
        """
        layout = cls._layout
        data = data if type(data) is bytes else streams.read_source(data)
        if extensionRegistry is None and not layout.can_be_partial:
            message: Self = decoding.decode(layout, data)
            return message
        return parsing.complete(parsing.parse(cls, data, extensionRegistry))

    @classmethod
    def parseDelimitedFrom(
        cls: type[Self],
        input: Readable,
        extensionRegistry: ExtensionRegistry | None = None,
    ) -> Self | None:
        """Read what `writeDelimitedTo` wrote; None at the end of the file.

        Raises `InvalidProtocolBufferException` if the data is corrupt or lacks a
        required field, and `TypeError` if `input` is not a binary file.
        """
        data = streams.read_delimited(as_file(input, "read"))
        return None if data is None else cls.parseFrom(data, extensionRegistry)

    @classmethod
    def parseJson(
        cls: type[Self],
        text: str | bytes,
        *,
        ignoringUnknownFields: bool = False,
        types: Iterable[type] = (),
    ) -> Self:
        """Parse protobuf's JSON form.

        `types` are the classes from other packages that an `Any` may hold. Raises
        `InvalidProtocolBufferException` if the text is not a message of this type, and
        `TypeError` if it is not text.
        """
        return formats.from_json(cls, text, ignoringUnknownFields, types)

    @classmethod
    def parseDict(
        cls: type[Self],
        document: Mapping[str, Any],
        *,
        ignoringUnknownFields: bool = False,
        types: Iterable[type] = (),
    ) -> Self:
        """Read what `toDict` or `json.loads` gave, as `parseJson` reads its text.

        It also takes the Python values of `toDict(native=True)`.

        Raises `InvalidProtocolBufferException` if it is not a message of this type.
        """
        return formats.from_dict(cls, document, ignoringUnknownFields, types)

    @classmethod
    def parseText(
        cls: type[Self], text: str | bytes, *, ignoringUnknownFields: bool = False
    ) -> Self:
        """Parse text format. `ignoringUnknownFields` skips fields that the type lacks.

        Raises `InvalidProtocolBufferException` if the text is not a message of this
        type, and `TypeError` if it is not text.
        """
        return formats.from_text(cls, text, ignoringUnknownFields)

    @classmethod
    def convertFrom(
        cls: type[Self],
        other: object,
        extensionRegistry: ExtensionRegistry | None = None,
    ) -> Self:
        """The same message from another generated, `_pb2` or proto-plus class.

        Fields that this class lacks are kept as unknown fields.

        Raises `TypeError` if `other` is not a message of the same name, and
        `InvalidProtocolBufferException` if its fields do not parse as this class's.
        """
        if type(other) is cls and extensionRegistry is None:
            return other
        data = conversion.encoded_as(cls._layout.full_name, other)
        return parsing.parse(cls, data, extensionRegistry)

    def convertTo(self, cls: type[T]) -> T:
        """This message as another generated, `_pb2` or proto-plus class.

        Raises `TypeError` if `cls` is not a message class of the same name, and
        `InvalidProtocolBufferException` if the fields do not parse as that class's.
        """
        return conversion.converted(self, cls)

    def getSerializedSize(self) -> int:
        """The length of the encoding, even if that is too long to write."""
        if "size" not in (known := state.memo(self)):
            known["size"] = encoding.encode(self).size
        return int(known["size"])

    def toByteArray(self) -> bytes:
        """The encoding. To keep a large message out of memory, use `writeTo`.

        Raises `LimitExceededError` if it would be over 2 GiB.
        """
        return encoding.to_bytes(self)

    def toByteString(self) -> bytes:
        """The same as `toByteArray`.

        Raises `LimitExceededError` if it would be over 2 GiB.
        """
        return self.toByteArray()

    def writeTo(self, output: Writable) -> None:
        """Write the encoding to a binary file, streaming large values.

        Raises `LimitExceededError` if it would be over 2 GiB, and `TypeError` if
        `output` is not a binary file.
        """
        streams.write(encoding.encode_checked(self), as_file(output, "write"))

    def writeDelimitedTo(self, output: Writable) -> None:
        """Write the length and then the encoding, so that more can follow.

        Raises `LimitExceededError` if it would be over 2 GiB, and `TypeError` if
        `output` is not a binary file.
        """
        body = encoding.encode_checked(self)
        framed = wire.Rope(wire.varint(body.size), *body.chunks)
        streams.write(framed, as_file(output, "write"))

    def hashCode(self) -> int:
        """A 32-bit hash that agrees with `equals`, within one process."""
        return hash(self) % 2**32 - 2**31

    def __bytes__(self) -> bytes:
        return self.toByteArray()

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        try:
            return equality.equal(self, other)
        except RecursionError:
            raise state.too_deep("compare", self) from None

    def __hash__(self) -> int:
        try:
            return equality.digest(self)
        except RecursionError:
            raise state.too_deep("hash", self) from None

    def __copy__(self: Self) -> Self:
        return self

    def __deepcopy__(self: Self, memo: object) -> Self:
        return copying.independent(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._unpickle, (self.toByteArray(), copying.extensions_in(self))

    @classmethod
    def _unpickle(
        cls: type[Self], data: bytes, extensions: Sequence[tuple[str, str]]
    ) -> Self:
        """Stored pickles call this by name, so it must keep its name and arguments."""
        return copying.restored(cls, data, extensions)


habits.answer_methods(Message, Builder)
completion.attach()
