"""The docstrings of one module's classes and members, each fitted to its indent."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator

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
from ..model.summaries import ONEOF_PROPERTY, first_sentence
from ..model.types import TypeRef
from .literals import WIDTH, fitted

_STEP = 4
_OF_WRITERS = "Bad arguments raise TypeError, ValueError or IndexError."


class Docstrings:
    def __init__(self, module: Module) -> None:
        self._depths = {m.full_name: _depth(m.builder) for m in module.all_messages()}

    def of_enum(self, enum: Enum) -> str:
        depth = _depth(enum.ref)
        return fitted(enum.deprecation, enum.comment, enum.declaration, _STEP, depth)

    def of_message(self, message: Message) -> str:
        """With its fields, in the form from which editors take help for a keyword."""
        depth = _depth(message.ref)
        parts = message.deprecation, message.comment, message.declaration
        return fitted(*parts, _STEP, depth, _listing(message, depth))

    def of_value(self, value: EnumValue, enum: Enum) -> str:
        parts = value.deprecation, value.comment, value.declaration
        return fitted(*parts, _STEP, _depth(enum.ref))

    def of_extension(self, node: Extension) -> str:
        depth = _depth(node.ref)
        place = (_STEP, depth - 1) if depth else (0, 0)
        return fitted(node.deprecation, node.comment, node.declaration, *place)

    def of_reader(self, message: Message) -> str:
        summary = f"`{message.ref.simple_name}` or its builder. {message.deprecation}"
        return fitted(summary.rstrip(), message.comment, "", _STEP, 0)

    def of_builder(self, message: Message) -> str:
        summary = f"A builder of `{message.ref.simple_name}`. {message.deprecation}"
        summary = summary.rstrip() + (f"\n\n{_OF_WRITERS}" if message.fields else "")
        return fitted(summary, message.comment, "", _STEP, _depth(message.builder))

    def of_constructor(self, message: Message) -> str:
        """Mostly none, as pyright then shows the class's docstring at a call."""
        if not (deprecated := _deprecated_among(message.fields)):
            return ""
        summary = f"A message with these fields. None is unset.{deprecated}"
        depth = _depth(message.ref)
        return fitted(summary, "", "", 2 * _STEP, depth, _listing(message, depth + 1))

    def of_replace(self, message: Message) -> str:
        summary = "A copy with these fields changed. None clears one."
        summary += _deprecated_among(message.fields)
        return fitted(summary, "", "", 2 * _STEP, _depth(message.ref))

    def of_property(self, field: Field) -> str:
        return fitted("", field.comment, field.declaration, 2 * _STEP, 0)

    def of_oneof(self, oneof: Oneof) -> str:
        summary = ONEOF_PROPERTY + _deprecated_among(oneof.fields)
        declaration = oneof.declaration if oneof.comment else ""
        return fitted(summary, oneof.comment, declaration, 2 * _STEP, 0)

    def of_accessor(
        self, accessor: Accessor, member: Field | Oneof, writes: bool
    ) -> str:
        """Its summary, and whatever the schema says beyond its name and signature."""
        depth = self._depths[member.full_name.rpartition(".")[0]] if writes else 0
        declaration = member.declaration if _says_more(member) else ""
        return fitted(accessor.summary, member.comment, declaration, 2 * _STEP, depth)


def _depth(cls: TypeRef) -> int:
    return cls.name.count(".")


def _listing(message: Message, depth: int) -> str:
    width = WIDTH - _STEP * (depth + 1)
    lines = [_filled(line, width) for line in _attributes(message)]
    return "\n".join(["Attributes:", *lines]) if lines else ""


def _attributes(message: Message) -> Iterator[str]:
    for field in message.fields:
        kind = str(field.attribute_type)
        if field.attribute_type.origin == "runtime":
            kind = f"Sequence[{field.shape.type.given}]"
        said = field.deprecation and "Deprecated.", first_sentence(field.comment)
        yield " ".join(filter(None, [f"{field.attribute} ({kind}):", *said]))
    for oneof in message.oneofs:
        choices = " | ".join(field.attribute for field in oneof.fields)
        said = f"{choices}.", first_sentence(oneof.comment)
        yield " ".join(filter(None, [f"{oneof.attribute} (oneof):", *said]))


def _filled(line: str, width: int) -> str:
    """One entry of a list, indented, and its further lines more so."""
    indent = " " * _STEP
    if len(indent + line) <= width:
        return indent + line
    return textwrap.fill(
        line,
        width,
        initial_indent=indent,
        subsequent_indent=2 * indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _deprecated_among(fields: tuple[Field, ...]) -> str:
    """For where a type checker cannot flag them."""
    names = ", ".join(f"`{field.attribute}`" for field in fields if field.deprecation)
    return names and f"\n\nDeprecated in the schema: {names}."


def _says_more(member: Field | Oneof) -> bool:
    """Whether it has a comment, a default, or a need to be set."""
    if member.comment or isinstance(member, Oneof):
        return bool(member.comment)
    shape = member.shape
    return shape.default is not None or shape.required
