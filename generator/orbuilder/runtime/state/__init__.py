"""The private state of messages and builders.

A message is a parsed base, which nobody changes, and the values that were set since.
Outside this folder, only `fast_paths.py` and the generated getters touch that state.
"""

from .access import CollectionAccess, FieldAccess, WrappingAccess
from .builders import (
    BuilderState,
    Draft,
    ParentLink,
    is_blank,
    open_child,
    open_parsed,
    relink,
    restart,
    snapshot,
    snapshots,
    start,
    touch,
)
from .messages import (
    UNKNOWN,
    S,
    State,
    check_height,
    detached,
    is_only,
    layout_of,
    memo,
    original,
    parts,
    tallest,
    too_deep,
    unfinished_copy,
    wrap,
    wrap_root,
)

__all__ = [
    "BuilderState",
    "CollectionAccess",
    "Draft",
    "FieldAccess",
    "ParentLink",
    "S",
    "State",
    "UNKNOWN",
    "WrappingAccess",
    "check_height",
    "detached",
    "is_blank",
    "is_only",
    "layout_of",
    "memo",
    "open_child",
    "open_parsed",
    "original",
    "parts",
    "relink",
    "restart",
    "snapshot",
    "snapshots",
    "start",
    "tallest",
    "too_deep",
    "touch",
    "unfinished_copy",
    "wrap",
    "wrap_root",
]
