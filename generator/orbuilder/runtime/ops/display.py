"""The `repr` of messages and builders, which stays short whatever they hold."""

from __future__ import annotations

import enum
import itertools
from collections.abc import Iterable, Mapping
from typing import Any

from ..schema.layout import Field
from ..state import State, layout_of

_LEVELS = 2
_ITEMS = 4
_CHARACTERS = 48
_LENGTH = 480


def summary(source: State, level: int = 0) -> str:
    fields = layout_of(source).present(source)
    parts = []
    room = _LENGTH >> level
    for field in fields:
        part = (
            "" if level >= _LEVELS else f"{field.name}={_field(field, source, level)}"
        )
        room -= len(part)
        if not part or room < 0:
            parts.append("...")
            break
        parts.append(part)
    return f"{type(source).__qualname__}({', '.join(parts)})"


def _field(field: Field, source: State, level: int) -> str:
    plain, source = field.located(source)
    if not plain.repeated:
        return _value(plain, plain.stored(source), level)
    count, layout = plain.count(source), plain.type.layout
    if layout is not None and (level or count > 1):
        return f"<{count:,} {layout.message.__qualname__}>"
    field, stored = plain, plain.frozen(source)
    if isinstance(stored, Mapping):
        pairs = (
            f"{_text(key)}: {_value(field, value, level)}"
            for key, value in stored.items()
        )
        return f"{{{_some(pairs, len(stored))}}}"
    return f"[{_some((_value(field, item, level) for item in stored), len(stored))}]"


def _some(items: Iterable[str], count: int) -> str:
    shown = ", ".join(itertools.islice(items, _ITEMS))
    return f"{shown}, ... {count - _ITEMS:,} more" if count > _ITEMS else shown


def _value(field: Field, stored: Any, level: int) -> str:
    if field.type.layout is not None:
        return summary(stored, level + 1)
    if field.type.name == "bytes" and len(stored) > _CHARACTERS // 2:
        return f"<{len(stored):,} bytes>"
    value = stored if field.type.read is None else field.type.read(stored)
    if isinstance(value, enum.Enum):
        return value.name if value.value == stored else str(stored)
    return _text(value)


def brief(value: object) -> str:
    """A short form of what a getter gives."""
    if isinstance(value, (bytes, memoryview)) and len(value) > _CHARACTERS // 2:
        return f"<{len(value):,} bytes>"
    return value.name if isinstance(value, enum.Enum) else _text(value)


def _text(value: object) -> str:
    if isinstance(value, str) and len(value) > _CHARACTERS:
        value = value[:_CHARACTERS] + "..."
    return repr(value)
