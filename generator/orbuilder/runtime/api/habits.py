"""Answers a habit from `google.protobuf`'s classes with what to write instead.

Correct code never runs any of this, and type checkers see none of it, so they still
flag each habit. `__getattr__`, `__setattr__` or a metaclass would slow every read.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Mapping
from types import MethodType, ModuleType
from typing import Any, Final, NoReturn

from ..schema.enums import ProtocolMessageEnum

_READING: Final = {
    "DESCRIPTOR": "getDescriptor()",
    "Extensions": "getExtension(extension), or a builder's setExtension",
    "FindInitializationErrors": "findInitializationErrors()",
    "HasExtension": "hasExtension(extension)",
    "HasField": "the field's own method, as hasName() for HasField('name')",
    "IsInitialized": "isInitialized()",
    "ListFields": "getAllFields().items()",
    "UnknownFields": "getUnknownFields()",
    "WhichOneof": "the oneof's property, as .value for WhichOneof('value'), which is"
    " the name and value of the field that is set, or None",
}

_OF_A_MESSAGE: Final = _READING | {
    "ByteSize": "getSerializedSize()",
    "Clear": "getDefaultInstance(), as a message never changes",
    "ClearExtension": "toBuilder().clearExtension(extension).build()",
    "ClearField": "replace(name=None) for ClearField('name'), and keep the result",
    "CopyFrom": "the other message itself, which never changes; to put it in a field,"
    " use the parent's replace(field=other) or its builder's set method",
    "DiscardUnknownFields": "the package's without_unknowns(message),"
    " and keep the result",
    "FromString": "parseFrom(data)",
    "MergeFrom": "toBuilder().mergeFrom(other).build(), and keep the result",
    "MergeFromString": "toBuilder().mergeFrom(data).build(), and keep the result",
    "ParseFromString": "parseFrom(data), and keep the result",
    "SerializePartialToString": "toByteArray()",
    "SerializeToString": "toByteArray() or bytes(message); for a library that wants"
    " a message of google.protobuf's, use convertTo(its class)",
    "SetInParent": "the parent's replace(field=message) or its builder's set method",
}

_OF_A_BUILDER: Final = _READING | {
    "ByteSize": "build().getSerializedSize()",
    "Clear": "clear()",
    "ClearExtension": "clearExtension(extension)",
    "ClearField": "the field's own method, as clearName() for ClearField('name')",
    "CopyFrom": "clear().mergeFrom(other)",
    "DiscardUnknownFields": "the package's without_unknowns(builder.build())",
    "FromString": "the message class's parseFrom(data)",
    "MergeFrom": "mergeFrom(other)",
    "MergeFromString": "mergeFrom(data)",
    "ParseFromString": "clear().mergeFrom(data)",
    "SerializePartialToString": "buildPartial().toByteArray()",
    "SerializeToString": "build().toByteArray()",
    "SetInParent": "nothing, as asking for a field's builder has set the field",
}

_OF_AN_ENUM: Final = {"Name": "forNumber(number).name", "Value": "valueOf(name)"}

ADVICE: Final = dict(Message=_OF_A_MESSAGE, Builder=_OF_A_BUILDER, Enum=_OF_AN_ENUM)
"""The reference site's search shows it too."""


class _Habit:
    """An attribute that is missing, and says what to use."""

    __slots__ = ("_advice", "_name")

    def __init__(self, name: str, advice: str) -> None:
        self._name, self._advice = name, advice

    def __get__(self, instance: object, owner: type) -> Any:
        self.refuse(owner)

    def refuse(self, owner: type, *arguments: object) -> NoReturn:
        raise AttributeError(
            f"{owner.__qualname__} has no {self._name}: use {self._advice}"
        )


class _EnumHabit(_Habit):
    """Fails when it is called, since Python 3.11's enums discard an earlier error."""

    __slots__ = ()

    def __get__(self, instance: object, owner: type) -> Any:
        return functools.partial(self.refuse, owner)


class _EnumValue(_Habit):
    """The name of a value in some message's enum. All messages share it."""

    __slots__ = ()

    def __get__(self, instance: object, owner: type) -> Any:
        for nested in _enums_in(owner):
            if self._name in nested.__members__:
                _Habit(self._name, f"{nested.__qualname__}.{self._name}").refuse(owner)
        raise AttributeError(f"{owner.__qualname__} has no attribute {self._name!r}")


_Unlisted: Final[Any] = type("_Unlisted", (type,), {"__dict__": property(lambda _: {})})
"""The type of a class whose attributes `dir`, `help` and a notebook do not offer."""


def _base(advice: Mapping[str, str], kind: type[_Habit] = _Habit) -> type:
    habits = {name: kind(name, text) for name, text in advice.items()}
    base: type = _Unlisted("_Habits", (), {"__slots__": (), **habits})
    return base


_MESSAGES: Final = _base(_OF_A_MESSAGE)
_answered: Final = set(_OF_A_MESSAGE)


def answer_methods(message: type, builder: type) -> None:
    """Give the runtime's classes a last base, so that a schema's names come first.

    A base that is added afterwards does not pass its metaclass on.
    """
    message.__bases__ += (_MESSAGES,)
    builder.__bases__ += (_base(_OF_A_BUILDER),)
    ProtocolMessageEnum.__bases__ += (_base(_OF_AN_ENUM, _EnumHabit),)


def answer_fields(message: type) -> None:
    """For a generated class: assignments, and enum values asked of the message."""
    reader = message.__bases__[0]
    for name, member in vars(reader).items():
        if type(member) is property and member.fset is None:
            # This runs for every field at import, so the property is changed in place.
            refuse = MethodType(_refuse_change, name)
            property.__init__(member, member.fget, refuse, refuse)
    for nested in _enums_in(message):
        for name in nested.__members__.keys() - _answered:
            _answered.add(name)
            setattr(_MESSAGES, name, _EnumValue(name, ""))


def answer_values(module: str) -> None:
    """For a module with an enum at its top: the enum's values, asked of the module."""
    vars(sys.modules[module])["__getattr__"] = functools.partial(_refuse_value, module)


def _refuse_value(module: str, name: str) -> NoReturn:
    homes = [e for e in _enums_in(sys.modules[module]) if name in e.__members__]
    advice = f": use {homes[0].__qualname__}.{name}" if homes else ""
    raise AttributeError(f"module {module!r} has no attribute {name!r}{advice}")


def _enums_in(scope: type | ModuleType) -> list[type[ProtocolMessageEnum]]:
    classes = (each for each in vars(scope).values() if isinstance(each, type))
    return [each for each in classes if issubclass(each, ProtocolMessageEnum)]


def _refuse_change(attribute: str, target: Any, *value: object) -> NoReturn:
    cls, layout = type(target), target._layout
    call = _call_for(layout.builder, attribute, assigning=bool(value))
    if cls is layout.builder:
        advice = f"use {call}"
    else:
        # If the schema has taken the name `replace`, ours has another.
        replace = getattr(cls, "__replace__", None)
        keyword = f"{attribute}={'...' if value else None}"
        is_field = attribute in (getattr(replace, "__kwdefaults__", None) or ())
        ways = [f"{replace.__name__}({keyword})"] if replace and is_field else []
        ways.append(f"toBuilder().{call}.build()")
        advice = f"a message never changes; make a new one with {' or '.join(ways)}"
    raise AttributeError(f"{cls.__qualname__}.{attribute} is read-only: {advice}")


def _call_for(builder: type, attribute: str, *, assigning: bool) -> str:
    """The builder's methods that assign or delete the field."""
    wanted = _letters(f"clear{attribute}")
    found = [name for name in vars(builder) if _letters(name) == wanted]
    if len(found) != 1:
        return f"<the {'set' if assigning else 'clear'} method of {attribute}>(...)"
    stem = found[0].removeprefix("clear")
    if not assigning:
        return f"clear{stem}()"
    for verb in ("addAll", "putAll"):
        if hasattr(builder, verb + stem):
            return f"clear{stem}().{verb}{stem}(...)"
    if not hasattr(builder, f"set{stem}"):
        return f"<the set method of a field in the oneof {attribute}>(...)"
    return f"set{stem}(...)"


def _letters(name: str) -> str:
    return name.replace("_", "").lower()
