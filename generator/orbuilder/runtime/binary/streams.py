"""Reads and writes binary file objects, which may move fewer bytes than asked."""

import io
from collections.abc import Iterator
from typing import Any

from .. import limits
from ..buffers import Bytes, immutable, require_intact
from ..errors import InvalidProtocolBufferException
from ..hints import Readable, Writable
from ..wire import Rope

_BLOCK = 1024 * 1024


def read_source(source: Any) -> Bytes:
    """All the bytes of a buffer or of what is left of a file."""
    if type(source) is bytes:
        return source
    try:
        size = memoryview(source).nbytes
    except TypeError:
        if not hasattr(source, "read"):
            kind = type(source).__name__
            raise TypeError(f"expected bytes or a binary file, got {kind}") from None
        return _read_rest(source)
    refuse_oversize(size)
    return immutable(source)


def refuse_oversize(size: int) -> None:
    if size > limits.MAX_SIZE:
        raise InvalidProtocolBufferException(limits.too_large(size))


def _read_rest(stream: Readable) -> bytes:
    pieces = []
    size = 0
    while piece := _checked(stream.read()):
        pieces.append(piece)
        size += len(piece)
        refuse_oversize(size)
    return b"".join(pieces)


def _checked(piece: object) -> bytes:
    if piece is None:
        raise BlockingIOError("the stream has no data yet; use a blocking stream")
    if isinstance(piece, str):
        raise TypeError("the file is open in text mode; open it with 'rb'")
    return bytes(immutable(piece))


def read_delimited(stream: Readable) -> bytes | None:
    """The next length-prefixed message, or None at a clean end of the stream."""
    size = 0
    for shift in range(0, 70, 7):
        byte = _checked(stream.read(1))
        if not byte and not shift:
            return None
        if not byte:
            raise InvalidProtocolBufferException("the stream ends inside a length")
        size |= (byte[0] & 127) << shift
        if byte[0] < 128:
            break
    else:
        raise InvalidProtocolBufferException("the length prefix is malformed")
    refuse_oversize(size)
    # In blocks, so that a corrupt length does not reserve gigabytes.
    collected = io.BytesIO()
    while missing := size - collected.tell():
        piece = _checked(stream.read(min(missing, _BLOCK)))
        if not piece:
            raise InvalidProtocolBufferException(
                f"the stream ends {missing:,} bytes before the message does"
            )
        collected.write(piece)
    return collected.getvalue()


def write(rope: Rope, stream: Writable) -> None:
    require_intact(rope.chunks)
    try:
        _write(rope, stream)
    finally:
        # The stream may be that very file, or another process may have opened it.
        require_intact(rope.chunks)


def _write(rope: Rope, stream: Writable) -> None:
    for block in _blocks(rope):
        rest: Any = block
        while len(rest):
            written = stream.write(rest)
            if written == 0 or (written is None and isinstance(stream, io.RawIOBase)):
                raise BlockingIOError("the stream took no data; use a blocking stream")
            if not isinstance(written, int):
                break
            rest = memoryview(rest)[written:]


def _blocks(rope: Rope) -> Iterator[Bytes]:
    """Small chunks joined, and large ones as they are."""
    pending = bytearray()
    for chunk in rope.chunks:
        large = len(chunk) >= limits.large_size
        if not large:
            pending += chunk
        if large or len(pending) >= _BLOCK:
            yield bytes(pending)
            pending.clear()
        if large:
            # A view of its own, which the stream is free to release.
            yield memoryview(chunk)
    yield bytes(pending)
