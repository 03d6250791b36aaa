"""Finds the same type or module in the site's other flavours and releases."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from ..model.types import TypeRef
from .entries import Entry, module_of


def find_counterparts(entries: Sequence[Entry]) -> dict[TypeRef, list[TypeRef]]:
    """Each list is in the order of `entries`, and includes the entry itself."""
    namesakes = defaultdict(list)
    for entry in entries:
        if entry.full_name:
            namesakes[entry.full_name, entry.kind].append(entry.ref)
    found = {ref: refs for refs in namesakes.values() for ref in refs}
    sizes = Counter(map(module_of, found))
    shared: dict[TypeRef, Counter[TypeRef]] = defaultdict(Counter)
    for ref, refs in found.items():
        shared[module_of(ref)].update(map(module_of, refs))
    # A type may move to another file between releases, so one in common is too few.
    position = {entry.ref: index for index, entry in enumerate(entries)}
    for module, counts in shared.items():
        alike = (m for m, n in counts.items() if 2 * n > min(sizes[m], sizes[module]))
        found[module] = sorted(alike, key=position.__getitem__)
    return found
