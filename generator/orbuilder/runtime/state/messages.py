"""What a message holds, and how one is made."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import Any, ClassVar, Final, NamedTuple, TypeVar

from .. import limits
from ..backend import Raw, serialize
from ..errors import LimitExceededError

S = TypeVar("S", bound="State")

NO_VALUES: Final[dict[str, Any]] = {}

new: Final = object.__new__


class Arena(NamedTuple):
    """A large parsed message, all of whose memory stays while any part of it does."""

    root: Raw
    size: int


class State:
    # No schema can give a member a name in double underscores, or one of the others.
    __slots__ = (
        *("_base", "_values", "_height", "__parsed__", "__arena__", "__weakref__"),
        *("_hash", "_flat", "__memo__"),
    )

    _layout: ClassVar[Any]

    _base: Raw
    """A parsed back-end message, or the empty one."""
    _values: dict[str, Any]
    """The fields set since, by key. They hide those of the base; None is cleared."""
    _height: int
    """At least the depth of the messages in `_values`. A base counts as one level, as
    measuring it would mean walking it. So no message is deeper than twice the limit,
    and any walk can simply recurse."""
    __parsed__: State | None
    """The message that is the base alone, unless this is it or none was needed yet. It
    keeps what is read of the base for all versions, none of which refers to another."""
    __arena__: Arena | None
    """Where the base lies. A message holds no small part of any other arena."""
    _hash: int | None
    _flat: dict[str, Any] | None
    """Arguments with which the back end's constructor makes the same, if ours knew."""
    __memo__: dict[Any, Any] | None
    __live__: bool
    """A value may be a child builder or a `Draft`."""
    __built__: State | None
    """The last snapshot, until the next edit here or below. It may share `_values`."""
    __watch__: Any

    def __forget__(self) -> None:
        """Empty the slots in which a generated class keeps its lists and children."""

    def _begin(self, plain: dict[str, Any] | None = None) -> None:
        """A constructor gives its plain arguments, and then assigns the others."""
        self.__parsed__ = default = self._layout.default
        self._base = default._base
        self._values = {} if plain is None else plain
        self._flat = plain
        self._height = 0
        self._hash = self.__memo__ = self.__arena__ = None
        self.__forget__()


# A builder's three lie where a message has its own, which keeps a graph's nodes small.
for _pair in {
    "__built__": "_hash",
    "__live__": "_flat",
    "__watch__": "__memo__",
}.items():
    setattr(State, _pair[0], vars(State)[_pair[1]])

parts: Callable[[Any], tuple[Raw, dict[str, Any]]] = operator.attrgetter(
    "_base", "_values"
)
"""A message's base and its values, both only to be read."""

flat_of: Callable[[Any], dict[str, Any] | None] = operator.attrgetter("_flat")

layout_of: Callable[[Any], Any] = operator.attrgetter("_layout")


def wrap(cls: type[S], base: Raw, arena: Arena | None = None) -> S:
    """The message of a back-end one, which nobody may change afterwards."""
    message = new(cls)
    message._base = base
    message._values = NO_VALUES
    message._height = 0
    message.__arena__ = arena
    message._hash = message._flat = message.__memo__ = message.__parsed__ = None
    message.__forget__()
    return message


def derive(cls: type[S], source: State, values: dict[str, Any], height: int) -> S:
    """A message with these values, on the base of a builder or of another message."""
    message = new(cls)
    message._base = source._base
    message._values = values
    message._height = height
    message.__parsed__ = source.__parsed__
    message.__arena__ = source.__arena__
    message._hash = message._flat = message.__memo__ = None
    message.__forget__()
    return message


def original(source: State) -> State:
    """The message that keeps what has been read of the base."""
    is_bare = not source._values and type(source) is source._layout.message
    if source.__parsed__ is None and not is_bare:
        source.__parsed__ = wrap(source._layout.message, source._base, source.__arena__)
    return source.__parsed__ or source


def unfinished_copy(message: S) -> S:
    """A copy to which a constructor's arguments may still be assigned."""
    copy = derive(type(message), message, message._values.copy(), message._height)
    copy.__parsed__ = original(message)
    return copy


def memo(message: State) -> dict[Any, Any]:
    """What has been worked out about a message. Threads may race to add the same."""
    if (found := message.__memo__) is None:
        found = message.__memo__ = {}
    return found


def kept_hash(message: S, digest: Callable[[S], int]) -> int:
    if (found := message._hash) is None:
        found = message._hash = digest(message)
    return found


def detached(message: S) -> S:
    """The message or, if it is a small part of a large arena, a copy outside it."""
    arena = message.__arena__
    if arena is None or arena.root is message._base:
        return message
    parsed = original(message)
    if Arena not in (known := memo(parsed)):
        data, layout = serialize(parsed._base), message._layout
        known[Arena] = None
        if 2 * len(data) < arena.size:
            base = layout.raw.FromString(data)
            known[Arena] = wrap(type(parsed), base, arena_of(base, len(data)))
    copy: S | None = known[Arena]
    if copy is None or not message._values:
        return copy or message
    slots = message._layout.by_key
    values = {
        key: slots[key].detached(value, copy._base) if value and key in slots else value
        for key, value in message._values.items()
    }
    edited = derive(type(message), copy, values, message._height)
    edited.__parsed__ = copy
    return edited


def arena_of(root: Raw, size: int) -> Arena | None:
    return Arena(root, size) if size >= limits.large_size else None


def tallest(messages: Iterable[State]) -> int:
    height: int = max(map(operator.attrgetter("_height"), messages), default=-2)
    return height


def check_height(message: State) -> None:
    if message._height > limits.MAX_DEPTH:
        # Heights only grow, so this one may count a child that has been removed.
        if not _fits(message, limits.MAX_DEPTH):
            raise too_deep("build", message)
        message._height = limits.MAX_DEPTH


def _fits(message: State, room: int) -> bool:
    if message._height <= room or room < 0:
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
