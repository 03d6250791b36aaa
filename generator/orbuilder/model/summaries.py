"""What each accessor does: the first line of its docstring.

In a sentence, `{0}` stands for the name of the field or oneof. What a wrong argument
raises is the same for all accessors, so their class says it.
"""

from __future__ import annotations

import re

from .nodes import Accessor, Shape

_SINGULAR = {
    "has": "Whether {0} is set.",
    "get": "The value of {0}.",
    "get_bytes": "The bytes of {0}.",
    "get_view": "A read-only view of {0}, which copies no large value.",
    "get_value": "The number in {0}, declared or not.",
    "get_or_builder": "{0}, or its builder.",
    "get_builder": "Edit {0} in place. Sets it.",
    "set": "Set {0}.",
    "set_or_build": "Set {0}.",
    "set_bytes": "Set {0} from UTF-8.",
    "set_value": "Set {0} to a number, declared or not.",
    "merge_value": "Merge into {0}.",
    "clear": "Unset {0}.",
}

_LIST = {
    "get_list": "All items of {0}.",
    "count": "The length of {0}.",
    "get": "One item of {0}.",
    "get_bytes": "One item of {0}, as bytes.",
    "get_value_list": "All numbers in {0}, declared or not.",
    "get_value": "One number in {0}, declared or not.",
    "get_or_builder_list": "All items of {0}, or their builders.",
    "get_or_builder": "One item of {0}, or its builder.",
    "get_builder_at": "Edit one item of {0} in place.",
    "get_builder_list": "Edit each item of {0} in place.",
    "set": "Replace one item of {0}.",
    "set_value": "Replace one number in {0}, declared or not.",
    "add": "Append to {0}.",
    "add_bytes": "Append to {0}, from UTF-8.",
    "add_value": "Append a number to {0}, declared or not.",
    "add_all": "Append all to {0}.",
    "add_all_values": "Append each number to {0}, declared or not.",
    "add_builder": "Add to {0}, and edit in place.",
    "remove": "Remove one item of {0}.",
    "clear": "Empty {0}.",
}

_MESSAGE_LIST = _LIST | {"add": "Append to {0}, or insert."}

_MAP = {
    "count": "The number of entries in {0}.",
    "contains": "Whether {0} has the key.",
    "get_map": "All entries of {0}.",
    "get_or_default": "The key's value in {0}, or `defaultValue`.",
    "get_or_throw": "The key's value in {0}. Raises KeyError if absent.",
    "get_value_map": "All entries of {0}, with numbers for values.",
    "get_value_or_default": "The key's number in {0}, or `defaultValue`.",
    "get_value_or_throw": "The key's number in {0}. Raises KeyError if absent.",
    "get_mutable": "A live mapping of {0}.",
    "get_mutable_values": "A live mapping of the numbers in {0}.",
    "put": "Add or replace one entry of {0}.",
    "put_builder_if_absent": "A live builder of the key's value in {0}, added if new.",
    "put_value": "Add or replace one number in {0}, declared or not.",
    "put_all": "Add each entry to {0}.",
    "put_all_values": "Add each entry to {0}, with numbers for values.",
    "remove": "Remove the key from {0}, if it is there.",
    "clear": "Empty {0}.",
}

_ONEOF = {
    "get_case": "Which field of {0} is set.",
    "clear": "Unset the oneof {0}.",
}

ONEOF_PROPERTY = "The name and value of the field that is set, or None."

_NOT_FOR_READERS = re.compile(r"(?s)\(--\s.*?(?:--\)|\Z)")
"""What Google's API guidelines set apart for tools, such as `(-- api-linter: --)`."""
_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?](?=\s)|(?=\n\n)")


def first_sentence(comment: str) -> str:
    """On one line. It ends with its paragraph at the latest."""
    text = _NOT_FOR_READERS.sub("", comment).strip()
    end = _END.search(text)
    return " ".join(text[: end and end.end()].split())


def summary(accessor: Accessor, name: str, shape: Shape | None) -> str:
    """For an accessor of the field of that name and shape, or of a oneof."""
    sentence = _sentences(shape)[accessor.operation].format(f"`{name}`")
    return f"{sentence} {accessor.deprecation}" if accessor.deprecation else sentence


def _sentences(shape: Shape | None) -> dict[str, str]:
    if shape is None:
        return _ONEOF
    if shape.key_type is not None:
        return _MAP
    if shape.repeated:
        return _MESSAGE_LIST if shape.type.builder else _LIST
    return _SINGULAR
