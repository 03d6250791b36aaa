"""Finds the strings that are not UTF-8, which proto2 allows and a base may not hold."""

from __future__ import annotations

from typing import Any, NamedTuple

from ..backend import Raw
from ..schema.layout import Field, Layout
from ..schema.values import STRING, NotUtf8


class Cut(NamedTuple):
    """What the base lacks, and its item: a value, the cuts inside a message, or the
    encoding of a map's entry."""

    field: Field
    item: Any
    content: memoryview | NotUtf8 | list[Cut] | bytes


def cut_invalid(layout: Layout, lenient: Raw) -> list[Cut]:
    """Take them out of a message of the raw class's lenient twin."""
    cuts = []
    for descriptor, value in lenient.ListFields():
        field = layout.by_number[descriptor.number]
        if field.key_type is not None and field.child is not None:
            entries = [entry.SerializePartialToString() for entry in value]
            if any(cut_invalid(field.child, entry) for entry in value):
                cuts += [Cut(field, None, entry) for entry in entries]
                lenient.ClearField(field.key)
        elif field.child is not None:
            for index, item in enumerate(value if field.repeated else [value]):
                if inside := cut_invalid(field.child, item):
                    cuts.append(Cut(field, index, inside))
        elif field.type is STRING:
            for index, item in list(enumerate(value if field.repeated else [value])):
                if type(stored := STRING.check_utf8(item)) is NotUtf8:
                    cuts.append(Cut(field, index, stored))
                    if field.repeated:
                        value[index] = b"?"
                    else:
                        setattr(lenient, field.key, b"?")
    return cuts
