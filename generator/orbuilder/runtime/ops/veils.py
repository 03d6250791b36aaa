"""What text for people has in place of a value that may be a secret."""

from __future__ import annotations

import functools
from typing import Any

from ..backend import Descriptor
from ..schema.layout import REDACTED, Field, Layout
from ..state import State

ANY = "google.protobuf.Any"


def secret_numbers(layout: Layout) -> set[int]:
    """A newer enum value, or an extension that was not read, is unknown but secret."""
    return {field.number for field in [*layout.by_key.values()] if field.redacted}


def is_content(field: Field) -> bool:
    """Whether it is the field in which an `Any` holds a message, as bytes."""
    return field.number == 2 and field.owner.full_name == ANY


def over_content(field: Field, holder: State) -> str | None:
    """None if those bytes cannot hold a secret, and their size if we cannot tell."""
    name = field.owner.fields[0].stored(holder).rpartition("/")[2]
    size = f"<{len(field.stored(holder)):,} bytes>"
    try:
        pool, _ = field.owner.file.widest_pool(holder)
        redacts, holds_any = _within(pool.FindMessageTypeByName(name))
    except KeyError:
        return size
    return REDACTED if redacts else size if holds_any else None


@functools.cache
def _within(descriptor: Descriptor) -> tuple[bool, bool]:
    """Whether a redacted field can lie in such a message, and whether an `Any` can."""
    fields = fields_within(descriptor)
    holds_any = any(field.containing_type.full_name == ANY for field in fields)
    return any(map(is_secret, fields)), holds_any


def is_secret(field: Any) -> bool:
    """Of a field's descriptor."""
    return bool(field.has_options and field.GetOptions().debug_redact)


def fields_of(descriptor: Any) -> list[Any]:
    """With the extensions that its pool has so far."""
    return [*descriptor.fields, *descriptor.file.pool.FindAllExtensions(descriptor)]


def fields_within(descriptor: Any) -> list[Any]:
    """Those of the type, and of every type that can lie in it."""
    found, seen = fields_of(descriptor), {descriptor}
    for field in found:
        if field.message_type and field.message_type not in seen:
            seen.add(field.message_type)
            found += fields_of(field.message_type)
    return found
