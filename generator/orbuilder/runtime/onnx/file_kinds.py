"""Recognises the files that users mistake for a binary model or its weights."""

from pathlib import Path
from typing import Final

HEAD_SIZE: Final = 1024

_LFS: Final = b"version https://git-lfs"
_TEXT_SUFFIXES: Final = (
    ".json",
    ".onnxjson",
    ".onnxtext",
    ".onnxtxt",
    ".pbtxt",
    ".prototxt",
    ".textproto",
    ".txtpb",
)


def require_binary_name(path: Path) -> None:
    """`onnx` goes by the suffix, so it would misread a binary model under these."""
    if path.suffix in _TEXT_SUFFIXES:
        raise ValueError(
            f"{path}: {path.suffix} stands for a text format, and load and save handle"
            " only the binary one; use onnx.load or onnx.save, and convert"
        )


def is_lfs_pointer(head: bytes) -> bool:
    return head.startswith(_LFS)


def describe(head: bytes) -> str | None:
    """What the file is, if its first bytes show that it cannot be a model."""
    text = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    if not head:
        return "is empty"
    if is_lfs_pointer(text):
        return "is a Git LFS pointer; `git lfs pull` fetches the real file"
    if text.startswith(b"<") and text[:8].isascii():
        return "is an HTML or XML page; download the raw file instead"
    return None
