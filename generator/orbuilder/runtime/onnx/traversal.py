"""Visits every tensor in a model, by every route that its schema has."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..ops import walking
from ..ops.routes import Test, routes_from
from ..state import layout_of

Skip = Callable[[Any, tuple[str, ...]], bool]
"""Given a message and the names that lead to a field of it, whether to skip that."""


def rewrite_tensors(
    message: Any,
    change: Callable[[Any], Any],
    skip: Skip | None = None,
    only: Test = None,
) -> Any:
    """The message with `change` applied to each tensor. All else is shared.

    `only` is a filter for speed. A tensor that fails it may still reach `change`,
    which must then return it as it is.
    """

    def skips(holder: Any, path: walking.Path) -> bool:
        names = tuple(field.name for field, _ in walking.steps_of(path))
        return skip is not None and skip(holder, names)

    routes = routes_from(layout_of(message), "onnx.TensorProto")
    if routes.is_target:
        return change(message)
    return walking.transform(message, routes, change, skip and skips, only)
