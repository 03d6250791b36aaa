"""Faster copies of the commonest calls on a graph, and the choice of where they apply.

Each handles the usual case of one operation, and leaves all others to the plain method
that it stands in for. That method is the specification: with `ORBUILDER_FAST_PATHS=0`
in the environment, no fast path is taken, and every result must be the same.

To save calls, this module reaches into the private state and the forms of lists.
"""

from __future__ import annotations

import os
import types
from collections.abc import Callable
from typing import Any, Final, TypeAlias

from .backend import unknown_records
from .containers import LAZY, ImmutableList
from .hints import ABSENT
from .state import UNKNOWN, State, touch
from .state.messages import NO_VALUES, details_of_parts, new
from .storage import chunks
from .storage.drafts import ListDraft

ENABLED: Final = os.environ.get("ORBUILDER_FAST_PATHS") != "0"

_WHOLE: Final = slice(None)
_append: Final[Any] = list.append

_RETURN_ATTRIBUTE: Final = (lambda self: self.x).__code__.co_code

_Operation: TypeAlias = Callable[..., Any]


def install(field: Any) -> None:
    """Put the fast paths that suit a field in the place of its plain methods."""
    if not ENABLED or field.key_type is not None:
        return
    chosen: dict[str, Callable[[Any, _Operation], _Operation]] = {}
    kind = field.type.name
    if field.child is not None:
        chosen["read"] = _read_children if field.repeated else _read_child
        if field.repeated:
            chosen["assign"] = _assign_children
            chosen["add"] = _add_child
    elif field.repeated and kind != "enum":
        chosen |= {"read": _read_scalars, "get": _get_scalar_at}
        if kind == "string":
            chosen |= {"add": _add_string, "set": _set_string_at}
            chosen["assign"] = _assign_strings
    elif not (field.repeated or field.rivals or field.implicit and kind != "string"):
        if kind == "string":
            chosen = {"set": _set_string, "assign": _set_string}
        elif field.type.integers:
            chosen = {"assign": _assign_integer}
    for name, make in chosen.items():
        setattr(field, name, make(field, getattr(field, name)))


def inline_properties(reader: type) -> None:
    """Give each getter that is only `return self.x` the code of the property `x`."""
    members = vars(reader)
    for getter in members.values() if ENABLED else ():
        if type(getter) is types.FunctionType and len(getter.__code__.co_names) == 1:
            target: Any = members.get(getter.__code__.co_names[0])
            if (
                type(target) is property
                and getter.__code__.co_code == _RETURN_ATTRIBUTE
            ):
                code = getattr(target.fget, "__code__", None)
                if code and not code.co_freevars:
                    getter.__code__ = code


def _read_child(field: Any, plain: _Operation) -> _Operation:
    key, cls, cache, owner = field.key, field.cls, field.cache, field.caching_class

    def read(message: State) -> Any:
        details = message.__details__
        if message._values or type(message) is not owner or details.original:
            return plain(message)
        if details.memo is not None:
            if key in details.memo:
                return plain(message)
            details = details_of_parts(message)
        if message._base.HasField(key):
            child = new(cls)
            child._base = getattr(message._base, key)
            child._values = NO_VALUES
            child.__details__ = details
            child.__clear_cache__()
        else:
            child = field.default
        setattr(message, cache, child)
        return child

    return read


def _read_children(field: Any, plain: _Operation) -> _Operation:
    key, cls, cache, owner = field.key, field.cls, field.cache, field.caching_class
    empty = field.owner.empty

    def read(message: State) -> Any:
        base, details = message._base, message.__details__
        if message._values or type(message) is not owner or base is empty:
            return plain(message)
        children: ImmutableList[Any] = ImmutableList()
        if items := getattr(base, key):
            if details.memo is not None or details.original:
                if details.original or key in details.memo:
                    return plain(message)
                details = details_of_parts(message)
            for item in items[_WHOLE]:
                child = new(cls)
                child._base = item
                child._values = NO_VALUES
                child.__details__ = details
                child.__clear_cache__()
                _append(children, child)
        setattr(message, cache, children)
        return children

    return read


def _read_scalars(field: Any, plain: _Operation) -> _Operation:
    key, cache, owner, empty = (
        field.key,
        field.cache,
        field.caching_class,
        field.owner.empty,
    )

    def read(message: State) -> Any:
        base = message._base
        if message._values or type(message) is not owner or base is empty:
            return plain(message)
        items = getattr(base, key)
        if len(items) > LAZY:
            return plain(message)
        items = ImmutableList(items[_WHOLE])
        setattr(message, cache, items)
        return items

    return read


def _get_scalar_at(field: Any, plain: _Operation) -> _Operation:
    key = field.key

    def get(source: State, index: Any) -> Any:
        if key not in source._values and type(index) is int and index >= 0:
            try:
                return getattr(source._base, key)[index]
            except IndexError:
                pass
        return plain(source, index)

    return get


def _set_string(field: Any, plain: _Operation) -> _Operation:
    key, empty = field.key, field.owner.empty

    def put(builder: State, value: Any) -> Any:
        if type(value) is not str or not value or not value.isascii():
            return plain(builder, value)
        base = builder._base
        if UNKNOWN in builder._values or base is not empty and unknown_records(base):
            return plain(builder, value)
        if builder.__built__ is not None:
            touch(builder)
        builder._values[key] = value
        return builder

    return put


def _assign_integer(field: Any, plain: _Operation) -> _Operation:
    key, integers = field.key, field.type.integers

    def assign(message: State, value: Any) -> None:
        if type(value) is int and value in integers:
            message._values[key] = value
        else:
            plain(message, value)

    return assign


def _set_string_at(field: Any, plain: _Operation) -> _Operation:
    key = field.key

    def put(builder: State, index: Any, value: Any) -> Any:
        if key not in builder._values and type(value) is str and value.isascii():
            items = getattr(builder._base, key)
            if type(index) is int and 0 <= index < (size := len(items)) <= chunks.SHORT:
                if builder.__built__ is not None:
                    touch(builder)
                changed = [*items[_WHOLE]] if size > 1 else [value]
                changed[index] = value
                builder._values[key] = tuple(changed)
                return builder
        return plain(builder, index, value)

    return put


def _add_string(field: Any, plain: _Operation) -> _Operation:
    key, empty = field.key, field.owner.empty

    def add(builder: State, value: Any) -> Any:
        if type(value) is str and value.isascii() and builder.__built__ is None:
            values = builder._values
            if key not in values and builder._base is empty:
                values[key] = (value,)
                return builder
            if type(items := values.get(key)) is tuple and len(items) < chunks.SHORT:
                values[key] = items + (value,)
                return builder
        return plain(builder, value)

    return add


def _assign_strings(field: Any, plain: _Operation) -> _Operation:
    key = field.key

    def assign(message: State, value: Any) -> Any:
        if type(value) is not list or len(value) > chunks.SHORT:
            return plain(message, value)
        for item in value:
            if type(item) is not str or not item.isascii():
                return plain(message, value)
        message._values[key] = tuple(value)

    return assign


def _assign_children(field: Any, plain: _Operation) -> _Operation:
    key, cls, adopt_all = field.key, field.cls, field.adopt_all

    def assign(message: State, value: Any) -> Any:
        if type(value) is not list or len(value) > chunks.SHORT:
            return plain(message, value)
        for item in value:
            if type(item) is not cls:
                return plain(message, value)
        if value:
            message._values[key] = adopt_all(message, value.copy())

    return assign


def _add_child(field: Any, plain: _Operation) -> _Operation:
    key, cls, builder_class, adopt = (
        field.key,
        field.cls,
        field.builder_class,
        field.adopt,
    )

    def add(builder: State, value: Any, second: Any = ABSENT) -> Any:
        draft = builder._values.get(key)
        if second is not ABSENT or type(draft) is not ListDraft:
            return plain(builder, value, second)
        if type(value) is builder_class:
            value = value.build()
        elif type(value) is not cls:
            return plain(builder, value)
        if builder.__built__ is not None:
            touch(builder)
        draft.append(adopt(builder, value))
        return builder

    return add
