"""The sizes at which the runtime refuses a message or changes how it stores one."""

from typing import Final

MAX_DEPTH: Final = 100
"""Levels of messages below the top one. Protobuf's parsers refuse more."""

MAX_SIZE: Final = 2**31 - 1
"""Bytes in one encoded message. Protobuf's parsers refuse more."""

TOO_DEEP: Final = f"messages are nested deeper than the limit of {MAX_DEPTH} levels"

large_size = 64 * 1024
"""A bytes value this long is shared, not copied. Tests lower it as far as 1."""


def too_large(size: int) -> str:
    return f"{size:,} bytes is over protobuf's limit of 2 GiB for one message"
