"""Reports a change to `debug_redact`: without it, a secret reaches the logs."""

from __future__ import annotations

from collections.abc import Iterator

from ..model.nodes import Extension, Field, Shape
from .changes import Reason
from .matching import Matching
from .pairing import by_name_then_number

_EXPOSED = "loses debug_redact: its value is now printed"


def changed(
    matching: Matching, old: Field | Extension | None, new: Field | Extension | None
) -> Iterator[Reason]:
    if old is None or new is None:
        return
    if new.shape.redacted:
        if not old.shape.redacted:
            yield Reason("gains debug_redact: its value is no longer printed")
    elif old.shape.redacted:
        yield Reason(_EXPOSED)
    else:
        for name in _exposed_inside(matching, old.shape, new.shape):
            yield Reason(f"in place of {name}: {_EXPOSED}")


def _exposed_inside(matching: Matching, old: Shape, new: Shape) -> Iterator[str]:
    """The secrets of a message that another has replaced, which no pairing compares."""
    pending, seen = [(old.type.given, new.type.given)], set()
    for swap in pending:
        was, now = matching.old.messages.get(swap[0]), matching.new.messages.get(
            swap[1]
        )
        if (
            not (was and now)
            or swap in seen
            or matching.forward.get(was.ref) == now.ref
        ):
            continue
        seen.add(swap)
        for before, after in by_name_then_number(was.fields, now.fields).pairs:
            if after.shape.redacted:
                continue
            if before.shape.redacted:
                yield before.full_name
            else:
                pending.append((before.shape.type.given, after.shape.type.given))
