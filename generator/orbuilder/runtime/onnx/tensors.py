"""Makes a tensor from a type, a shape and values, in the form that `onnx` gives it."""

from __future__ import annotations

import importlib
import math
from typing import Any, Final

from . import arrays, classes, packing
from .data_types import STRING, DataType, as_number, declared, known, require_known

_POWER_OF_TWO: Final = "float8_e8m0fnu"


def make_tensor(
    name: str, data_type: Any, dims: Any, vals: Any, raw: bool, cls: Any
) -> Any:
    classes.require_class(cls, "onnx.TensorProto")
    number = as_number(data_type, "data_type")
    shape = cls(dims=dims).dims
    try:
        if min(shape, default=0) < 0:
            raise ValueError("a size cannot be negative")
        arrays.require_unmasked(vals)
        content = (_raw if raw else _listed)(cls, number, math.prod(shape), vals)
    except (TypeError, ValueError, OverflowError) as error:
        label = f"tensor {name!r} of shape {list(shape)}"
        raise classes.labelled(error, label) from None
    return cls(name=name, data_type=number, dims=shape, **content)


def _raw(cls: type, number: int, count: int, vals: Any) -> dict[str, Any]:
    if number == STRING:
        raise TypeError("raw_data cannot hold strings")
    if hasattr(vals, "__array_interface__"):
        vals = arrays.raw_of(vals, require_known(cls, number))
    elif not isinstance(vals, (bytes, bytearray, memoryview)):
        kind = type(vals).__qualname__
        raise TypeError(f"raw=True takes bytes or a NumPy array, not {kind}")
    # Only a fork knows how many bytes its own types take.
    if number in known(cls) or not (number and number in declared(cls)):
        needed = require_known(cls, number).size(count)
        _require_count("bytes", memoryview(vals).nbytes, needed)
    return {"raw_data": vals}


def _listed(cls: type, number: int, count: int, vals: Any) -> dict[str, Any]:
    np = importlib.import_module("numpy")
    if number == STRING:
        items = np.array(vals, object).ravel().tolist()
        _require_count("values", len(items), count)
        return {"string_data": list(map(arrays.encoded, items))}
    if isinstance(vals, (bytes, bytearray)):
        raise TypeError("bytes need raw=True")
    kind = require_known(cls, number)
    values = _converted(vals, kind).ravel()
    _require_count("values", values.size, count)
    if values.dtype.kind == "c":
        values = values.view(values.real.dtype)
    elif kind.library != "numpy" or kind.dtype in ("bool", "float16"):
        # The field holds each element's bits, or those of a byte's worth of them.
        values = values.view(f"u{values.itemsize}")
        if kind.bits in (2, 4):
            values = packing.pack(values, kind.bits)
    return {kind.field: values.tolist()}


def _converted(vals: Any, kind: DataType) -> Any:
    np, dtype = importlib.import_module("numpy"), arrays.dtype_of(kind)
    if kind.dtype == _POWER_OF_TWO:
        return _exponents(np.asarray(vals)).view(dtype)
    if kind.dtype.startswith("float8"):
        # ONNX's casts to these types saturate, where NumPy's overflow.
        span = importlib.import_module(kind.library).finfo(dtype)
        return np.asarray(np.clip(np.asarray(vals), span.min, span.max)).astype(dtype)
    return np.asarray(vals, dtype)


def _exponents(values: Any) -> Any:
    """For each magnitude, the biased exponent of the next power of two that exists."""
    np = importlib.import_module("numpy")
    exact = values if values.dtype.name == "float64" else values.astype("float32")
    sizes = np.clip(np.abs(exact.astype("float64")), 2.0**-127, 2.0**127)
    fractions, powers = np.frexp(sizes)
    codes = np.where(fractions == 0.5, powers + 126, powers + 127)
    return np.where(np.isfinite(exact), codes, 255).astype("uint8")


def _require_count(what: str, found: int, needed: int) -> None:
    if found != needed:
        raise ValueError(f"it needs {needed:,} {what}, not {found:,}")
