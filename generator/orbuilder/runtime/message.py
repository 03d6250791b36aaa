"""The base class of generated messages."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self, TypeVar

from . import (
    conversion,
    encoding,
    equality,
    formats,
    initialization,
    nesting,
    parsing,
    streams,
    wire,
)
from .backend import GoogleMessage
from .hints import Buffer, Readable, Writable
from .parser import Parser
from .reader import MessageOrBuilder
from .registry import ExtensionRegistry

if TYPE_CHECKING:
    from .builder import Builder

T = TypeVar("T")


class Message(MessageOrBuilder):
    """An immutable, hashable message, which threads can share."""

    __slots__ = ("__weakref__", "_hash")

    _hash: int

    def _begin(self) -> None:
        """A constructor calls this, then assigns its arguments, then `_finish`."""
        self._base = self._layout.empty
        self._values = {}
        self._flat = True
        self._height = 0

    def _finish(self) -> None:
        if not self._flat:
            self._values = nesting.frozen_values(self, 0)
            nesting.check_height(self)
        if self._layout.can_be_partial:
            initialization.require(self)

    def _snapshot(self, depth: int = 0) -> Self:
        return self

    @classmethod
    def getDefaultInstance(cls) -> Self:
        """The message with no field set."""
        default: Any = cls._layout.default
        message: Self = default
        return message

    def getDefaultInstanceForType(self) -> Self:
        """The message of this type with no field set."""
        return self.getDefaultInstance()

    def newBuilderForType(self) -> Builder[Any]:
        """An empty builder for this type."""
        return self._layout.builder()

    def toBuilder(self) -> Builder[Any]:
        """A builder that starts with this message's values, and shares them."""
        return self._layout.builder(self)

    @classmethod
    def parser(cls) -> Parser[Self]:
        """The parser for this type, which also reads partial messages."""
        return Parser(cls)

    def getParserForType(self) -> Parser[Self]:
        """The parser for this type."""
        return self.parser()

    @classmethod
    def parseFrom(
        cls, data: Buffer | Readable, extensionRegistry: ExtensionRegistry | None = None
    ) -> Self:
        """Parse a buffer or the rest of a binary file.

        Raises `InvalidProtocolBufferException` if the data is corrupt or lacks a
        required field. Large bytes fields stay views of immutable input.
        """
        message = parsing.parse(cls, streams.read_source(data), extensionRegistry)
        return parsing.complete(message)

    @classmethod
    def parseDelimitedFrom(
        cls, input: Readable, extensionRegistry: ExtensionRegistry | None = None
    ) -> Self | None:
        """Read what `writeDelimitedTo` wrote; None at the end of the file."""
        return cls.parser().parseDelimitedFrom(input, extensionRegistry)

    @classmethod
    def parseJson(
        cls, text: str | bytes, *, ignoringUnknownFields: bool = False
    ) -> Self:
        """Parse protobuf's JSON form. Raises `InvalidProtocolBufferException`."""
        return formats.from_json(cls, text, ignoringUnknownFields)

    @classmethod
    def parseText(cls, text: str | bytes) -> Self:
        """Parse text format. Raises `InvalidProtocolBufferException`."""
        return formats.from_text(cls, text)

    @classmethod
    def convertFrom(
        cls, other: object, extensionRegistry: ExtensionRegistry | None = None
    ) -> Self:
        """The same message from another flavour, release or `google.protobuf` class.

        Fields that this class lacks are kept as unknown fields, and so are another
        class's extensions unless the registry has them.
        """
        if type(other) is cls and extensionRegistry is None:
            return other
        data = conversion.encoded_as(cls._layout.full_name, other)
        return parsing.parse(cls, data, extensionRegistry)

    def convertTo(self, cls: type[T]) -> T:
        """This message as another flavour, release or `google.protobuf` class."""
        target: Any = cls
        converted: T
        if isinstance(target, type) and issubclass(target, GoogleMessage):
            converted = conversion.to_google(self, target)
        elif hasattr(target, "convertFrom"):
            converted = target.convertFrom(self)
        else:
            raise TypeError(f"expected a message class, got {cls!r}")
        return converted

    def getSerializedSize(self) -> int:
        """The length of the encoding, even if that is too long to write."""
        return encoding.encode(self).size

    def toByteArray(self) -> bytes:
        """The encoding. To keep a large message out of memory, use `writeTo`."""
        return encoding.encode_checked(self).join()

    def toByteString(self) -> bytes:
        """The same as `toByteArray`."""
        return self.toByteArray()

    def writeTo(self, output: Writable) -> None:
        """Write the encoding to a binary file, streaming large values."""
        streams.write(encoding.encode_checked(self), output)

    def writeDelimitedTo(self, output: Writable) -> None:
        """Write the length and then the encoding, so that more can follow."""
        body = encoding.encode_checked(self)
        streams.write(wire.Rope(wire.varint(body.size), *body.chunks), output)

    def hashCode(self) -> int:
        """A 32-bit hash that agrees with `equals`, within one process."""
        return hash(self) % 2**32 - 2**31

    def __bytes__(self) -> bytes:
        return self.toByteArray()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Message) or type(other) is not type(self):
            return NotImplemented
        try:
            return equality.equal(self, other)
        except RecursionError:
            raise nesting.too_deep("compare", self) from None

    def __hash__(self) -> int:
        if not hasattr(self, "_hash"):
            self._hash = equality.digest(self)
        return self._hash

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return self._unpickle, (self.toByteArray(), conversion.extensions_in(self))

    @classmethod
    def _unpickle(cls, data: bytes, extensions: Sequence[tuple[str, str]]) -> Self:
        """Stored pickles call this by name, so it must keep its name and arguments."""
        return parsing.parse(cls, data, conversion.registry_of(extensions))
