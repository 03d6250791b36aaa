"""Java's `Parser`: every way to parse one message type. Pickles name this module."""

from __future__ import annotations

from typing import Any, Generic, TypeVar, overload

from .binary import streams
from .hints import Buffer, Readable, as_file
from .ops import parsing
from .registry import ExtensionRegistry
from .state import State

M_co = TypeVar("M_co", bound=State, covariant=True)


class Parser(Generic[M_co]):
    """Parses one message type. The `Partial` forms allow missing required fields."""

    __slots__ = ("_cls",)

    def __init__(self, cls: type[M_co]) -> None:
        self._cls = cls

    @overload
    def parseFrom(
        self,
        data: Buffer | Readable,
        /,
        extensionRegistry: ExtensionRegistry | None = None,
    ) -> M_co:
        """Parse a buffer or the rest of a binary file.

        Raises `InvalidProtocolBufferException` if the data is corrupt or lacks a
        required field, and `TypeError` if it is neither a buffer nor a binary file.
        """

    @overload
    def parseFrom(
        self,
        data: Buffer,
        offset: int,
        length: int,
        extensionRegistry: ExtensionRegistry | None = None,
        /,
    ) -> M_co:
        """Parse a part of a buffer.

        Raises `InvalidProtocolBufferException` if the data is corrupt or lacks a
        required field, and `IndexError` if the part is not within the buffer.
        """

    def parseFrom(
        self, data: Any, /, *rest: Any, extensionRegistry: Any = None
    ) -> M_co:
        """Parse a buffer, a part of one, or the rest of a binary file.

        Raises `InvalidProtocolBufferException` if the data is corrupt or lacks a
        required field, `TypeError` if it is neither a buffer nor a binary file, and
        `IndexError` if the part is not within the buffer.
        """
        return parsing.complete(self._parse(data, rest, extensionRegistry))

    @overload
    def parsePartialFrom(
        self,
        data: Buffer | Readable,
        /,
        extensionRegistry: ExtensionRegistry | None = None,
    ) -> M_co:
        """Parse a buffer or the rest of a file. Required fields may be missing.

        Raises `InvalidProtocolBufferException` if the data is corrupt, and `TypeError`
        if it is neither a buffer nor a binary file.
        """

    @overload
    def parsePartialFrom(
        self,
        data: Buffer,
        offset: int,
        length: int,
        extensionRegistry: ExtensionRegistry | None = None,
        /,
    ) -> M_co:
        """Parse a part of a buffer. Required fields may be missing.

        Raises `InvalidProtocolBufferException` if the data is corrupt, and `IndexError`
        if the part is not within the buffer.
        """

    def parsePartialFrom(
        self, data: Any, /, *rest: Any, extensionRegistry: Any = None
    ) -> M_co:
        """Like `parseFrom`, but required fields may be missing.

        Raises `InvalidProtocolBufferException` if the data is corrupt, `TypeError` if
        it is neither a buffer nor a binary file, and `IndexError` if the part is not
        within the buffer.
        """
        return self._parse(data, rest, extensionRegistry)

    def parseDelimitedFrom(
        self, input: Readable, extensionRegistry: ExtensionRegistry | None = None
    ) -> M_co | None:
        """Read what `writeDelimitedTo` wrote; None at the end of the file.

        Raises `InvalidProtocolBufferException` if the data is corrupt or lacks a
        required field, and `TypeError` if `input` is not a binary file.
        """
        message = self.parsePartialDelimitedFrom(input, extensionRegistry)
        return None if message is None else parsing.complete(message)

    def parsePartialDelimitedFrom(
        self, input: Readable, extensionRegistry: ExtensionRegistry | None = None
    ) -> M_co | None:
        """Like `parseDelimitedFrom`, but required fields may be missing.

        Raises `InvalidProtocolBufferException` if the data is corrupt, and `TypeError`
        if `input` is not a binary file.
        """
        data = streams.read_delimited(as_file(input, "read"))
        if data is None:
            return None
        return parsing.parse(self._cls, data, extensionRegistry)

    def _parse(self, data: Any, rest: tuple[Any, ...], registry: Any) -> M_co:
        return parsing.parse(self._cls, *parsing.arguments(data, rest, registry))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Parser) and other._cls is self._cls

    def __hash__(self) -> int:
        return hash(self._cls)
