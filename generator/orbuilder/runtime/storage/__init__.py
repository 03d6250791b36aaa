"""How lists and maps are stored and edited. Only this folder knows their forms.

Elsewhere, a stored list is just a `Sequence`, and a stored map is a `Mapping`. A field
edits them through `ListAccess` and `MapAccess`. What two versions of a list have in
common shows as the `Chunk`s that they share.
"""

from .chunks import SHORT, Chunk, changed_stretches, unshared
from .lists import PLAIN, ListAccess
from .maps import MapAccess

__all__ = [
    "PLAIN",
    "SHORT",
    "Chunk",
    "ListAccess",
    "MapAccess",
    "changed_stretches",
    "unshared",
]
