"""How ONNX stores each element type."""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping
from typing import Any, Final, NamedTuple

from .classes import cached, lacks, number_in, sibling

STRING: Final = 8


class DataType(NamedTuple):
    name: str
    dtype: str
    """Its name in `library`."""
    bits: int
    field: str = "int32_data"
    """Where the elements lie if they are not in `raw_data`."""
    library: str = "numpy"

    def size(self, count: int) -> int:
        """The bytes that so many elements take in `raw_data`."""
        return (count * self.bits + 7) // 8


def _extra(name: str, dtype: str, bits: int) -> DataType:
    return DataType(name, dtype, bits, library="ml_dtypes")


NUMERIC: Final = {
    1: DataType("FLOAT", "float32", 32, "float_data"),
    2: DataType("UINT8", "uint8", 8),
    3: DataType("INT8", "int8", 8),
    4: DataType("UINT16", "uint16", 16),
    5: DataType("INT16", "int16", 16),
    6: DataType("INT32", "int32", 32),
    7: DataType("INT64", "int64", 64, "int64_data"),
    9: DataType("BOOL", "bool", 8),
    10: DataType("FLOAT16", "float16", 16),
    11: DataType("DOUBLE", "float64", 64, "double_data"),
    12: DataType("UINT32", "uint32", 32, "uint64_data"),
    13: DataType("UINT64", "uint64", 64, "uint64_data"),
    14: DataType("COMPLEX64", "complex64", 64, "float_data"),
    15: DataType("COMPLEX128", "complex128", 128, "double_data"),
    16: _extra("BFLOAT16", "bfloat16", 16),
    17: _extra("FLOAT8E4M3FN", "float8_e4m3fn", 8),
    18: _extra("FLOAT8E4M3FNUZ", "float8_e4m3fnuz", 8),
    19: _extra("FLOAT8E5M2", "float8_e5m2", 8),
    20: _extra("FLOAT8E5M2FNUZ", "float8_e5m2fnuz", 8),
    21: _extra("UINT4", "uint4", 4),
    22: _extra("INT4", "int4", 4),
    23: _extra("FLOAT4E2M1", "float4_e2m1fn", 4),
    24: _extra("FLOAT8E8M0", "float8_e8m0fnu", 8),
    25: _extra("UINT2", "uint2", 2),
    26: _extra("INT2", "int2", 2),
    27: _extra("FLOAT6E2M3", "float6_e2m3fn", 6),
    28: _extra("FLOAT6E3M2", "float6_e3m2fn", 6),
}


@cached
def declared(cls: type) -> Mapping[int, str]:
    """The name of each data type in the release of that class, by its number."""
    members = sibling(cls, "TensorProto").DataType
    return {int(each): each.name for each in members if each.name != "UNRECOGNIZED"}


@cached
def known(cls: type) -> Mapping[int, DataType]:
    """The numeric ones among them that are upstream's. A fork may have others."""
    return {n: each for n, each in NUMERIC.items() if declared(cls).get(n) == each.name}


def require_known(cls: type, number: int) -> DataType:
    """How to convert the elements of a numeric type."""
    if number in known(cls):
        return known(cls)[number]
    if number and number in declared(cls):
        raise ValueError(
            f"the elements of the data type {declared(cls)[number]} cannot be"
            " converted; handle its raw_data as bytes"
        )
    if number in NUMERIC:
        raise lacks(
            cls, f"the data type {number}, which ONNX calls {NUMERIC[number].name}"
        )
    raise ValueError(f"its data type ({number}) is undefined or unknown")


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
    kind, shape = known(type(tensor)).get(data_type_of(tensor)), tuple(tensor.dims)
    if kind is None or tensor.hasSegment() or min(shape, default=0) < 0:
        return None
    return kind.size(math.prod(shape))
