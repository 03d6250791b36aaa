"""The docstrings of one module's classes and members, each fitted to its indent."""

from __future__ import annotations

from ..model.nodes import (
    Accessor,
    Enum,
    EnumValue,
    Extension,
    Field,
    Message,
    Module,
    Oneof,
)
from ..model.summaries import ONEOF_PROPERTY
from ..model.types import TypeRef
from .literals import fitted

_STEP = 4
_OF_WRITERS = "Bad arguments raise TypeError, ValueError or IndexError."


class Docstrings:
    def __init__(self, module: Module) -> None:
        self._depths = {m.full_name: _depth(m.builder) for m in module.all_messages()}

    def of_class(self, node: Message | Enum) -> str:
        return fitted("", node.comment, node.declaration, _STEP, _depth(node.ref))

    def of_value(self, value: EnumValue, enum: Enum) -> str:
        return fitted("", value.comment, value.declaration, _STEP, _depth(enum.ref))

    def of_extension(self, node: Extension) -> str:
        depth = _depth(node.ref)
        place = (_STEP, depth - 1) if depth else (0, 0)
        return fitted("", node.comment, node.declaration, *place)

    def of_reader(self, message: Message) -> str:
        summary = f"`{message.ref.simple_name}` or its builder."
        return fitted(summary, message.comment, "", _STEP, 0)

    def of_builder(self, message: Message) -> str:
        summary = f"A builder of `{message.ref.simple_name}`."
        if message.fields:
            summary += f"\n\n{_OF_WRITERS}"
        return fitted(summary, message.comment, "", _STEP, _depth(message.builder))

    def of_property(self, field: Field) -> str:
        return fitted("", field.comment, field.declaration, 2 * _STEP, 0)

    def of_oneof(self, oneof: Oneof) -> str:
        declaration = oneof.declaration if oneof.comment else ""
        return fitted(ONEOF_PROPERTY, oneof.comment, declaration, 2 * _STEP, 0)

    def of_accessor(
        self, accessor: Accessor, member: Field | Oneof, writes: bool
    ) -> str:
        """Its summary, and whatever the schema says beyond its name and signature."""
        depth = self._depths[member.full_name.rpartition(".")[0]] if writes else 0
        declaration = member.declaration if _says_more(member) else ""
        return fitted(accessor.summary, member.comment, declaration, 2 * _STEP, depth)


def _depth(cls: TypeRef) -> int:
    return cls.name.count(".")


def _says_more(member: Field | Oneof) -> bool:
    """Whether it has a comment, a default, or a need to be set."""
    if member.comment or isinstance(member, Oneof):
        return bool(member.comment)
    shape = member.shape
    return shape.default is not None or shape.required
