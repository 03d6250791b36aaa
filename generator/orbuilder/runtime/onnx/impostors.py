"""Names what a failed download tends to leave in place of a model or its weights."""

from typing import Final

HEAD_SIZE: Final = 1024

_LFS: Final = b"version https://git-lfs"


def is_lfs_pointer(head: bytes) -> bool:
    return head.startswith(_LFS)


def describe(head: bytes) -> str | None:
    """What a file that starts so is instead. No model starts in these ways."""
    text = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    if not head:
        return "is empty"
    if is_lfs_pointer(text):
        return "is a Git LFS pointer; `git lfs pull` fetches the real file"
    if text.startswith(b"<") and text[:8].isascii():
        return "is an HTML or XML page; download the raw file instead"
    return None
