"""What JSON and text need to know of a schema.

JSON's tables are made from two descriptors of a type or field. The `declared` one has
the schema's names. The `held` one is of the back end's class that holds the values:
one of the raw schema or, inside an `Any` or an extension, the declared one again.
"""

from __future__ import annotations

import struct
from typing import Any, Final

from ...backend import FieldDescriptor
from ...binary.records import parse_records

NULL_VALUE: Final = "google.protobuf.NullValue"
LARGEST_FLOAT: Final = (2 - 2**-23) * 2.0**127
ROUNDS_TO_INFINITY: Final = (2 - 2**-24) * 2.0**127

_FLOAT: Final = struct.Struct("<f")

_ENUM_VALUE_JSON: Final = 998
"""The number of the option `(pb.enumvalue.json)`, whose one field is a string."""

_FORMS: Final = {
    f"google.protobuf.{name}": form
    for form, names in {
        "any": "Any",
        "duration": "Duration",
        "mask": "FieldMask",
        "timestamp": "Timestamp",
        "value": "Value",
        "wrapper": "ListValue Struct BoolValue BytesValue DoubleValue FloatValue"
        " Int32Value Int64Value StringValue UInt32Value UInt64Value",
    }.items()
    for name in names.split()
}


def form_of(declared: Any) -> str:
    """The method of a table that converts the type. A wrapper is just its field."""
    return _FORMS.get(declared.full_name, "fields")


def key_in_json(declared: Any, proto_names: bool = False) -> str:
    if declared.is_extension:
        return f"[{declared.full_name}]"
    return str(declared.name if proto_names else declared.json_name)


def shortest(number: float) -> float:
    """With the fewest digits, from six up, that give the same 32 bits."""
    for digits in ".6g", ".7g", ".8g":
        short = float(format(number, digits))
        if short == number or _FLOAT.pack(short) == _FLOAT.pack(number):
            return short
    return float(format(number, ".9g"))


def enum_name(value: Any) -> str:
    """Read from the options' bytes, since the back end may not know the option."""
    options = value.GetOptions().SerializeToString() if value.has_options else b""
    for number, _, content in parse_records(options):
        if number == _ENUM_VALUE_JSON:
            for _, _, name in parse_records(content):
                return str(name, "utf-8")
    return str(value.name)


def by_number(descriptor: Any) -> list[Any]:
    return sorted(descriptor.fields, key=lambda field: field.number)


def is_map(field: Any) -> bool:
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


def is_repeated(field: Any) -> bool:
    # protobuf 5 has only `label`, and 7 only `is_repeated`.
    if hasattr(field, "is_repeated"):
        return bool(field.is_repeated)
    return bool(field.label == FieldDescriptor.LABEL_REPEATED)
