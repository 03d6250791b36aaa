"""What the judges of the binary format and of JSON have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator

from ..model.nodes import Enum, EnumValue, Field, Message, Shape
from ..model.types import TypeRef
from . import values
from .changes import Reason
from .matching import Matching, pair_oneofs
from .pairing import by_name_then_number

Swap = tuple[TypeRef, TypeRef]
"""An old message or enum, and an unrelated one that a field uses in its place."""


class Judge(ABC):
    """Each reason that a judge gives breaks its own format, or nothing."""

    _SWAP_IS_HARMLESS = ""

    def __init__(self, matching: Matching) -> None:
        self._old, self._new = matching.old, matching.new
        self._forward = matching.forward
        self._harmless: set[Swap] = set()
        self._extensions = {
            (each.extendee, each.number): each
            for module in self._old.package.modules
            for each in module.all_extensions()
        }

    @abstractmethod
    def type(self, old: Message | Enum, new: Message | Enum) -> Iterator[Reason]:
        """Apart from its fields or values."""

    @abstractmethod
    def value(
        self, enums: tuple[Enum, Enum], old: EnumValue | None, new: EnumValue | None
    ) -> Iterator[Reason]: ...

    @abstractmethod
    def _field(
        self,
        messages: tuple[Message, Message],
        old: Field | None,
        new: Field | None,
        swaps: list[Swap],
    ) -> Iterator[Reason]:
        """The format's own rules. Types that are left to compare go into `swaps`."""

    @abstractmethod
    def _shape(self, old: Shape, new: Shape, swaps: list[Swap]) -> Iterator[Reason]: ...

    @abstractmethod
    def _break(self, text: str) -> Reason: ...

    def field(
        self, messages: tuple[Message, Message], old: Field | None, new: Field | None
    ) -> Iterator[Reason]:
        swaps: list[Swap] = []
        yield from self._whole_field(messages, old, new, swaps)
        yield from self._swapped(swaps)

    def shape(self, old: Shape, new: Shape) -> Iterator[Reason]:
        swaps: list[Swap] = []
        yield from self._shape(old, new, swaps)
        yield from self._swapped(swaps)

    def _whole_field(
        self,
        messages: tuple[Message, Message],
        old: Field | None,
        new: Field | None,
        swaps: list[Swap],
    ) -> Iterator[Reason]:
        yield from self._field(messages, old, new, swaps)
        was, now = (bool(each and each.shape.required) for each in (old, new))
        if now and not was:
            yield self._break("required: old data that lacks it is refused")
        if was and not now:
            yield self._break(
                "no longer required: old readers refuse data that lacks it"
            )
        if old and new:
            yield from self._oneof_move(messages, old, new)

    def _new_default(self, old: Shape, new: Shape) -> Reason:
        return self._break(
            f"default changes from {values.spelled_default(old, self._old)} to"
            f" {values.spelled_default(new, self._new)}: data that lacks the field"
            " reads differently"
        )

    def _oneof_move(
        self, messages: tuple[Message, Message], old: Field, new: Field
    ) -> Iterator[Reason]:
        if old.oneof == new.oneof:
            return
        renames = {a.name: b.name for a, b in pair_oneofs(*messages).pairs}
        if renames.get(old.oneof) == new.oneof:
            return
        was, now = (
            {f.number for f in message.fields if field.oneof and f.oneof == field.oneof}
            - {field.number}
            for message, field in zip(messages, (old, new), strict=True)
        )
        steps = [f"leaves oneof {old.oneof}"] if old.oneof else []
        steps += [f"joins oneof {new.oneof}"] if new.oneof else []
        text = " and ".join(steps)
        before = {field.number for field in messages[0].fields}
        kept = {f.number: f.name for f in messages[1].fields if f.number in before}
        if rivals := sorted((now - was) & kept.keys()):
            yield self._break(f"{text}: old data with {kept[rivals[0]]} too loses one")
        elif rivals := sorted((was - now) & kept.keys()):
            why = f"old readers of data with {kept[rivals[0]]} too lose one"
            yield self._break(f"{text}: {why}")
        else:
            yield Reason(f"{text}: no field that both versions have is affected")

    def _swapped(self, swaps: list[Swap]) -> Iterator[Reason]:
        """Data does not name its type, so compare the contents, at any depth."""
        seen = set()
        for swap in swaps:
            if swap not in seen and swap not in self._harmless:
                seen.add(swap)
                for name, reason in self._contents(swap, swaps):
                    if reason.breaks:
                        yield reason._replace(text=f"in place of {name}: {reason.text}")
                        return
        self._harmless |= seen
        if swaps and self._SWAP_IS_HARMLESS:
            yield Reason(self._SWAP_IS_HARMLESS)

    def _contents(self, swap: Swap, swaps: list[Swap]) -> Iterator[tuple[str, Reason]]:
        if swap[0] in self._old.enums:
            enums = self._old.enums[swap[0]], self._new.enums[swap[1]]
            name = enums[0].full_name
            yield from ((name, reason) for reason in self.type(*enums))
            for was, now in by_name_then_number(enums[0].values, enums[1].values):
                yield from ((name, reason) for reason in self.value(enums, was, now))
            return
        messages = self._old.messages[swap[0]], self._new.messages[swap[1]]
        yield from ((messages[0].full_name, reason) for reason in self.type(*messages))
        for old, new in by_name_then_number(messages[0].fields, messages[1].fields):
            for reason in self._whole_field(messages, old, new, swaps):
                if old is None and new is not None:
                    reason = reason._replace(text=f"{new.name}: {reason.text}")
                yield (old or messages[0]).full_name, reason
