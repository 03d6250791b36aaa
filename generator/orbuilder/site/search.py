"""Writes the search index, as a script because a page on `file://` cannot fetch."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence

from ..model.nodes import Module
from ..model.types import TypeRef
from .addresses import Addresses
from .entries import Entry, Member


def search_index(
    entries: Sequence[Entry], modules: Iterable[Module], addresses: Addresses
) -> str:
    """A row for each page. Flavours and releases mostly share their members."""
    lists: dict[tuple[str, str], int] = {}

    def number(listed: Iterable[Member]) -> int:
        members = [member for member in listed if member.kind != "constructor"]
        key = " ".join(m.name for m in members), " ".join(map(_taken, members))
        return lists.setdefault(key, len(lists))

    pages = [
        (
            entry.ref.module,
            entry.ref.name,
            entry.kind,
            entry.full_name,
            addresses.page(entry.ref),
            number([*(m for g in entry.groups for m in g.members), *entry.members]),
            number(member for each in entry.ancestors for member in each.members),
        )
        for entry in entries
    ]
    index = {
        "pages": pages,
        "members": [names for names, _ in lists],
        "takes": [taken for _, taken in lists],
        "imports": {module.name: module.references for module in modules},
    }
    return f'window["orbuilder-index"] = {json.dumps(index, separators=(",", ":"))};\n'


def _taken(member: Member) -> str:
    """The types of its arguments, which tell a pasted signature from its namesakes."""
    refs = (each.type for call in member.calls for each in call.arguments)
    return ",".join(dict.fromkeys(name for r in refs if r for name in _names(r)))


def _names(ref: TypeRef) -> Iterator[str]:
    if ref.origin == "schema" or ref.name in ("str", "Strings"):
        yield ref.simple_name
    for each in ref.args:
        yield from _names(each)
