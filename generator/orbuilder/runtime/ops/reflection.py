"""Translates between descriptors and the runtime's fields."""

from __future__ import annotations

from typing import Any

from ..backend import FieldDescriptor, OneofDescriptor
from ..registry import extensions
from ..schema.enums import same_type
from ..schema.layout import Field, Layout


def field_for(layout: Layout, descriptor: Any) -> Any:
    try:
        return layout.by_descriptor[descriptor]
    except (KeyError, TypeError):
        pass
    _require_member(layout, descriptor, FieldDescriptor)
    if not descriptor.is_extension:
        field = layout.by_number[descriptor.number]
    elif descriptor in extensions:
        field = extensions[descriptor]._field
    else:
        raise ValueError(f"{descriptor.full_name} is not from these bindings")
    return layout.by_descriptor.setdefault(descriptor, field)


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
