"""The private state of messages and builders. No code outside this folder touches it.

A message is a parsed base, which nobody changes, and the values set since. Only the
getters of `getter.py.j2` read those two themselves, to save a call.
"""

from .builders import (
    Draft,
    Watch,
    is_blank,
    open_child,
    open_parsed,
    restart,
    rewatch,
    snapshot,
    snapshots,
    start,
    touch,
)
from .messages import (
    S,
    State,
    arena_of,
    detached,
    flat_of,
    kept_hash,
    layout_of,
    memo,
    original,
    parts,
    tallest,
    too_deep,
    unfinished_copy,
    wrap,
)
from .slots import KeptSlot, Slot

__all__ = [
    "Draft",
    "KeptSlot",
    "S",
    "Slot",
    "State",
    "Watch",
    "arena_of",
    "detached",
    "flat_of",
    "is_blank",
    "kept_hash",
    "layout_of",
    "memo",
    "open_child",
    "open_parsed",
    "original",
    "parts",
    "restart",
    "rewatch",
    "snapshot",
    "snapshots",
    "start",
    "tallest",
    "too_deep",
    "touch",
    "unfinished_copy",
    "wrap",
]
