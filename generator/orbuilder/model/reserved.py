"""The names that generated scopes need for themselves."""

import functools

from .types import TypeRef

GLOBALS = frozenset({"_FILE", "_builtins", "_rt", "_self", "_t", "_this"})
"""What any line of a generated module may use, so that no scope may hide it."""

MODULE = GLOBALS | {"annotations", "getDescriptor", "registerAllExtensions"}

PACKAGE = frozenset({"_builtins", "_importlib", "_index", "_runtime", "_t", "helpers"})

EXPORTS = (
    "Builder",
    "Extension",
    "ExtensionRegistry",
    "ExtensionRegistryLite",
    "InvalidProtocolBufferException",
    "LimitExceededError",
    "Message",
    "MessageOrBuilder",
    "Parser",
    "ProtocolMessageEnum",
    "RepeatedExtension",
    "UninitializedMessageException",
    "UnknownFieldSet",
    "Difference",
    "differences",
    "transform",
    "walk",
    "getOption",
)

LATER_EXPORTS = ("outline", "unknowns", "without_unknowns")
"""These came after a release, so they yield to the shortcut of a type as well."""

# Listed, not looked up, so that output does not depend on the version of Python.
_INT_ENUM = frozenset(
    "as_integer_ratio bit_count bit_length conjugate denominator from_bytes imag"
    " is_integer mro name numerator real to_bytes value".split()
)


_READER = """
    _base _flat _height _layout _snapshot _values equals findInitializationErrors
    getAllFields getDefaultInstanceForType getDescriptor getDescriptorForType getField
    getInitializationErrorString getOneofFieldDescriptor getRepeatedField
    getRepeatedFieldCount getUnknownFields hasField hasOneof isInitialized toJson
    toString toText
"""
_MESSAGE = """
    _begin _finish _hash _unpickle convertFrom convertTo getDefaultInstance
    getParserForType getSerializedSize hashCode newBuilderForType parseDelimitedFrom
    parseFrom parseJson parseText parser toBuilder toByteArray toByteString
    writeDelimitedTo writeTo
"""
_BUILDER = """
    _add_unknown _adopt _merge _merge_encoded _own_type _set_unknown addRepeatedField
    build buildPartial clear clearField clearOneof clone getFieldBuilder
    getRepeatedFieldBuilder hashCode mergeDelimitedFrom mergeFrom mergeUnknownFields
    newBuilderForField setField setRepeatedField setUnknownFields
"""
_EXTENDABLE = " _slot getAllFieldsRaw getExtension getExtensionCount hasExtension "
_ENUM = """
    _named compareTo equals forNumber getNumber hashCode ordinal toString valueOf values
"""

# Never change these: a name that is added or dropped renames a field of some schema.
# A new member of the runtime yields to the schema, or has a name in double underscores.
_INHERITED = {
    "MessageOrBuilder": _READER,
    "Message": _READER + _MESSAGE,
    "AnyMessage": _READER + _MESSAGE + "_type_url is_ pack unpack",
    "DurationMessage": _READER + _MESSAGE,
    "FieldMaskMessage": _READER + _MESSAGE,
    "StructMessage": _READER + _MESSAGE,
    "TimestampMessage": _READER + _MESSAGE,
    "WrapperMessage": _READER + _MESSAGE,
    "Builder": _READER + _BUILDER,
    "ExtendableOrBuilder": _READER + _EXTENDABLE,
    "ExtendableBuilder": (
        _READER + _BUILDER + _EXTENDABLE + "addExtension clearExtension setExtension"
    ),
    "OneofCase": _ENUM,
    "ProtocolMessageEnum": (
        _ENUM + "getDescriptor getDescriptorForType getValueDescriptor"
    ),
}

YIELDING = frozenset({"parseDict", "toDict"})
"""Inherited by every message, and hidden where the schema has the same name."""


@functools.cache
def inherited(class_name: str) -> frozenset[str]:
    """The names that a runtime class keeps from the schema's declarations."""
    return frozenset(_INHERITED[class_name].split())


def in_message(bases: tuple[TypeRef, ...]) -> frozenset[str]:
    members = (inherited(base.name) for base in bases)
    return GLOBALS.union(("Builder", "newBuilder"), *members)


def in_enum(base: str) -> frozenset[str]:
    return GLOBALS | _INT_ENUM | inherited(base)
