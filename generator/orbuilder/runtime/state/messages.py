"""What a message holds, and how one is made."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Final, NamedTuple, TypeVar

from .. import limits
from ..backend import Raw, serialize
from ..errors import LimitExceededError

S = TypeVar("S", bound="State")

AS_PARSED: Final[dict[str, Any]] = {}
"""The values of a message that is just what was parsed. No builder has this dict."""

UNKNOWN: Final = "?"
"""The key of a message's unknown fields, stored as pieces of their encoding."""

new: Final = object.__new__


class Arena(NamedTuple):
    """A large parsed message, all of whose memory stays while any part of it does."""

    root: Raw
    size: int


@dataclass(slots=True, eq=False)
class Details:
    """What is rarely needed of a message. Many share one, so it is never changed."""

    arena: Arena | None = None
    """Where the base lies. A message holds no small part of any other arena."""
    height: int = 0
    """At least the depth of the messages in `_values`. A base counts as one level, as
    measuring it would mean walking it. So no message is deeper than twice the limit,
    and any walk can simply recurse."""
    original: State | None = None
    """For an edited message, the one that is its base alone. See `original`."""
    memo: dict[Any, Any] | None = None
    """See `memo`. Details that have one belong to a single message."""


NO_DETAILS: Final = Details()


class State:
    # No schema can give a member one of these names.
    __slots__ = ("__details__", "__weakref__", "_base", "_values")

    _layout: ClassVar[Any]

    _base: Raw
    """A parsed back-end message, or the empty one."""
    _values: dict[str, Any]
    """The fields set since, by key. They hide those of the base; None is cleared."""
    __details__: Details
    __built__: State | None = None
    """Only a builder ever has one. A message is edited only while it is constructed."""

    def __clear_cache__(self) -> None:
        """Empty the slots in which a generated class keeps its lists and children."""

    def _begin(self, values: dict[str, Any] | None = None) -> None:
        """A constructor calls this first, and then assigns its arguments."""
        self._base = self._layout.empty
        self._values = {} if values is None else values
        self.__details__ = NO_DETAILS
        self.__clear_cache__()


parts: Callable[[Any], tuple[Raw, dict[str, Any]]] = operator.attrgetter(
    "_base", "_values"
)
"""A message's base and its values, both only to be read."""

layout_of: Callable[[Any], Any] = operator.attrgetter("_layout")


def wrap(
    cls: type[S],
    base: Raw,
    details: Details = NO_DETAILS,
    values: dict[str, Any] = AS_PARSED,
) -> S:
    """A new message. Nobody may change the base or the values afterwards."""
    message = new(cls)
    message._base = base
    message._values = values
    message.__details__ = details
    message.__clear_cache__()
    return message


def wrap_root(cls: type[S], base: Raw, size: int) -> S:
    """The message of what the back end has just parsed from `size` bytes."""
    is_large = size >= limits.large_size
    return wrap(cls, base, Details(Arena(base, size)) if is_large else NO_DETAILS)


def details_of_parts(source: State) -> Details:
    """The details for the messages that lie inside the base."""
    arena = source.__details__.arena
    return NO_DETAILS if arena is None else Details(arena)


def details_of_versions(message: State) -> Details:
    """The details for the messages that are made by editing this one."""
    details = message.__details__
    if not message._values and message._base is not message._layout.empty:
        return Details(details.arena, 0, details.original or message)
    if details.memo is None:
        return details
    return Details(details.arena, details.height, details.original)


def set_height(target: State, height: int) -> None:
    was = target.__details__
    target.__details__ = Details(was.arena, height, was.original, was.memo)


def original(source: State) -> State:
    """The message that is the base alone.

    It keeps what has been read of the base for all versions, so that they share their
    children although none of them refers to another.
    """
    was, layout = source.__details__, source._layout
    if was.original is not None:
        return was.original
    if source._base is layout.empty:
        default: State = layout.default
        return default
    if not source._values and type(source) is layout.message:
        return source
    parsed: State = wrap(layout.message, source._base, details_of_parts(source))
    source.__details__ = Details(was.arena, was.height, parsed, was.memo)
    return parsed


def unfinished_copy(message: S) -> S:
    """A copy to which a constructor's arguments may still be assigned."""
    details = details_of_versions(message)
    return wrap(type(message), message._base, details, message._values.copy())


def memo(message: State) -> dict[Any, Any]:
    """What has been worked out about a message. Threads may race to add the same."""
    was = message.__details__
    if (found := was.memo) is None:
        found = {}
        message.__details__ = Details(was.arena, was.height, was.original, found)
    return found


def detached(message: S) -> S:
    """The message or, if it is a small part of a large arena, a copy outside it."""
    arena = message.__details__.arena
    if arena is None or arena.root is message._base:
        return message
    layout = message._layout
    if detached not in (known := memo(original(message))):
        data = serialize(message._base)
        is_small = 2 * len(data) < arena.size
        base = layout.raw.FromString(data) if is_small else None
        known[detached] = is_small and wrap_root(layout.message, base, len(data))
    copy: S = known[detached]
    if not copy or not message._values:
        return copy or message
    fields = layout.by_key
    values = {
        key: fields[key].detached(value, copy) if value and key in fields else value
        for key, value in message._values.items()
    }
    details = Details(copy.__details__.arena, message.__details__.height, copy)
    return wrap(type(message), copy._base, details, values)


_height_of: Callable[[Any], int] = operator.attrgetter("__details__.height")


def tallest(messages: Iterable[State]) -> int:
    return max(map(_height_of, messages), default=0)


def check_height(message: State) -> None:
    if message.__details__.height > limits.MAX_DEPTH:
        # Heights only grow, so this one may count a child that has been removed.
        if not _fits(message, limits.MAX_DEPTH):
            raise too_deep("build", message)
        set_height(message, limits.MAX_DEPTH)


def _fits(message: State, room: int) -> bool:
    if message.__details__.height <= room or room < 0:
        return room >= 0
    for field in message._layout.present(message):
        if field.child is not None and field.levels and not room:
            return False
        for _, child in field.children(message):
            if not _fits(child, room - field.levels):
                return False
    return True


def too_deep(verb: str, source: State) -> LimitExceededError:
    name = source._layout.full_name
    return LimitExceededError(f"cannot {verb} {name}: {limits.TOO_DEEP}")


def is_only(message: object, base: Raw) -> bool:
    """Whether it is a message of that very base, with no edits."""
    return isinstance(message, State) and message._base is base and not message._values
