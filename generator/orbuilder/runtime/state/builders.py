"""What a builder holds, and how it knows that its last snapshot is out of date."""

from __future__ import annotations

import weakref
from typing import Any

from .. import limits
from .messages import (
    NO_DETAILS,
    State,
    check_height,
    detached,
    details_of_parts,
    details_of_versions,
    new,
    set_height,
    too_deep,
    wrap,
)


class BuilderState(State):
    __slots__ = ("__built__", "__live__", "__parent__")

    __built__: State | None
    """The last snapshot, until the next edit here or below. It may share `_values`."""
    __live__: bool
    """Whether a value may be a child builder or a `Draft`."""
    __parent__: ParentLink | None


class ParentLink:
    """Leads from child builders to their parent, without keeping it alive."""

    __slots__ = ("builder",)

    def __init__(self, builder: weakref.ref[Any]) -> None:
        self.builder = builder

    def child_changed(self) -> None:
        """Lets a `Draft` note which of its parts it must freeze again."""


class Draft:
    """A list or map that one builder owns, and may still change."""

    levels = 1
    """How much deeper than the builder its messages lie on the wire."""
    height = -2
    """The greatest height of a child builder's snapshot. With none, it adds nothing."""

    def freeze(self, depth: int) -> Any:
        """The items as they are now, with a message for each child builder."""
        raise NotImplementedError


def start(
    builder: BuilderState, message: State | None, parent: ParentLink | None = None
) -> None:
    """Give a builder the values of a message, or none."""
    if message is None:
        builder._base = builder._layout.empty
        builder._values = {}
        builder.__details__ = NO_DETAILS
    else:
        builder._base = message._base
        builder._values = message._values or {}
        builder.__details__ = details_of_versions(message)
    builder.__live__ = False
    builder.__built__ = message
    builder.__parent__ = parent


def restart(builder: Any, message: State) -> None:
    """Replace all of a builder's values, and leave it attached to its parent."""
    touch(builder)
    start(builder, detached(message), builder.__parent__)


def open_child(message: State, parent: ParentLink) -> Any:
    """A live builder in the place of a message."""
    child = new(message._layout.builder)
    start(child, message, parent)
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


def relink(child: BuilderState, parent: ParentLink) -> None:
    child.__parent__ = parent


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
    if (message := builder.__built__) is not None:
        return message
    values = _frozen_values(builder, depth) if builder.__live__ else builder._values
    details = builder.__details__
    message = wrap(builder._layout.message, builder._base, details, values)
    if details.height > limits.MAX_DEPTH:
        check_height(message)
        set_height(builder, limits.MAX_DEPTH)
    builder.__built__ = message
    return message


def _frozen_values(builder: BuilderState, depth: int) -> dict[str, Any]:
    if depth > limits.MAX_DEPTH:
        raise too_deep("build", builder)
    values = builder._values.copy()
    for key, value in values.items():
        if isinstance(value, Draft):
            values[key] = value.freeze(depth + value.levels)
            height = value.height + value.levels
        elif isinstance(value, BuilderState):
            levels = builder._layout.by_key[key].levels
            values[key] = snapshot(value, depth + levels)
            height = value.__details__.height + levels
        else:
            continue
        if height > builder.__details__.height:
            set_height(builder, height)
    return values


def snapshots(items: list[Any], cls: type[Any], depth: int) -> list[Any]:
    """The items, with each that is of the builder class replaced by its message."""
    return [
        (item.__built__ or snapshot(item, depth)) if type(item) is cls else item
        for item in items
    ]
