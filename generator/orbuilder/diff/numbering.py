"""The rules for numbers that come, go or change. Fields and enum values share them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..model.nodes import EnumValue, Extension, Field
from .changes import Reason

Numbered = Field | EnumValue | Extension


class Numbers(NamedTuple):
    """The numbers of one message or enum."""

    used: Sequence[Field] | Sequence[EnumValue]
    reserved: Sequence[range]

    def holders(self, number: int) -> list[str]:
        return [each.name for each in self.used if each.number == number]

    def reserves(self, number: int) -> bool:
        return any(number in each for each in self.reserved)


def added(item: Numbered, old: Numbers, new: Numbers) -> Iterator[Reason]:
    number, before = item.number, old.holders(item.number)
    if old.reserves(number):
        yield Reason(f"number {number} was reserved, and old data may use it", True)
    elif before and set(before).isdisjoint(new.holders(number)):
        yield Reason(f"number {number} means {before[0]} in old data", True)


def removed(item: Numbered, old: Numbers, new: Numbers) -> Iterator[Reason]:
    number, after = item.number, new.holders(item.number)
    moved_in = {each.name for each in old.used} - set(old.holders(number))
    if new.reserves(number):
        yield Reason(f"number {number} is reserved, so it cannot be reused")
    elif not after:
        text = f"number {number} is free for reuse; add `reserved {number};`"
        yield Reason(text, True)
    elif moved_in.issuperset(after):
        yield Reason(f"number {number} in old data now means {after[0]}", True)
    else:
        yield Reason(f"number {number} lives on as {after[0]}")


def changed(old: Numbered, new: Numbered) -> Iterator[Reason]:
    if old.name != new.name:
        yield Reason(f"renamed to {new.name}")
    if old.number != new.number:
        text = f"number changes from {old.number} to {new.number}"
        yield Reason(f"{text}: old data has the old number", True)


def released(old: Numbers, new: Numbers) -> Iterator[Reason]:
    """Reservations that end. One that a new member takes is that member's change."""
    taken = [range(each.number, each.number + 1) for each in new.used]
    if free := _without(old.reserved, [*new.reserved, *taken]):
        yield Reason(f"no longer reserves {free}, which old data may use", True)
    taken = [range(each.number, each.number + 1) for each in old.used]
    if fresh := _without(new.reserved, [*old.reserved, *taken]):
        yield Reason(f"now reserves {fresh}")


def _without(ranges: Sequence[range], holes: Sequence[range]) -> str:
    """What is left of the ranges, as a `reserved` statement would list it."""
    left = list(ranges)
    for hole in holes:
        left = [
            part
            for each in left
            for part in (
                range(each.start, min(each.stop, hole.start)),
                range(max(each.start, hole.stop), each.stop),
            )
            if part
        ]
    spans = sorted((each[0], each[-1]) for each in left)
    return ", ".join(str(a) if a == b else f"{a} to {b}" for a, b in spans)
