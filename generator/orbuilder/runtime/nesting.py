"""Freezes a tree of builders, and keeps built messages within the depth limit.

A parsed message counts as one level, since measuring it would mean walking it. So no
message is deeper than twice the limit, and every other walk can simply recurse.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .errors import LimitExceededError
from .limits import MAX_DEPTH, TOO_DEEP

if TYPE_CHECKING:
    from .message import Message
    from .reader import MessageOrBuilder


class Live:
    """Marks a value that its builder may still change, as a list or dict may be."""

    __slots__ = ()


_LIVE = (list, dict, Live)


def frozen_values(source: MessageOrBuilder, depth: int) -> dict[str, Any]:
    """A copy of the source's values that shares only what is immutable."""
    if depth > MAX_DEPTH:
        raise too_deep("build", source)
    values = source._values.copy()
    for key, value in values.items():
        if isinstance(value, _LIVE):
            values[key] = source._layout.by_key[key].freeze(source, value, depth)
    return values


def check_height(message: Message) -> None:
    if message._height > MAX_DEPTH:
        # Heights only grow, so this one may count a child that has been removed.
        if not _fits(message, MAX_DEPTH):
            raise too_deep("build", message)
        message._height = MAX_DEPTH


def _fits(message: Message, room: int) -> bool:
    if message._height <= room or room < 0:
        return room >= 0
    for field in message._layout.present(message):
        if field.child is not None and field.levels and not room:
            return False
        for _, child in field.children(message):
            if not _fits(child, room - field.levels):
                return False
    return True


def too_deep(verb: str, source: MessageOrBuilder) -> LimitExceededError:
    return LimitExceededError(f"cannot {verb} {source._layout.full_name}: {TOO_DEEP}")
