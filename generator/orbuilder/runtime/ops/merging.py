"""Merges a message, or an encoded one, into a builder."""

from __future__ import annotations

from .. import state, wire
from ..backend import NATIVE
from ..binary import records
from ..buffers import Bytes
from ..registry import ExtensionRegistry
from ..schema.layout import Field
from ..schema.values import EnumType
from ..state import BuilderState, State, layout_of
from . import parsing


def merge(builder: BuilderState, other: State) -> None:
    if state.is_blank(builder):
        state.restart(builder, other)
        return
    if merged := _merged(builder, other):
        state.restart(builder, merged)
        return
    for field in layout_of(other).present(other):
        field.merge(builder, other)
    records.add_unknown(builder, records.records_of(other))


def _merged(builder: BuilderState, other: State) -> State | None:
    """What the back end makes of two small messages."""
    if not NATIVE or builder.__live__ or (built := builder.__built__) is None:
        return None
    ours, theirs = state.small_encoding(built), state.small_encoding(other)
    # It copies what the builder has, so many small merges are left to the builder.
    if ours is None or theirs is None or len(ours) > 4 * len(theirs) + 1024:
        return None
    # It would keep an unknown value under the number of a field that it sets.
    if (base := records.without_unknown(other._layout, ours)) is None:
        return None
    base.MergeFromString(theirs)
    return state.wrap_root(type(other), base, len(ours) + len(theirs))


def merge_encoded(
    builder: BuilderState, data: Bytes, registry: ExtensionRegistry | None
) -> None:
    # Parsed in full first, so that bad input leaves the builder as it was.
    registry = parsing.registry_for(layout_of(builder), registry)
    other = parsing.parse(layout_of(builder).message, data, registry)
    _clear_overwritten(builder, data, 0, len(data), registry)
    merge(builder, other)


def _clear_overwritten(
    builder: State,
    data: Bytes,
    start: int,
    end: int,
    registry: ExtensionRegistry | None,
) -> None:
    """Clear what valid records overwrite but a merge of their message would keep.

    That is a field without presence that is sent as zero, and a oneof's message when
    another member is sent before it.
    """
    layout = layout_of(builder)
    if state.is_blank(builder):
        return
    try:
        for series in wire.scan(data, start, end):
            field = layout.by_tag.get(series.tag)
            if field is None and registry is not None:
                field = registry._with_tag(layout, series.tag)
            if field is None or field.repeated:
                continue
            if field.implicit:
                field.clear(builder)
            if field.rivals and not _is_undeclared(field, data, series):
                for rival in field.rivals:
                    rival.clear(builder)
            if field.child is not None and field.has(builder):
                inner, holder = field.located(builder, editing=True)
                child = inner.get_builder(holder)
                for record in wire.scan(data, series.start, series.stop, large=0):
                    _clear_overwritten(child, data, record.body, record.stop, registry)
    except wire.Malformed:
        # The data has been parsed, so this is the end tag of the enclosing group.
        return


def _is_undeclared(field: Field, data: Bytes, series: wire.Series) -> bool:
    """Whether the record is a number that a closed enum lacks, and so sets nothing."""
    if not (isinstance(field.type, EnumType) and field.type.closed):
        return False
    number = wire.read_varint(data, series.body, series.stop, strict=False)[0]
    return (number + 2**31) % 2**32 - 2**31 not in field.type.members
