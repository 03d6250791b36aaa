"""Types for the arguments of generated methods."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar

__all__ = ["ABSENT", "Buffer", "Readable", "Strings", "Writable", "deprecated"]


class _Absent:
    def __repr__(self) -> str:
        return "..."


ABSENT: Any = _Absent()
"""The default of an argument that was not given, where None is a value."""


class _Exporter(Protocol):
    def __buffer__(self, flags: int, /) -> memoryview: ...


class _Array(Protocol):
    """NumPy's stubs declare `__buffer__` only from Python 3.12 on."""

    @property
    def __array_interface__(self) -> dict[str, Any]: ...


Buffer: TypeAlias = bytes | _Exporter | _Array


class _StringCollection(Protocol):
    """Matches lists, tuples and sets but not `str`, whose `in` takes only `str`."""

    def __iter__(self) -> Iterator[str]: ...

    def __contains__(self, value: object, /) -> bool: ...


Strings: TypeAlias = _StringCollection | Iterator[str]


class MessageLike(Protocol):
    """A message of any generated package, each of which has a `Message` of its own."""

    def toByteArray(self) -> bytes: ...

    def getParserForType(self) -> Any: ...


class Readable(Protocol):
    """A binary file object that is open for reading."""

    def read(self, size: int = ..., /) -> bytes | None: ...


class Writable(Protocol):
    """A binary file object that is open for writing."""

    def write(self, data: bytes, /) -> object: ...


def as_file(value: Any, method: str) -> Any:
    """The argument, if it has the one method that is needed of a file."""
    if not hasattr(value, method):
        raise TypeError(f"expected a binary file, got {type(value).__qualname__}")
    return value


_T = TypeVar("_T")

if TYPE_CHECKING:
    from typing_extensions import (  # pyright: ignore[reportMissingModuleSource]
        deprecated,
    )
else:

    def deprecated(reason: str) -> Callable[[_T], _T]:
        """Like Java's `@Deprecated`, this speaks to tools and is silent when run."""

        def mark(target: _T) -> _T:
            target.__deprecated__ = reason
            return target

        return mark
