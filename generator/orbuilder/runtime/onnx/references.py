"""Reads and writes the fields by which a tensor points into a weights file.

A release that predates those fields keeps them among its unknown ones.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, NamedTuple

from .flavours import sibling
from .traversal import rewrite_tensors

_ENTRIES: Final = 13
_DATA_LOCATION: Final = 14
_EXTERNAL: Final = 1

_CRC: Final = 2047
"""The unknown field of the `location` entry that holds the data's fingerprint.

Every reader passes over it, and drops it with the entry. A key of our own would not do:
onnxruntime refuses those, and `checksum` stands for the SHA-1 of the whole file.
"""


class Reference(NamedTuple):
    location: str
    offset: int
    length: int | None
    crc: int | None
    """Only `save` writes one."""


def is_external(tensor: Any) -> bool:
    if hasattr(tensor, "getDataLocation"):
        return bool(tensor.getDataLocation() == _EXTERNAL)
    unknown = tensor.getUnknownFields().getField(_DATA_LOCATION)
    return list(unknown.getVarintList())[-1:] == [_EXTERNAL]


def rewrite_external(model: Any, change: Callable[[Any], Any]) -> Any:
    """The model with `change` applied to each tensor whose data is in a file."""
    return rewrite_tensors(
        model,
        lambda each: change(each) if is_external(each) else each,
        only=is_external,
    )


def external_tensors(model: Any) -> list[Any]:
    found = []

    def note(tensor: Any) -> Any:
        found.append(tensor)
        return tensor

    rewrite_external(model, note)
    return found


def location_of(tensor: Any) -> str:
    entries: dict[str, str] = {each.key: each.value for each in _entries(tensor)}
    return entries.get("location", "")


def reference_of(tensor: Any) -> Reference:
    entries, crc = {}, None
    for entry in _entries(tensor):
        entries[entry.key] = entry.value
        if entry.key == "location":
            found = entry.getUnknownFields().getField(_CRC).getVarintList()
            crc = found[-1] if found else None
    offset, length = _count(entries, "offset"), _count(entries, "length")
    return Reference(entries.get("location", ""), offset or 0, length, crc)


def _entries(tensor: Any) -> Any:
    if hasattr(tensor, "getExternalDataList"):
        return tensor.getExternalDataList()
    cls = sibling(type(tensor), "StringStringEntryProto")
    unknown = tensor.getUnknownFields().getField(_ENTRIES)
    return map(cls.parseFrom, unknown.getLengthDelimitedList())


def _count(entries: dict[str, str], key: str) -> int | None:
    if key not in entries:
        return None
    if not entries[key].strip().isdecimal():
        raise ValueError(f"its {key} {entries[key]!r} is not a number of bytes")
    return int(entries[key])


def with_data(tensor: Any, data: Any) -> Any:
    """The tensor with its data inside it."""
    builder = tensor.toBuilder().setRawData(data)
    if hasattr(builder, "clearExternalData"):
        return builder.clearExternalData().clearDataLocation().build()
    unknown = tensor.getUnknownFields().toBuilder()
    unknown.clearField(_ENTRIES).clearField(_DATA_LOCATION)
    return builder.setUnknownFields(unknown.build()).build()


def with_reference(tensor: Any, reference: Reference) -> Any:
    """The tensor with its data outside it."""
    builder = tensor.toBuilder().clearRawData().clearExternalData()
    for key in "location", "offset", "length":
        entry = builder.addExternalDataBuilder()
        entry.setKey(key).setValue(str(getattr(reference, key)))
        if key == "location":
            unknown = entry.getUnknownFields().toBuilder()
            entry.setUnknownFields(
                unknown.mergeVarintField(_CRC, reference.crc).build()
            )
    return builder.setDataLocation(_EXTERNAL).build()


def with_location(tensor: Any, location: str) -> Any:
    """The tensor with its data at the same place in another file."""
    builder = tensor.toBuilder()
    for entry in builder.getExternalDataBuilderList():
        if entry.key == "location":
            entry.setValue(location)
    return builder.build()
