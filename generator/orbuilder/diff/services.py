"""Judges what a change to a service does to its calls.

A call goes by the full names of its service and method, and carries two messages.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..model.nodes import Method, Service, Shape, ValueType
from ..model.types import TypeRef
from .changes import Reason
from .judge import Judge
from .matching import Matching
from .side import Side

_UNANSWERED = "old clients' calls fail as unimplemented"


def of_service(old: Service | None, new: Service | None) -> Iterator[Reason]:
    if old and not new:
        yield Reason(_UNANSWERED, breaks_wire=True)
    elif old and new and old.full_name != new.full_name:
        yield Reason(f"is now {new.full_name}: {_UNANSWERED}", breaks_wire=True)


def of_method(
    matching: Matching, judges: Sequence[Judge], old: Method | None, new: Method | None
) -> Iterator[Reason]:
    if old and not new:
        yield Reason(_UNANSWERED, breaks_wire=True)
    if not (old and new):
        return
    for part, (was, streamed), (now, streams) in zip(
        ("request", "response"), _parts(old), _parts(new), strict=True
    ):
        if streamed != streams:
            state = "now" if streams else "no longer"
            yield Reason(f"its {part} is {state} a stream", breaks_wire=True)
        for judge in judges:
            for reason in judge.shape(_one(was, matching.old), _one(now, matching.new)):
                yield reason._replace(text=f"{part}: {reason.text}")
    before, after = matching.old.idempotency(old), matching.new.idempotency(new)
    if before != after:
        yield Reason(f"idempotency_level changes from {before} to {after}")


def _parts(method: Method) -> list[tuple[TypeRef, bool]]:
    return [
        (method.request, method.client_streaming),
        (method.response, method.server_streaming),
    ]


def _one(ref: TypeRef, side: Side) -> Shape:
    """That of a field which holds one such message."""
    message = side.messages[ref]
    return Shape(ValueType("message", ref, ref, message.full_name, message.builder))
