"""What a builder holds, and how it knows that its last snapshot is out of date."""

from __future__ import annotations

import weakref
from typing import Any

from ..limits import MAX_DEPTH
from .folding import fold
from .messages import (
    NO_DETAILS,
    State,
    Values,
    detached,
    details_of_parts,
    details_of_versions,
    new,
    too_deep,
)


class BuilderState(State):
    __slots__ = ("__built__", "__live__", "__parent__")

    __built__: State | None
    """The last snapshot, until the next edit here or below. It may share `_values`."""
    __live__: bool
    """Whether a value may be a child builder or a `Draft`."""
    __parent__: ParentLink | None


def start(builder: BuilderState, message: State, parent: ParentLink | None) -> None:
    """Give a builder the values of a message."""
    builder._base = message._base
    builder._values = message._values or {}
    builder.__details__ = details_of_versions(message)
    builder.__live__ = False
    builder.__built__ = message
    builder.__parent__ = parent


class ParentLink:
    """Leads from child builders to their parent, without keeping it alive."""

    __slots__ = ("builder",)

    builder: weakref.ref[Any]

    def child_changed(self) -> None:
        """Lets a `Draft` note which of its parts it must freeze again."""


class Draft:
    """A list or map that one builder owns, and may still change."""

    def freeze(self, depth: int) -> object:
        """The items as they are now, with a message for each child builder."""
        raise NotImplementedError


def restart(builder: BuilderState, message: State) -> None:
    """Replace all of a builder's values, and leave it attached to its parent."""
    touch(builder)
    start(builder, detached(message), builder.__parent__)


def open_child(message: State, parent: ParentLink) -> Any:
    """A live builder in the place of a message."""
    start(child := new(message._layout.builder), message, parent)
    return child


def open_parsed(bases: list[Any], cls: type[Any], parent: ParentLink) -> list[Any]:
    """Live builders for items of the parent's base, of which no message was made."""
    owner: Any = parent.builder()
    details, children = details_of_parts(owner), []
    for base in bases:
        children.append(child := new(cls))
        child._base = base
        child._values = {}
        child.__details__ = details
        child.__live__ = False
        child.__built__ = None
        child.__parent__ = parent
    return children


def is_blank(builder: State) -> bool:
    return not builder._values and builder._base is builder._layout.empty


def touch(builder: Any) -> None:
    """Before an edit: let go of the snapshots that it outdates, here and above."""
    while builder is not None and builder.__built__ is not None:
        builder.__built__ = None
        builder._values = builder._values.copy()
        if (parent := builder.__parent__) is None:
            return
        parent.child_changed()
        builder = parent.builder()


def snapshot(builder: BuilderState, depth: int = 0) -> Any:
    """The builder's message. Only what changed since the last one is made anew."""
    if (message := builder.__built__) is None:
        if depth > MAX_DEPTH:
            raise too_deep("build", builder)
        layout, values = builder._layout, builder._values
        if builder.__live__:
            values = _frozen_values(builder, depth)
        base, details = builder._base, builder.__details__
        if base is layout.empty:
            details = NO_DETAILS
            values = fold(layout, values, base := layout.raw())
        message = new(layout.message)
        message.__hold__(base, values, details)
        builder.__built__ = message
    return message


def _frozen_values(builder: BuilderState, depth: int) -> Values:
    values = builder._values.copy()
    for key, value in values.items():
        if isinstance(value, Draft):
            values[key] = value.freeze(depth + 1)
        elif isinstance(value, BuilderState):
            values[key] = snapshot(value, depth + builder._layout.by_key[key].levels)
    return values
