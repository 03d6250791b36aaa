"""Parsing as Java means it: with a registry, and with required fields."""

from __future__ import annotations

import operator
from typing import Any, TypeVar

from .. import limits
from ..backend import unknown_records
from ..binary import decoding, streams
from ..binary.records import encode_records, records_of, set_unknown
from ..buffers import Bytes, immutable
from ..errors import InvalidProtocolBufferException, UninitializedMessageException
from ..registry import ExtensionRegistry
from ..schema.layout import Layout
from ..state import State, layout_of
from . import required
from .routes import EXTENDABLE, routes_from

M = TypeVar("M", bound=State)


def arguments(
    source: Any, rest: tuple[Any, ...], registry: Any
) -> tuple[Bytes, ExtensionRegistry | None]:
    """Sort out `(data[, offset, length][, registry])`."""
    if len(rest) > 3 or (len(rest) % 2 and registry is not None):
        raise TypeError("expected data, then an offset and a length, then a registry")
    if len(rest) % 2:
        registry = rest[len(rest) - 1]
    if len(rest) < 2:
        return streams.read_source(source), registry
    data = immutable(source)
    offset, length = map(operator.index, rest[:2])
    if offset < 0 or length < 0 or offset + length > len(data):
        raise IndexError(f"{length} bytes at {offset} are not within {len(data)}")
    return memoryview(data)[offset : offset + length], registry


def parse(cls: type[M], data: Bytes, registry: ExtensionRegistry | None) -> M:
    """The message, whether or not its required fields are set."""
    layout = layout_of(cls)
    registry = registry_for(layout, registry)
    message: M = decoding.decode(layout, data)
    if registry is None or not registry._slots:
        return message
    return _resolve(message, registry, 0)


def registry_for(layout: Layout, given: object) -> ExtensionRegistry | None:
    """The caller's or else, if the type can hold an extension, its whole package's."""
    if given is None:
        return layout.file.known_extensions() if layout.has_extensions else None
    if not isinstance(given, ExtensionRegistry):
        raise TypeError(f"expected this package's ExtensionRegistry, got {given!r}")
    return given


def complete(message: M) -> M:
    """The parsed message, unless a required field is missing."""
    if layout_of(message).can_be_partial:
        try:
            required.require(message)
        except UninitializedMessageException as error:
            raise error.asInvalidProtocolBufferException() from None
    return message


def _has_unknown(message: State) -> bool:
    return bool(unknown_records(message._base) or message._values)


def _resolve(message: M, registry: ExtensionRegistry, depth: int) -> M:
    """Turn the unknown fields that the registry knows into extensions."""
    layout = layout_of(message)
    if depth > limits.MAX_DEPTH:
        raise InvalidProtocolBufferException(
            f"cannot parse {layout.full_name}: {limits.TOO_DEEP}"
        )
    builder, routes = None, routes_from(layout, EXTENDABLE)
    for field in routes.onward:
        for index, child in routes.children(field, message, _has_unknown):
            resolved = _resolve(child, registry, depth + field.levels)
            if resolved is not child:
                builder = builder or layout.builder(message)
                field.replace(builder, index, resolved)
    claimed, left = registry._claim(layout, records_of(message))
    for slot, records in claimed.items():
        builder = builder or layout.builder(message)
        holder = decoding.decode(slot.holder, encode_records(records))
        # A wrong wire type, or a number that a closed enum lacks, stays unknown.
        left += records_of(holder)
        cleaned = slot.holder.builder(_resolve(holder, registry, depth))
        set_unknown(cleaned, [])
        slot.replace(builder, 0, cleaned.buildPartial())
    if builder is None:
        return message
    if claimed:
        set_unknown(builder, left)
    result: M = builder.buildPartial()
    return result
