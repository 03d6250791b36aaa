"""Faster copies of the commonest calls on a graph, and the choice of where they apply.

Each handles the usual case of one operation, and leaves all others to the plain method
that it stands in for. That method is the specification: with `ORBUILDER_FAST_PATHS=0`
in the environment, no fast path is taken, and every result must be the same.

To save calls, this module reaches into the private state and the forms of lists.
"""

from __future__ import annotations

import functools
import os
import types
from collections.abc import Callable, Iterable
from typing import Any, Final, TypeAlias

from . import limits
from .backend import NATIVE, DecodeError, Raw, unknown_records
from .containers import LAZY, ImmutableList
from .hints import ABSENT
from .state.builders import snapshot, touch
from .state.messages import AS_PARSED, NO_DETAILS, UNKNOWN, Details, memo, new, wrap
from .storage import chunks
from .storage.drafts import ListDraft
from .storage.lists import PLAIN, new_list

ENABLED: Final = os.environ.get("ORBUILDER_FAST_PATHS") != "0"

_WHOLE: Final = slice(None)
_append: Final[Any] = list.append
_ONE_LEVEL: Final = Details(height=1)
_KEYWORD_TYPES: Final = PLAIN | {tuple}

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
            chosen |= {"assign": _assign_children, "add": _add_child}
    elif field.repeated and kind != "enum":
        chosen |= {"read": _read_scalars, "get": _get_scalar_at}
        if kind == "string":
            chosen |= {"add": _add_string, "set": _set_string_at}
            chosen["assign"] = _assign_strings
        elif field.type.integers:
            chosen["assign"] = _assign_integers
    elif not (field.repeated or field.rivals or field.implicit and kind != "string"):
        if kind == "string":
            chosen = {"set": _set_string, "assign": _assign_string}
        elif field.type.integers:
            chosen = {"assign": _assign_integer}
    for name, make in chosen.items():
        if name != "read":
            setattr(field, name, make(field, getattr(field, name)))
        elif field.caching_class:
            field.read = _for_one_field(make(field, field.read), field)


def _for_one_field(function: _Operation, field: Any) -> _Operation:
    """Give a function its own code, with a field's names for `.KEY` and `.CACHE`.

    CPython tunes each attribute access to the one class that it meets there.
    """
    code, own = function.__code__, {"KEY": field.key, "CACHE": field.cache}
    names = tuple(map(own.get, code.co_names, code.co_names))
    function.__code__ = code.replace(co_names=names)
    return function


def install_methods(cls: Any, hash_of_base: Callable[[Any, Raw], int]) -> None:
    """Put fast paths in the place of some methods of the messages' base class."""
    parse, write = cls.parseFrom.__func__, cls.toByteArray
    hashed, finish = cls.__hash__, cls._finish

    @functools.wraps(parse)
    def parse_small(cls: Any, data: Any, extensionRegistry: Any = None) -> Any:
        if type(data) is bytes and len(data) < limits.large_size:
            if extensionRegistry is None and not cls._layout.can_be_partial:
                try:
                    return wrap(cls, cls._layout.raw.FromString(data))
                except DecodeError:
                    pass  # The plain path finds the cause.
        return parse(cls, data, extensionRegistry)

    @functools.wraps(write)
    def write_parsed(self: Any) -> Any:
        if not self._values and not self._layout.has_maps:
            if len(data := self._base.SerializePartialToString()) <= limits.MAX_SIZE:
                return data
        return write(self)

    def hash_parsed(self: Any) -> Any:
        if self._values:
            return hashed(self)
        if "hash" not in (known := memo(self)):
            try:
                known["hash"] = hash_of_base(self._layout, self._base)
            except RecursionError:
                return hashed(self)
        return known["hash"]

    def finish_shallow(self: Any) -> None:
        if self.__details__.height > limits.MAX_DEPTH or self._layout.can_be_partial:
            finish(self)

    if ENABLED and NATIVE:
        cls._finish = finish_shallow
        cls.parseFrom = classmethod(parse_small)
        cls.toByteArray, cls.__hash__ = write_parsed, hash_parsed


def inline_properties(reader: type) -> None:
    """Give each getter that is only `return self.x` the code of the property `x`."""
    members = vars(reader)
    for getter in members.values() if ENABLED else ():
        if type(getter) is types.FunctionType:
            if getter.__code__.co_code == _RETURN_ATTRIBUTE:
                target = members.get(getter.__code__.co_names[0])
                code = getattr(getattr(target, "fget", None), "__code__", None)
                if code and not code.co_freevars:
                    getter.__code__ = code


def keywords_of(layout: Any, messages: Iterable[Any], levels: int = 3) -> Any:
    """For each message, the keywords that make the same in the back end's constructor.

    None, unless they were all built from nothing, and hold only what it takes.
    """
    found, empty = [], layout.empty if ENABLED else None
    for message in messages:
        if message._base is not empty:
            return None
        keywords = values = message._values
        for key in values:
            if (kind := type(values[key])) not in _KEYWORD_TYPES:
                field = levels and kind is list and layout.by_key.get(key)
                if not (field and field.child):
                    return None
                if not (children := keywords_of(field.child, values[key], levels - 1)):
                    return None
                keywords = keywords | {key: children}
        found.append(keywords)
    return found


def _read_child(field: Any, plain: _Operation) -> _Operation:
    key, cls, default = field.key, field.cls, field.default
    has_field = field.owner.raw.HasField

    def read(message: Any) -> Any:
        details = message.__details__
        if message._values is not AS_PARSED or details.memo is not None:
            return plain(message)
        if has_field(message._base, key):
            child = new(cls)
            child._base = message._base.KEY
            child._values = AS_PARSED
            child.__details__ = details
            child.__clear_cache__()
        else:
            child = default
        message.CACHE = child
        return child

    return read


def _read_children(field: Any, plain: _Operation) -> _Operation:
    cls = field.cls

    def read(message: Any) -> Any:
        details = message.__details__
        if message._values is not AS_PARSED or details.memo is not None:
            return plain(message)
        children: ImmutableList[Any] = ImmutableList()
        if bases := message._base.KEY:
            for base in bases[_WHOLE]:
                child = new(cls)
                child._base = base
                child._values = AS_PARSED
                child.__details__ = details
                child.__clear_cache__()
                _append(children, child)
        message.CACHE = children
        return children

    return read


def _read_scalars(field: Any, plain: _Operation) -> _Operation:
    def read(message: Any) -> Any:
        items = message._base.KEY
        if message._values is not AS_PARSED or (size := len(items)) > LAZY:
            return plain(message)
        message.CACHE = items = ImmutableList(items[_WHOLE] if size else ())
        return items

    return read


def _get_scalar_at(field: Any, plain: _Operation) -> _Operation:
    key = field.key

    def get(source: Any, index: Any) -> Any:
        if key not in source._values and type(index) is int and index >= 0:
            try:
                return getattr(source._base, key)[index]
            except IndexError:
                pass
        return plain(source, index)

    return get


def _set_string(field: Any, plain: _Operation) -> _Operation:
    key, empty = field.key, field.owner.empty

    def put(builder: Any, value: Any) -> Any:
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


def _set_string_at(field: Any, plain: _Operation) -> _Operation:
    key = field.key

    def put(builder: Any, index: Any, value: Any) -> Any:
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

    def add(builder: Any, value: Any) -> Any:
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


def _add_child(field: Any, plain: _Operation) -> _Operation:
    key, cls, child = field.key, field.cls, field.child

    def add(builder: Any, value: Any, second: Any = ABSENT) -> Any:
        draft = builder._values.get(key)
        if second is not ABSENT or type(draft) is not ListDraft:
            return plain(builder, value, second)
        if type(value) is child.builder and not child.can_be_partial:
            value = snapshot(value)
        elif type(value) is not cls:
            return plain(builder, value)
        if builder.__built__ is not None:
            touch(builder)
        if value.__details__ is not NO_DETAILS or not builder.__details__.height:
            value = field.adopt(builder, value)
        draft.append(value)
        return builder

    return add


def _assign_string(field: Any, plain: _Operation) -> _Operation:
    key = field.key

    def assign(message: Any, value: Any) -> Any:
        if type(value) is not str or not value or not value.isascii():
            return plain(message, value)
        message._values[key] = value

    return assign


def _assign_integer(field: Any, plain: _Operation) -> _Operation:
    key, integers = field.key, field.type.integers

    def assign(message: Any, value: Any) -> Any:
        if type(value) is not int or value not in integers:
            return plain(message, value)
        message._values[key] = value

    return assign


def _assign_strings(field: Any, plain: _Operation) -> _Operation:
    key = field.key

    def assign(message: Any, value: Any) -> Any:
        if type(value) is not list or len(value) > chunks.SHORT:
            return plain(message, value)
        for item in value:
            if type(item) is not str or not item.isascii():
                return plain(message, value)
        message._values[key] = tuple(value)

    return assign


def _assign_integers(field: Any, plain: _Operation) -> _Operation:
    key, check = field.key, field.type.check_quickly

    def assign(message: Any, value: Any) -> Any:
        is_short = type(value) is list and len(value) <= chunks.SHORT
        if not (is_short and (items := check(tuple(value)))):
            return plain(message, value)
        message._values[key] = items

    return assign


def _assign_children(field: Any, plain: _Operation) -> _Operation:
    key, cls = field.key, field.cls

    def assign(message: Any, value: Any) -> Any:
        if type(value) is not list or message.__details__ is not NO_DETAILS:
            return plain(message, value)
        for item in value:
            if type(item) is not cls or item.__details__ is not NO_DETAILS:
                return plain(message, value)
        if value:
            is_short = len(value) <= chunks.SHORT
            message._values[key] = value.copy() if is_short else new_list(value)
            message.__details__ = _ONE_LEVEL

    return assign
