"""Reads and writes the fields by which a tensor points into a weights file.

A release that predates those fields keeps them among its unknown ones.
"""

from __future__ import annotations

import importlib
from typing import Any, Final, NamedTuple

from .data_types import raw_size

_ENTRIES: Final = 13
_DATA_LOCATION: Final = 14
_EXTERNAL: Final = 1


class Reference(NamedTuple):
    location: str
    offset: int
    length: int | None
    """None for the rest of the file."""


def is_external(tensor: Any) -> bool:
    if hasattr(tensor, "getDataLocation"):
        return bool(tensor.getDataLocation() == _EXTERNAL)
    unknown = tensor.getUnknownFields().getField(_DATA_LOCATION)
    return list(unknown.getVarintList())[-1:] == [_EXTERNAL]


def location_of(tensor: Any) -> str:
    return _entries(tensor).get("location", "")


def reference_of(tensor: Any) -> Reference:
    entries = _entries(tensor)
    offset, length = _count(entries, "offset"), _count(entries, "length")
    if length is None:
        length = raw_size(tensor)
    return Reference(entries.get("location", ""), offset or 0, length)


def _entries(tensor: Any) -> dict[str, str]:
    if hasattr(tensor, "getExternalDataList"):
        entries = tensor.getExternalDataList()
    else:
        cls = importlib.import_module(type(tensor).__module__).StringStringEntryProto
        unknown = tensor.getUnknownFields().getField(_ENTRIES)
        entries = map(cls.parseFrom, unknown.getLengthDelimitedList())
    return {entry.key: entry.value for entry in entries}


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
    for key, value in reference._asdict().items():
        builder.addExternalDataBuilder().setKey(key).setValue(str(value))
    return builder.setDataLocation(_EXTERNAL).build()


def with_location(tensor: Any, location: str) -> Any:
    """The tensor with its data at the same place in another file."""
    builder = tensor.toBuilder()
    for entry in builder.getExternalDataBuilderList():
        if entry.key == "location":
            entry.setValue(location)
    return builder.build()
