"""Java's `Parser`: every way to parse one message type. Pickles name this module."""

from __future__ import annotations

from typing import Any, Generic, TypeVar, overload

from .binary import streams
from .hints import Buffer, Readable
from .ops import parsing
from .registry import ExtensionRegistry
from .state import State

M = TypeVar("M", bound=State, covariant=True)


class Parser(Generic[M]):
    """Parses one message type. The `Partial` forms allow missing required fields."""

    __slots__ = ("_cls",)

    def __init__(self, cls: type[M]) -> None:
        self._cls = cls

    @overload
    def parseFrom(
        self,
        data: Buffer | Readable,
        /,
        extensionRegistry: ExtensionRegistry | None = None,
    ) -> M: ...

    @overload
    def parseFrom(
        self,
        data: Buffer,
        offset: int,
        length: int,
        extensionRegistry: ExtensionRegistry | None = None,
        /,
    ) -> M: ...

    def parseFrom(self, data: Any, /, *rest: Any, extensionRegistry: Any = None) -> M:
        """Parse a buffer, a part of one, or the rest of a binary file."""
        return parsing.complete(self._parse(data, rest, extensionRegistry))

    @overload
    def parsePartialFrom(
        self,
        data: Buffer | Readable,
        /,
        extensionRegistry: ExtensionRegistry | None = None,
    ) -> M: ...

    @overload
    def parsePartialFrom(
        self,
        data: Buffer,
        offset: int,
        length: int,
        extensionRegistry: ExtensionRegistry | None = None,
        /,
    ) -> M: ...

    def parsePartialFrom(
        self, data: Any, /, *rest: Any, extensionRegistry: Any = None
    ) -> M:
        """Like `parseFrom`, but required fields may be missing."""
        return self._parse(data, rest, extensionRegistry)

    def parseDelimitedFrom(
        self, input: Readable, extensionRegistry: ExtensionRegistry | None = None
    ) -> M | None:
        """Read what `writeDelimitedTo` wrote; None at the end of the file."""
        message = self.parsePartialDelimitedFrom(input, extensionRegistry)
        return None if message is None else parsing.complete(message)

    def parsePartialDelimitedFrom(
        self, input: Readable, extensionRegistry: ExtensionRegistry | None = None
    ) -> M | None:
        """Like `parseDelimitedFrom`, but required fields may be missing."""
        data = streams.read_delimited(input)
        if data is None:
            return None
        return parsing.parse(self._cls, data, extensionRegistry)

    def _parse(self, data: Any, rest: tuple[Any, ...], registry: Any) -> M:
        return parsing.parse(self._cls, *parsing.arguments(data, rest, registry))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Parser) and other._cls is self._cls

    def __hash__(self) -> int:
        return hash(self._cls)
