"""Finds where each of the schema's types appears."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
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
    holding: list[Use] = field(default_factory=list)


def find_uses(entries: Sequence[Entry]) -> defaultdict[TypeRef, Uses]:
    uses: defaultdict[TypeRef, Uses] = defaultdict(Uses)
    passed = {e.ref: e.family[:2] for e in entries if e.kind == "interface"}
    for entry in entries:
        for base in entry.bases:
            if base.origin == "schema":
                uses[base].implementers.append(entry)
        for member, comment in entry.all_members():
            for ref in _named_in(member.type) if member.kind != "alias" else ():
                uses[ref].holding.append(Use(entry.ref, member, comment))
            for ref, narrowed in _by_type(member, _returned(member)):
                uses[ref].returning.append(Use(entry.ref, narrowed, comment))
            for ref, narrowed in _by_type(member, _taken(member, passed)):
                uses[ref].taking.append(Use(entry.ref, narrowed, comment))
    return uses


def _named_in(ref: TypeRef | None) -> set[TypeRef]:
    if ref is None:
        return set()
    return {ref} if ref.origin == "schema" else set().union(*map(_named_in, ref.args))


def _returned(member: Member) -> Iterable[tuple[TypeRef, Call]]:
    return ((ref, call) for call in member.calls for ref in _named_in(call.returns))


def _taken(
    member: Member, passed: Mapping[TypeRef, Sequence[TypeRef]]
) -> Iterable[tuple[TypeRef, Call]]:
    """What takes an `OrBuilder` is listed under the two classes that are `passed`."""
    for call in member.calls:
        arguments = defaultdict(list)
        for argument in call.arguments:
            named = _named_in(argument.type)
            for ref in {each for one in named for each in passed.get(one, [one])}:
                arguments[ref].append(argument)
        for ref, found in arguments.items():
            # It has a keyword for every field, which would bury these.
            if call.takes_fields and len(found) + 1 < len(call.arguments):
                short = (Argument("*"), *found, Argument("…"))
                yield ref, call._replace(arguments=short)
            else:
                yield ref, call


def _by_type(
    member: Member, pairs: Iterable[tuple[TypeRef, Call]]
) -> Iterable[tuple[TypeRef, Member]]:
    calls = defaultdict(list)
    for ref, call in pairs:
        calls[ref].append(call)
    return ((ref, member._replace(calls=tuple(each))) for ref, each in calls.items())
