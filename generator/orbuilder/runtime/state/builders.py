"""What a builder holds, and how it knows that its last snapshot is out of date."""

from __future__ import annotations

import weakref
from typing import Any

from .. import limits
from .messages import State, check_height, derive, detached, new, too_deep


class Watch:
    """Tells a builder that a live child of it has changed, without keeping it alive."""

    __slots__ = ("frozen", "parent")

    def __init__(self, parent: weakref.ref[State]) -> None:
        self.parent = parent
        self.frozen: Any = True
        """What the parent last made of its children, or None if it knows already."""

    def changed(self) -> None:
        pass


class Draft:
    """A list or map that one builder owns, and may still change."""

    __slots__ = ("height",)

    levels = 1
    height: int
    """At least that of each child builder's last snapshot, or -2 if there was none."""

    def freeze(self, depth: int) -> Any:
        raise NotImplementedError


def start(builder: State, message: State | None, watch: Watch | None = None) -> None:
    """Fill a builder that is new, or touched: with a message's values, or with none."""
    source: State = message or builder._layout.default
    builder._base = source._base
    builder._values = source._values if message else {}
    builder._height = source._height
    builder.__parsed__ = source.__parsed__ or (None if source._values else source)
    builder.__arena__ = source.__arena__
    builder.__live__ = False
    builder.__built__ = message
    builder.__watch__ = watch


def restart(builder: State, message: State) -> None:
    touch(builder)
    start(builder, detached(message), builder.__watch__)


def open_child(message: State, watch: Watch) -> Any:
    """A live builder in the place of a message."""
    child = new(message._layout.builder)
    start(child, message, watch)
    return child


def open_parsed(bases: list[Any], cls: type[State], watch: Watch) -> list[Any]:
    """Live builders for items of the parent's base, of which no message was made."""
    parent, children = watch.parent(), []
    arena = parent.__arena__ if parent else None
    for base in bases:
        children.append(child := new(cls))
        child._base = base
        child._values = {}
        child._height = 0
        child.__arena__ = arena
        child.__live__ = False
        child.__built__ = child.__parsed__ = None
        child.__watch__ = watch
    return children


def rewatch(child: State, watch: Watch) -> None:
    child.__watch__ = watch


def is_blank(builder: State) -> bool:
    return not builder._values and builder._base is builder._layout.empty


def touch(builder: State | None) -> None:
    """Before an edit: let go of the snapshots that it outdates, here and above."""
    while builder is not None and builder.__built__ is not None:
        builder.__built__ = None
        builder._values = builder._values.copy()
        watch = builder.__watch__
        if watch is None or watch.frozen is None:
            return
        watch.changed()
        builder = watch.parent()


def snapshot(builder: State, depth: int = 0) -> Any:
    """The builder's message. Only what changed since the last one is made anew."""
    if (message := builder.__built__) is not None:
        return message
    values, layout = builder._values, builder._layout
    if builder.__live__:
        if depth > limits.MAX_DEPTH:
            raise too_deep("build", builder)
        values = values.copy()
        for key, value in values.items():
            if isinstance(value, Draft):
                levels = value.levels
                values[key], height = value.freeze(depth + levels), value.height
            elif isinstance(value, State) and type(value) is value._layout.builder:
                levels = layout.by_key[key].levels
                values[key], height = snapshot(value, depth + levels), value._height
            else:
                continue
            builder._height = max(builder._height, height + levels)
    message = derive(layout.message, builder, values, builder._height)
    if message._height > limits.MAX_DEPTH:
        check_height(message)
        builder._height = message._height
    builder.__built__ = message
    return message


def snapshots(items: list[Any], cls: type[State], depth: int) -> list[Any]:
    """The items, with each that is of the builder class replaced by its message."""
    messages, made = items.copy(), cls._layout.message
    for at, item in enumerate(items):
        if type(item) is cls:
            if item.__built__ is None and not (item.__live__ or item._height):
                item.__built__ = derive(made, item, item._values, 0)
            messages[at] = item.__built__ or snapshot(item, depth)
    return messages
