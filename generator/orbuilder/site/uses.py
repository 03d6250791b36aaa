"""Finds where each of the schema's types appears."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..model.types import TypeRef
from .entries import Argument, Call, Entry, Member


class Use(NamedTuple):
    owner: TypeRef
    member: Member
    """With only the overloads that use the type."""
    comment: str


@dataclass
class Uses:
    implementers: list[Entry] = field(default_factory=list)
    returning: list[Use] = field(default_factory=list)
    taking: list[Use] = field(default_factory=list)
    extensions: list[Use] = field(default_factory=list)


_Mention = tuple[list[Use], Member]
"""A list that a member belongs in, and the member as that list shows it."""


def find_uses(
    entries: Sequence[Entry], variants: Iterable[tuple[Entry, Collection[TypeRef]]]
) -> defaultdict[TypeRef, Uses]:
    """`variants` are entries spelt in other classes, and are uses of only those."""
    uses: defaultdict[TypeRef, Uses] = defaultdict(Uses)
    # What takes an `OrBuilder` takes the message and its `Builder` too.
    passed = {each.ref: each.family for each in entries if each.kind == "interface"}
    # Most members are inherited, or shared by a message's three classes.
    known: dict[Member, list[_Mention]] = {}
    for entry, only in (*((entry, None) for entry in entries), *variants):
        for base in entry.bases:
            if base.origin == "schema":
                uses[base].implementers.append(entry)
        named = _Names(entry, passed, only)
        seen = known if entry.family else {}
        for member, comment in entry.all_members():
            if (mentions := seen.get(member)) is None:
                mentions = seen[member] = list(_mentions(member, named, uses))
            for listed, narrowed in mentions:
                listed.append(Use(entry.ref, narrowed, comment))
    return uses


def _mentions(
    member: Member, named: _Names, uses: Mapping[TypeRef, Uses]
) -> Iterable[_Mention]:
    if member.kind == "constant":
        for ref in named.within(member.type):
            yield uses[ref].extensions, member
    returned: dict[TypeRef, list[Call]] = defaultdict(list)
    taken: dict[TypeRef, list[Call]] = defaultdict(list)
    for call in member.calls:
        for ref in named.within(call.returns):
            returned[ref].append(call)
        arguments = defaultdict(list)
        for argument in call.arguments:
            for ref in named.passed_as(argument.type):
                arguments[ref].append(argument)
        for ref, found in arguments.items():
            # It has a keyword for every field, which would bury these.
            is_long = call.takes_fields and len(found) + 1 < len(call.arguments)
            short = (Argument("*"), *found, Argument("…"))
            taken[ref].append(call._replace(arguments=short) if is_long else call)
    for ref, calls in returned.items():
        yield uses[ref].returning, member._replace(calls=tuple(calls))
    for ref, calls in taken.items():
        yield uses[ref].taking, member._replace(calls=tuple(calls))


class _Names:
    """Finds the schema's types in the signatures of one entry, through its aliases."""

    def __init__(
        self,
        entry: Entry,
        passed: Mapping[TypeRef, Sequence[TypeRef]],
        only: Collection[TypeRef] | None,
    ) -> None:
        aliases = (member for member in entry.members if member.kind == "alias")
        self._aliases = {entry.ref.child(each.name): each.type for each in aliases}
        self._passed = passed
        self._only = only

    def within(self, ref: TypeRef | None) -> list[TypeRef]:
        if ref is None:
            return []
        if ref.origin == "schema":
            return [ref] if self._only is None or ref in self._only else []
        if ref.args:
            return list({found: 0 for each in ref.args for found in self.within(each)})
        return self.within(self._aliases.get(ref))

    def passed_as(self, ref: TypeRef | None) -> Iterable[TypeRef]:
        return {r: 0 for one in self.within(ref) for r in self._passed.get(one, [one])}
