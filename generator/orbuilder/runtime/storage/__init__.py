"""How lists and maps are stored and edited. Only this folder knows their forms.

Elsewhere, a stored list is just a `Sequence`, and a stored map is a `Mapping`. A field
edits them through `ListAccess` and `MapAccess`. What two versions of a list have in
common shows as the `Chunk`s that they share.
"""

from . import chunks
from .chunks import Chunk, changed_stretches, unshared
from .lists import WHOLE, ListAccess, new_list
from .maps import Entries, MapAccess

__all__ = [
    "WHOLE",
    "Chunk",
    "Entries",
    "ListAccess",
    "MapAccess",
    "changed_stretches",
    "chunks",
    "new_list",
    "unshared",
]
