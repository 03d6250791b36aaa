"""Reads and writes one key of the state. Every field is a slot."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from .. import limits
from ..backend import Raw
from .builders import Draft, touch
from .messages import (
    S,
    State,
    check_height,
    detached,
    memo,
    original,
    wrap,
)

T = TypeVar("T")


class Slot:
    """Reads and writes one key of the state. Every field is one."""

    key: str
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
    """A list's or map's value, which may be the back end's. It serves for counting."""

    def edited(self, source: State) -> Any:
        """The value set since parsing, or None."""
        return source._values.get(self.key)

    def is_parsed(self, source: State) -> bool:
        return self.key not in source._values

    def is_set(self, source: State) -> bool:
        if self.key in source._values:
            return source._values[self.key] is not None
        present: bool = source._base.HasField(self.key)
        return present

    def store(self, builder: S, value: Any) -> S:
        if builder.__built__ is not None:
            touch(builder)
        builder._values[self.key] = value
        return builder

    def store_live(self, builder: State, value: State | Draft) -> None:
        self.store(builder, value).__live__ = True

    def hold(self, builder: State, message: S) -> S:
        """The form in which the builder may hold a message, as it is about to."""
        if message._height + self.levels > builder._height:
            builder._height = message._height + self.levels
        arena = message.__arena__
        if arena is None or arena is builder.__arena__:
            return message
        return detached(message)

    def hold_all(self, builder: State, messages: Sequence[S]) -> Sequence[S]:
        for message in messages:
            if message.__arena__ is not None:
                return [self.hold(builder, message) for message in messages]
            if message._height >= builder._height:
                builder._height = message._height + 1
        return messages

    def flatten(self, message: State, flat: Any) -> None:
        """After a constructor stores a value: its flat form, or None if it has none."""
        if message._height > limits.MAX_DEPTH:
            check_height(message)
        if flat is None or message._flat is None:
            message._flat = None
        elif message._flat is message._values:
            message._flat = {**message._flat, self.key: flat}
        else:
            message._flat[self.key] = flat

    def hold_entry(self, builder: State) -> None:
        """Note that the builder holds a map's entry, which is a level on the wire."""
        builder._height = max(builder._height, 1)

    def detached(self, stored: Any, base: Raw) -> Any:
        """A stored value for a message that now has a copy of its base."""
        return stored


class KeptSlot(Slot):
    """A slot whose parsed value has to be wrapped or converted, once."""

    cls: Any
    """The class of its messages."""
    first_read: Callable[[Any], Any]
    """What the field's property calls while its slot is empty."""
    attribute = ""
    """The slot in which a generated class keeps what the field's property gives."""

    def stored(self, source: State) -> Any:
        values = source._values
        if self.key in values:
            value = values[self.key]
            return self.default if value is None else value
        return self.kept(source, self.key, self.parsed)

    def kept(self, source: State, name: str, make: Callable[[Any], T]) -> T:
        """What `make` gives for the parsed original, made once for all versions."""
        parsed = source.__parsed__ or original(source)
        if name not in (known := memo(parsed)):
            known[name] = make(parsed)
        value: T = known[name]
        return value

    def parsed(self, message: Any) -> Any:
        """The stored value, in a message that is only a base."""
        raise NotImplementedError

    def read(self, source: Any) -> Any:
        """What the field's property gives."""
        raise NotImplementedError

    def keep_in(self, attribute: str, builder: type) -> None:
        """Name the slot. On a builder, which keeps nothing, it reads the field."""
        self.attribute, self.first_read = attribute, self.read
        setattr(builder, self.attribute, property(self.read))

    def already_read(self, message: State) -> Any:
        return getattr(message, self.attribute, None)

    def wrapper(self, message: State) -> Callable[[Any], list[Any]]:
        """Makes the messages of some items of the base."""
        cls, arena = self.cls, message.__arena__
        return lambda bases: [wrap(cls, base, arena) for base in bases]

    def child_in(self, message: State) -> Any:
        if not message._base.HasField(self.key):
            return self.default
        return wrap(self.cls, getattr(message._base, self.key), message.__arena__)
