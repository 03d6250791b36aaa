"""Parsing as Java means it: with a registry, and with required fields."""

from __future__ import annotations

import operator
from typing import Any, TypeVar

from .. import limits
from ..binary import decoding, streams
from ..binary.records import encode_records, records_of, set_unknown
from ..buffers import Bytes, immutable
from ..errors import InvalidProtocolBufferException, UninitializedMessageException
from ..registry import ExtensionRegistry
from ..schema.layout import Trait
from ..state import State, layout_of
from . import required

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
    if registry is not None and not isinstance(registry, ExtensionRegistry):
        raise TypeError(f"expected this package's ExtensionRegistry, got {registry!r}")
    message: M = decoding.decode(layout_of(cls), data)
    return message if registry is None else _resolve(message, registry, 0)


def complete(message: M) -> M:
    """The parsed message, unless a required field is missing."""
    if layout_of(message).can_be_partial:
        try:
            required.require(message)
        except UninitializedMessageException as error:
            raise error.asInvalidProtocolBufferException() from None
    return message


def _resolve(message: M, registry: ExtensionRegistry, depth: int) -> M:
    """Turn the unknown fields that the registry knows into extensions."""
    layout = layout_of(message)
    if depth > limits.MAX_DEPTH:
        raise InvalidProtocolBufferException(
            f"cannot parse {layout.full_name}: {limits.TOO_DEEP}"
        )
    if not layout.traits & Trait.EXTENSIONS:
        return message
    builder = layout.builder(message)
    changed = False
    for field in layout.fields:
        if field.child is not None and field.child.traits & Trait.EXTENSIONS:
            for index, child in field.children(message):
                resolved = _resolve(child, registry, depth + field.levels)
                if resolved is not child:
                    field.replace(builder, index, resolved)
                    changed = True
    if layout.extendable:
        claimed, left = registry._claim(layout, records_of(message))
        for slot, records in claimed.items():
            holder = decoding.decode(slot.holder, encode_records(records))
            # A wrong wire type, or a number that a closed enum lacks, stays unknown.
            left += records_of(holder)
            cleaned = slot.holder.builder(_resolve(holder, registry, depth))
            set_unknown(cleaned, [])
            slot.replace(builder, 0, cleaned.buildPartial())
        if claimed:
            set_unknown(builder, left)
            changed = True
    return builder.buildPartial() if changed else message
