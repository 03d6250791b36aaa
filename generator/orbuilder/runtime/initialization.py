"""Finds required fields that are not set."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from .errors import UninitializedMessageException

if TYPE_CHECKING:
    from .message import Message


def missing(message: Message, prefix: str = "") -> Iterator[str]:
    layout = message._layout
    if not layout.can_be_partial:
        return
    if not message._values and message._base.IsInitialized():
        return
    for field in layout.declared:
        if field.required and not field.has(message):
            yield prefix + field.name
    for field in layout.present(message):
        if field.child is not None and field.child.can_be_partial:
            for position, (_, child) in enumerate(field.children(message)):
                yield from missing(child, prefix + field.path(position))


def require(message: Message) -> None:
    paths = list(missing(message))
    if paths:
        raise UninitializedMessageException(paths)
