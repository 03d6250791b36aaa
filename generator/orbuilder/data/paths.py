"""Picks the part of a message that a path names, as `differences` spells paths."""

from __future__ import annotations

import ast
import re
from typing import Any, NamedTuple

from ..errors import InputError, suggestion

_STEP = re.compile(
    r"""(?P<name> \w+ | \([\w.]+\) )
        (?: \[ (?P<index> -?\w+ | '(?:\\.|[^'\\])*' | "(?:\\.|[^"\\])*" ) \] )?
        (?: \.(?=.) | \Z )""",
    re.VERBOSE,
)


class Part(NamedTuple):
    message: Any
    is_redacted: bool
    """Whether it lies in or below a redacted field."""


def part_of(message: Any, path: str) -> Part:
    """The message there. Any other value comes as all that its parent holds."""
    end, is_redacted = 0, False
    while end < len(path):
        if not (step := _STEP.match(path, end)):
            raise InputError(f"--path {path}: expected a path such as graph.node[3]")
        end, name, index = step.end(), step["name"], step["index"]
        where = f"--path {path[:end].rstrip('.')}"
        fields = {each.name: each for each in message._layout.by_key.values()}
        if name not in fields:
            kind, hint = type(message).__qualname__, suggestion(name, fields)
            raise InputError(f"{where}: {kind} has no field '{name}'{hint}")
        field, holder = fields[name].located(message)
        key = None if index is None else _key(field, holder, index, where)
        is_list = field.repeated and index is None
        if is_list or field.type.layout is None:
            if end < len(path):
                fault = "give an index or a key" if is_list else "that has no fields"
                raise InputError(f"{where}: {fault}")
            return Part(_only(message, fields[name], key), is_redacted)
        if not field.has(holder):
            raise InputError(f"{where}: that field is not set")
        message = field.stored(holder)[key] if index else field.stored(holder)
        is_redacted |= field.redacted
    return Part(message, is_redacted)


def _key(field: Any, holder: Any, index: str, where: str) -> Any:
    """The index of an item that exists, or its key."""
    if not field.repeated:
        raise InputError(f"{where}: {field.name} is not a list or a map")
    try:
        key = ast.literal_eval(index)
    except (ValueError, SyntaxError):
        raise InputError(f"{where}: expected a number, or a key in quotes") from None
    count = field.count(holder)
    if field.key_type is not None:
        if key not in field.stored(holder):
            raise InputError(f"{where}: {field.name} has no such key")
        return key
    if type(key) is not int or not -count <= key < count:
        raise InputError(f"{where}: {field.name} has no such item; it has {count:,}")
    return key % count


def _only(message: Any, field: Any, key: Any) -> Any:
    """The message with no other field and, given a key, no other item."""
    nothing = message.getDefaultInstanceForType().getUnknownFields()
    builder = message.toBuilder().setUnknownFields(nothing)
    for other in message._layout.present(message):
        if other is not field:
            other.clear(builder)
    if key is not None:
        at = list(field.stored(message)).index(key) if field.key_type else key
        descriptor = field.descriptor()
        builder.setField(descriptor, [message.getRepeatedField(descriptor, at)])
    return builder.buildPartial()
