"""Reads and writes the fields by which a tensor points into a weights file.

A release that predates those fields keeps them among its unknown ones.
"""

from __future__ import annotations

import functools
import zlib
from collections.abc import Callable
from typing import Any, Final, NamedTuple

from ... import backend
from ...ops import walking
from ...ops.routes import Test, routes_from
from ...state import layout_of
from ..data_types import raw_size

_DATA_LOCATION: Final = 14
_EXTERNAL: Final = 1
_TYPED: Final = ("float", "int32", "string", "int64", "double", "uint64")
_DATA: Final = [f"{name}_data" for name in ("raw", *_TYPED)]
_TYPED_COUNTS: Final = [f"get{name.title()}DataCount" for name in _TYPED]

_CRCS: Final = 2047
"""The unknown field of the `location` entry that holds two varints: the CRC-32 of
`OFFSET:LENGTH:LOCATION`, and then that of the data. Format 2 has only the second.

Other readers pass over the field. A key of our own would not do: onnxruntime refuses
those, and `checksum` stands for the SHA-1 of the whole file.
"""


class Reference(NamedTuple):
    location: str
    offset: int = 0
    length: int | None = None
    crc: int | None = None
    """That of the data, if `save` wrote one and the place has not changed since."""
    is_tied: bool = False
    """Whether a change of the place would show."""
    is_external: bool = True
    fault: str = ""


@functools.cache
def _reader() -> Any:
    """A class with only those fields of a tensor, to handle them in any release."""

    def field(name: str, number: int, kind: str, label: int = 1) -> dict[str, object]:
        key = "type" if kind.startswith("TYPE_") else "type_name"
        return {"name": name, "number": number, "label": label, key: kind}

    entry = [field("key", 1, "TYPE_BYTES"), field("value", 2, "TYPE_BYTES")]
    entry.append(field("crcs", _CRCS, "TYPE_UINT64", 3))
    tensor = [field("entries", 13, ".Entry", 3) | {"type": "TYPE_MESSAGE"}]
    tensor.append(field("where", _DATA_LOCATION, "TYPE_INT32"))
    types = [{"name": "Entry", "field": entry}, {"name": "Tensor", "field": tensor}]
    pool, file = backend.new_pool(), backend.file_proto(name="t", message_type=types)
    pool.AddSerializedFile(file.SerializeToString())
    return backend.class_for(pool.FindMessageTypeByName("Tensor"))


def decode(data: bytes) -> Reference:
    """The reference in the encoding of a tensor, or of those fields of one."""
    tensor = _reader().FromString(data)
    location, offset, length, crcs, fault = "", 0, None, [], ""
    for entry in tensor.entries[:]:
        key, value = entry.key, entry.value
        if key == b"location":
            location, crcs = value.decode(errors="replace"), entry.crcs[:]
        elif key in (b"offset", b"length") and not value.strip().isdigit():
            spelt = value.decode(errors="replace")
            fault = f"its {key.decode()} {spelt!r} is not a number of bytes"
        elif key == b"offset":
            offset = int(value)
        elif key == b"length":
            length = int(value)
    is_tied = len(crcs) == 2 and crcs[0] == _tie(location, offset, length)
    crc = crcs[-1] if is_tied or len(crcs) == 1 else None
    is_external = tensor.where == _EXTERNAL
    return Reference(location, offset, length, crc, is_tied, is_external, fault)


def _tie(location: str, offset: int, length: int | None) -> int:
    return zlib.crc32(f"{offset}:{length}:{location}".encode(errors="replace"))


def reference_of(tensor: Any) -> Reference:
    return decode(tensor.toByteArray())


def is_external(tensor: Any) -> bool:
    if hasattr(tensor, "getDataLocation"):
        return bool(tensor.getDataLocation() == _EXTERNAL)
    unknown = tensor.getUnknownFields().getField(_DATA_LOCATION)
    return list(unknown.getVarintList())[-1:] == [_EXTERNAL]


def needs_file(tensor: Any) -> bool:
    """A tensor's own data is its value, whatever it points at."""
    if not is_external(tensor) or tensor.getRawDataView():
        return False
    # Some writers leave an empty `raw_data` behind. It is a value only if it fits.
    if hasattr(tensor, "hasRawData") and tensor.hasRawData() and raw_size(tensor) == 0:
        return False
    return not any([getattr(tensor, count)() for count in _TYPED_COUNTS])


def rewrite_tensors(
    model: Any, change: Callable[[Any], Any], skip: Any = None, only: Test = None
) -> Any:
    """The model with `change` applied to each tensor, as in `walking.transform`."""
    routes = routes_from(layout_of(model), "onnx.TensorProto")
    return walking.transform(model, routes, change, skip, only)


def rewrite_external(model: Any, change: Callable[[Any], Any]) -> Any:
    """The same for each tensor that points at a file."""
    return rewrite_tensors(
        model, lambda t: change(t) if is_external(t) else t, only=is_external
    )


def moved(tensor: bytes, to: Reference) -> bytes:
    """An encoded tensor with that location and CRC. Its other entries stay."""
    fields = _reader().FromString(tensor)
    for entry in fields.entries:
        if entry.key == b"location":
            entry.value = to.location.encode()
            entry.crcs[:] = [] if to.crc is None else [_tie(*to[:3]), to.crc]
    return bytes(fields.SerializeToString())


def with_reference(tensor: Any, to: Reference | None) -> Any:
    """The tensor without `raw_data`, and with that reference or with none."""
    fields = _reader().FromString(bytes(tensor.replace(raw_data=None)))
    del fields.entries[:]
    fields.ClearField("where")
    if to is not None:
        for key, value in zip((b"location", b"offset", b"length"), to, strict=False):
            fields.entries.add(key=key, value=str(value).encode())
        fields.entries[0].crcs[:], fields.where = [_tie(*to[:3]), to.crc], _EXTERNAL
    return type(tensor).parseFrom(fields.SerializeToString())


def with_data(tensor: Any, data: Any) -> Any:
    return with_reference(tensor, None).replace(raw_data=data)


def with_own_data(tensor: Any) -> Any:
    """The tensor without a reference that its own data overrides."""
    if needs_file(tensor) or not is_external(tensor):
        return tensor
    raw = tensor.getRawDataView()
    return with_data(tensor, raw if raw or raw_size(tensor) == 0 else None)


def without_own_data(tensor: Any) -> Any:
    return tensor if needs_file(tensor) else tensor.replace(**dict.fromkeys(_DATA))
