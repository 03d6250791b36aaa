"""Hashes all that equality compares, so that equal messages alone hash alike.

A long list or a map is hashed so that the result can be put together from its parts.
Its next version then costs only as much as the parts that changed.
"""

from __future__ import annotations

import functools
import operator
import zlib
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Final, TypeAlias

from ..backend import Raw, unknown_records
from ..binary.records import in_order, records_in, records_of
from ..schema.layout import Field, Layout
from ..schema.values import BYTES, Real, Text, as_text
from ..state import State, layout_of

_Token: TypeAlias = Callable[[Any], Hashable] | None
"""Gives what to hash for a value, where that is not the value itself."""

_BLOCK: Final = 128
_PRIME: Final = 2**61 - 1
_POWERS: Final = [1_000_000_007**n % _PRIME for n in range(_BLOCK + 1)]


def digest(message: State) -> int:
    layout = layout_of(message)
    tokens: list[Hashable] = [layout.full_name]
    for field in layout.present(message):
        tokens += field.number, _of_field(field, message)
    return hash((*tokens, *in_order(records_of(message))))


def _of_field(field: Any, message: State) -> Hashable:
    token, stored = _token(field, False), field.stored(message)
    if not field.repeated or field.extension:
        return stored if token is None else token(stored)
    if field.key_type is not None:
        return int(stored.total(_entry_score(token)))
    if len(stored) <= _BLOCK:
        return _of_list(token, stored)
    return _joined(chunk.once(_polynomial, token) for chunk in field.chunks(message))[0]


def of_base(layout: Layout, base: Raw) -> int:
    """For `fast_paths.py`: the same number, with no message made for any child."""
    tokens: list[Hashable] = [layout.full_name]
    for descriptor, value in base.ListFields():
        if (known := _by_descriptor.get(descriptor)) is None:
            field = layout.by_number[descriptor.number]
            token = _token(field, True)
            if field.repeated:
                token = functools.partial(
                    _of_map if field.key_type else _of_list, token
                )
            known = _by_descriptor[descriptor] = field.number, token
        number, token = known
        tokens += number, value if token is None else token(value)
    if unknown_records(base):
        tokens += in_order(records_in(base))
    return hash(tuple(tokens))


_by_descriptor: Final[dict[Any, tuple[int, _Token]]] = {}


@functools.cache
def _token(field: Field, in_base: bool) -> _Token:
    kind = field.type
    if kind.layout is not None:
        return functools.partial(of_base, kind.layout) if in_base else hash
    if kind is BYTES:
        return zlib.crc32
    if isinstance(kind, Real):
        return float.hex
    return as_text if isinstance(kind, Text) and not in_base else None


@functools.cache
def _entry_score(token: _Token) -> Callable[[Any, Any], int]:
    # Squared, or two entries that swap their values would often give the same sum.
    return lambda key, value: hash((key, token(value) if token else value)) ** 2


def _of_map(token: _Token, items: Any) -> int:
    return sum(map(_entry_score(token), items, map(items.__getitem__, items)))


def _of_list(token: _Token, items: Any) -> Hashable:
    if len(items) > _BLOCK:
        return _polynomial(token, items)[0]
    return tuple(items[:] if token is None else map(token, items[:]))


def _polynomial(token: _Token, items: Any) -> tuple[int, int]:
    """The sum of each item's hash times its power, and the power that would be next."""
    blocks = (items[at : at + _BLOCK] for at in range(0, len(items), _BLOCK))
    return _joined(
        (
            sum(map(operator.mul, map(hash, map(token, b) if token else b), _POWERS)),
            _POWERS[len(b)],
        )
        for b in blocks
    )


def _joined(polynomials: Iterable[tuple[int, int]]) -> tuple[int, int]:
    total, power = 0, 1
    for value, step in polynomials:
        total, power = (total + value * power) % _PRIME, power * step % _PRIME
    return total, power
