"""Reads and writes the fields by which a tensor points into a weights file.

A release that predates those fields keeps them among its unknown ones.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, NamedTuple

from .classes import sibling
from .data_types import raw_size
from .traversal import rewrite_tensors

_ENTRIES: Final = 13
_DATA_LOCATION: Final = 14
_EXTERNAL: Final = 1

_KNOWN_KEYS: Final = ("location", "offset", "length", "checksum", "basepath")


class Reference(NamedTuple):
    location: str
    offset: int
    length: int | None


def is_external(tensor: Any) -> bool:
    if hasattr(tensor, "getDataLocation"):
        return bool(tensor.getDataLocation() == _EXTERNAL)
    unknown = tensor.getUnknownFields().getField(_DATA_LOCATION)
    return list(unknown.getVarintList())[-1:] == [_EXTERNAL]


def needs_file(tensor: Any) -> bool:
    """A tensor's own `raw_data` is its value, whatever it points at."""
    if not is_external(tensor) or tensor.getRawDataView():
        return False
    # Some writers leave an empty `raw_data` behind. It is a value only if it fits.
    is_set = hasattr(tensor, "hasRawData") and tensor.hasRawData()
    return not (is_set and raw_size(tensor) == 0)


def rewrite_external(model: Any, change: Callable[[Any], Any]) -> Any:
    """The model with `change` applied to each tensor that points at a file."""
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
    return _values(tensor).get("location", "")


def reference_of(tensor: Any) -> Reference:
    values = _values(tensor)
    offset, length = _count(values, "offset"), _count(values, "length")
    return Reference(values.get("location", ""), offset or 0, length)


def location_entry(tensor: Any) -> Any:
    return {entry.key: entry for entry in _entries(tensor)}["location"]


def foreign_entries(tensor: Any) -> list[Any]:
    """Unknown keys may name more of the file, as onnxruntime's `prepacked_0` does."""
    return [entry for entry in _entries(tensor) if entry.key not in _KNOWN_KEYS]


def _values(tensor: Any) -> dict[str, str]:
    return {entry.key: entry.value for entry in _entries(tensor)}


def _entries(tensor: Any) -> Any:
    if hasattr(tensor, "getExternalDataList"):
        return tensor.getExternalDataList()
    cls = sibling(type(tensor), "StringStringEntryProto")
    unknown = tensor.getUnknownFields().getField(_ENTRIES)
    return map(cls.parseFrom, unknown.getLengthDelimitedList())


def _count(entries: dict[str, str], key: str) -> int | None:
    if (text := entries.get(key)) is None:
        return None
    if not text.strip().isdecimal():
        raise ValueError(f"its {key} {text!r} is not a number of bytes")
    return int(text)


def with_data(tensor: Any, data: Any) -> Any:
    """The tensor with its data inside it."""
    builder = _with_entries(tensor, []).setRawData(data)
    if hasattr(builder, "clearDataLocation"):
        return builder.clearDataLocation().build()
    unknown = builder.getUnknownFields().toBuilder().clearField(_DATA_LOCATION)
    return builder.setUnknownFields(unknown.build()).build()


def with_own_data(tensor: Any) -> Any:
    """The tensor without a reference that its `raw_data` overrides."""
    return tensor if needs_file(tensor) else with_data(tensor, tensor.getRawDataView())


def with_reference(tensor: Any, reference: Reference, others: list[Any]) -> Any:
    """The tensor with its data outside it, and with those further entries."""
    cls = sibling(type(tensor), "StringStringEntryProto")
    entries = [
        cls.newBuilder().setKey(key).setValue(str(value)).build()
        for key, value in reference._asdict().items()
    ]
    builder = _with_entries(tensor, entries + others)
    return builder.clearRawData().setDataLocation(_EXTERNAL).build()


def change_location_entry(tensor: Any, change: Callable[[Any], Any]) -> Any:
    entries = [change(e) if e.key == "location" else e for e in _entries(tensor)]
    return _with_entries(tensor, entries).build()


def _with_entries(tensor: Any, entries: list[Any]) -> Any:
    builder = tensor.toBuilder()
    if hasattr(builder, "clearExternalData"):
        return builder.clearExternalData().addAllExternalData(entries)
    unknown = tensor.getUnknownFields().toBuilder().clearField(_ENTRIES)
    for entry in entries:
        unknown.mergeLengthDelimitedField(_ENTRIES, entry.toByteArray())
    return builder.setUnknownFields(unknown.build())
