"""Types that match one ONNX message in any flavour, release or generated package."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol, SupportsFloat, SupportsIndex, TypeAlias, TypeVar

_T_co = TypeVar("_T_co", covariant=True)

StrPath: TypeAlias = str | os.PathLike[str]


class Readable(Protocol):
    def read(self) -> bytes: ...


class Writable(Protocol):
    def write(self, data: bytes, /) -> object: ...


class ListOf(Protocol[_T_co]):
    """Matches sequences and NumPy arrays but not `str`, whose `in` takes only `str`."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[_T_co]: ...

    def __getitem__(self, index: int, /) -> Any: ...

    def __contains__(self, value: object, /) -> bool: ...


class _Built(Protocol):
    """A message, and not its builder."""

    def toBuilder(self) -> Any: ...


class Model(_Built, Protocol):
    def getOpsetImportCount(self) -> int: ...

    def getProducerName(self) -> str: ...


class TensorOrBuilder(Protocol):
    def getRawDataView(self) -> memoryview: ...


class Tensor(TensorOrBuilder, _Built, Protocol): ...


class AttributeOrBuilder(Protocol):
    def getGraphsCount(self) -> int: ...


class Attribute(AttributeOrBuilder, _Built, Protocol): ...


class NodeOrBuilder(Protocol):
    def getOpType(self) -> str: ...

    def getAttributeCount(self) -> int: ...


class Node(NodeOrBuilder, _Built, Protocol): ...


class Graph(_Built, Protocol):
    def getInitializerCount(self) -> int: ...


class Function(_Built, Protocol):
    def getNodeCount(self) -> int: ...

    def getAttributeCount(self) -> int: ...


class OperatorSetId(_Built, Protocol):
    def getDomain(self) -> str: ...

    def getVersion(self) -> int: ...


class SparseTensor(_Built, Protocol):
    def hasIndices(self) -> bool: ...


class Type(_Built, Protocol):
    def hasTensorType(self) -> bool: ...


class ValueInfoOrBuilder(Protocol):
    def getName(self) -> str: ...

    def getType(self) -> Type: ...


class ValueInfo(ValueInfoOrBuilder, _Built, Protocol): ...


class _Array(Protocol):
    @property
    def __array_interface__(self) -> dict[str, Any]: ...


_Message: TypeAlias = Tensor | SparseTensor | Graph | Type
Plain: TypeAlias = SupportsFloat | str | bytes
_Item: TypeAlias = Plain | _Message
_Read: TypeAlias = int | float | str | bytes | _Message

AttributeValue: TypeAlias = _Item | Iterable[_Item]

AttributeKind: TypeAlias = _Read | Sequence[_Read]

Names: TypeAlias = ListOf[str] | Iterator[str]

Shape: TypeAlias = ListOf[SupportsIndex | str | None]

Sizes: TypeAlias = Iterable[SupportsIndex]

Values: TypeAlias = (
    _Array | Sequence[SupportsFloat | complex | str | bytes | Sequence[Any]]
)
