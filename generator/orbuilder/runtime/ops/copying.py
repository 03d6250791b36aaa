"""Copies a message through its encoding, for `pickle` and `copy.deepcopy`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from .. import registry, state
from ..binary import encoding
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
    known = None
    if extensions:
        known = registry.restored(extensions, True)
        if (own := parsing.registry_for(cls._layout, None)) is not None:
            known._slots = own._slots | known._slots
    return parsing.parse(cls, data, known)


def independent(message: S) -> S:
    """An equal message that keeps no larger one, and no larger input, in memory.

    Large bytes values are copied only if they are the lesser part of that input.
    """
    rope = encoding.encode(message)
    views = [chunk for chunk in rope.chunks if type(chunk) is memoryview]
    inputs = {id(view.obj): memoryview(view.obj).nbytes for view in views}
    notes = map(state.note_of, _with_values(message))
    if 2 * sum(map(len, views)) > sum(inputs.values()) or any(notes):
        return state.detached(message)
    known = registry.restored(extensions_in(message), True)
    return parsing.parse(type(message), rope.join(), known)
