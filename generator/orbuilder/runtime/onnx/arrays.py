"""Converts between tensors and NumPy arrays. NumPy is imported at the first call."""

from __future__ import annotations

import functools
import importlib
import math
import sys
from typing import Any, Final

from ..buffers import require_intact
from . import classes, packing
from .data_types import NUMERIC, STRING, DataType, data_type_of, known, require_known
from .files import references
from .files.loading import read_data
from .hints import StrPath

_NUMBERS: Final = {kind.dtype: number for number, kind in NUMERIC.items()}

_FIELD_DTYPES: Final = {
    "float_data": "float32",
    "double_data": "float64",
    "int32_data": "int32",
    "int64_data": "int64",
    "uint64_data": "uint64",
}


def to_array(
    tensor: Any,
    base_dir: StrPath | None = None,
    trusted_folder: StrPath | None = None,
    check_weights: bool = True,
) -> Any:
    classes.require_reader(tensor, "onnx.TensorProto")
    if not references.needs_file(tensor):
        raw = tensor.getRawDataView()
    elif base_dir is not None:
        raw = read_data(tensor, base_dir, trusted_folder, check_weights)
    else:
        raise ValueError(
            f"tensor {tensor.name!r}: its data is in a file; pass the model's folder as"
            " base_dir, or load the model with external_data=True"
        )
    shape = tuple(tensor.dims)
    try:
        array = _elements(tensor, shape, raw).reshape(shape)
    except ValueError as error:
        raise ValueError(f"tensor {tensor.name!r}: {error}") from None
    array.flags.writeable = False
    return array


def _elements(tensor: Any, shape: tuple[int, ...], raw: Any) -> Any:
    np = importlib.import_module("numpy")
    if tensor.hasSegment():
        raise ValueError("it is only a segment of a tensor")
    if min(shape, default=0) < 0:
        raise ValueError(f"its shape {tensor.dims} has a negative size")
    number, count = data_type_of(tensor), math.prod(shape)
    if number == STRING:
        _require_size(tensor, "items in string_data", len(tensor.string_data), count)
        return np.array([item.decode() for item in tensor.string_data], object)
    kind = require_known(type(tensor), number)
    dtype = dtype_of(kind)
    require_intact([raw])
    if not raw and len(classes.numbers_in(tensor, kind.field)):
        return _from_field(tensor, kind, dtype, count)
    _require_size(tensor, "bytes in raw_data", len(raw), kind.size(count))
    if kind.bits < 8:
        stream = np.frombuffer(raw, np.uint8)
        return packing.unpack(stream, kind.bits, count).view(dtype)
    return _swapped_if_big_endian(np.frombuffer(raw, dtype))


@functools.cache
def dtype_of(kind: DataType) -> Any:
    np, library = map(importlib.import_module, ("numpy", kind.library))
    return np.dtype(kind.dtype if library is np else getattr(library, kind.dtype))


def _from_field(tensor: Any, kind: DataType, dtype: Any, count: int) -> Any:
    np = importlib.import_module("numpy")
    values = classes.numbers_in(tensor, kind.field)
    # An item holds a byte's worth of 2-bit or 4-bit elements, but one 6-bit element.
    packed = kind.bits in (2, 4)
    needed = kind.size(count) if packed else count * (2 if dtype.kind == "c" else 1)
    _require_size(tensor, f"items in {kind.field}", len(values), needed)
    items = np.asarray(values, _FIELD_DTYPES[kind.field])
    if items.dtype.kind == "f":
        return items.view(dtype)
    codes = items.astype(f"u{dtype.itemsize}", copy=False)
    if packed:
        codes = packing.unpack(codes, kind.bits, count)
    elif kind.bits < 8:
        codes &= 2**kind.bits - 1
    return codes.view(dtype)


def _require_size(tensor: Any, what: str, found: int, needed: int) -> None:
    if found != needed:
        raise ValueError(
            f"its type and shape {tensor.dims} need {needed:,} {what}, not {found:,}"
        )


def _swapped_if_big_endian(array: Any) -> Any:
    return array.byteswap() if sys.byteorder == "big" else array


def from_array(array: Any, name: str | None, cls: Any) -> Any:
    classes.require_class(cls, "onnx.TensorProto")
    np = importlib.import_module("numpy")
    if not isinstance(array, (np.ndarray, np.generic)):
        raise TypeError(f"expected a NumPy array, got {type(array).__qualname__}")
    require_unmasked(array)
    array = np.asarray(array)
    builder = cls.newBuilder().addAllDims(array.shape)
    if name not in ("", None):
        builder.setName(name)
    if array.dtype.kind in "OSTU":
        items = map(encoded, array.ravel().tolist())
        return builder.setDataType(STRING).addAllStringData(items).build()
    number = _NUMBERS.get(array.dtype.name)
    if number is None:
        raise TypeError(f"ONNX has no data type for arrays of {array.dtype}")
    if number not in known(cls):
        raise classes.lacks(cls, f"a data type for {array.dtype}")
    raw = raw_of(array, NUMERIC[number])
    return builder.setDataType(number).setRawData(raw).build()


def require_unmasked(array: Any) -> None:
    if hasattr(array, "mask") and importlib.import_module("numpy.ma").is_masked(array):
        raise ValueError("a tensor has no masked elements; pass array.filled(value)")


def encoded(item: object) -> bytes:
    if not isinstance(item, (str, bytes)):
        kind = type(item).__qualname__
        raise TypeError(f"an array of objects must hold str or bytes, not {kind}")
    return item.encode() if isinstance(item, str) else bytes(item)


def raw_of(array: Any, kind: DataType) -> Any:
    if kind.bits < 8:
        return packing.pack(array.ravel().view("uint8"), kind.bits).tobytes()
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    array = owner = _swapped_if_big_endian(array)
    while getattr(owner, "base", None) is not None:
        owner = owner.base
    # An array from `to_array` wraps a read-only view, which the new tensor can share.
    if not (type(owner) is memoryview and owner.c_contiguous and owner.readonly):
        return array.tobytes()
    is_whole = array.flags.c_contiguous and array.nbytes == owner.nbytes
    return owner if is_whole else array.tobytes()
