"""Judges what a change does to data in the binary format.

It breaks the wire if the new bindings refuse, lose or misread something that the old
ones can write, if old readers do so with new data that uses nothing new, or if it frees
a number for reuse.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..model.nodes import Enum, EnumValue, Field, Message, Shape, ValueType
from . import numbering, values
from .changes import Reason
from .judge import Judge, Swap
from .numbering import Numbers


class WireJudge(Judge):
    _SWAP_IS_HARMLESS = "the new type reads all the binary data that the old one wrote"

    def _break(self, text: str) -> Reason:
        return Reason(text, breaks_wire=True)

    def type(self, old: Message | Enum, new: Message | Enum) -> Iterator[Reason]:
        yield from numbering.released(*self._numbers(old, new))
        if isinstance(old, Message) and isinstance(new, Message):
            if old.message_set != new.message_set:
                yield Reason("message_set_wire_format changes the encoding", True)

    def value(
        self, enums: tuple[Enum, Enum], old: EnumValue | None, new: EnumValue | None
    ) -> Iterator[Reason]:
        return _numbered(old, new, *self._numbers(*enums))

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
        if old and new:
            yield from self._shape(old.shape, new.shape, swaps)
        elif new and (former := self._extensions.get((messages[0].ref, new.number))):
            yield Reason(f"takes the number of the extension {former.full_name}")
            yield from self._shape(former.shape, new.shape, swaps)

    def _shape(self, old: Shape, new: Shape, swaps: list[Swap]) -> Iterator[Reason]:
        was, now = values.spelled_type(old), values.spelled_type(new)
        harm = self._shape_harm(old, new, swaps)
        if harm or (was != now and not self._is_same_type(old, new)):
            text = f"type changes from {was} to {now}" if was != now else ""
            why = harm or ("" if swaps else "old binary data reads the same")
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
            yield self._new_default(old, new)

    def _is_same_type(self, old: Shape, new: Shape) -> bool:
        """Whether the two are spelt differently only for a change of package."""
        renamed = replace(old, type=replace(old.type, full_name=new.type.full_name))
        same_name = values.spelled_type(renamed) == values.spelled_type(new)
        return same_name and self._forward.get(old.type.given) == new.type.given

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
