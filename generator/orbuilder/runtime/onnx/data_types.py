"""How ONNX stores each element type."""

from __future__ import annotations

import math
import operator
from typing import Any, Final, NamedTuple

from .classes import number_in

STRING: Final = 8


class DataType(NamedTuple):
    dtype: str
    """Its name in `library`."""
    bits: int
    field: str = "int32_data"
    """Where the elements lie if they are not in `raw_data`."""
    library: str = "numpy"

    def size(self, count: int) -> int:
        """The bytes that so many elements take in `raw_data`."""
        return (count * self.bits + 7) // 8


def _extra(dtype: str, bits: int) -> DataType:
    return DataType(dtype, bits, library="ml_dtypes")


NUMERIC: Final = {
    1: DataType("float32", 32, "float_data"),
    2: DataType("uint8", 8),
    3: DataType("int8", 8),
    4: DataType("uint16", 16),
    5: DataType("int16", 16),
    6: DataType("int32", 32),
    7: DataType("int64", 64, "int64_data"),
    9: DataType("bool", 8),
    10: DataType("float16", 16),
    11: DataType("float64", 64, "double_data"),
    12: DataType("uint32", 32, "uint64_data"),
    13: DataType("uint64", 64, "uint64_data"),
    14: DataType("complex64", 64, "float_data"),
    15: DataType("complex128", 128, "double_data"),
    16: _extra("bfloat16", 16),
    17: _extra("float8_e4m3fn", 8),
    18: _extra("float8_e4m3fnuz", 8),
    19: _extra("float8_e5m2", 8),
    20: _extra("float8_e5m2fnuz", 8),
    21: _extra("uint4", 4),
    22: _extra("int4", 4),
    23: _extra("float4_e2m1fn", 4),
    24: _extra("float8_e8m0fnu", 8),
    25: _extra("uint2", 2),
    26: _extra("int2", 2),
    27: _extra("float6_e2m3fn", 6),
    28: _extra("float6_e3m2fn", 6),
}


def as_number(data_type: Any, argument: str) -> int:
    """An element type as a plain number, so that any flavour's `DataType` will do."""
    if isinstance(data_type, (bool, type)) or not hasattr(data_type, "__index__"):
        raise TypeError(
            f"{argument} is a member of TensorProto.DataType or its number,"
            f" not {data_type!r}"
        )
    return int(operator.index(data_type))


def data_type_of(tensor: Any) -> int:
    return number_in(tensor, 2)


def raw_size(tensor: Any) -> int | None:
    """The bytes that the tensor's type and shape call for, if they say."""
    kind, shape = NUMERIC.get(data_type_of(tensor)), tuple(tensor.dims)
    if kind is None or tensor.hasSegment() or min(shape, default=0) < 0:
        return None
    return kind.size(math.prod(shape))
