"""Writes the search index, as a script because a page on `file://` cannot fetch."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from ..model.nodes import Module
from ..runtime import ImmutableList
from ..runtime.api.habits import ADVICE
from .addresses import Addresses
from .background import Background
from .entries import Entry, Member

_SYNONYMS = {
    "MessageToDict": "toDict",
    "MessageToJson": "toJson",
    "MessageToString": "toText",
    **{
        name: method[0]
        for name, advice in ADVICE["Message"].items()
        if (method := re.match(r"(?!toBuilder)\w+(?=\()", advice))
    },
}
"""Ours for each name of `google.protobuf`'s: the call that its advice starts with."""


def search_index(
    entries: Sequence[Entry],
    modules: Iterable[Module],
    addresses: Addresses,
    background: Background,
) -> str:
    """A row for each page. Flavours and releases mostly share their members."""
    lists: dict[tuple[str, str, tuple[int, ...]], int] = {}

    def number(listed: Iterable[Member], taken: Callable[[Member], str]) -> int:
        members = [member for member in listed if member.kind != "constructor"]
        key = (
            " ".join(member.name for member in members),
            " ".join(map(taken, members)),
            tuple(at for at, member in enumerate(members) if member.is_deprecated),
        )
        return lists.setdefault(key, len(lists))

    pages = [
        (
            entry.ref.module,
            entry.ref.name,
            entry.kind,
            entry.full_name,
            addresses.page(entry.ref),
            number(
                [*(m for g in entry.groups for m in g.members), *entry.members], _taken
            ),
            # Without their types, which name the heir, all heirs share one list.
            number((m for each in entry.ancestors for m in each.members), lambda m: ""),
            int(bool(entry.deprecation)),
        )
        for entry in entries
    ]
    releases = background.releases
    index = {
        "pages": pages,
        "members": [names for names, _, _ in lists],
        "takes": [taken for _, taken, _ in lists],
        "deprecated": {at: places for (*_, places), at in lists.items() if places},
        "modules": {
            m.name: (m.references, m.package, m.file, releases.get(m.name, ""))
            for m in modules
        },
        "synonyms": {**_SYNONYMS, **background.synonyms},
        "advice": list(_advice()),
    }
    return f'window["orbuilder-index"] = {json.dumps(index, separators=(",", ":"))};\n'


def _advice() -> Iterator[tuple[str, str]]:
    """What the runtime's errors say of each name that it refuses."""
    for kind, table in ADVICE.items():
        for name, advice in table.items():
            yield name, f"{kind} has no {name}: use {advice}"
    for name in dir(ImmutableList):
        try:
            getattr(ImmutableList(), name)
        except AttributeError as error:
            yield name, f"A repeated field has no {name}: {error}"


def _taken(member: Member) -> str:
    """The types of its arguments, which tell a pasted signature from its namesakes."""
    refs = [each.type for call in member.calls for each in call.arguments if each.type]
    for ref in refs:
        refs += ref.args
    telling = (r for r in refs if r.origin == "schema" or r.name in ("str", "Strings"))
    return ",".join(dict.fromkeys(ref.simple_name for ref in telling))
