"""Finds required fields that are not set. No message is checked twice."""

from __future__ import annotations

from collections.abc import Iterator

from .. import state
from ..errors import UninitializedMessageException
from ..held.drafts import Entries
from ..held.runs import Runs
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
        if type(items := field.edited(message)) is Runs:
            for run in items.runs:
                if not (run.complete or (trusted and run.is_parsed)):
                    if not all(map(is_complete, run.items())):
                        return False
                    run.complete = True
        elif type(items) is Entries:
            if not all(is_complete(items[k]) for k in [*items.unchecked] if k in items):
                return False
            items.unchecked.clear()
        elif not (trusted and field.is_parsed(message)):
            for _, child in field.children(message):
                if not is_complete(child):
                    return False
    return True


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
