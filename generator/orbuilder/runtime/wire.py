"""The framing of the wire format: tags and lengths, never the values inside."""

import functools
from collections.abc import Iterator
from typing import Final, NamedTuple

from .buffers import Bytes, require_intact
from .limits import MAX_DEPTH, MAX_SIZE

VARINT: Final = 0
FIXED64: Final = 1
LENGTH: Final = 2
GROUP: Final = 3
END_GROUP: Final = 4
FIXED32: Final = 5

ENTRY_VALUE: Final = 2 << 3 | LENGTH
"""The tag of a message, or of bytes, in a map's entry."""

_TWO_BYTES: Final = 2**14 - 1
"""The greatest length that takes two bytes."""


class Malformed(Exception):
    """The framing is broken or unusual. Only the back end may say which."""


class GroupsTooDeep(Malformed):
    """Groups are nested past the depth limit."""


class Series(NamedTuple):
    """Neighbouring records with one tag. `body` is where the first one's value is."""

    tag: int
    start: int
    body: int
    stop: int
    records: int


class Rope:
    """Encoded bytes held in pieces, so that large values stay where they lie."""

    __slots__ = ("chunks", "size")

    def __init__(self, *chunks: Bytes) -> None:
        self.chunks = list(chunks)
        self.size = sum(map(len, chunks))

    def add(self, chunk: Bytes) -> None:
        self.chunks.append(chunk)
        self.size += len(chunk)

    def extend(self, other: "Rope") -> None:
        self.chunks += other.chunks
        self.size += other.size

    def add_record(self, tag: int, body: "Rope") -> None:
        """Add `body` as a length-delimited record or a group, as `tag` says."""
        if tag & 7 == GROUP:
            self.add(varint(tag))
            self.extend(body)
            self.add(varint(tag + 1))
        else:
            self.add(_head(tag, body.size))
            self.extend(body)

    def join(self) -> bytes:
        require_intact(self.chunks)
        return b"".join(self.chunks)


def varint(value: int) -> bytes:
    encoded = bytearray()
    while value > 127:
        encoded.append(value & 127 | 128)
        value >>= 7
    encoded.append(value)
    return bytes(encoded)


def record(tag: int, body: bytes) -> bytes:
    """`body` as a length-delimited record or a group, as `tag` says."""
    if tag & 7 == GROUP:
        return varint(tag) + body + varint(tag + 1)
    return _head(tag, len(body)) + body


@functools.lru_cache(maxsize=4096)
def _head(tag: int, size: int) -> bytes:
    return varint(tag) + varint(size)


def read_varint(data: Bytes, at: int, end: int, strict: bool) -> tuple[int, int]:
    """The value and the position after it. `strict` refuses a padded encoding."""
    value = shift = 0
    while at < end and shift < 70:
        byte = data[at]
        at += 1
        value |= (byte & 127) << shift
        if byte < 128:
            if strict and shift and not byte:
                break
            return value, at
        shift += 7
    raise Malformed


def _step(data: Bytes, at: int, end: int, strict: bool) -> tuple[int, int, int]:
    """Step over one tag and its value, but not over the inside of a group."""
    tag, body = read_varint(data, at, end, strict)
    wire_type = tag & 7
    if wire_type == LENGTH:
        size, body = read_varint(data, body, end, strict)
        stop = body + size
    elif wire_type == VARINT:
        stop = read_varint(data, body, end, False)[1]
    elif wire_type == FIXED32:
        stop = body + 4
    elif wire_type == FIXED64:
        stop = body + 8
    elif wire_type in (GROUP, END_GROUP):
        stop = body
    else:
        raise Malformed
    if stop > end:
        raise Malformed
    return tag, body, stop


def _record(data: Bytes, at: int, end: int, strict: bool) -> tuple[int, int, int]:
    """The tag, the start of the value and the end of the record at `at`."""
    tag, body, stop = _step(data, at, end, strict)
    if tag & 7 == END_GROUP:
        raise Malformed
    unclosed = [tag] if tag & 7 == GROUP else []
    while unclosed:
        inner, _, stop = _step(data, stop, end, strict)
        if inner & 7 == GROUP:
            unclosed.append(inner)
            if len(unclosed) > MAX_DEPTH:
                raise GroupsTooDeep
        elif inner & 7 == END_GROUP and inner != unclosed.pop() + 1:
            raise Malformed
    return tag, body, stop


def skip(data: Bytes, at: int, records: int) -> int:
    """The position after that many records."""
    while records:
        tag, _, at = _record(data, at, len(data), False)
        records -= 1
        if tag & 7 == LENGTH and tag < 128:
            at, passed = _pass_short(data, at, len(data), tag, records)
            records -= passed
    return at


def scan(
    data: Bytes, at: int, end: int, large: int = MAX_SIZE, strict: bool = False
) -> Iterator[Series]:
    """The records of one message. A value of `large` bytes is a series of its own.

    A `strict` scan is a search for those, and gives up where none can start any more.
    """
    bound = end - large if strict else end
    while at < bound:
        tag, body, stop = _record(data, at, end, strict)
        # No field has the number 0. Without this, zeros would pass for tiny records.
        if tag < 8:
            raise Malformed
        records = 1
        if stop - body >= large:
            bound = end
        elif tag & 7 == LENGTH and tag < 128 and large > _TWO_BYTES:
            stop, records = _pass_short(data, stop, bound, tag, MAX_SIZE)
            records += 1
            if stop > end:
                raise Malformed
        yield Series(tag, at, body, stop, records)
        at = stop


def _pass_short(data: Bytes, at: int, end: int, tag: int, most: int) -> tuple[int, int]:
    """Step over records with a one-byte tag and a short length, and count them.

    A graph's nodes all pass through here, so lengths are decoded in line.
    """
    last = end - 2
    for records in range(most):
        if at >= last or data[at] != tag:
            return at, records
        if (low := data[at + 1]) < 128:
            at += 2 + low
        elif 0 < (high := data[at + 2]) < 128:
            at += low + high * 128 - 125  # Three bytes more, less the top bit of `low`.
        else:
            return at, records
    return at, most
