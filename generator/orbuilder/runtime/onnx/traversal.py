"""Visits every tensor in a model, by every route that its schema has."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..ops.routes import Routes, Test, routes_from
from ..state import layout_of

Skip = Callable[[Any, tuple[str, ...]], bool]
"""Given a message and the names that lead to a field of it, whether to pass it by."""


def rewrite_tensors(
    message: Any,
    change: Callable[[Any], Any],
    skip: Skip = lambda holder, route: False,
    only: Test = None,
) -> Any:
    """The message with `change` applied to each tensor. All else is shared.

    `change` must leave alone a tensor that fails `only`, as most such are passed by.
    """
    routes = routes_from(layout_of(message), "onnx.TensorProto")
    return _rewrite(message, routes, (), change, skip, only)


def _rewrite(message: Any, routes: Routes, names: tuple[str, ...], *rules: Any) -> Any:
    change, skip, only = rules
    if routes.is_target:
        return change(message)
    builder = None
    for field, onward in routes.onward.items():
        if not field.has(message) or skip(message, (*names, field.name)):
            continue
        for index, child in routes.children(field, message, only):
            changed = _rewrite(child, onward, (*names, field.name), *rules)
            if changed is not child:
                builder = builder or message.toBuilder()
                field.replace(builder, index, changed)
    return message if builder is None else builder.buildPartial()
