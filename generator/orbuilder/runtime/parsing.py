"""Parsing as Java means it: with a registry, required fields and merging."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, TypeVar

from . import decoding, initialization, limits, streams, wire
from .buffers import Bytes, immutable
from .errors import InvalidProtocolBufferException, UninitializedMessageException
from .layout import Trait
from .records import encode_records, records_of
from .registry import ExtensionRegistry
from .values import EnumType

if TYPE_CHECKING:
    from .builder import Builder
    from .fields.base import Field
    from .message import Message

M = TypeVar("M", bound="Message")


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
    message: M = decoding.decode(cls._layout, data)
    return message if registry is None else _resolve(message, registry, 0)


def complete(message: M) -> M:
    """The parsed message, unless a required field is missing."""
    if message._layout.can_be_partial:
        try:
            initialization.require(message)
        except UninitializedMessageException as error:
            raise error.asInvalidProtocolBufferException() from None
    return message


def _resolve(message: M, registry: ExtensionRegistry, depth: int) -> M:
    """Turn the unknown fields that the registry knows into extensions."""
    layout = message._layout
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
            cleaned._set_unknown(b"")
            slot.replace(builder, 0, cleaned.buildPartial())
        if claimed:
            builder._set_unknown(encode_records(left))
            changed = True
    return builder.buildPartial() if changed else message


def clear_overwritten(
    builder: Builder[Any],
    data: Bytes,
    start: int,
    end: int,
    registry: ExtensionRegistry | None,
) -> None:
    """Clear what valid records overwrite but a merge of their message would keep.

    That is a field without presence that is sent as zero, and a oneof's message when
    another member is sent before it.
    """
    layout = builder._layout
    if not builder._values and builder._base is layout.empty:
        return
    try:
        for run in wire.scan(data, start, end):
            field = layout.by_tag.get(run.tag)
            if field is None and registry is not None:
                field = registry._with_tag(layout, run.tag)
            if field is None or field.repeated:
                continue
            if field.implicit:
                field.clear(builder)
            if field.rivals and not _is_undeclared(field, data, run):
                for rival in field.rivals:
                    rival.clear(builder)
            if field.child is not None and field.has(builder):
                child = field.get_builder(builder)
                for record in wire.scan(data, run.start, run.stop, large=0):
                    clear_overwritten(child, data, record.body, record.stop, registry)
    except wire.Malformed:
        # The data has been parsed, so this is the end tag of the enclosing group.
        return


def _is_undeclared(field: Field, data: Bytes, run: wire.Run) -> bool:
    """Whether the record is a number that a closed enum lacks, and so sets nothing."""
    if not (isinstance(field.type, EnumType) and field.type.closed):
        return False
    number = wire.read_varint(data, run.body, run.stop, strict=False)[0]
    return (number + 2**31) % 2**32 - 2**31 not in field.type.members
