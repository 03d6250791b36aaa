"""Copies a message through its encoding, for `pickle` and `copy.deepcopy`."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from .. import registry, state
from ..binary import encoding
from ..errors import InvalidProtocolBufferException
from ..state import S, State
from . import parsing

Names: TypeAlias = Sequence[tuple[str, str]]
"""The module and the name of each of some extensions."""


def extensions_in(message: State) -> Names:
    """Those that are set, at any depth."""
    if not (message._values and message._layout.has_extensions):
        return []
    fields = (f for each in _with_values(message) for f in each._layout.present(each))
    return sorted({field.extension for field in fields if field.extension})


def _with_values(message: State) -> Iterator[State]:
    """The message and those below it, as far as they keep values beside a base."""
    if message._values:
        yield message
        for field in message._layout.present(message):
            for _, child in () if field.is_parsed(message) else field.children(message):
                yield from _with_values(child)


def restored(cls: type[S], data: bytes, extensions: Names) -> S:
    """A pickled message. It may have extensions that its package does not know."""
    if not cls._layout.has_extensions:
        return parsing.parse(cls, data, None)
    named, every = registry.restored(extensions, True), registry.ExtensionRegistry()
    every._slots = cls._layout.file.known_extensions()._slots | named._slots
    try:
        return parsing.parse(cls, data, every)
    except InvalidProtocolBufferException:
        # An unknown field has the number of an extension, but not its form.
        return parsing.parse(cls, data, named)


def independent(message: S) -> S:
    """An equal message that keeps no larger one, and no larger input, in memory.

    Large bytes values are copied only if they are the lesser part of that input.
    """
    rope = encoding.encode(message)
    views = [chunk for chunk in rope.chunks if type(chunk) is memoryview]
    inputs = {id(view.obj): memoryview(view.obj).nbytes for view in views}
    notes = map(state.note_of, _with_values(message))
    if 2 * sum(map(len, views)) <= sum(inputs.values()) and not any(notes):
        known = registry.restored(extensions_in(message), True)
        # A parser may take an unknown field that was set by hand for a known one.
        with contextlib.suppress(InvalidProtocolBufferException):
            copy = parsing.parse(type(message), rope.join(), known)
            if not message._values or copy == message:
                return copy
    return state.detached(message)
