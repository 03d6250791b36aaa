"""Copies what a new message is given into its base, as far as that is small.

A message that is made is then the same thing as one that is parsed.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Final

from .. import limits
from ..backend import DecodeError, Raw
from ..wire import ENTRY_VALUE, record
from .messages import (
    ONLY_BASE,
    State,
    Values,
    small_encoding,
    too_deep,
)

if TYPE_CHECKING:
    from ..schema.layout import Field, Layout

PLAIN: Final = frozenset({bool, bytes, float, int, str})
"""The types of the single values that the back end takes as they are."""


def are_small(values: Iterable[Any]) -> bool:
    """Whether a base can take all these scalars, and none is better shared."""
    large = limits.large_size
    for value in values:
        if type(value) not in PLAIN or type(value) is str and len(value) >= large:
            return False
    return True


def fold(layout: Layout, values: Values, base: Raw) -> Values:
    """Copy the values of a builder that began empty into a base. Give what is left."""
    kept, large = ONLY_BASE, limits.large_size
    for key, value in values.items():
        if type(value) in PLAIN and (type(value) is not str or len(value) < large):
            setattr(base, key, value)
        elif value is not None:
            field = layout.by_key.get(key)
            if field is None or not field.fold(base, value):
                kept = kept | {key: value}
    return kept


def fold_children(
    field: Field,
    base: Raw,
    children: Iterable[State],
    keys: Iterator[bytes] | None = None,
) -> bool:
    """Add messages to a field of a base, if they are small and so is their sum.

    The back end parses their records, and so it checks the depth, that of parsed parts
    too. For a map, `keys` has the start of each entry.
    """
    tag, records = field.tag, b""
    for child in children:
        if (body := small_encoding(child)) is None:
            return False
        if keys is not None:
            body = next(keys) + record(ENTRY_VALUE, body)
        records += record(tag, body)
        if len(records) >= limits.large_size:
            return False
    try:
        base.MergeFromString(records)
    except (DecodeError, RecursionError):
        raise too_deep("build", field.owner.default) from None
    return True
