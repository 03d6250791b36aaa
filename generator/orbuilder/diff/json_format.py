"""Judges what a change does to data in protobuf's JSON format.

It breaks JSON if new readers refuse, lose or misread something that the old bindings
write, if the same value is written differently, or if it frees a name for reuse.
Readers are taken to ignore unknown fields, as they must for a field to be added.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..model.nodes import Enum, EnumValue, Field, Message, Shape, ValueType
from . import values
from .changes import Reason
from .judge import Judge, Swap

_NUMBER, _DIGITS = "a number", "a string of digits"
_FORMS = {
    **dict.fromkeys(["int32", "sint32", "sfixed32", "uint32", "fixed32"], _NUMBER),
    **dict.fromkeys(["int64", "sint64", "sfixed64", "uint64", "fixed64"], _DIGITS),
    **dict.fromkeys(["float", "double"], _NUMBER),
    **dict.fromkeys(["message", "group"], "an object"),
    "bool": "true or false",
    "string": "text",
    "bytes": "base64",
    "enum": "a value's name",
}
_WELL_KNOWN = "google.protobuf."
_OWN_FORMS = "Any Duration FieldMask ListValue NullValue Struct Timestamp Value".split()
_WRAPPERS = {
    f"{_WELL_KNOWN}{name}Value": name.lower()
    for name in "Bool Bytes Double Float Int32 Int64 String UInt32 UInt64".split()
}


class JsonJudge(Judge):
    def _break(self, text: str) -> Reason:
        return Reason(text, breaks_json=True)

    def type(self, old: Message | Enum, new: Message | Enum) -> Iterator[Reason]:
        # A name that a new member takes is that member's change.
        used = {
            each.name for each in (new.values if isinstance(new, Enum) else new.fields)
        }
        was, now = self._old.reserved_names(old), self._new.reserved_names(new)
        if free := ", ".join(f'"{name}"' for name in sorted(was - now - used)):
            yield self._break(f"no longer reserves {free}, which old data may use")

    def value(
        self, enums: tuple[Enum, Enum], old: EnumValue | None, new: EnumValue | None
    ) -> Iterator[Reason]:
        yield from self._name(enums, old, new)
        if old and (new is None or new.name == old.name):
            # Of several names for one number, the first is written.
            was = self._old.names_of(enums[0], old.number)
            now = self._new.names_of(enums[1], (new or old).number)
            if was[0] == old.name and set(was) & set(now) and now[0] != old.name:
                yield self._break(f"is now written as {now[0]}")

    def _field(
        self,
        messages: tuple[Message, Message],
        old: Field | None,
        new: Field | None,
        swaps: list[Swap],
    ) -> Iterator[Reason]:
        yield from self._name(messages, old, new)
        if old and new:
            if old.name == new.name and old.json_name != new.json_name:
                yield self._break(
                    f"JSON name changes from {old.json_name!r} to {new.json_name!r}"
                )
            yield from self._shape(old.shape, new.shape, swaps)
        elif new:
            for each in messages[0].fields:
                if keys := {each.name, each.json_name} & {new.name, new.json_name}:
                    yield self._break(f"{min(keys)!r} means {each.name} in old data")
            if former := self._extensions.get((messages[0].ref, new.number)):
                yield self._break(f"old data has it as [{former.full_name}]")

    def _name(
        self,
        owners: tuple[Message, Message] | tuple[Enum, Enum],
        old: Field | EnumValue | None,
        new: Field | EnumValue | None,
    ) -> Iterator[Reason]:
        """A field that keeps its JSON name may still be written by its own name."""
        if old and new:
            if old.name != new.name:
                yield self._break(f"renamed to {new.name}")
        elif new and new.name in self._old.reserved_names(owners[0]):
            yield self._break(
                f"the name {new.name} was reserved, and old data may use it"
            )
        elif old and old.name not in self._new.reserved_names(owners[1]):
            statement = self._new.reserving(owners[1], old.name)
            yield self._break(
                f"the name {old.name} is free for reuse; add `{statement}`"
            )

    def _shape(self, old: Shape, new: Shape, swaps: list[Swap]) -> Iterator[Reason]:
        if harm := self._shape_harm(old, new, swaps):
            was, now = values.spelled_type(old), values.spelled_type(new)
            yield self._break(
                f"type changes from {was} to {now}: " * (was != now) + harm
            )
        elif not self._has_same_default(old, new):
            yield self._new_default(old, new)

    def _shape_harm(self, old: Shape, new: Shape, swaps: list[Swap]) -> str:
        if (was := _container(old)) != (now := _container(new)):
            return f"{was} becomes {now}"
        if old.key_type and new.key_type:
            # Every key is a string, whatever its width.
            forms = {_form(each) for each in (old.key_type, new.key_type)}
            judge = self._range_harm if forms <= {_NUMBER, _DIGITS} else self._form_harm
            if harm := judge(old.key_type, new.key_type):
                return harm
        if harm := self._form_harm(_unwrapped(old.type), _unwrapped(new.type)):
            return harm
        if _unwrapped(old.type).full_name and not _has_own_form(old.type):
            if self._forward.get(old.type.given) != new.type.given:
                swaps.append((old.type.given, new.type.given))
        if new.type.closed and not old.type.closed:
            return "the enum is now closed, so an undeclared number is not read"
        return ""

    def _form_harm(self, old: ValueType, new: ValueType) -> str:
        was, now = _form(old), _form(new)
        if was != now:
            return f"{was} becomes {now}"
        return self._range_harm(old, new) if was in (_NUMBER, _DIGITS) else ""

    def _range_harm(self, old: ValueType, new: ValueType) -> str:
        lost: float | None
        if (old.name, new.name) == ("float", "double"):
            # Each is printed with as few digits as its own width needs.
            return "the value that was written as 0.1 is written as 0.10000000149011612"
        if new.name in ("double", old.name):
            lost = None
        elif new.name == "float":
            lost = 2**24 + 1
        elif not values.is_integer(old):
            lost = 0.5
        else:
            lost = values.misfit(
                values.numbers(old, self._old), values.numbers(new, self._new)
            )
        return "" if lost is None else f"a value such as {lost} does not survive"

    def _has_same_default(self, old: Shape, new: Shape) -> bool:
        was, now = values.default(old, self._old), values.default(new, self._new)
        if was is None or now is None:
            return True
        if old.type.name == "enum":
            # It goes by its name, unless that is gone, which is the enum's change.
            name = self._old.names_of(self._old.enums[old.type.given], int(was))[0]
            renumbered = self._new.enums[new.type.given].values
            was = next((each.number for each in renumbered if each.name == name), was)
        elif new.type.name == "double":
            was = repr(float(was))
        return was == now


def _container(shape: Shape) -> str:
    return "a map" if shape.key_type else "a list" if shape.repeated else "one value"


def _unwrapped(value: ValueType) -> ValueType:
    """A wrapper is written as the scalar that it holds."""
    scalar = _WRAPPERS.get(value.full_name)
    return ValueType(scalar, value.given, value.taken) if scalar else value


def _has_own_form(value: ValueType) -> bool:
    return value.full_name in (_WELL_KNOWN + name for name in _OWN_FORMS)


def _form(value: ValueType) -> str:
    if _has_own_form(value):
        return f"the form of {value.full_name.removeprefix(_WELL_KNOWN)}"
    return _FORMS[value.name]
