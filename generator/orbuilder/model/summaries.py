"""What each accessor does and raises: the first line of its docstring.

In a sentence, `{0}` stands for the name of the field or oneof, `{refused}` for what a
wrong value raises, and `{unset}` for what an unset field reads as.
"""

from __future__ import annotations

from .nodes import Accessor, Shape, ValueType

_INDEX = " Raises IndexError for an index out of range."
_VALUE = " Raises {refused}."
_BOTH = " Raises IndexError for an index out of range, {refused}."
_KEY = " Raises TypeError for a key of another type."
_MISSING = " Raises KeyError if it has no such key."

_SINGULAR = {
    "has": "Whether {0} is set.",
    "get": "The value of {0}, or {unset} if it is not set.",
    "get_bytes": "The value of {0} as the bytes that are stored, not decoded.",
    "get_view": "The value of {0} as a read-only view, which copies no large value.",
    "get_value": "The number in {0}, even one that the enum does not declare.",
    "get_or_builder": "The live builder of {0} if it has one, or else its message.",
    "get_builder": "A live builder that edits {0} in place. It makes the field set.",
    "set": "Set {0}." + _VALUE,
    "set_or_build": "Set {0} to a message, or to a builder's `build()`." + _VALUE,
    "set_bytes": "Set {0} from its UTF-8 bytes." + _VALUE,
    "set_value": "Set {0} to a number, declared by the enum or not." + _VALUE,
    "merge_value": "Merge a message into {0}, or set it if it is not set." + _VALUE,
    "clear": "Unset {0}.",
}

_LIST = {
    "get_list": "All items of {0}, as a list that never changes.",
    "count": "The number of items in {0}.",
    "get": "One item of {0}." + _INDEX,
    "get_bytes": "One item of {0} as the bytes that are stored, not decoded." + _INDEX,
    "get_value_list": "All numbers in {0}, even those that the enum does not declare.",
    "get_value": "One number in {0}, declared by the enum or not." + _INDEX,
    "get_or_builder_list": "All items of {0}, each as its live builder if it has one.",
    "get_or_builder": "One item of {0}, as its live builder if it has one." + _INDEX,
    "get_builder_at": "A live builder that edits one item of {0} in place." + _INDEX,
    "get_builder_list": "A live builder for each item of {0}, to edit it in place.",
    "set": "Replace one item of {0}." + _BOTH,
    "set_value": "Replace one item of {0} by a number, declared or not." + _BOTH,
    "add": "Append a value to {0}." + _VALUE,
    "add_bytes": "Append a string to {0}, from its UTF-8 bytes." + _VALUE,
    "add_value": "Append a number to {0}, declared by the enum or not." + _VALUE,
    "add_all": "Append each of the values to {0}." + _VALUE,
    "add_all_values": "Append each of the numbers to {0}, declared or not." + _VALUE,
    "add_builder": "Append an empty item to {0}, or insert it at `index`, and return"
    " a live builder that edits it in place." + _INDEX,
    "remove": "Remove one item of {0}." + _INDEX,
    "clear": "Remove all items of {0}.",
}

_MESSAGE_LIST = _LIST | {
    "set": "Replace one item of {0} by a message, or a builder's `build()`." + _BOTH,
    "add": "Append a message or a builder's `build()` to {0}, or insert it at `index`."
    + _BOTH,
}

_MAP = {
    "count": "The number of entries in {0}.",
    "contains": "Whether {0} has the key." + _KEY,
    "get_map": "All entries of {0}, as a mapping that never changes.",
    "get_or_default": "The key's value in {0}, or else `defaultValue`." + _KEY,
    "get_or_throw": "The key's value in {0}." + _MISSING,
    "get_value_map": "All entries of {0}, with numbers for values, declared or not.",
    "get_value_or_default": "The key's number in {0}, or else `defaultValue`." + _KEY,
    "get_value_or_throw": "The key's number in {0}, declared or not." + _MISSING,
    "get_mutable": "A live mapping that edits {0} in place.",
    "get_mutable_values": "A live mapping that edits the numbers in {0} in place.",
    "put": "Add or replace one entry of {0}." + _VALUE,
    "put_builder_if_absent": "A live builder that edits the key's value in {0} in"
    " place. It adds an empty one if there is none." + _KEY,
    "put_value": "Add or replace one entry of {0}, with a number for value." + _VALUE,
    "put_all": "Add each entry of a mapping to {0}." + _VALUE,
    "put_all_values": "Add each entry of a mapping of numbers to {0}." + _VALUE,
    "remove": "Remove the key from {0}, if it is there." + _KEY,
    "clear": "Remove all entries of {0}.",
}

_ONEOF = {
    "get_case": "Which field of the oneof {0} is set.",
    "clear": "Unset whichever field of the oneof {0} is set.",
}

_WRONG_TYPE = "TypeError for a wrong type"


def summary(accessor: Accessor, name: str, shape: Shape | None) -> str:
    """For an accessor of the field of that name and shape, or of a oneof."""
    if shape is None:
        return _ONEOF[accessor.operation].format(f"`{name}`")
    sentence = _sentences(shape)[accessor.operation]
    if accessor.deprecation:
        sentence = f"{sentence} {accessor.deprecation}"
    bad = _bad_value(accessor.operation, shape.type)
    return sentence.format(
        f"`{name}`",
        refused=f"{_WRONG_TYPE} and ValueError for {bad}" if bad else _WRONG_TYPE,
        unset="an empty message" if shape.type.builder else "its default",
    )


def _sentences(shape: Shape) -> dict[str, str]:
    if shape.key_type is not None:
        return _MAP
    if shape.repeated:
        return _MESSAGE_LIST if shape.type.builder else _LIST
    return _SINGULAR


def _bad_value(operation: str, value: ValueType) -> str:
    """What is of the right type for a setter, and is refused all the same."""
    if operation.endswith("_bytes"):
        return "invalid UTF-8" if value.verified else ""
    if value.name == "string":
        return "a lone surrogate"
    if value.name == "enum":
        numeric = operation.endswith(("_value", "_values"))
        return "a number outside int32" if numeric else "an undeclared value"
    return f"a number outside {value.name}" if value.name[-1].isdigit() else ""
