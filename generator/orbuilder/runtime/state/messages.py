"""What a message holds, and how one is made."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Final, NamedTuple, TypeAlias, TypeVar

from .. import limits
from ..backend import Raw
from ..errors import LimitExceededError

if TYPE_CHECKING:
    from ..schema.layout import Layout

S = TypeVar("S", bound="State")

Values: TypeAlias = dict[str, Any]
"""What is kept beside a base, by each field's key. None stands for a cleared field."""

ONLY_BASE: Final[Values] = {}
"""The values of a message that is just its base. No builder has this dict."""

UNKNOWN: Final = "?"
"""The key of a message's unknown fields, stored as pieces of their encoding."""

NOTE: Final = "!"
"""The key of what `pin` was given."""

new: Final = object.__new__


class Arena(NamedTuple):
    """A large back-end message, all of whose memory stays while any part of it does."""

    root: Raw
    size: int


class Details:
    """What is rarely needed of a message. Many share one, so it is never changed."""

    __slots__ = ("arena", "memo", "original")  # `dataclasses` is slow to import.

    def __init__(
        self,
        arena: Arena | None = None,
        original: State | None = None,
        memo: dict[object, Any] | None = None,
    ) -> None:
        self.arena = arena
        """Where the base lies. A message holds no small part of any other arena."""
        self.original = original
        """For an edited message, the one that is its base alone. See `original`."""
        self.memo = memo
        """See `memo`. Details that have one belong to a single message."""


NO_DETAILS: Final = Details()


class State:
    # No schema can give a member one of these names.
    __slots__ = ("__details__", "__weakref__", "_base", "_values")

    if TYPE_CHECKING:
        _layout: ClassVar[Layout]

    _base: Raw
    """The back end's message. Only a constructor writes to it."""
    _values: Values
    """The edits over the base, and the values that are too large to copy into it."""
    __details__: Details
    __built__: State | None = None
    """Only a builder ever has one."""

    def __hold__(self, base: Raw, values: Values, details: Details) -> None:
        """Fill the slots of a new message.

        A generated class repeats this, to empty those in which it keeps its lists and
        children too, and because Python is quickest where a line meets only one class.
        """
        self._base, self._values, self.__details__ = base, values, details

    def _begin(self) -> None:
        """A constructor calls this first, and then assigns its arguments."""
        self.__hold__(self._layout.raw(), ONLY_BASE, NO_DETAILS)


parts: Callable[[State], tuple[Raw, Values]] = operator.attrgetter("_base", "_values")
"""A message's base and its values, both only to be read."""

layout_of: Callable[[State | type[State]], Layout] = operator.attrgetter("_layout")


def wrap(
    cls: type[S], base: Raw, details: Details = NO_DETAILS, values: Values = ONLY_BASE
) -> S:
    """A new message. Nobody may change the base or the values afterwards."""
    message = new(cls)
    message.__hold__(base, values, details)
    return message


def wrap_all(cls: type[S], details: Details, bases: Iterable[Raw]) -> list[S]:
    messages, hold = [], cls.__hold__
    for base in bases:
        hold(message := new(cls), base, ONLY_BASE, details)
        messages.append(message)
    return messages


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
    if message._values is ONLY_BASE:
        return Details(details.arena, message)
    if details.original is None or details.memo is not None:
        return Details(details.arena, original(message))
    return details


def original(source: State) -> State:
    """The message that is the base alone.

    It keeps what has been read of the base for all versions, so that they share their
    children although none of them refers to another.
    """
    if source._values is ONLY_BASE:
        return source
    was, layout = source.__details__, source._layout
    if was.original is not None:
        return was.original
    if source._base is layout.empty:
        default: State = layout.default
        return default
    alone: State = wrap(layout.message, source._base, details_of_parts(source))
    source.__details__ = Details(was.arena, alone, was.memo)
    return alone


def memo(message: State) -> dict[object, Any]:
    """What has been worked out about a message. Threads may race to add the same."""
    was = message.__details__
    if (found := was.memo) is None:
        found = {}
        message.__details__ = Details(was.arena, was.original, found)
    return found


def pin(message: State, note: object) -> None:
    """Give a message that nobody holds yet a note, which is no part of its value.

    Its edits have the note too. As it has values, no parent copies it into its base.
    """
    message._values = message._values | {NOTE: (note,)}


def note_of(source: State) -> object:
    (note,) = source._values.get(NOTE, (None,))
    return note


def small_encoding(message: State) -> bytes | None:
    """The encoding, with its maps in any order, if it is a small base and no more."""
    if message._values or (was := message.__details__).arena is not None:
        return None
    data: bytes = message._base.SerializePartialToString()
    if len(data) < limits.large_size:
        return data
    # A constructor does not measure what it makes, so this is the first news of it.
    arena = Arena(message._base, len(data))
    message.__details__ = Details(arena, was.original, was.memo)
    return None


def detached(message: S) -> S:
    """The message or, if it is a small part of a large arena, a copy outside it."""
    arena = message.__details__.arena
    if arena is None or arena.root is message._base:
        return message
    layout = message._layout
    if detached not in (known := memo(original(message))):
        data = message._base.SerializePartialToString()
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
    details = Details(copy.__details__.arena, copy)
    return wrap(type(message), copy._base, details, values)


def too_deep(verb: str, source: State) -> LimitExceededError:
    name = source._layout.full_name
    return LimitExceededError(f"cannot {verb} {name}: {limits.TOO_DEEP}")
