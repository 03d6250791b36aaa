"""Compares messages by their fields, as Java does."""

from __future__ import annotations

import operator
from typing import Any

from ..backend import NATIVE
from ..binary.records import in_order, records_of
from ..schema.layout import Field
from ..state import State, layout_of, parts


def equal(left: State, right: State) -> bool:
    if surely_equal(left, right):
        return True
    layout = layout_of(left)
    fields = layout.present(left)
    if fields != layout.present(right):
        return False
    for field in fields:
        if not shared(field, left, right):
            if not _same(field, field.stored(left), field.stored(right)):
                return False
    return in_order(records_of(left)) == in_order(records_of(right))


def surely_equal(left: State, right: State) -> bool:
    if left is right:
        return True
    (base, values), (other_base, other_values) = parts(left), parts(right)
    if values or other_values:
        return False
    # upb compares bits, so its yes is final. Its no is not: NaNs may differ in bits.
    return base is other_base or (NATIVE and base == other_base)


def shared(field: Field, left: State, right: State) -> bool:
    """Whether the two hold the very same value, which need not be read."""
    if field.is_parsed(left) and field.is_parsed(right):
        return parts(left)[0] is parts(right)[0]
    edited = field.edited(left)
    return edited is not None and edited is field.edited(right)


def _same(field: Field, left: Any, right: Any) -> bool:
    same = field.type.same if field.type.layout is None else operator.eq
    if not field.repeated or field.extension:
        return bool(same(left, right))
    if len(left) != len(right):
        return False
    if field.key_type is None:
        return all(map(same, left, right))
    return all(key in right and same(value, right[key]) for key, value in left.items())
