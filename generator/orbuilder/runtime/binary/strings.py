"""Finds the strings that are not UTF-8, which proto2 allows and a base may not hold."""

from __future__ import annotations

from typing import Any, NamedTuple

from ..backend import Raw
from ..schema.layout import Field, Layout
from ..schema.values import STRING, NotUtf8


class Cut(NamedTuple):
    """A value that the base lacks, or the cuts inside a message, and its item."""

    field: Field
    item: Any
    content: memoryview | NotUtf8 | list[Cut]


def cut_invalid(layout: Layout, lenient: Raw) -> list[Cut]:
    """Take them out of a message of the raw class's lenient twin."""
    cuts = []
    for descriptor, value in lenient.ListFields():
        field = layout.by_number[descriptor.number]
        if field.type is not STRING and field.type.layout is None:
            continue
        items = enumerate(value if field.repeated else [value])
        for index, item in list(items if field.key_type is None else value.items()):
            if field.type is not STRING:
                if inside := cut_invalid(field.type.layout, item):
                    cuts.append(Cut(field, index, inside))
            elif type(stored := STRING.check_utf8(item)) is NotUtf8:
                cuts.append(Cut(field, index, stored))
                if field.repeated:
                    value[index] = b"?"
                else:
                    setattr(lenient, field.key, b"?")
    return cuts
