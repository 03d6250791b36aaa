"""Reads and writes one field's value in the state. Every field inherits from these."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from ..backend import Raw
from .builders import Draft, touch
from .messages import S, State, detached, memo, original

T = TypeVar("T")


class FieldAccess:
    key: str
    """The field's name in the values, and in the base."""
    default: Any = None
    """What a cleared field reads as."""
    levels = 1
    """How much deeper than the owner its messages lie on the wire."""

    def stored(self, source: State) -> Any:
        values = source._values
        if self.key not in values:
            return getattr(source._base, self.key)
        value = values[self.key]
        return self.default if value is None else value

    unwrapped = stored
    """Like `stored`, but no subclass wraps a parsed value in a message or a list."""

    def public(self, source: State) -> Any:
        """What the field's property gives."""
        raise NotImplementedError

    def frozen(self, source: State) -> Any:
        """The stored value, in a form that never changes."""
        return self.stored(source)

    def edited(self, source: State) -> Any:
        """The value that is kept beside the base, or None."""
        return source._values.get(self.key)

    def is_parsed(self, source: State) -> bool:
        """Whether the base has the say on this field."""
        return self.key not in source._values

    def is_set(self, source: State) -> bool:
        if self.key in source._values:
            return source._values[self.key] is not None
        present: bool = source._base.HasField(self.key)
        return present

    def store(self, builder: S, value: object) -> S:
        if builder.__built__ is not None:
            touch(builder)
        builder._values[self.key] = value
        return builder

    def store_live(self, builder: Any, value: State | Draft) -> None:
        self.store(builder, value).__live__ = True

    def fold(self, base: Raw, stored: Any) -> bool:
        """Copy a value into a new base, unless it is large or no base can hold it."""
        return False

    def keep(self, message: State, stored: object) -> None:
        """Give a message that is being constructed a value that was not folded."""
        message._values = message._values | {self.key: stored}

    def adopt(self, builder: State, message: S) -> S:
        """The form in which a builder may hold a message."""
        arena = message.__details__.arena
        if arena is None or arena is builder.__details__.arena:
            return message
        return detached(message)

    def detached(self, stored: Any, copy: State) -> Any:
        """A stored value, freed of the old arena. `copy` is the owner's new base."""
        return stored


class WrappingAccess(FieldAccess):
    """For a list, a map or a child, whose parsed value is wrapped only once."""

    cls: Any
    """The class of its messages."""
    cache = ""
    """The slot in which a generated class keeps what the field's property gave."""
    caching_class: type | None = None
    """That class, unless it has no such slot."""

    def stored(self, source: State) -> Any:
        values = source._values
        if self.key in values:
            value = values[self.key]
            return self.default if value is None else value
        return self.once(source, self.key, self.parsed)

    def once(self, source: State, name: object, make: Callable[[State], T]) -> T:
        """What `make` gives for the parsed original, made once for all versions."""
        parsed = original(source)
        if name not in (known := memo(parsed)):
            known[name] = make(parsed)
        value: T = known[name]
        return value

    def parsed(self, message: State) -> Any:
        """The stored value, in a message that is only a base."""
        raise NotImplementedError

    def read(self, source: State) -> Any:
        """What the property calls while its slot is empty, as a builder's always is."""
        value = self.public(source)
        # A default message caches nothing: the whole process shares it, and `heapq`
        # can write to any list.
        if type(source) is self.caching_class and source is not source._layout.default:
            setattr(source, self.cache, value)
        return value

    def cached(self, message: State) -> Any:
        return getattr(message, self.cache, None)


class CollectionAccess(WrappingAccess):
    """For a list or a map."""

    def count(self, source: State) -> int:
        return len(self.unwrapped(source))

    def has(self, source: State) -> bool:
        return len(self.unwrapped(source)) > 0
