"""Judges what a change does to data in the binary format.

It breaks the wire if the new bindings refuse, lose or misread something that the old
ones can write, if old readers do so with new data that uses nothing new, or if it frees
a number for reuse.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..model.nodes import Enum, EnumValue, Field, Message, Shape, ValueType
from ..model.types import TypeRef
from . import numbering, values
from .changes import Reason
from .matching import Matching, pair_oneofs
from .numbering import Numbers
from .pairing import by_name_then_number

Swap = tuple[TypeRef, TypeRef]
"""An old message or enum, and an unrelated one that a field uses in its place."""


class WireJudge:
    def __init__(self, matching: Matching) -> None:
        self._old, self._new = matching.old, matching.new
        self._forward = matching.forward
        self._harmless: set[Swap] = set()
        self._extensions = {
            (each.extendee, each.number): each
            for module in self._old.package.modules
            for each in module.all_extensions()
        }

    def type(self, old: Message | Enum, new: Message | Enum) -> Iterator[Reason]:
        yield from numbering.released(*self._numbers(old, new))
        if isinstance(old, Message) and isinstance(new, Message):
            if old.message_set != new.message_set:
                yield Reason("message_set_wire_format changes the encoding", True)

    def value(
        self, enums: tuple[Enum, Enum], old: EnumValue | None, new: EnumValue | None
    ) -> Iterator[Reason]:
        return _numbered(old, new, *self._numbers(*enums))

    def field(
        self, messages: tuple[Message, Message], old: Field | None, new: Field | None
    ) -> Iterator[Reason]:
        swaps: list[Swap] = []
        yield from self._field(messages, old, new, swaps)
        yield from self._swapped(swaps)

    def shape(self, old: Shape, new: Shape) -> Iterator[Reason]:
        swaps: list[Swap] = []
        yield from self._shape(old, new, swaps)
        yield from self._swapped(swaps)

    def _numbers(
        self, old: Message | Enum, new: Message | Enum
    ) -> tuple[Numbers, Numbers]:
        before, after = (
            Numbers(o.values if isinstance(o, Enum) else o.fields, o.reserved_numbers)
            for o in (old, new)
        )
        return before, after

    def _field(
        self,
        messages: tuple[Message, Message],
        old: Field | None,
        new: Field | None,
        swaps: list[Swap],
    ) -> Iterator[Reason]:
        yield from _numbered(old, new, *self._numbers(*messages))
        was, now = (bool(each and each.shape.required) for each in (old, new))
        if now and not was:
            yield Reason("required: old data that lacks it is refused", True)
        if was and not now:
            text = "no longer required: old readers refuse data that lacks it"
            yield Reason(text, True)
        if old and new:
            yield from self._shape(old.shape, new.shape, swaps)
            yield from _oneof_move(messages, old, new)
        elif new and (former := self._extensions.get((messages[0].ref, new.number))):
            yield Reason(f"takes the number of the extension {former.full_name}")
            yield from self._shape(former.shape, new.shape, swaps)

    def _shape(self, old: Shape, new: Shape, swaps: list[Swap]) -> Iterator[Reason]:
        was, now = values.spelled_type(old), values.spelled_type(new)
        harm = self._shape_harm(old, new, swaps)
        if harm or (was != now and not self._is_same_type(old, new)):
            text = f"type changes from {was} to {now}" if was != now else ""
            why = harm or ("" if swaps else "old data reads the same")
            yield Reason(": ".join(filter(None, (text, why))), bool(harm))
        elif old.type.closed and not new.type.closed:
            yield Reason("now holds enum numbers that are not declared")
        elif _checks_utf8(old) and not _checks_utf8(new):
            yield Reason("no longer checked for UTF-8")
        if old.repeated != new.repeated:
            return
        if old.packed != new.packed and was == now:
            state = "now" if new.packed else "no longer"
            yield Reason(f"{state} packed: readers accept both forms")
        if old.implicit and not new.implicit:
            yield Reason("gains presence: a zero in old data reads as not set")
        if new.implicit and not old.implicit:
            yield Reason("loses presence: a zero is no longer written")
        defaults = values.default(old, self._old), values.default(new, self._new)
        alike = values.encoding(old.type) == values.encoding(new.type)
        if alike and None not in defaults and defaults[0] != defaults[1]:
            yield Reason(
                f"default changes from {values.spelled_default(old, self._old)} to"
                f" {values.spelled_default(new, self._new)}: data that lacks the field"
                " reads differently",
                True,
            )

    def _is_same_type(self, old: Shape, new: Shape) -> bool:
        """Whether the two are spelt differently only for a change of package."""
        renamed = replace(old, type=replace(old.type, full_name=new.type.full_name))
        same_spelling = values.spelled_type(renamed) == values.spelled_type(new)
        return same_spelling and self._forward.get(old.type.given) == new.type.given

    def _shape_harm(self, old: Shape, new: Shape, swaps: list[Swap]) -> str:
        if old.repeated != new.repeated:
            reader = "new" if old.repeated else "old"
            return f"{reader} readers cannot hold more than one item"
        if old.key_type and new.key_type:
            keys = self._type_harm(old.key_type, new.key_type, swaps)
            return keys or self._type_harm(old.type, new.type, swaps)
        if new.key_type:
            return "a map keeps only one item for each key, in no order"
        if old.key_type:
            return self._entry_harm((old.key_type, old.type), new.type, swaps)
        return self._type_harm(old.type, new.type, swaps)

    def _entry_harm(
        self, old: tuple[ValueType, ValueType], new: ValueType, swaps: list[Swap]
    ) -> str:
        """On the wire, a map is a list of messages with the key and the value."""
        fields = self._new.messages[new.given].fields if new.name == "message" else ()
        shapes = {field.number: field.shape for field in fields if not field.oneof}
        demands = any(field.shape.required and field.number > 2 for field in fields)
        if demands or not {1, 2} <= shapes.keys():
            return "the items are not pairs of a key (1) and a value (2)"
        key, value = (
            self._shape_harm(Shape(part), shapes[number], swaps)
            for number, part in enumerate(old, 1)
        )
        return key or value

    def _type_harm(self, old: ValueType, new: ValueType, swaps: list[Swap]) -> str:
        if values.encoding(old) != values.encoding(new):
            return "the encodings differ"
        if old.full_name and old.name == new.name:
            if self._forward.get(old.given) != new.given:
                swaps.append((old.given, new.given))
            if new.closed and not old.closed:
                return "the enum is now closed, so an undeclared number is not read"
        elif values.is_integer(old):
            held = values.numbers(old, self._old), values.numbers(new, self._new)
            if (lost := values.misfit(*held)) is not None:
                return f"a value such as {lost} does not survive"
        elif new.name == "message":
            return "old data that is not such a message is refused"
        elif new.name == "string" and old.name != "string":
            return "old data need not be UTF-8"
        elif new.verified and not old.verified:
            return "now checked for UTF-8, so old data with other bytes is refused"
        return ""

    def _swapped(self, swaps: list[Swap]) -> Iterator[Reason]:
        """Names are not on the wire, so compare the types' contents, at any depth."""
        seen = set()
        for swap in swaps:
            if swap not in seen and swap not in self._harmless:
                seen.add(swap)
                for name, reason in self._contents(swap, swaps):
                    if reason.breaks_wire:
                        yield Reason(f"in place of {name}: {reason.text}", True)
                        return
        self._harmless |= seen
        if swaps:
            yield Reason("the new type reads all that the old one wrote")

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
            for reason in self._field(messages, old, new, swaps):
                if old is None and new is not None:
                    reason = reason._replace(text=f"{new.name}: {reason.text}")
                yield (old or messages[0]).full_name, reason


def _numbered(
    old: Field | EnumValue | None,
    new: Field | EnumValue | None,
    before: Numbers,
    after: Numbers,
) -> Iterator[Reason]:
    if old and new:
        yield from numbering.changed(old, new)
    elif old:
        yield from numbering.removed(old, before, after)
    elif new:
        yield from numbering.added(new, before, after)


def _checks_utf8(shape: Shape) -> bool:
    return shape.type.verified or bool(shape.key_type and shape.key_type.verified)


def _oneof_move(
    messages: tuple[Message, Message], old: Field, new: Field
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
        yield Reason(f"{text}: old data with {kept[rivals[0]]} too loses one", True)
    elif rivals := sorted((was - now) & kept.keys()):
        why = f"old readers of data with {kept[rivals[0]]} too lose one"
        yield Reason(f"{text}: {why}", True)
    else:
        yield Reason(f"{text}: no field that both versions have is affected")
