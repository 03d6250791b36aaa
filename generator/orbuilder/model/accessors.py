"""The accessors of each kind of field, as Java's generator declares them.

In a name, `{}` stands for the field's stem. This is the only list of them: naming,
code, the reference site and `diff` all read it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .nodes import Accessor, Field, Shape, ValueType
from .types import (
    ANY,
    BOOL,
    BUFFER,
    BYTES,
    INDEX,
    INT,
    NONE,
    VIEW,
    Parameter,
    Signature,
    TypeRef,
    builtin,
    literal,
    runtime,
    typing,
    union,
)

VIEW_ACCESSOR = "get{}View"
"""Not one of Java's, so in a clash it gives way rather than renaming a field."""

ENTRY_BUILDER = "put{}BuilderIfAbsent"
"""Newer than our first release, so it gives way to every other name of a message."""


class Surface(NamedTuple):
    kind: str
    getter: str
    attribute_type: TypeRef
    keyword_type: TypeRef
    readers: tuple[Accessor, ...]
    writers: tuple[Accessor, ...]


def surface(shape: Shape, this: TypeRef) -> Surface:
    """What a field of that shape adds to its classes. `this` is the builder."""
    value = shape.type
    clear = _method("clear{}", "clear", this)
    if shape.key_type is not None:
        key = shape.key_type
        return Surface(
            "EnumMapField" if value.name == "enum" else "MapField",
            "get_map",
            typing("Mapping", key.given, value.given),
            _mapping_of(key, value.taken),
            tuple(_map_readers(key, value)),
            (*_map_writers(key, value, this), clear),
        )
    family = {"string": "String", "enum": "Enum"}.get(value.name, "Scalar")
    if value.builder is not None:
        family = "Message"
    if shape.repeated:
        return Surface(
            f"Repeated{family}Field",
            "get_list",
            _list_of(value.given),
            _items_of(value, value.taken),
            tuple(_list_readers(value)),
            (*_list_writers(value, this), clear),
        )
    return Surface(
        "BytesField" if value.name == "bytes" else f"{family}Field",
        "get",
        value.given,
        value.taken,
        tuple(_singular_readers(shape)),
        (*_singular_writers(value, this), clear),
    )


def oneof_accessors(cases: TypeRef, this: TypeRef) -> tuple[Accessor, Accessor]:
    return _method("get{}Case", "get_case", cases), _method("clear{}", "clear", this)


def oneof_type(fields: Iterable[Field]) -> TypeRef:
    """Of its property. A checker narrows the value by the name beside it."""
    pairs = (builtin("tuple", literal(f.attribute), f.attribute_type) for f in fields)
    return union(*pairs, NONE)


def _singular_readers(shape: Shape) -> Iterator[Accessor]:
    value = shape.type
    if not shape.implicit:
        yield _method("has{}", "has", BOOL)
    yield _method("get{}", "get", value.given)
    if value.name == "string":
        yield _method("get{}Bytes", "get_bytes", BYTES)
    if value.name == "bytes":
        yield _method(VIEW_ACCESSOR, "get_view", VIEW)
    if _is_open(value):
        yield _method("get{}Value", "get_value", INT)
    if value.reader is not None:
        yield _method("get{}OrBuilder", "get_or_builder", value.reader)


def _singular_writers(value: ValueType, this: TypeRef) -> Iterator[Accessor]:
    if value.builder is not None:
        yield _method("set{}", "set_or_build", this, value=_settable(value))
        yield _method("merge{}", "merge_value", this, value=value.given)
        yield _method("get{}Builder", "get_builder", value.builder)
        return
    yield _method("set{}", "set", this, value=value.taken)
    if value.name == "string":
        yield _method("set{}Bytes", "set_bytes", this, value=BUFFER)
    if _is_open(value):
        yield _method("set{}Value", "set_value", this, value=INDEX)


def _list_readers(value: ValueType) -> Iterator[Accessor]:
    yield _method("get{}List", "get_list", _list_of(value.given))
    yield _method("get{}Count", "count", INT)
    yield _method("get{}", "get", value.given, index=INDEX)
    if value.name == "string":
        yield _method("get{}Bytes", "get_bytes", BYTES, index=INDEX)
    if _is_open(value):
        yield _method("get{}ValueList", "get_value_list", _list_of(INT))
        yield _method("get{}Value", "get_value", INT, index=INDEX)
    if value.reader is not None:
        readers = _list_of(value.reader)
        yield _method("get{}OrBuilderList", "get_or_builder_list", readers)
        yield _method("get{}OrBuilder", "get_or_builder", value.reader, index=INDEX)


def _list_writers(value: ValueType, this: TypeRef) -> Iterator[Accessor]:
    item = _settable(value)
    yield _method("set{}", "set", this, index=INDEX, value=item)
    if value.builder is None:
        yield _method("add{}", "add", this, value=item)
    else:
        yield Accessor(
            "add{}",
            "add",
            Signature((Parameter("first", ANY), Parameter("second", ANY, True)), this),
            (_signature(this, value=item), _signature(this, index=INDEX, value=item)),
        )
    yield _method(
        "addAll{}", "add_all", this, values=_items_of(value, _or_builder(value))
    )
    if value.name == "string":
        yield _method("add{}Bytes", "add_bytes", this, value=BUFFER)
    if _is_open(value):
        numbers = typing("Iterable", INDEX)
        yield _method("set{}Value", "set_value", this, index=INDEX, value=INDEX)
        yield _method("add{}Value", "add_value", this, value=INDEX)
        yield _method("addAll{}Value", "add_all_values", this, values=numbers)
    if value.builder is not None:
        child = value.builder
        yield _method("remove{}", "remove", this, index=INDEX)
        yield _method("get{}Builder", "get_builder_at", child, index=INDEX)
        yield _method("get{}BuilderList", "get_builder_list", _list_of(child))
        yield Accessor(
            "add{}Builder",
            "add_builder",
            Signature((Parameter("index", INDEX, True),), child),
            (_signature(child), _signature(child, index=INDEX)),
        )


def _map_readers(key: ValueType, value: ValueType) -> Iterator[Accessor]:
    yield _method("get{}Count", "count", INT)
    yield _method("contains{}", "contains", BOOL, key=key.taken)
    yield from _lookups("get{}", "get", key, value.given)
    if _is_open(value):
        yield from _lookups("get{}Value", "get_value", key, INT)


def _lookups(
    name: str, operation: str, key: ValueType, given: TypeRef
) -> Iterator[Accessor]:
    whole = _signature(typing("Mapping", key.given, given))
    maybe = union(given, NONE)
    yield Accessor(f"{name}Map", f"{operation}_map", whole)
    yield Accessor(name, f"{operation}_map", whole, (), "Use the form ending in Map.")
    yield Accessor(
        f"{name}OrDefault",
        f"{operation}_or_default",
        _signature(maybe, key=key.taken, defaultValue=maybe),
        (
            _signature(given, key=key.taken, defaultValue=given),
            _signature(maybe, key=key.taken, defaultValue=maybe),
        ),
    )
    yield _method(f"{name}OrThrow", f"{operation}_or_throw", given, key=key.taken)


def _map_writers(key: ValueType, value: ValueType, this: TypeRef) -> Iterator[Accessor]:
    yield _method("put{}", "put", this, key=key.taken, value=value.taken)
    yield _method("putAll{}", "put_all", this, values=_mapping_of(key, value.taken))
    yield _method("remove{}", "remove", this, key=key.taken)
    yield _mutable("getMutable{}", "get_mutable", key, value.given)
    if (child := value.builder) is not None:
        yield _method(ENTRY_BUILDER, "put_builder_if_absent", child, key=key.taken)
    if _is_open(value):
        numbers = _mapping_of(key, INDEX)
        yield _method("put{}Value", "put_value", this, key=key.taken, value=INDEX)
        yield _method("putAll{}Value", "put_all_values", this, values=numbers)
        yield _mutable("getMutable{}Value", "get_mutable_values", key, INT)


def _mutable(name: str, operation: str, key: ValueType, given: TypeRef) -> Accessor:
    live = _signature(typing("MutableMapping", key.given, given))
    return Accessor(name, operation, live, (), "Use the put and remove methods.")


def _is_open(value: ValueType) -> bool:
    return value.name == "enum" and not value.closed


def _settable(value: ValueType) -> TypeRef:
    return value.taken if value.builder is None else union(value.taken, value.builder)


def _or_builder(value: ValueType) -> TypeRef:
    """What it takes, with the `OrBuilder` in place of a message."""
    _, *natives = value.taken.args or (value.taken,)
    item = value.reader or value.taken
    return union(item, *natives) if natives else item


def _list_of(item: TypeRef) -> TypeRef:
    return runtime("ImmutableList", item)


def _items_of(value: ValueType, item: TypeRef) -> TypeRef:
    # A str is an iterable of str, so strings need a narrower type.
    return runtime("Strings") if value.name == "string" else typing("Iterable", item)


def _mapping_of(key: ValueType, taken: TypeRef) -> TypeRef:
    # A mapping is invariant in its keys, so those must be the plain type.
    return typing("Mapping", key.given, taken)


def _signature(returns: TypeRef, /, **parameters: TypeRef) -> Signature:
    return Signature(tuple(Parameter(*pair) for pair in parameters.items()), returns)


def _method(
    name: str, operation: str, returns: TypeRef, /, **parameters: TypeRef
) -> Accessor:
    return Accessor(name, operation, _signature(returns, **parameters))
