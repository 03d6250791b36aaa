"""Copies the fields that a `FieldMask` names. What the source lacks is never set."""

from __future__ import annotations

import functools
import reprlib
from typing import Any, NamedTuple, TypeAlias

from ..schema.layout import Field, Layout
from ..state import State, layout_of

Tree: TypeAlias = "dict[Field, Tree | None]"
"""Each masked field with the part of it that is masked, or None for all of it."""


class Replace(NamedTuple):
    """The kinds of field that the source's value replaces, even when it has none."""

    messages: bool = False
    repeated: bool = False


def trim(mask: State, message: object) -> Any:
    return merge(mask, message, _layout(message).default, Replace())


def merge(mask: State, source: Any, destination: object, replace: Replace) -> Any:
    layout = _layout(source)
    _layout(destination)
    builder = layout.builder(destination)  # It refuses another class.
    _merge(_tree(mask, layout), source, builder, replace)
    return builder.build()


def _layout(message: Any) -> Layout:
    # Not isinstance: every generated package has its own copy of the runtime.
    if not hasattr(type(message), "convertTo"):
        raise TypeError(
            f"expected a message that orbuilder generated, got {type(message)!r}"
        )
    layout: Layout = layout_of(message)
    return layout


def _merge(tree: Tree, source: State, builder: Any, replace: Replace) -> None:
    for field, part in tree.items():
        if part is None:
            if field.repeated:
                if replace.repeated:
                    field.clear(builder)
            elif replace.messages if field.child else not field.has(source):
                field.clear(builder)
            if field.has(source):
                field.merge(builder, source)
        elif field.has(source) or field.has(builder):
            child = field.stored(builder).toBuilder()
            _merge(part, field.stored(source), child, replace)
            field.replace(builder, 0, child.buildPartial())


def _tree(mask: State, root: Layout) -> Tree:
    """Raises `ValueError` for a path that the type lacks."""
    tree: Tree = {}
    for path in layout_of(mask).fields[0].stored(mask):
        *parents, last = _fields_along(path, root)
        node: Tree | None = tree
        for field in parents:
            node = None if node is None else node.setdefault(field, {})
        if node is not None:
            node[last] = None
    return tree


def _fields_along(path: str, root: Layout) -> list[Field]:
    layout: Layout | None = root
    fields: list[Field] = []
    for name in path.split("."):
        if layout is None:
            raise _bad(path, f"{fields[-1].full_name} is not a singular message")
        if (field := _by_name(layout).get(name)) is None:
            raise _bad(path, f"{layout.full_name} has no field {_quoted(name)}")
        fields.append(field)
        layout = None if field.repeated else field.child
    return fields


@functools.cache
def _by_name(layout: Layout) -> dict[str, Field]:
    return {field.name: field for field in layout.fields}


def _bad(path: str, reason: str) -> ValueError:
    return ValueError(f"bad path {_quoted(path)} in a FieldMask: {reason}")


def _quoted(text: str) -> str:
    """A mask comes from a client, and its error goes back in a small header."""
    short = reprlib.Repr()
    short.maxstring = 200
    return short.repr(text)
