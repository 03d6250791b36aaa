"""Elements narrower than a byte, which ONNX stores as a stream of bits, lowest first.

The stream repeats in groups: four 6-bit elements fill three bytes, for one.
"""

from __future__ import annotations

import importlib
import math
from typing import Any


def pack(codes: Any, bits: int) -> Any:
    """A flat `uint8` array with one element a byte, as the stream's bytes."""
    return _regroup(codes & (2**bits - 1), bits, 8, (codes.size * bits + 7) // 8)


def unpack(stream: Any, bits: int, count: int) -> Any:
    """The inverse of `pack`."""
    return _regroup(stream, 8, bits, count)


def _regroup(items: Any, old_bits: int, new_bits: int, count: int) -> Any:
    np = importlib.import_module("numpy")
    group = math.lcm(old_bits, new_bits)
    result = np.zeros(count, np.uint8)
    for new_start in range(0, group, new_bits):
        target = result[new_start // new_bits :: group // new_bits]
        for old_start in range(0, group, old_bits):
            shift = old_start - new_start
            if -old_bits < shift < new_bits:
                source = items[old_start // old_bits :: group // old_bits]
                source = source[: target.size]
                moved = source << shift if shift > 0 else source >> -shift
                target[: source.size] |= moved
    result &= 2**new_bits - 1
    return result
