"""Finds required fields that are not set. No message is checked twice."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .. import state
from ..errors import UninitializedMessageException
from ..schema.layout import Field
from ..state import State


def is_complete(message: State) -> bool:
    layout = state.layout_of(message)
    if not layout.can_be_partial:
        return True
    if not state.parts(message)[1]:
        return _base_is_complete(message)
    if is_complete not in (known := state.memo(message)):
        known[is_complete] = _check(message)
    return bool(known[is_complete])


def _base_is_complete(message: State) -> bool:
    if _base_is_complete not in (known := state.memo(state.original(message))):
        known[_base_is_complete] = state.parts(message)[0].IsInitialized()
    return bool(known[_base_is_complete])


def _check(message: State) -> bool:
    layout, trusted = state.layout_of(message), _base_is_complete(message)
    if not all(field.has(message) for field in layout.fields if field.required):
        return False
    for field in layout.present(message):
        if field.child is None or not field.child.can_be_partial:
            continue
        if trusted and field.is_parsed(message):
            continue
        if field.repeated and not field.extension:
            if not _holds_only_complete(field, message, trusted):
                return False
        elif not is_complete(field.stored(message)):
            return False
    return True


def _holds_only_complete(field: Any, message: State, trusted: bool) -> bool:
    """`trusted` says that the base is complete, and so is whatever was parsed."""
    if field.key_type is not None:
        return not field.frozen(message).total(_is_incomplete)
    for chunk in field.chunks(message):
        if not (chunk.is_complete or trusted and chunk.is_parsed):
            if not all(map(is_complete, chunk.items())):
                return False
            chunk.is_complete = True
    return True


def _is_incomplete(message: State) -> bool:
    return not is_complete(message)


def missing(message: State, prefix: str = "") -> Iterator[str]:
    if is_complete(message):
        return
    layout = state.layout_of(message)
    for field in layout.declared:
        if field.required and not field.has(message):
            yield prefix + field.name
    for field in layout.present(message):
        for position, (_, child) in enumerate(field.children(message)):
            yield from missing(child, prefix + _path(field, position))


def _path(field: Field, position: int) -> str:
    if field.extension:
        return ""  # An extension's holder names the extension itself.
    if not field.repeated:
        return f"{field.name}."
    return f"{field.name}[{position}]." + ("value." if field.key_type else "")


def require(message: State) -> None:
    if not is_complete(message):
        raise UninitializedMessageException(list(missing(message)))
