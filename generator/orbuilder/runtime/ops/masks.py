"""Copies the fields that a `FieldMask` names, as Java's `FieldMaskUtil` does."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

from ..schema.layout import Field, Layout

Tree: TypeAlias = "dict[Field, Tree | None]"
"""Each masked field with the part of it that is masked, or None for all of it."""


class Replace(NamedTuple):
    """The kinds of field that the source's value replaces, even when it has none."""

    messages: bool = False
    repeated: bool = False
    primitives: bool = False


def tree_of(paths: Iterable[str], layout: Layout) -> Tree:
    """Raises `ValueError` for a path that the type lacks."""
    root: Tree = {}
    for path in paths:
        *parents, last = _fields_along(path, layout)
        node: Tree | None = root
        for field in parents:
            node = None if node is None else node.setdefault(field, {})
        if node is not None:
            node[last] = None
    return root


def merge(tree: Tree, source: Any, builder: Any, replace: Replace) -> None:
    # Java goes by name, which decides the member that a oneof is left with.
    for field in sorted(tree, key=lambda field: field.name):
        part = tree[field]
        if part is None:
            _merge_field(field, source, builder, replace)
        elif field.has(source) or field.has(builder):
            key = field.descriptor()
            merge(part, source.getField(key), builder.getFieldBuilder(key), replace)


def _merge_field(field: Field, source: Any, builder: Any, replace: Replace) -> None:
    if field.repeated or field.child is not None:
        if replace.repeated if field.repeated else replace.messages:
            field.clear(builder)
        if field.has(source):
            field.merge(builder, source)
    elif field.has(source):
        field.merge(builder, source)
    elif replace.primitives:
        field.clear(builder)
    else:
        builder.setField(field.descriptor(), source.getField(field.descriptor()))


def _fields_along(path: str, root: Layout) -> Iterator[Field]:
    layout: Layout | None = root
    field: Field | None = None
    for name in path.split("."):
        if layout is None:
            assert field is not None
            raise _bad(path, f"{field.full_name} is not a singular message")
        field = next((each for each in layout.fields if each.name == name), None)
        if field is None:
            raise _bad(path, f"{layout.full_name} has no field {_quoted(name)}")
        yield field
        layout = None if field.repeated else field.child


def _bad(path: str, reason: str) -> ValueError:
    return ValueError(f"bad path {_quoted(path)} in a FieldMask: {reason}")


def _quoted(text: str) -> str:
    """A mask comes from a client, and its error goes back in a small header."""
    short = reprlib.Repr()
    short.maxstring = 200
    return short.repr(text)
