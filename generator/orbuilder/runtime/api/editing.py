"""The functions that find, rewrite, show and compare the parts of any message."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from .. import limits, packages, state
from ..hints import ABSENT, MessageLike, Strings
from ..ops import display, required, walking
from ..ops.report import Differences, require_field
from ..ops.routes import Routes, routes_from
from ..ops.unknowns import Unknown, stripped, unreadable
from .message import Message
from .reader import MessageOrBuilder

M = TypeVar("M", bound=Message)
T = TypeVar("T", bound=MessageLike)


def walk(message: MessageOrBuilder, type: type[T], /) -> Iterator[T]:
    """Each message of that type in `message`, which may be a builder or one itself.

    Parents come before their children, and fields in the order of their numbers. Lists,
    map values and extensions are searched, so a graph's subgraphs are too.

    Raises `TypeError` if the type is from another flavour or package.
    """
    top = _frozen(message)
    routes = _routes(top, type)
    below = walking.walk(top, routes)
    return itertools.chain([top], below) if routes.is_target else below


def transform(message: M, type: type[T], fn: Callable[[T], T | Sequence[T]], /) -> M:
    """The message with each message of that type replaced by what `fn` returns for it.

    `fn` sees children before their parents. It returns its argument to keep it, `[]` to
    remove it, or several messages to splice them into a list. All that did not change
    is shared, and if nothing did, the result is `message` itself.

    Raises `TypeError` if the type is from another flavour or package, or `fn` returns
    something else, and `ValueError` for several messages outside a list.
    """
    _require_built(message)
    routes = _routes(message, type)
    result: M = walking.transform(message, routes, fn)
    if routes.is_target:
        items = walking.results(fn(result), type, ())  # type: ignore[arg-type]
        if len(items) != 1:
            raise ValueError(
                f"the function returned {len(items)} messages for the message itself"
            )
        result = items[0]
    if required.is_complete(message):
        required.require(result)
    return result


def differences(
    old: MessageOrBuilder, new: MessageOrBuilder, /, ignore: Strings = ()
) -> Differences:
    """The leaves in which two messages of one type differ, in field order.

    The result is an iterator that is false if it has none left, and prints as a short
    report. An item that is added to a list, or removed from it, is one difference. A
    path has the indexes of `old`, except for the index of an added item.

    `ignore` takes field names, which match at any depth, and paths without indexes,
    such as `graph.node.name`.

    Raises `TypeError` if the two are of different classes, and `ValueError` if
    something in `ignore` can match no field.
    """
    left, right = _frozen(old), _frozen(new)
    if type(left) is not type(right):
        raise TypeError(f"cannot compare {_name(type(left))} with {_name(type(right))}")
    if isinstance(ignore, str):
        raise TypeError(f"ignore takes a list, such as [{ignore!r}]")
    names = list(ignore)
    for name in names:
        require_field(state.layout_of(left), name)
    return Differences(left, right, frozenset(names))


def outline(
    message: MessageOrBuilder, /, depth: int | None = None, items: int = 10
) -> str:
    """An indented text of a message or builder, for people to read.

    It has the first `items` entries of each list or map, and the size of each large
    bytes value. With a `depth`, it has the fields of only so many levels of messages.

    Raises `ValueError` for a negative number.
    """
    depth = limits.MAX_SIZE if depth is None else operator.index(depth)
    if min(depth, operator.index(items)) < 0:
        raise ValueError("depth and items cannot be negative")
    _frozen(message)
    return "\n".join(display.outline(message, depth, min(items, limits.MAX_SIZE)))


def unknowns(
    message: MessageOrBuilder, cls: type[MessageLike] | None = None, /
) -> Iterator[Unknown]:
    """Each field and enum value in `message`, at any depth, that `cls` cannot read.

    `cls` is the message's class in another version of the schema. Without it, this
    gives what the message's own class did not know, with field numbers in the paths.

    Raises `TypeError` if `cls` is not a generated class of the same name.
    """
    top = _frozen(message)
    own = state.layout_of(top)
    reader = own if cls is None else _layout(cls)
    if reader.full_name != own.full_name:
        raise TypeError(f"{own.full_name} cannot be read as {reader.full_name}")
    return unreadable(top, reader)


def without_unknowns(message: M, /) -> M:
    """The message with no unknown field at any depth. What had none is shared.

    Raises `TypeError` for a builder.
    """
    _require_built(message)
    routes = routes_from(state.layout_of(message), None)
    result: M = stripped(walking.transform(message, routes, stripped))
    return result


def replaced(message: M, *values: Any) -> M:
    """What a generated `replace` gives. It has one value for each declared field."""
    layout = message._layout
    state.start(builder := state.new(layout.builder), message, None)
    given = [p for p in zip(layout.declared, values, strict=True) if p[1] is not ABSENT]
    for field, value in given:
        if value is None or field.repeated:
            field.clear(builder)
        elif field.rivals and (member := field.oneof_member(builder)):
            member.clear(builder)
    for field, value in given:
        if value is not None:
            field.reset(builder, value)
    copy: M = state.snapshot(builder)
    if layout.can_be_partial and required.is_complete(message):
        required.require(copy)
    return copy


def _frozen(source: Any) -> Any:
    if not isinstance(source, MessageOrBuilder):
        raise TypeError(
            f"expected a message of this package, got {_name(type(source))}"
        )
    return source._snapshot()


def _require_built(message: Any) -> None:
    if _frozen(message) is not message:
        raise TypeError("expected a message; call build() on the builder")


def _layout(cls: Any) -> Any:
    is_message = hasattr(cls, "newBuilder") and hasattr(cls, "_layout")
    if not (is_message and isinstance(cls, type)):
        raise TypeError(f"expected a generated message class, got {cls!r}")
    return state.layout_of(cls)


def _routes(message: Message, cls: Any) -> Routes:
    layout, target = state.layout_of(message), _layout(cls)
    routes = routes_from(layout, target)
    if not routes.reaches_target:
        twin = any(each.full_name == target.full_name for each in layout.reachable())
        home = packages.package_of(cls.__module__)
        files = {each.file for each in layout.reachable()}
        pools = {f.pool() for f in files if packages.package_of(f.module) == home}
        if (
            twin
            or not packages.are_related(cls, type(message))
            or (pools and target.file.pool() not in pools and not routes.onward)
        ):
            raise TypeError(
                f"{_name(cls)} is from another flavour or package than"
                f" {_name(type(message))}, so it can never be found there"
            )
    return routes


def _name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"
