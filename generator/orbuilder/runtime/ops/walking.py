"""Visits, or rewrites, each message of one type inside another."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..schema.layout import REDACTED, Field
from ..state import State, layout_of, parts
from .routes import Routes, Test, routes_from

Path = tuple[Any, ...]
"""Nothing, or the path of the parent with a field and an index."""


def _steps(message: State, routes: Routes) -> Any:
    """The fields to enter, by number, each with the routes that lead on from it."""
    if not routes.layout.extendable:
        return routes.onward.items()
    fields, target = routes.layout.present(message), routes.target
    return [
        (field, routes.onward.get(field) or routes_from(field.type.layout, target))
        for field in fields
        if field.extension or field in routes.onward
    ]


def walk(message: State, routes: Routes) -> Iterator[Any]:
    """Those below the message, parents first."""
    for field, onward in _steps(message, routes):
        if not onward.is_target:
            for _, child in routes.children(field, message):
                yield from walk(child, onward)
            continue
        lies_below = onward.lies_below
        for _, child in field.children(message):
            yield child
            base, values = parts(child)
            if values or lies_below(base):
                yield from walk(child, onward)


def transform(
    message: State,
    routes: Routes,
    fn: Callable[[Any], Any],
    skip: Callable[[Any, Path], bool] | None = None,
    only: Test = None,
    path: Path = (),
) -> Any:
    """The message with those below it rewritten, children first.

    A field is passed by if `skip` says so, given its message and its path. `fn` must
    leave alone a message that fails `only`, as most such are passed by too.
    """
    builder = None
    for field, onward in _steps(message, routes):
        if not field.has(message) or (skip and skip(message, (path, field, None))):
            continue
        changes = []
        for index, child in routes.children(field, message, only):
            result = child
            base, values = parts(child)
            if values or not onward.is_target or onward.lies_below(base):
                result = transform(child, onward, fn, skip, only, (path, field, index))
            if onward.is_target:
                result = fn(result)
            if result is not child:
                items = results(result, type(child), (path, field, index))
                if len(items) != 1 or items[0] is not child:
                    changes.append((index, items))
        if changes:
            builder = builder or layout_of(message).builder(message)
        # Many insertions and removals cost more than making the list anew.
        if sum(len(new) != 1 for _, new in changes) > 64 and field.key_type is None:
            pieces = dict(changes)
            whole = (pieces.get(at, (old,)) for at, old in field.children(message))
            field.extend(field.clear(builder), [item for new in whole for item in new])
            continue
        # From the end, so that the indexes that are left still hold.
        for index, items in reversed(changes):
            _put(field, builder, index, items, (path, field, index))
    return message if builder is None else builder.buildPartial()


def results(result: Any, cls: type, path: Path) -> Any:
    items = [*result] if isinstance(result, Sequence) and result != "" else [result]
    for item in items:
        if type(item) is not cls:
            found = f"{type(item).__module__}.{type(item).__qualname__}"
            raise TypeError(
                f"for {spelled(path)}, the function must return"
                f" {cls.__module__}.{cls.__qualname__} or a list of them, not"
                f" {'None; is a return missing?' if item is None else found}"
            )
    return items


def _put(field: Any, builder: Any, index: Any, items: Any, path: Path) -> None:
    if not items:
        field.remove(builder, index) if field.repeated else field.clear(builder)
        return
    if len(items) > 1 and (not field.repeated or field.key_type):
        raise ValueError(
            f"the function returned {len(items)} messages for {spelled(path)},"
            " which holds one"
        )
    field.replace(builder, index, items[0])
    for offset, item in enumerate(items[1:], 1):
        field.add(builder, index + offset, item)


def steps_of(path: Path) -> list[tuple[Field, Any]]:
    """Each field on a path with its index, from the top down."""
    return [*steps_of(path[0]), path[1:]] if path else []


def spelled(path: Path) -> str:
    """Such as `graph.node[7]`."""
    steps = (step(*each) for each in steps_of(path) if not each[0].extension)
    return ".".join(steps) or "the message itself"


def step(field: Field, index: Any) -> str:
    if not field.repeated:
        return field.name
    is_secret = field.redacted and field.key_type is not None
    return f"{field.name}[{REDACTED if is_secret else repr(index)}]"
