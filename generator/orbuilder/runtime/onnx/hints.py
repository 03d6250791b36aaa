"""Types that match one ONNX message in any flavour, release or generated package."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, Protocol, SupportsFloat, SupportsIndex, TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]


class _Built(Protocol):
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


class _Graph(_Built, Protocol):
    def getInitializerCount(self) -> int: ...


class _SparseTensor(_Built, Protocol):
    def hasIndices(self) -> bool: ...


class _Type(_Built, Protocol):
    def hasTensorType(self) -> bool: ...


class ValueInfo(_Built, Protocol):
    def getName(self) -> str: ...

    def getType(self) -> _Type: ...


_Item: TypeAlias = SupportsFloat | str | bytes | Tensor | _SparseTensor | _Graph | _Type

AttributeValue: TypeAlias = _Item | Iterable[_Item]

Shape: TypeAlias = Sequence[SupportsIndex | str | None]
