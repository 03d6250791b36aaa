"""The commonest calls on a graph, each in a straight line.

Each function makes one operation of one field. What it does not handle, it leaves
to `general`, which gives the same results.
"""

from __future__ import annotations

import types
from collections.abc import Callable
from typing import Any, Final

from ..containers import EMPTY, LAZY, ImmutableList
from .builders import touch
from .messages import NO_VALUES, State, new

_WHOLE: Final = slice(None)
_append: Final[Any] = list.append

_General = Callable[..., Any]


def _own(function: Any) -> Any:
    """CPython tunes code to the one class that it meets, so each field gets a copy."""
    code, scope = function.__code__.replace(), function.__globals__
    return types.FunctionType(code, scope, None, None, function.__closure__)


def read_child(key: str, cls: type[State], default: State, general: _General) -> Any:
    def read(message: State) -> Any:
        if message._values or message.__memo__:
            return general(message)
        if not message._base.HasField(key):
            return default
        child = new(cls)
        child._base = getattr(message._base, key)
        child._values = NO_VALUES
        child._height = 0
        child.__arena__ = message.__arena__
        child._hash = child._flat = child.__memo__ = child.__parsed__ = None
        child.__forget__()
        return child

    return _own(read)


def read_children(key: str, cls: type[State], general: _General) -> Any:
    def read(message: State) -> Any:
        if message._values or message.__memo__:
            return general(message)
        bases = getattr(message._base, key)
        if not bases:
            return EMPTY
        children: ImmutableList[Any] = ImmutableList()
        arena = message.__arena__
        for base in bases[_WHOLE]:
            child = new(cls)
            child._base = base
            child._values = NO_VALUES
            child._height = 0
            child.__arena__ = arena
            child._hash = child._flat = child.__memo__ = child.__parsed__ = None
            child.__forget__()
            _append(children, child)
        return children

    return _own(read)


def read_scalars(key: str, general: _General) -> Any:
    def read(message: State) -> Any:
        if not message._values:
            items = getattr(message._base, key)
            if not items:
                return EMPTY
            if len(items) <= LAZY:
                return ImmutableList(items[_WHOLE])
        return general(message)

    return _own(read)


def get_scalar_at(key: str, general: _General) -> Any:
    def get(source: State, index: Any) -> Any:
        if key not in source._values and type(index) is int and index >= 0:
            try:
                return getattr(source._base, key)[index]
            except IndexError:
                pass
        return general(source, index)

    return _own(get)


def set_string(key: str, general: _General) -> Any:
    def put(builder: State, value: Any) -> Any:
        if type(value) is not str or not value.isascii():
            return general(builder, value)
        if builder.__built__ is not None:
            touch(builder)
        builder._values[key] = value
        return builder

    return _own(put)


def set_string_at(key: str, general: _General) -> Any:
    def put(builder: State, index: Any, value: Any) -> Any:
        if key not in builder._values and type(value) is str and value.isascii():
            items = getattr(builder._base, key)
            if type(index) is int and 0 <= index < (size := len(items)) <= 8:
                if builder.__built__ is not None:
                    touch(builder)
                changed = [*items[_WHOLE]] if size > 1 else [value]
                changed[index] = value
                builder._values[key] = tuple(changed)
                return builder
        return general(builder, index, value)

    return _own(put)


def add_string(key: str, general: _General) -> Any:
    def add(builder: State, value: Any) -> Any:
        if type(value) is str and value.isascii() and builder.__built__ is None:
            values = builder._values
            if key not in values and builder._base is builder._layout.empty:
                values[key] = (value,)
                return builder
            if type(items := values.get(key)) is tuple and len(items) < 8:
                values[key] = items + (value,)
                return builder
        return general(builder, value)

    return _own(add)


def assign_children(key: str, cls: type[State], general: _General) -> Any:
    """For a short list of messages that were themselves made by a constructor."""

    def assign(message: State, value: Any) -> Any:
        if type(value) is not list or len(value) > 8:
            return general(message, value)
        if value:
            flat, held, height = [], message._flat, message._height
            for child in value:
                if type(child) is not cls or child._flat is None or child._height > 8:
                    return general(message, value)
                flat.append(child._flat)
                if child._height >= height:
                    height = child._height + 1
            message._flat = None if held is None else {**held, key: flat}
            message._values[key] = ImmutableList(value)
            message._height = height
        return None

    return _own(assign)
