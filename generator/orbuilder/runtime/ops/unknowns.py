"""Finds what one version of a message's type cannot read of it."""

from __future__ import annotations

import functools
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from .. import packages, wire
from ..binary.records import Record, addressed, encode_records, records_of, set_unknown
from ..errors import InvalidProtocolBufferException
from ..schema.layout import REDACTED, Field, Layout
from ..state import layout_of
from . import display, veils
from .walking import step


class Unknown(NamedTuple):
    """A field, or an enum value, that a class cannot read.

    The value of a field is what its getter gives. Where no class knows the field, it is
    what was on the wire: a number or bytes.
    """

    path: str
    value: Any

    def _shown(self) -> tuple[str, str]:
        return self.path, display.brief(self.value)

    def __str__(self) -> str:
        return "{}: {}".format(*self._shown())

    def __repr__(self) -> str:
        return "Unknown(path={!r}, value={})".format(*self._shown())

    def __reduce__(self) -> tuple[Any, ...]:
        state = getattr(self, "__dict__", None)
        return type(self), tuple(map(display.picklable, self)), state


class RedactedUnknown(Unknown):
    """One in or below a redacted field. Stored pickles name this class."""

    field = REDACTED

    def _shown(self) -> tuple[str, str]:
        return self.field, REDACTED


def _redacted(found: Unknown, path: str) -> Unknown:
    redacted = RedactedUnknown(*found)
    redacted.field = path
    return redacted


def unreadable(message: Any, reader: Layout, prefix: str = "") -> Iterator[Unknown]:
    """What the classes of `reader` cannot read. They may be the message's own."""
    layout = layout_of(message)
    for field in layout.present(message):
        for found in _in_field(field, message, reader, prefix):
            yield _redacted(found, prefix + field.name) if field.redacted else found
    if records := _foreign(message):
        secrets = {f"{prefix}{number}" for number in veils.secret_numbers(layout)}
        for found in _in_records(records, layout, reader, prefix):
            yield _redacted(found, found.path) if found.path in secrets else found


def _in_field(
    declared: Field, message: Any, reader: Layout, prefix: str
) -> Iterator[Unknown]:
    field, holder = declared.located(message)
    theirs = field if reader is declared.owner else _counterpart(declared, reader)
    if theirs is None or not _reads(theirs, field, holder):
        yield Unknown(prefix + declared.name, _whole_value(field, holder))
    elif (field.key_type is None) != (theirs.key_type is None):
        # On the wire, a map is a list of messages that hold a key and a value.
        for index, entry in _entries(field, holder) if theirs.child else ():
            path = f"{prefix}{step(declared, index)}."
            yield from unreadable(entry, theirs.child, path)
    elif field.type.layout is not None and theirs.type.layout is not None:
        for index, child in field.children(holder):
            path = f"{prefix}{step(declared, index)}."
            yield from unreadable(child, theirs.type.layout, path)
    elif field.type.wire_type == wire.VARINT and theirs.type.name == "enum":
        for index, number in _items(field, holder):
            if number not in theirs.type.members:
                path = prefix + step(declared, index)
                yield Unknown(path, display.public(field, number))


def stripped(message: Any) -> Any:
    """The message without unknown fields of its own."""
    if not (foreign := _foreign(message)):
        return message
    builder, numbers = message.toBuilder(), {record[:2] for record in foreign}
    set_unknown(builder, [r for r in records_of(message) if r[:2] not in numbers])
    return builder.buildPartial()


def _foreign(message: Any) -> list[Record]:
    name, private = layout_of(message).full_name, _private(type(message).__module__)
    return [r for r in records_of(message) if (name, *r[:2]) not in private]


@functools.cache
def _private(module: str) -> Collection[tuple[str, int, int]]:
    """The fields that an add-on of its package writes outside the schema."""
    package = packages.package_of(module)
    noted = package and packages.imported(f"{package}._private_fields")
    return noted.FIELDS if noted else ()


def _counterpart(field: Any, reader: Layout) -> Any:
    """The plain field that the reader has under this field's number."""
    # `by_number` lacks the extensions. `by_key` has those that have been imported.
    others = reader.by_key.values() if reader.extendable else ()
    found = reader.by_number.get(field.number) or next(
        (other for other in others if other.number == field.number), None
    )
    return found and found.located(reader.default)[0]


def _reads(theirs: Any, ours: Any, holder: Any) -> bool:
    """Whether a parser takes all the records of one field for the other."""
    if ours.repeated and not theirs.repeated:
        if ours.packed or ours.count(holder) > 1:
            return False
    if ours.key_type is not None and theirs.key_type is not None:
        if ours.key_type.wire_type != theirs.key_type.wire_type:
            return False
    elif ours.key_type is not None or theirs.key_type is not None:
        other = theirs if theirs.key_type is None else ours
        return bool(other.type.wire_type == wire.LENGTH)
    return bool(ours.type.wire_type == theirs.type.wire_type)


def _entries(field: Any, holder: Any) -> Iterable[tuple[Any, Any]]:
    if field.key_type is None:
        return list(field.children(holder))
    key = field.child.fields[0]
    return [(key.stored(entry), entry) for entry in field.reflect(holder)]


def _items(field: Any, holder: Any) -> Any:
    stored = field.stored(holder)
    if field.key_type is not None:
        return sorted(stored.items())
    return enumerate(stored) if field.repeated else [(0, stored)]


def _whole_value(field: Any, holder: Any) -> Any:
    if field.key_type is not None:
        return field.get_map(holder)
    if field.repeated:
        return field.get_list(holder)
    return display.public(field, field.stored(holder))


def _in_records(
    records: list[Record], layout: Layout, reader: Layout, prefix: str
) -> Iterator[Unknown]:
    """A message's own unknown fields. Another reader may know some of them."""
    if reader is not layout:
        try:
            builder = reader.message.newBuilder().mergeFrom(encode_records(records))
        except InvalidProtocolBufferException:
            pass
        else:
            yield from unreadable(builder.buildPartial(), reader, prefix)
            return
    for record in records:
        number, payloads = addressed(layout, record)
        _, wire_type, value = payloads[0] if payloads else record
        is_group = wire_type == wire.GROUP
        value = encode_records(value) if is_group else value
        yield Unknown(f"{prefix}{number}", value)
