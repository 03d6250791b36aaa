"""Parses bytes, keeping large bytes values as views of the input.

Large values are cut out, and the back end parses the skeleton that is left in one
call. So it alone decides what is valid: wherever the framing is unusual, or a value
might be overridden or merged by a later record, nothing is cut.
"""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any, NamedTuple

from . import limits, values, wire
from .backend import NATIVE, DecodeError, serialize, unknown_records
from .buffers import Bytes, passed_over, read_now
from .errors import InvalidProtocolBufferException
from .streams import refuse_oversize
from .wire import Rope

if TYPE_CHECKING:
    from .fields.base import Field
    from .layout import Layout
    from .message import Message

# Not empty, or a field without presence would count as unset.
_PLACEHOLDER = b"\0"

# Stepping over a run costs about as much as copying some kilobytes, so a message of
# countless tiny records is left to the back end.
_FREE_RUNS = 4096
_BYTES_PER_RUN = 512


class _Cut(NamedTuple):
    """A large value, or the cuts inside a message, and the item that it belongs in."""

    field: Field
    item: int
    content: memoryview | list[_Cut]


def decode(layout: Layout, data: Bytes) -> Any:
    """The message, whether or not its required fields are set."""
    refuse_oversize(len(data))
    cuts: list[_Cut] = []
    skeleton = data
    if len(data) >= limits.large_size:
        rope, cuts = _cut(layout, data, 0, len(data), 0)
        if cuts:
            skeleton = rope.join()
    base = layout.raw()
    try:
        # Pure Python stops early at a stray end-group tag, and says how far it got.
        if base.MergeFromString(skeleton) != len(skeleton):
            raise DecodeError
        message = layout.wrap(base)
        if not NATIVE:
            _check_unknown_groups(message)
    except (DecodeError, UnicodeDecodeError, RecursionError, wire.Malformed):
        deep = _too_deep(layout, data, 0, len(data), limits.MAX_DEPTH)
        cause = limits.TOO_DEEP if deep else "the data is truncated or corrupt"
        raise InvalidProtocolBufferException(
            f"cannot parse {layout.full_name}: {cause}"
        ) from None
    return _restore(message, cuts) if cuts else message


def _check_unknown_groups(message: Message) -> None:
    """Pure Python takes a group as closed if its last bytes look like the end tag."""
    if any(each.wire_type == wire.GROUP for each in unknown_records(message._base)):
        data = serialize(message._base)
        list(wire.scan(data, 0, len(data)))
    for field in message._layout.fields:
        for _, child in field.children(message):
            _check_unknown_groups(child)


def _cut(
    layout: Layout, data: Bytes, start: int, end: int, depth: int
) -> tuple[Rope, list[_Cut]]:
    """The skeleton of one message, and its cuts. With no cuts, use the input."""
    skeleton, cuts = Rope(), []
    view = memoryview(data)
    for field, item, run in _large_records(layout, data, start, end):
        content: memoryview | list[_Cut]
        if field.type is values.BYTES:
            body, content = Rope(_PLACEHOLDER), view[run.body : run.stop]
        elif field.child is not None and depth < limits.MAX_DEPTH:
            body, content = _cut(field.child, data, run.body, run.stop, depth + 1)
        else:
            continue
        if len(content):
            skeleton.add(read_now(data, start, run.start))
            skeleton.add_record(run.tag, body)
            cuts.append(_Cut(field, item, content))
            start = run.stop
    if cuts:
        skeleton.add(read_now(data, start, end))
    return skeleton, cuts


def _large_records(
    layout: Layout, data: Bytes, start: int, end: int
) -> list[tuple[Field, int, wire.Run]]:
    """The large records that no other record affects, each with its list index."""
    large = limits.large_size
    budget = _FREE_RUNS + (end - start) // _BYTES_PER_RUN
    seen: Counter[int] = Counter()
    found = []
    try:
        for steps, run in enumerate(wire.scan(data, start, end, large, strict=True)):
            if steps > budget:
                return []
            if run.records == 1 and run.stop - run.body >= large:
                passed_over(data, run.start, run.stop)
                field = layout.by_tag.get(run.tag)
                if field and run.tag & 7 == wire.LENGTH and field.shares_items:
                    found.append((field, seen[run.tag], run))
            seen[run.tag] += run.records
    except wire.Malformed:
        return []
    return [
        (field, item, run)
        for field, item, run in found
        if field.repeated
        or (seen[run.tag] == 1 and not any(seen[r.tag] for r in field.rivals))
    ]


def _restore(message: Message, cuts: list[_Cut]) -> Message:
    builder = message._layout.builder(message)
    for field, item, content in cuts:
        if isinstance(content, list):
            field.replace(builder, item, _restore(field.item(message, item), content))
        else:
            field.replace(builder, item, content)
    restored: Message = builder.buildPartial()
    return restored


def _too_deep(
    layout: Layout | None, data: Bytes, start: int, end: int, room: int
) -> bool:
    """Whether nesting explains a failure. Not every back end says so itself."""
    if room < 0:
        return True
    try:
        # A level takes two bytes at least, so shorter records cannot be the cause.
        for run in wire.scan(data, start, end, large=2 * room):
            field = layout.by_tag.get(run.tag) if layout else None
            child = field.child if field else None
            nests = child is not None or run.tag & 7 == wire.GROUP
            if nests and run.records == 1 and run.stop - run.body >= 2 * room:
                if _too_deep(child, data, run.body, run.stop, room - 1):
                    return True
    except wire.Malformed as fault:
        return isinstance(fault, wire.GroupsTooDeep)
    return False
