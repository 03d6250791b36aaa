"""Visits, or rewrites, each message of one type inside another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ..schema.layout import Field, Layout
from ..state import layout_of, parts
from .routes import Routes, routes_from

Path = tuple[Any, ...]
"""Nothing, or the path of the parent with a field and an index."""


def _steps(message: Any, routes: Routes, target: Layout) -> Any:
    """The fields to enter, by number, each with the routes that lead on from it."""
    if not routes.layout.extendable:
        return routes.onward.items()
    fields = routes.layout.present(message)
    return [
        (field, routes.onward.get(field) or routes_from(field.type.layout, target))
        for field in fields
        if field.extension or field in routes.onward
    ]


def walk(message: Any, routes: Routes, target: Layout) -> Iterator[Any]:
    """Those below the message, parents first."""
    for field, onward in _steps(message, routes, target):
        if not onward.is_target:
            for _, child in routes.children(field, message):
                yield from walk(child, onward, target)
            continue
        lies_below = onward.lies_below
        for _, child in field.children(message):
            yield child
            base, values = parts(child)
            if values or lies_below(base):
                yield from walk(child, onward, target)


def transform(message: Any, routes: Routes, target: Layout, fn: Any, path: Path) -> Any:
    """The message with those below it rewritten, children first."""
    builder = None
    for field, onward in _steps(message, routes, target):
        changes = []
        for index, child in routes.children(field, message):
            result = child
            base, values = parts(child)
            if values or not onward.is_target or onward.lies_below(base):
                result = transform(child, onward, target, fn, (path, field, index))
            if onward.is_target:
                result = fn(result)
            if result is not child:
                items = results(result, type(child), (path, field, index))
                if len(items) != 1 or items[0] is not child:
                    changes.append((index, items))
        if changes:
            builder = builder or layout_of(message).builder(message)
        if field.key_type is None and sum(len(new) != 1 for _, new in changes) > 64:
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


def spelled(path: Path) -> str:
    """Such as `graph.node[7]`."""
    steps = []
    while path:
        path, field, index = path
        if not field.extension:
            steps.append(step(field, index))
    return ".".join(reversed(steps)) or "the message itself"


def step(field: Field, index: Any) -> str:
    return f"{field.name}[{index!r}]" if field.repeated else field.name
