"""Hashes all that equality compares, so that equal messages alone hash alike."""

from __future__ import annotations

import functools
import zlib
from collections.abc import Callable, Hashable
from typing import Any, Final, TypeAlias

from ..backend import NATIVE, Raw, unknown_records
from ..binary.records import in_order, records_in, records_of
from ..schema.layout import Field, Layout
from ..schema.values import BYTES, Real, Text, as_text
from ..state import State, layout_of, parts

_Token: TypeAlias = Callable[[Any], Hashable]

_BLOCK: Final = 4096


def digest(message: State) -> int:
    """An edited message uses the hashes that its children keep."""
    layout, (base, values) = layout_of(message), parts(message)
    if NATIVE and not values:
        return _of_base(layout, base)
    tokens: list[Hashable] = [layout.full_name]
    for field in layout.present(message):
        token, stored = _token(field, False), field.stored(message)
        tokens += field.number, stored if token is None else token(stored)
    return hash((*tokens, *in_order(records_of(message))))


def _of_base(layout: Layout, base: Raw) -> int:
    """The same number, with no message made for any child."""
    tokens: list[Hashable] = [layout.full_name]
    for descriptor, value in base.ListFields():
        if (known := _by_descriptor.get(descriptor)) is None:
            field = layout.by_number[descriptor.number]
            known = _by_descriptor[descriptor] = field.number, _token(field, True)
        number, token = known
        tokens += number, value if token is None else token(value)
    if unknown_records(base):
        tokens += in_order(records_in(base))
    return hash(tuple(tokens))


_by_descriptor: Final[dict[Any, tuple[int, _Token | None]]] = {}


@functools.cache
def _token(field: Field, in_base: bool) -> _Token | None:
    """What to hash for the field's value, where that is not the value itself."""
    kind = field.type
    item: _Token | None = None
    if kind.layout is not None:
        item = functools.partial(_of_base, kind.layout) if in_base else hash
    elif kind is BYTES:
        item = zlib.crc32
    elif isinstance(kind, Real):
        item = float.hex
    elif isinstance(kind, Text) and not in_base:
        item = as_text
    if not field.repeated or field.extension:
        return item
    if field.key_type is not None:
        return functools.partial(_of_map, item)
    return functools.partial(_of_list, item)


def _of_map(token: _Token | None, items: Any) -> Hashable:
    return frozenset([(k, token(v) if token else v) for k, v in items.items()])


def _of_list(token: _Token | None, items: Any) -> Hashable:
    if len(items) > _BLOCK:
        # In blocks, so that a tensor's numbers are not all in memory as objects.
        starts = range(0, len(items), _BLOCK)
        return tuple([hash(_of_list(token, items[at : at + _BLOCK])) for at in starts])
    return tuple(items[:] if token is None else map(token, items[:]))
