"""Compares and hashes messages by their fields, as Java does.

Both ask for a message's encoding first, and walk only where that cannot settle it.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Hashable
from typing import Any, Final

from .. import limits
from ..backend import COMPARES_BOTH_WAYS, NATIVE
from ..binary import encoding
from ..binary.records import in_order, records_of, without_unknown
from ..schema.layout import Field
from ..schema.values import BYTES, Real, Text, as_text
from ..state import State, memo
from ..storage import WHOLE

_REPLACEMENT: Final = "\ufffd".encode()
_END_OF_NAN: Final = re.compile(rb"[\x7f\xff](?<=[\x80-\xff].)", re.DOTALL)


def _sole_encoding(message: State) -> bytes | None:
    """A small message's encoding, if all that equal it have the same one.

    They need not with a NaN, unknown fields, or a string that reads with U+FFFD. The
    answer follows from the content alone, so it is the same for equal messages.
    """
    if not NATIVE:
        return None
    if message._values:
        if (rope := encoding.encode(message)).size >= limits.large_size:
            return None
        data = rope.join()
    else:
        data = message._layout.serialize(message._base)
    if len(data) >= limits.large_size or _REPLACEMENT in data:
        return None
    if message._layout.has_reals and (0x7F in data or 0xFF in data):
        if _END_OF_NAN.search(data):
            return None
    return None if without_unknown(message._layout, data) is None else data


def surely_equal(left: State, right: State) -> bool:
    if left._values or right._values:
        return left is right
    # upb compares bits, so its yes is final. Its no is not: NaNs may differ in bits.
    base, other = left._base, right._base
    return base is other or (
        NATIVE and base == other and (COMPARES_BOTH_WAYS or other == base)
    )


def equal(left: State, right: State) -> bool:
    if surely_equal(left, right):
        return True
    arena = left.__details__.arena
    if not (left._values or right._values or arena and arena.root is left._base):
        if data := _sole_encoding(left):
            return bool(data == right._layout.serialize(right._base))
    fields = left._layout.present(left)
    if fields != left._layout.present(right):
        return False
    for field in fields:
        if not shared(field, left, right):
            if not _same(field, field.stored(left), field.stored(right)):
                return False
    return in_order(records_of(left)) == in_order(records_of(right))


def shared(field: Field, left: State, right: State) -> bool:
    """Whether the two hold the very same value, which need not be read."""
    if field.is_parsed(left) and field.is_parsed(right):
        return left._base is right._base
    edited = field.edited(left)
    return edited is not None and edited is field.edited(right)


def _same(field: Field, left: Any, right: Any) -> bool:
    same = field.type.same if field.type.layout is None else equal
    if not field.repeated or field.extension:
        return bool(same(left, right))
    if len(left) != len(right):
        return False
    if field.key_type is None:
        return all(map(same, left[WHOLE], right[WHOLE]))
    return all(key in right and same(value, right[key]) for key, value in left.items())


def digest(message: State) -> int:
    """A hash of all that `equal` compares."""
    if (known := message.__details__.memo) is not None and digest in known:
        found: int = known[digest]
        return found
    if (data := _sole_encoding(message)) is not None:
        result = hash(data)
    else:
        tokens: list[Hashable] = [*in_order(records_of(message))]
        for field in message._layout.present(message):
            tokens += field.number, _digest_of(field, field.stored(message))
        result = hash(tuple(tokens))
    memo(message)[digest] = result
    return result


def _digest_of(field: Field, stored: Any) -> Hashable:
    token = _token(field)
    if not field.repeated or field.extension:
        return token(stored)
    if field.key_type is not None:
        return hash(frozenset(zip(stored, map(token, stored.values()), strict=True)))
    return hash(tuple(map(token, stored[WHOLE])))


def _token(field: Field) -> Callable[[Any], Hashable]:
    """Gives what to hash for one of the field's values."""
    if field.type.layout is not None:
        return digest
    if isinstance(field.type, Real):
        return float.hex
    if isinstance(field.type, Text):
        return as_text
    return zlib.crc32 if field.type is BYTES else hash
