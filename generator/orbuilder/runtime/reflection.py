"""Translates between descriptors and the runtime's fields."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .backend import FieldDescriptor, OneofDescriptor
from .enums import same_type

if TYPE_CHECKING:
    from .fields.base import Field
    from .layout import Layout

extensions: dict[Any, Any] = {}
"""The `Extension` for each extension's descriptor, in every pool that holds it."""


def field_for(layout: Layout, descriptor: Any) -> Field:
    _require_member(layout, descriptor, FieldDescriptor)
    if not descriptor.is_extension:
        return layout.by_number[descriptor.number]
    if descriptor not in extensions:
        raise ValueError(f"{descriptor.full_name} is not from these bindings")
    field: Field = extensions[descriptor]._field
    return field


def members_of(layout: Layout, oneof: Any) -> list[Field]:
    _require_member(layout, oneof, OneofDescriptor)
    return [layout.by_number[field.number] for field in oneof.fields]


def _require_member(layout: Layout, descriptor: Any, kind: Any) -> None:
    if not isinstance(descriptor, kind):
        raise TypeError(f"expected a {kind.__name__}, got {descriptor!r}")
    if not same_type(descriptor.containing_type, layout.descriptor()):
        raise ValueError(
            f"{descriptor.full_name} of {descriptor.containing_type.file.name} does not"
            f" belong to {layout.message.__module__}.{layout.message.__qualname__}"
        )
