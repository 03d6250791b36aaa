"""Judges what a change does to code: which names vanish, change type or appear."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from ..model.types import Signature, TypeRef
from . import surface
from .changes import Effect
from .matching import Matching
from .surface import PACKAGE, Member

_NOWHERE = TypeRef("schema", "?")


class CodeJudge:
    def __init__(self, matching: Matching) -> None:
        self._forward = matching.forward | {PACKAGE: PACKAGE}
        self._backward = matching.backward | {PACKAGE: PACKAGE}
        # Whole packages, because a name can pass from one declaration to another.
        self._old, self._new = (
            {(each.owner, each.name): each for each in surface.of_package(side.package)}
            for side in (matching.old, matching.new)
        )

    def effects(self, old: Iterable[Member], new: Iterable[Member]) -> list[Effect]:
        effects = []
        for before in old:
            after = _look_up(before, self._forward, self._new)
            if after is None:
                was = _spelled(before)
                effects.append(Effect("gone", before.kind, before.path, was, None))
            elif not self._is_same(before, after):
                was, now = _spelled(before), _spelled(after)
                if was == now:
                    was, now = (_spelled(_mapped(m, _in_full)) for m in (before, after))
                effects.append(Effect("retyped", before.kind, before.path, was, now))
        for after in new:
            if _look_up(after, self._backward, self._old) is None:
                now = _spelled(after)
                effects.append(Effect("new", after.kind, after.path, None, now))
        return effects

    def _is_same(self, old: Member, new: Member) -> bool:
        """A class that moves is the same class, so what returns it has not changed."""
        moved = _mapped(old, lambda ref: self._forward.get(ref, _NOWHERE))
        return (moved.kind, moved.types) == (new.kind, new.types)


def _look_up(
    member: Member,
    owners: Mapping[TypeRef, TypeRef],
    members: Mapping[tuple[TypeRef, str], Member],
) -> Member | None:
    return members.get((owners.get(member.owner, _NOWHERE), member.name))


def _mapped(member: Member, change: Callable[[TypeRef], TypeRef]) -> Member:
    """The member with `change` applied to every schema class in its types."""

    def ref(each: TypeRef) -> TypeRef:
        if each.origin == "schema":
            return change(each)
        return each._replace(args=tuple(map(ref, each.args))) if each.args else each

    def signature(each: Signature) -> Signature:
        parameters = tuple(p._replace(type=ref(p.type)) for p in each.parameters)
        return Signature(parameters, ref(each.returns))

    types = (ref(t) if isinstance(t, TypeRef) else signature(t) for t in member.types)
    return member._replace(types=tuple(types))


def _in_full(ref: TypeRef) -> TypeRef:
    return ref._replace(name=f"{ref.module}.{ref.name}")


def _spelled(member: Member) -> str:
    if member.kind in ("class", "module"):
        return member.kind
    return "; ".join(map(str, member.types)) or member.kind
