"""Recognises the pointer that Git LFS keeps in place of a file."""

import re

from ..errors import InputError

_POINTER = re.compile(
    rb"version https://git-lfs\.github\.com/spec/v1\r?\n"
    rb"(?:.+\n)*?oid sha256:([0-9a-f]{64})\r?\n"
)


def object_id(data: bytes) -> str | None:
    """What the content is stored under, if this is only a pointer to it."""
    found = _POINTER.match(data[:1024])
    return found[1].decode() if found else None


def require_content(data: bytes, origin: object) -> None:
    if object_id(data):
        raise InputError(
            f"{origin}: this is a Git LFS pointer; run `git lfs pull` to get the file"
        )
