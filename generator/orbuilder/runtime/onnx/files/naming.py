"""Reads which files a model names from its bytes, whatever its suffix or its schema."""

from __future__ import annotations

import codecs
import contextlib
import itertools
import json
import os
import re
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, Final

from ... import wire
from ...backend import DecodeError
from ...binary import encoding
from ..hints import StrPath
from .references import Reference, decode, moved

_GRAPH: Final = 7 << 3 | wire.LENGTH
_RAW_DATA: Final = b"\x4a"
_ENTRY: Final = 13 << 3 | wire.LENGTH
_EXTERNAL: Final = b"\x70\x01"
_KEY: Final = b"\n\x08location\x12"
_ENTRIES: Final = re.compile(
    rb"\x6a[\x80-\xff]?[\0-\x7f]\n(?:\x08location|\x06offset|\x06length)\x12"
)

_TEXT_MODEL: Final = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s|#.*\n)*+[{<]?\s*\"?(?:ir_?version|graph|producer_?name"
    rb"|opset_?import|doc_?string|domain|functions)\"?\s*[:{]",
    re.IGNORECASE,
)
_TEXT_ENTRY: Final = re.compile(
    rb'("location",?\s*("?)value"?\s*:\s*)("(?:[^"\\\n]|\\.)*")'
)

_LARGE: Final = 256 * 1024
_BLOCK: Final = 4 * 1024 * 1024


class _OnDisk:
    """A file as `wire.scan` reads it. A mapping would crash if the file were cut."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def __getitem__(self, at: int) -> int:
        self._file.seek(at)
        return self._file.read(1)[0]


def in_model(model: Any) -> set[Reference]:
    """Those of a model in memory, with none only if no tensor is marked as external.

    Its large `raw_data` is not read.
    """
    chunks = encoding.encode(model).chunks
    kept = [
        chunk
        for before, chunk in itertools.pairwise([b"", *chunks])
        if type(before) is not bytes
        or not before.endswith(_RAW_DATA + wire.varint(len(chunk)))
    ]
    data = wire.Rope(*kept).join()
    nameless = {Reference("", is_external=False)} if _EXTERNAL in data else set()
    return set(_in_binary(data)) or nameless


def in_file(path: StrPath) -> set[Reference]:
    """Those of a stored model. Of any other file, only the start is read."""
    with open(path, "rb", 4096) as file:
        size, data = os.fstat(file.fileno()).st_size, _OnDisk(file)
        if _TEXT_MODEL.match(file.read(4096)):
            search, spans = _in_text, iter([(0, size)])
        elif _is_model(data, size):
            search, spans = _in_binary, _spans(data, 0, size)
        else:
            return set()
        found = set[Reference]()
        for start, stop in spans:
            for at in range(start, stop, _BLOCK):
                file.seek(at)
                # Blocks overlap, so that each reference lies whole in one.
                found.update(search(file.read(min(_BLOCK + _LARGE, stop - at))))
        return found


def _is_model(data: Any, size: int) -> bool:
    try:
        records = itertools.islice(wire.scan(data, 0, size, large=0), 64)
        return _GRAPH in [record.tag for record in records]
    except (wire.Malformed, IndexError):
        return False


def _spans(data: Any, start: int, stop: int, depth: int = 0) -> Iterator[Any]:
    """All of a message but its large values that are no messages, such as weights."""
    # Past so many records, it is quicker to search the rest than to step through it.
    most = (stop - start) // 4096 if stop - start > _LARGE and depth < 100 else 0
    with contextlib.suppress(wire.Malformed, IndexError):
        for record in itertools.islice(wire.scan(data, start, stop, large=0), most):
            if record.stop - record.body > _LARGE:
                yield start, record.body
                yield from _spans(data, record.body, record.stop, depth + 1)
                start = record.stop
        yield start, stop


def _in_binary(data: bytes) -> Iterator[Reference]:
    at = 0 if _KEY in data else len(data)
    while found := _ENTRIES.search(data, at):
        start, stop, at = found.start(), found.start(), found.end()
        with contextlib.suppress(wire.Malformed, DecodeError):
            while stop < len(data) and data[stop] == _ENTRY:
                stop = sum(wire.read_varint(data, stop + 1, len(data), False))
            stop += 2 * data.startswith(_EXTERNAL, stop)
            yield decode(data[start:stop])
            at = stop


def _in_text(data: bytes) -> Iterator[Reference]:
    return (Reference(_location(found)) for found in _TEXT_ENTRY.finditer(data))


def _location(found: re.Match[bytes]) -> str:
    try:
        if found[2]:
            return str(json.loads(found[3]))
        return os.fsdecode(codecs.escape_decode(found[3][1:-1])[0])
    except ValueError:
        return ""


def renamed(model: bytes, rename: Callable[[str], str]) -> bytes:
    """A stored model with `rename` applied to each location."""

    def in_text(found: re.Match[bytes]) -> bytes:
        new = rename(old := _location(found))
        return found[0] if new == old else found[1] + json.dumps(new).encode()

    def in_binary(data: bytes) -> wire.Rope:
        with contextlib.suppress(DecodeError):
            if (old := decode(data)).is_external:
                new = old._replace(location=rename(old.location))
                return wire.Rope(data if new == old else moved(data, new))
        rope = wire.Rope()
        with contextlib.suppress(wire.Malformed):
            for tag, start, body, stop, _ in wire.scan(data, 0, len(data), large=0):
                if tag & 7 == wire.LENGTH and data.find(_KEY, body, stop) >= 0:
                    rope.add_record(tag, in_binary(data[body:stop]))
                else:
                    rope.add(data[start:stop])
            return rope
        return wire.Rope(data)

    is_text = _TEXT_MODEL.match(model, 0, 4096)
    return _TEXT_ENTRY.sub(in_text, model) if is_text else in_binary(model).join()
