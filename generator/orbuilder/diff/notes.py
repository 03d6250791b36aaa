"""Describes the differences that are not about a field's number or its encoding."""

from __future__ import annotations

from collections.abc import Iterator

from ..model.nodes import (
    Enum,
    EnumValue,
    Extension,
    Field,
    Message,
    Method,
    Module,
    Oneof,
)
from .changes import Reason

Declared = Field | EnumValue | Extension | Method


def declared(old: Declared | None, new: Declared | None) -> Iterator[Reason]:
    """The declaration of something that only one side has."""
    if old is None and new is not None:
        yield Reason(new.declaration)
    if new is None and old is not None:
        yield Reason(old.declaration)


def deprecation(old: object, new: object) -> Iterator[Reason]:
    if old and new and _is_deprecated(old) != _is_deprecated(new):
        yield Reason(f"{'now' if _is_deprecated(new) else 'no longer'} deprecated")


def _is_deprecated(node: object) -> bool:
    return bool(getattr(node, "deprecation", ""))


def of_module(old: Module, new: Module) -> Iterator[Reason]:
    if old.syntax != new.syntax:
        yield Reason(f"syntax changes from {old.syntax} to {new.syntax}")
    if old.package != new.package:
        text = f"package changes from '{old.package}' to '{new.package}'"
        # Only messages can be packed into an Any.
        why = ": an Any that holds one of its messages no longer unpacks"
        yield Reason(text + why, True, True) if old.messages else Reason(text)


def of_type(old: Message | Enum, new: Message | Enum) -> Iterator[Reason]:
    if isinstance(old, Message) and isinstance(new, Message):
        if old.extendable != new.extendable:
            yield Reason(f"{'now' if new.extendable else 'no longer'} extendable")
    if isinstance(old, Enum) and isinstance(new, Enum):
        if bool(old.unrecognized) != bool(new.unrecognized):
            yield Reason(f"now {'open' if new.unrecognized else 'closed'}")
        was, now = ([value.name for value in enum.values] for enum in (old, new))
        shared = set(was).intersection(now)
        if [n for n in was if n in shared] != [n for n in now if n in shared]:
            yield Reason("its values are in another order, which changes ordinal()")


def of_oneof(old: Oneof | None, new: Oneof | None) -> Iterator[Reason]:
    if old and new and old.name != new.name:
        yield Reason(f"renamed to {new.name}")
