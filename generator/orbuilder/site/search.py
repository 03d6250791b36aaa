"""Writes the search index, as a script because a page on `file://` cannot fetch."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from .addresses import Addresses
from .entries import Entry


def search_index(entries: Sequence[Entry], addresses: Addresses) -> str:
    """A row for each page. Flavours mostly share their lists of members."""
    readers = {
        entry.ref: {member.name for group in entry.groups for member in group.members}
        for entry in entries
        if entry.kind == "interface"
    }
    lists: dict[str, int] = {}
    pages = []
    for entry in entries:
        # A getter is found once, on the message, and not on all three classes.
        is_copy = entry.kind in ("builder", "interface")
        hidden = readers[entry.family[2]] if is_copy else set()
        names = " ".join(name for name in _names(entry) if name not in hidden)
        ref = entry.ref
        row = (ref.module, ref.name, entry.kind, entry.full_name, addresses.page(ref))
        pages.append((*row, lists.setdefault(names, len(lists))))
    index = json.dumps({"pages": pages, "members": list(lists)}, separators=(",", ":"))
    return f'window["orbuilder-index"] = {index};\n'


def _names(entry: Entry) -> Iterator[str]:
    for members in (*(group.members for group in entry.groups), entry.members):
        yield from (member.name for member in members if member.kind != "constructor")
