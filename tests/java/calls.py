"""The calls that programs choose from: a method's name, then its arguments' kinds.

`{}` stands for a field's stem. Each kind is a method of `programs.Arguments`. A call
that a class does not have, such as a setter on a message, is not made.
"""


def _parse(text):
    return [tuple(call.split()) for call in text.split(",")]


SINGULAR = _parse("""
    has{}, get{}, get{}Bytes, get{}Value, get{}OrBuilder, clear{},
    set{} value, set{} value, set{} settable, set{}Bytes utf8, set{}Value number,
    merge{} value, merge{} value, get{}Builder, get{}Builder, get{}Builder,
    hasField field, getField field, setField field reflected, clearField field,
    getFieldBuilder field, getRepeatedFieldCount field, addRepeatedField field reflected
""")

REPEATED = _parse("""
    get{}List, get{}Count, get{} index, get{}Bytes index, get{}ValueList,
    get{}Value index, get{}OrBuilder index, get{}OrBuilderList, clear{},
    add{} value, add{} value, add{} settable, add{}Bytes utf8, add{}Value number,
    addAll{} values, addAll{}Value numbers, set{} index settable,
    set{}Value index number, getField field, setField field reflected_list,
    clearField field, getRepeatedFieldCount field, getRepeatedField field index,
    addRepeatedField field reflected, setRepeatedField field index reflected,
    hasField field
""")

REPEATED_MESSAGE = REPEATED + _parse("""
    add{} index settable, remove{} index, remove{} index, get{}Builder index,
    get{}Builder index, add{}Builder, add{}Builder, add{}Builder index,
    get{}BuilderList, getRepeatedFieldBuilder field index, newBuilderForField field
""")

MAP = _parse("""
    get{}Count, contains{} key, get{}Map, get{}, get{}OrDefault key fallback,
    get{}OrThrow key, get{}ValueMap, get{}Value, get{}ValueOrDefault key number,
    get{}ValueOrThrow key, put{} key value, put{} key value, put{} key value,
    put{}Value key number, putAll{} pairs, putAll{}Value number_pairs, remove{} key,
    clear{}, getField field, clearField field, getRepeatedFieldCount field,
    getMutable{}, getMutable{}Value, addRepeatedField field new_entry,
    setField field entries
""")

EXTENSION = _parse("""
    hasExtension extension, getExtension extension, setExtension extension value,
    setExtension extension value, clearExtension extension, hasField field,
    getField field, setField field reflected, clearField field
""")

REPEATED_EXTENSION = _parse("""
    getExtension extension, getExtension extension index, getExtensionCount extension,
    addExtension extension value, addExtension extension value,
    setExtension extension values, setExtension extension index value,
    clearExtension extension, getField field, setField field reflected_list,
    addRepeatedField field reflected, getRepeatedField field index,
    setRepeatedField field index reflected, getRepeatedFieldCount field
""")

ONEOF = _parse("""
    get{}Case, get{}Case, clear{}, hasOneof oneof, getOneofFieldDescriptor oneof,
    clearOneof oneof
""")

WHOLE = _parse("""
    build, build, buildPartial, buildPartial, clone, clear, toBuilder, toBuilder,
    toBuilder, newBuilder twin, newBuilderForType, getDefaultInstanceForType,
    mergeFrom twin, mergeFrom twin, mergeFrom twin, mergeFrom encoded,
    mergeFrom encoded registry, mergeFrom padded one inner_length,
    mergeDelimitedFrom delimited, parseFrom encoded, parseFrom encoded registry,
    parseDelimitedFrom delimited, getAllFields, getSerializedSize, isInitialized,
    findInitializationErrors, equals twin, equals reparsed, getUnknownFields,
    setUnknownFields unknown, mergeUnknownFields unknown
""")

ENUM = _parse("""
    getNumber, ordinal, toString, getValueDescriptor, compareTo member, equals member,
    values, forNumber number, valueOf number, valueOf name, valueOf enum_value
""")

ALL = {
    *(SINGULAR + REPEATED_MESSAGE + MAP + EXTENSION + REPEATED_EXTENSION),
    *(ONEOF + WHOLE + ENUM),
}
