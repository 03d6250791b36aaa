"""Random values of each field type, and random encodings made without the bindings."""

import math
import struct

from google.protobuf.descriptor import FieldDescriptor as Field

from tests.support.rebuild import is_map, is_repeated

VARINT, FIXED64, LENGTH, GROUP, END_GROUP, FIXED32 = range(6)

INTEGER_RANGES = {
    Field.CPPTYPE_INT32: (-(2**31), 2**31 - 1),
    Field.CPPTYPE_INT64: (-(2**63), 2**63 - 1),
    Field.CPPTYPE_UINT32: (0, 2**32 - 1),
    Field.CPPTYPE_UINT64: (0, 2**64 - 1),
}

_FIXED_FORMATS = {
    Field.TYPE_FIXED32: "<I",
    Field.TYPE_SFIXED32: "<i",
    Field.TYPE_FLOAT: "<f",
    Field.TYPE_FIXED64: "<Q",
    Field.TYPE_SFIXED64: "<q",
    Field.TYPE_DOUBLE: "<d",
}

REALS = (0.0, 0.0, -0.0, 1.0, 0.1, -2.5, 1e-46, 3e38, math.inf, -math.inf, math.nan)
TEXTS = ("", "", "a", "b", "name", "caf\u00e9", "\0", "\U0001f600", "\ufffd", "x" * 130)
NOT_UTF8 = (b"\xff", b"\xfe", b"a\xc3", b"\xed\xa0\x80", b"\xf0\x9f\x98", b"\xc0\x80")
BLOBS = (b"", b"", b"\0", b"ab", b"\xff\xfe", bytes(range(130)))
UNDECLARED = (77, -9)


def scalar(random, field):
    """A valid value; for an enum, a declared number."""
    if field.cpp_type in INTEGER_RANGES:
        low, high = INTEGER_RANGES[field.cpp_type]
        return random.choice((0, 0, 1, 2, 300, max(low, -1), low, high))
    if field.enum_type is not None:
        return random.choice(field.enum_type.values).number
    choices = {
        Field.TYPE_BOOL: (False, True),
        Field.TYPE_STRING: TEXTS,
        Field.TYPE_BYTES: BLOBS,
    }
    value = random.choice(choices.get(field.type, REALS))
    # Deliberate: where zero means unset, Java 3.21 loses -0.0 in every copy.
    return 0.0 if repr(value) == "-0.0" and _is_implicit(field) else value


def _is_implicit(field):
    in_map = field.containing_type.GetOptions().map_entry
    return not (field.has_presence or is_repeated(field) or in_map)


def enum_number(random, field):
    # Deliberate: Java 3.21 cannot copy an undeclared number in a proto3 `optional`.
    oneof = field.containing_oneof
    if random.random() < 0.6 or (oneof and oneof.name == f"_{field.name}"):
        return scalar(random, field)
    return random.choice(UNDECLARED)


def maybe_utf8(random, odds=0.3):
    bad = random.random() < odds
    return random.choice(NOT_UTF8) if bad else random.choice(TEXTS).encode()


def varint(number):
    number %= 2**64
    encoded = bytearray()
    while number > 127:
        encoded.append(number & 127 | 128)
        number >>= 7
    return bytes([*encoded, number])


def record(number, wire_type, body):
    tag = varint(number << 3 | wire_type)
    if wire_type == GROUP:
        return tag + body + varint(number << 3 | END_GROUP)
    return tag + (varint(len(body)) if wire_type == LENGTH else b"") + body


UNDECLARED_FIELDS = (900, 901, 902)


def unknown_records(random, numbers=UNDECLARED_FIELDS):
    return b"".join(
        _any_record(random, random.choice(numbers), random.choice(_WIRE_TYPES))
        for _ in range(random.randrange(1, 4))
    )


_WIRE_TYPES = (VARINT, VARINT, FIXED64, LENGTH, GROUP, FIXED32)


def _any_record(random, number, wire_type):
    bodies = {
        VARINT: varint(random.choice((0, 7, -1))),
        FIXED64: b"\xfe" * 8,
        FIXED32: b"\1\0\0\x80",
        LENGTH: random.choice(BLOBS[:5]),
        GROUP: random.choice((b"", b"\x10\1\x08\2")),
    }
    return record(number, wire_type, bodies[wire_type])


class Encoder:
    """Writes what any sender may: fields in any order, repeated, zero or unknown."""

    def __init__(self, random, fields_of, for_merging=False):
        self._for_merging = for_merging
        self._random = random
        self._fields_of = fields_of

    def message(self, descriptor, depth=0, sent=None):
        """`sent` is what earlier records, merged with these, have put in each oneof."""
        random, fields = self._random, self._fields_of(descriptor)
        sent = {} if sent is None else sent
        records = []
        for _ in range(random.randrange(max(5 - depth * 2, 2))):
            if not fields or random.random() < 0.1:
                if not is_message_set(descriptor):
                    records.append(unknown_records(random))
                continue
            field = random.choice(fields)
            if (field.message_type and depth > 3) or self._is_set_aside(field, sent):
                continue
            if field.containing_oneof is not None:
                sent[field.containing_oneof] = field
            records.append(self._field(field, depth, sent))
        return b"".join(records)

    def _is_set_aside(self, field, sent):
        """Deliberate: Java keeps using the builder of a oneof's former message."""
        earlier = sent.get(field.containing_oneof, field)
        leaves_message = self._for_merging and earlier.message_type
        return earlier is not field and (field.message_type or leaves_message)

    def _field(self, field, depth, sent):
        random = self._random
        if is_message_set(field.containing_type):
            # Deliberate: Java writes an item that it has not yet read as it arrived.
            inner = random.choice(field.message_type.fields)
            item = record(3, LENGTH, self._value(inner, depth + 1, None))
            return record(1, GROUP, record(2, VARINT, varint(field.number)) + item)
        if is_map(field):
            parts = list(field.message_type.fields)
            # Deliberate: an entry that becomes an unknown field is kept key first.
            if not (parts[1].enum_type and parts[1].enum_type.is_closed):
                parts = random.sample(parts, random.choice((0, 1, 2, 2, 2, 2)))
            body = b"".join(self._value(part, depth, None) for part in parts)
            return record(field.number, LENGTH, body)
        if is_repeated(field) and _wire_type(field) not in (LENGTH, GROUP):
            if random.random() < 0.5:
                items = (self._body(field) for _ in range(random.randrange(4)))
                return record(field.number, LENGTH, b"".join(items))
        if field.containing_oneof is None and random.random() < 0.04:
            wrong = FIXED64 if _wire_type(field) == FIXED32 else FIXED32
            return _any_record(random, field.number, wrong)
        inner = None if is_repeated(field) else sent.setdefault(field, {})
        return self._value(field, depth, inner)

    def _value(self, field, depth, sent):
        if field.message_type is None:
            body = self._body(field)
        else:
            body = self.message(field.message_type, depth + 1, sent)
        return record(field.number, _wire_type(field), body)

    def _body(self, field):
        random = self._random
        value = scalar(random, field)
        if field.type == Field.TYPE_STRING:
            # Deliberate: in an extension, Java overwrites bytes that are not UTF-8.
            # In a map, it refuses them.
            in_map = field.containing_type.GetOptions().map_entry
            return maybe_utf8(random, 0 if field.is_extension or in_map else 0.1)
        if field.type == Field.TYPE_BYTES:
            return value
        if field.type in _FIXED_FORMATS:
            return struct.pack(_FIXED_FORMATS[field.type], value)
        if field.type in (Field.TYPE_SINT32, Field.TYPE_SINT64):
            return varint(value * 2 if value >= 0 else -value * 2 - 1)
        return varint(value if field.enum_type is None else enum_number(random, field))


def is_message_set(descriptor):
    return descriptor.GetOptions().message_set_wire_format


def _wire_type(field):
    if field.type in _FIXED_FORMATS:
        return FIXED32 if struct.calcsize(_FIXED_FORMATS[field.type]) == 4 else FIXED64
    if field.type == Field.TYPE_GROUP:
        return GROUP
    delimited = (Field.TYPE_STRING, Field.TYPE_BYTES, Field.TYPE_MESSAGE)
    return LENGTH if field.type in delimited else VARINT
