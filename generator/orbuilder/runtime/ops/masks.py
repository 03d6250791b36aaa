"""Copies the fields that a `FieldMask` names. What the source lacks is never set."""

from __future__ import annotations

import functools
import reprlib
from typing import Any, Final, NamedTuple, TypeAlias

from ..backend import NATIVE, Raw, serialize, unknown_records
from ..binary.records import without_unknown
from ..schema.layout import Field, Layout
from ..state import NO_DETAILS, State, details_of_parts, layout_of, parts, wrap
from . import required

Tree: TypeAlias = "dict[Field, Tree | None]"
"""Each masked field with the part of it that is masked, or None for all of it."""


class Replace(NamedTuple):
    """The kinds of field that the source's value replaces, even when it has none."""

    messages: bool = False
    repeated: bool = False

    def clears(self, field: Field, is_in_source: bool) -> bool:
        if field.repeated:
            return self.repeated
        return self.messages if field.child else not is_in_source


_MERGING: Final = Replace()


def trim(mask: State, message: Any) -> Any:
    return merge(mask, message, _layout(message).default, _MERGING)


def merge(mask: State, source: Any, destination: Any, replace: Replace) -> Any:
    layout = _layout(source)
    if _layout(destination) is not layout:
        names = (
            f"{t.__module__}.{t.__qualname__}" for t in map(type, (source, destination))
        )
        raise TypeError("cannot merge a {} into a {}".format(*names))
    paths = tuple(layout_of(mask).fields[0].stored(mask)[:])
    # A mask comes from a client, so a long one is not remembered.
    tree = (_tree if len(" ".join(paths)) > 1000 else _known_tree)(paths, layout)
    merged = _merged(tree, source, destination, replace)
    if layout.can_be_partial:
        required.require(merged)
    return merged


def _layout(message: Any) -> Layout:
    # Not isinstance: every generated package has its own copy of the runtime.
    if not hasattr(type(message), "convertTo"):
        raise TypeError(
            f"expected a message that orbuilder generated, got {type(message)!r}"
        )
    layout: Layout = layout_of(message)
    return layout


def _merged(tree: Tree, source: State, destination: State, replace: Replace) -> State:
    """Python walks only along the way to what is large, edited or unknown."""
    layout = layout_of(source)
    if NATIVE and _is_small(source) and _is_small(destination):
        base = layout.raw()
        if destination is not layout.default:
            base.CopyFrom(parts(destination)[0])
        if _merge_bases(tree, parts(source)[0], base, replace):
            return wrap(type(source), base)
    builder = layout.builder(destination)
    for field, part in tree.items():
        has = field.has(source)
        if part is None:
            if replace.clears(field, has):
                field.clear(builder)
            if has:
                field.merge(builder, source)
        elif has or field.has(builder):
            sides = field.stored(source), field.stored(builder)
            field.replace(builder, 0, _merged(part, *sides, replace))
    merged: State = builder.buildPartial()
    return merged


def _is_small(message: State) -> bool:
    return not parts(message)[1] and details_of_parts(message) is NO_DETAILS


def _merge_bases(tree: Tree, source: Raw, target: Raw, replace: Replace) -> bool:
    """False where the back end would keep an unknown value under a number it sets."""
    if unknown_records(target):
        return False
    for field, part in tree.items():
        key = field.key
        value = getattr(source, key)
        has = field.repeated or field.implicit or source.HasField(key)
        if part is not None:
            if has or target.HasField(key):
                (child := getattr(target, key)).SetInParent()
                if not _merge_bases(part, value, child, replace):
                    return False
            continue
        if replace.clears(field, has):
            target.ClearField(key)
        if has and field.repeated:
            getattr(target, key).MergeFrom(value)
        elif has and field.child:
            child = getattr(target, key)
            if (
                target.HasField(key)
                and without_unknown(field.child, serialize(child)) is None
            ):
                return False
            child.SetInParent()
            child.MergeFrom(value)
        elif has:
            setattr(target, key, value)
    return True


def _tree(paths: tuple[str, ...], root: Layout) -> Tree:
    """Raises `ValueError` for a path that the type lacks."""
    tree: Tree = {}
    for path in paths:
        *parents, last = _fields_along(path, root)
        node: Tree | None = tree
        for field in parents:
            node = None if node is None else node.setdefault(field, {})
        if node is not None:
            node[last] = None
    return tree


_known_tree: Final = functools.lru_cache(maxsize=256)(_tree)


def _fields_along(path: str, root: Layout) -> list[Field]:
    layout: Layout | None = root
    fields: list[Field] = []
    for name in path.split("."):
        if layout is None:
            raise _bad(path, f"{fields[-1].full_name} is not a singular message")
        field = next((each for each in layout.fields if each.name == name), None)
        if field is None:
            raise _bad(path, f"{layout.full_name} has no field {_quoted(name)}")
        fields.append(field)
        layout = None if field.repeated else field.child
    return fields


def _bad(path: str, reason: str) -> ValueError:
    return ValueError(f"bad path {_quoted(path)} in a FieldMask: {reason}")


def _quoted(text: str) -> str:
    """A mask comes from a client, and its error goes back in a small header."""
    short = reprlib.Repr()
    short.maxstring = 200
    return short.repr(text)
