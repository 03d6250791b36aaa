"""The formats of a message's file. As in `onnx`, the suffix chooses one."""

from __future__ import annotations

import io
from pathlib import Path
from typing import Any, Final

from ...api import editing

HEAD_SIZE: Final = 1024
LFS: Final = b"version https://git-lfs"

_JSON: Final = (".json", ".onnxjson")
_TEXT: Final = (".pbtxt", ".prototxt", ".textproto", ".txtpb")


def require_stream(stream: object, method: str) -> None:
    """Refuse all but a binary file that can `read`, or `write`."""
    if not hasattr(stream, method):
        is_data = method == "read" and isinstance(stream, bytes)
        hint = "; parseFrom() takes those" if is_data else ""
        kind = type(stream).__qualname__
        raise TypeError(f"expected a path or a binary file, got {kind}{hint}")
    if isinstance(stream, io.TextIOBase):
        raise TypeError(f"the file is open in text mode; open it with '{method[0]}b'")


def is_text(path: Path | None) -> bool:
    """Whether the name stands for JSON or text format."""
    if path and path.suffix in (".onnxtext", ".onnxtxt"):
        raise ValueError(f"{path}: only onnx reads and writes ONNX's own text syntax")
    return path is not None and path.suffix in _JSON + _TEXT


def parse_text(data: bytes, path: Path, cls: Any) -> Any:
    return (cls.parseJson if path.suffix in _JSON else cls.parseText)(data)


def as_text(message: Any, path: Path) -> bytes:
    if lost := next(editing.unknowns(message), None):
        raise ValueError(
            f"cannot save {path}: text has no place for the unknown field {lost.path};"
            " use a binary name, or the classes of a release that has that field"
        )
    if path.suffix in _JSON:
        return str(message.toJson(preservingProtoFieldNames=True)).encode()
    return str(message.toText()).encode()


def describe(head: bytes) -> str | None:
    """What the file is, if its first bytes show that it cannot be a model."""
    text = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    if not head:
        return "is empty"
    if text.startswith(LFS):
        return "is a Git LFS pointer; `git lfs pull` fetches the real file"
    if text.startswith(b"<") and text[:8].isascii():
        return "is an HTML or XML page; download the raw file instead"
    return None
