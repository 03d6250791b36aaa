"""Compares and hashes messages by their fields, as Java does."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .backend import NATIVE

if TYPE_CHECKING:
    from .message import Message


def equal(left: Message, right: Message) -> bool:
    if left is right:
        return True
    # upb compares bits, so its yes is final. Its no is not: NaNs may differ in bits.
    if NATIVE and not left._values and not right._values and left._base == right._base:
        return True
    fields = left._layout.present(left)
    if fields != right._layout.present(right):
        return False
    shared_base = left._base is right._base
    for field in fields:
        key = field.key
        if shared_base and left._values.get(key) is right._values.get(key):
            continue
        if not field.same(field.stored(left), field.stored(right)):
            return False
    return left.getUnknownFields() == right.getUnknownFields()


def digest(message: Message) -> int:
    """Unknown fields are left out: they are costly to read and seldom decide."""
    tokens = [hash(message._layout.full_name)]
    for field in message._layout.present(message):
        tokens += field.number, hash(field.token(field.stored(message)))
    return hash(tuple(tokens))
