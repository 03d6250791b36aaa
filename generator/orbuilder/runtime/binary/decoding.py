"""Parses bytes, keeping large bytes values as views of the input.

Large values are cut out, and the back end parses the skeleton that is left in one
call. So it alone decides what is valid: wherever the framing is unusual, or a value
might be overridden or merged by a later record, nothing is cut.
"""

from __future__ import annotations

from collections import Counter
from typing import Any

from .. import limits, state, wire
from ..backend import NATIVE, DecodeError, Raw, serialize, unknown_records
from ..buffers import Bytes, passed_over, read_now
from ..errors import InvalidProtocolBufferException
from ..schema import raw_schema, values
from ..schema.layout import Field, Layout
from ..wire import Rope
from .streams import refuse_oversize
from .strings import Cut, cut_invalid

# Not empty, or a field without presence would count as unset.
_PLACEHOLDER = b"\0"

# Each step of a scan costs about as much as copying some kilobytes. So the search for
# large values gives up on a message of countless tiny records.
_FREE_STEPS = 4096
_BYTES_PER_STEP = 512


_REFUSALS = (DecodeError, UnicodeDecodeError, RecursionError, wire.Malformed)


def decode(layout: Layout, data: Bytes) -> Any:
    """The message, whether or not its required fields are set."""
    if NATIVE and len(data) < limits.large_size:
        try:
            return state.wrap(layout.message, layout.raw.FromString(data))
        except DecodeError:
            pass  # What follows finds the cause, or a string that is not UTF-8.
    cuts: list[Cut] = []
    skeleton = data
    if len(data) >= limits.large_size:
        refuse_oversize(len(data))
        rope, cuts = _cut(layout, data, 0, len(data), 0)
        if cuts:
            skeleton = rope.join()
    try:
        try:
            base = _parse(layout.raw, skeleton)
        except (DecodeError, UnicodeDecodeError):
            lenient = _parse(raw_schema.lenient_class(layout), skeleton)
            cuts += cut_invalid(layout, lenient)
            base = _parse(layout.raw, serialize(lenient))
        message = state.wrap_root(layout.message, base, len(skeleton))
        if not NATIVE:
            _check_unknown_groups(message)
    except _REFUSALS:
        deep = _too_deep(layout, data, 0, len(data), limits.MAX_DEPTH)
        cause = limits.TOO_DEEP if deep else "the data is truncated or corrupt"
        raise InvalidProtocolBufferException(
            f"cannot parse {layout.full_name}: {cause}"
        ) from None
    return _restore(message, cuts) if cuts else message


def _parse(cls: Any, data: Bytes) -> Raw:
    base = cls()
    # Pure Python stops early at a stray end-group tag, and says how far it got.
    if base.MergeFromString(data) != len(data):
        raise DecodeError
    return base


def _check_unknown_groups(message: state.State) -> None:
    """Pure Python takes a group as closed if its last bytes look like the end tag."""
    base = state.parts(message)[0]
    if any(each.wire_type == wire.GROUP for each in unknown_records(base)):
        data = serialize(base)
        list(wire.scan(data, 0, len(data)))
    for field in state.layout_of(message).fields:
        for _, child in field.children(message):
            _check_unknown_groups(child)


def _cut(
    layout: Layout, data: Bytes, start: int, end: int, depth: int
) -> tuple[Rope, list[Cut]]:
    """The skeleton of one message, and its cuts. With no cuts, use the input."""
    skeleton, cuts = Rope(), []
    view = memoryview(data)
    for field, item, series in _large_records(layout, data, start, end):
        content: memoryview | list[Cut]
        if field.type is values.BYTES:
            body, content = Rope(_PLACEHOLDER), view[series.body : series.stop]
        elif field.child is not None and depth < limits.MAX_DEPTH:
            body, content = _cut(field.child, data, series.body, series.stop, depth + 1)
        else:
            continue
        if len(content):
            skeleton.add(read_now(data, start, series.start))
            skeleton.add_record(series.tag, body)
            cuts.append(Cut(field, item, content))
            start = series.stop
    if cuts:
        skeleton.add(read_now(data, start, end))
    return skeleton, cuts


def _large_records(
    layout: Layout, data: Bytes, start: int, end: int
) -> list[tuple[Field, int, wire.Series]]:
    """The large records that no other record affects, each with its list index."""
    large = limits.large_size
    budget = _FREE_STEPS + (end - start) // _BYTES_PER_STEP
    seen: Counter[int] = Counter()
    found = []
    try:
        for steps, series in enumerate(wire.scan(data, start, end, large, strict=True)):
            if steps > budget:
                return []
            if series.records == 1 and series.stop - series.body >= large:
                passed_over(data, series.start, series.stop)
                field = layout.by_tag.get(series.tag)
                if field and series.tag & 7 == wire.LENGTH and field.key_type is None:
                    found.append((field, seen[series.tag], series))
            seen[series.tag] += series.records
    except wire.Malformed:
        return []
    return [
        (field, item, series)
        for field, item, series in found
        if field.repeated
        or (seen[series.tag] == 1 and not any(seen[r.tag] for r in field.rivals))
    ]


def _restore(message: Any, cuts: list[Cut]) -> Any:
    builder = message.toBuilder()
    field: Any
    content: Any
    for field, item, content in cuts:
        if field.key_type is not None:
            _restore_entry(field, builder, decode(field.child, content))
        elif isinstance(content, list):
            field.replace(builder, item, _restore(field.item(builder, item), content))
        else:
            field.replace(builder, item, content)
    return builder.buildPartial()


def _restore_entry(field: Any, builder: Any, entry: Any) -> None:
    unknown = entry.getUnknownFields()
    if field.type.name == "enum" and unknown.hasField(2):
        # Its closed enum lacks the number, so the whole entry is an unknown field.
        record = wire.record(field.tag, entry.toByteArray())
        builder.mergeUnknownFields(unknown.parseFrom(record))
    else:
        field.add_reflected(builder, entry)


def _too_deep(
    layout: Layout | None, data: Bytes, start: int, end: int, room: int
) -> bool:
    """Whether nesting explains a failure. Not every back end says so itself."""
    if room < 0:
        return True
    try:
        # A level takes two bytes at least, so shorter records cannot be the cause.
        for series in wire.scan(data, start, end, large=2 * room):
            field = layout.by_tag.get(series.tag) if layout else None
            child = field.child if field else None
            nests = child is not None or series.tag & 7 == wire.GROUP
            if nests and series.records == 1 and series.stop - series.body >= 2 * room:
                if _too_deep(child, data, series.body, series.stop, room - 1):
                    return True
    except wire.Malformed as fault:
        return isinstance(fault, wire.GroupsTooDeep)
    return False
