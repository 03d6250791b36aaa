# pyright: reportMissingImports=false
"""NumPy's types. At run time, and where NumPy is missing, they are Any."""

from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import numpy  # type: ignore[import-not-found, unused-ignore]

    Array: TypeAlias = numpy.ndarray[Any, numpy.dtype[Any]]
    ArrayOrScalar: TypeAlias = Array | numpy.generic
    DType: TypeAlias = numpy.dtype[Any]
else:
    Array = ArrayOrScalar = DType = Any
