"""Visits every tensor in a model, by every route that its schema has."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, Final

from ..fields.base import Field
from ..layout import Layout

_TENSOR: Final = "onnx.TensorProto"

Skip = Callable[[Any, tuple[str, ...]], bool]
"""Given a message and the names that lead to a field of it, whether to pass it by."""


def rewrite_tensors(
    message: Any,
    change: Callable[[Any], Any],
    skip: Skip = lambda holder, route: False,
    route: tuple[str, ...] = (),
) -> Any:
    """The message with `change` applied to each tensor. All else is shared."""
    layout = message._layout
    if layout.full_name == _TENSOR:
        return change(message)
    builder = None
    for field in _routes(layout):
        onward = (*route, field.name)
        if not field.has(message) or skip(message, onward):
            continue
        for index, child in field.children(message):
            if not child._values and not _holds_tensor(child._layout, child._base):
                continue
            changed = rewrite_tensors(child, change, skip, onward)
            if changed is not child:
                builder = builder or message.toBuilder()
                field.replace(builder, index, changed)
    return message if builder is None else builder.buildPartial()


def _holds_tensor(layout: Layout, raw: Any) -> bool:
    """Asks the back end directly, because most of a graph's many nodes hold none."""
    for field in _routes(layout):
        if not field.repeated:
            if raw.HasField(field.key):
                return True
        elif items := getattr(raw, field.key):
            child: Any = field.child
            for item in items:
                if _holds_tensor(child, item):
                    return True
    return layout.full_name == _TENSOR


@functools.cache
def _routes(layout: Layout) -> tuple[Field, ...]:
    return tuple(f for f in layout.fields if f.child and _reaches_tensor(f.child))


def _reaches_tensor(start: Layout) -> bool:
    seen = [start]
    for layout in seen:
        children = (field.child for field in layout.fields)
        seen += {child for child in children if child and child not in seen}
    return any(layout.full_name == _TENSOR for layout in seen)
