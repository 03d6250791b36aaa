"""Copies what a new message is given into its base, as far as that is small.

A message that is made is then the same thing as one that is parsed.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Final

from .. import limits, wire
from ..backend import DecodeError, Raw
from .messages import (
    NO_DETAILS,
    ONLY_BASE,
    State,
    Values,
    too_deep,
    wrap,
)

PLAIN: Final = frozenset({bool, bytes, float, int, str})
"""The types of the single values that the back end takes as they are."""


def folded(layout: Any, values: Values) -> State:
    """The message of a builder that began empty."""
    base, kept = layout.raw(), ONLY_BASE
    for key, value in values.items():
        if type(value) in PLAIN:
            setattr(base, key, value)
        elif value is not None:
            field = layout.by_key.get(key)
            if field is None or not field.fold(base, value):
                kept = kept | {key: value}
    message: State = wrap(layout.message, base, NO_DETAILS, kept)
    return message


def fold_records(field: Any, base: Raw, bodies: Iterable[bytes | None]) -> bool:
    """Add records of a field to a base, unless one is None or they are large together.

    The back end parses them, and so it checks the depth, that of parsed parts too.
    """
    pieces, room = [], limits.large_size
    for body in bodies:
        if body is None or (room := room - len(body) - 2) < 0:
            return False
        pieces.append(wire.record(field.tag, body))
    try:
        base.MergeFromString(b"".join(pieces))
    except (DecodeError, RecursionError):
        raise too_deep("build", field.owner.default) from None
    return True
