"""What the site says of each module and class, before any of it is HTML."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..model.nodes import Comments
from ..model.types import TypeRef
from .background import Event

RUNTIME = TypeRef("runtime")
"""Stands for the runtime as a module does for its classes."""

ROOT = TypeRef("runtime", module="package-root")
"""The package itself, under a name that no module can have."""


class Argument(NamedTuple):
    name: str
    type: TypeRef | None = None
    """None for the marks `/` and `*`."""
    default: str = ""


class Call(NamedTuple):
    """One way to call a method."""

    arguments: tuple[Argument, ...]
    returns: TypeRef
    prefix: str = ""
    """What stands before the name, such as `async def `, where the calls differ so."""

    @property
    def takes_fields(self) -> bool:
        """As a constructor and `replace` do, it takes nothing but keywords."""
        return self.arguments[:1] == (Argument("*"),)


class Member(NamedTuple):
    name: str
    kind: Literal[
        "method",
        "classmethod",
        "function",
        "constructor",
        "property",
        "constant",
        "rpc",
        "alias",
        "class",
    ]
    calls: tuple[Call, ...] = ()
    type: TypeRef | None = None
    value: str = ""
    comment: str = ""
    deprecation: str = ""
    in_deprecated_group: bool = False

    @property
    def is_deprecated(self) -> bool:
        return bool(self.deprecation) or self.in_deprecated_group

    def types(self) -> list[TypeRef]:
        """All that its signatures name, with those among another's arguments."""
        refs = [self.type] if self.type else []
        for call in self.calls:
            refs += [call.returns, *(ref for _, ref, _ in call.arguments if ref)]
        for ref in refs:
            refs += ref.args
        return refs


class Group(NamedTuple):
    """The members that one field, oneof, extension, enum value or rpc gives rise to."""

    name: str
    anchor: str
    members: tuple[Member, ...]
    declaration: str = ""
    comment: str = ""
    deprecation: str = ""
    oneof: str = ""
    full_name: str = ""
    around: Comments = Comments()
    history: tuple[Event, ...] = ()


class Ancestor(NamedTuple):
    ref: TypeRef
    members: tuple[Member, ...] = ()
    """Those that reach the heir. An `OrBuilder`'s are in the heir's groups instead."""


@dataclass(frozen=True)
class Entry:
    """A module or a class, which has a page."""

    ref: TypeRef
    kind: Literal[
        "module", "message", "builder", "interface", "enum", "service", "class"
    ]
    full_name: str = ""
    """Its name in the schema, which every flavour and release shares."""
    declaration: str = ""
    comment: str = ""
    deprecation: str = ""
    bases: tuple[TypeRef, ...] = ()
    ancestors: tuple[Ancestor, ...] = ()
    """In the order in which Python looks a member up."""
    family: tuple[TypeRef, ...] = ()
    """The message, its `Builder` and its `OrBuilder`, if this is one of them."""
    groups: tuple[Group, ...] = ()
    members: tuple[Member, ...] = ()
    """Its own, but for those in a group."""
    around: Comments = Comments()
    """For the comments that stand apart above it, or on its `reserved` lines."""
    history: tuple[Event, ...] = ()
    gone: tuple[tuple[str, Event], ...] = ()
    """What other releases declare in it and this one does not, with its removal."""

    def all_members(self) -> Iterator[tuple[Member, str]]:
        """Inherited ones too, each with the comment that describes it."""
        for group in self.groups:
            yield from ((member, group.comment) for member in group.members)
        for members in (self.members, *(each.members for each in self.ancestors)):
            yield from ((member, member.comment) for member in members)


def bare(ref: TypeRef) -> TypeRef:
    """Without its type arguments, as entries are keyed."""
    return ref._replace(args=()) if ref.args else ref


def plain_module(name: str) -> TypeRef:
    """A module of the package that no schema file gives rise to."""
    return TypeRef("runtime", module=name)


def folder_of(module: str) -> str:
    return module.rpartition(".")[0]


def last_name(module: str) -> str:
    return module.rpartition(".")[2]


def absence(subject: Entry, module: TypeRef) -> TypeRef:
    """The page that says that a module lacks a type, or has no such module beside it.

    Every flavour and release of the subject leads to the same one.
    """
    name = subject.full_name or subject.ref.name or last_name(subject.ref.module)
    return module.child(f"no-{subject.kind}-{name}")


def module_of(ref: TypeRef) -> TypeRef:
    return TypeRef(ref.origin, module=ref.module)


def substituted(member: Member, names: Mapping[str, TypeRef]) -> Member:
    """With a type in the place of each of those type variables."""

    def of(ref: TypeRef) -> TypeRef:
        if ref.args:
            return ref._replace(args=tuple(map(of, ref.args)))
        return names.get(ref.name, ref)

    if _type_names(member).isdisjoint(names):
        return member
    calls = (
        Call(
            tuple(Argument(n, ref and of(ref), d) for n, ref, d in call.arguments),
            of(call.returns),
        )
        for call in member.calls
    )
    return member._replace(calls=tuple(calls))


@functools.lru_cache(maxsize=1024)
def _type_names(member: Member) -> frozenset[str]:
    return frozenset(ref.name for ref in member.types())
