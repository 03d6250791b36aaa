# mypy: disable-error-code="import-untyped, import-not-found"
"""Finds the extensions, and the types of an `Any`, that JSON and text name."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from typing import Any, Final

from ... import backend
from ...registry import ExtensionRegistry
from ...state import State, layout_of


class Lookup:
    """What one conversion knows. The package's modules are imported only on need."""

    registry: ExtensionRegistry | None = None
    """The package's extensions, once one may have been met."""
    is_json_text = False
    """Whether the values came from text, whose numbers a `Value` may round."""
    _given: Sequence[tuple[Any, Any]] = ()
    _widest: tuple[Any, ExtensionRegistry] | None = None

    def __init__(self, message: State, types: Iterable[type] = ()) -> None:
        self._message = message
        if types != ():
            if isinstance(types, (type, str)):
                raise TypeError(
                    f"types must be a list of message classes, got {types!r}"
                )
            self._given = [(cls, _descriptor_of(cls).file) for cls in types]

    def _package(self) -> tuple[Any, ExtensionRegistry]:
        file = layout_of(self._message).file
        self._widest = widest = self._widest or file.widest_pool(self._message)
        return widest

    def extended(self, descriptor: Any) -> Any:
        """A type of the package, in the pool that knows all of its extensions."""
        pool, self.registry = self._package()
        return pool.FindMessageTypeByName(descriptor.full_name)

    def content(self, url: str) -> Any:
        """The type that an `Any` holds, or None.

        It is sought among the caller's classes, in the package and among the well-known
        types, and never among what the program happens to have imported.
        """
        name = url.rpartition("/")[2]
        for cls, file in self._given:
            if name in (declared := _declared(file)):
                if not issubclass(cls, backend.GoogleMessage):
                    cls._layout.file.load_pool()  # For its package's extensions.
                return declared[name]
        try:
            return self._package()[0].FindMessageTypeByName(name)
        except KeyError:
            return _well_known().get(name)


current: Final[ContextVar[Lookup]] = ContextVar("lookup")
"""That of the JSON conversion in progress, since all conversions share the tables."""


class_of: Final = functools.cache(backend.class_for.__wrapped__)
"""For a full pool, which `class_for` may have seen before it had its extensions."""


def extension_of(descriptor: Any, name: str) -> Any:
    """The type's extension of that full name, or None."""
    try:
        found = descriptor.file.pool.FindExtensionByName(name)
    except KeyError:
        # The item of a MessageSet goes by its type's name, which not every pool knows.
        is_set = descriptor.GetOptions().message_set_wire_format
        items = descriptor.file.pool.FindAllExtensions(descriptor) if is_set else ()
        return next((f for f in items if f.message_type.full_name == name), None)
    return found if found.containing_type is descriptor else None


def packed(cls: Any, message: backend.Raw) -> bytes:
    """The bytes that `Any.pack` would give, if no required field is missing."""
    if not cls.IsInitialized(message):
        paths = cls.FindInitializationErrors(message)
        missing = ", ".join(map(without_keys, paths))
        name = cls.DESCRIPTOR.full_name
        raise ValueError(f"Message {name} is missing required fields: {missing}")
    return backend.serialize(message)


def without_keys(path: str) -> str:
    """The keys of a map may be secret."""
    return re.sub(r"(?s)\[.*\]", "[...]", path)


def _descriptor_of(cls: Any) -> Any:
    is_class = issubclass(type(cls), type)
    if is_class and backend.GoogleMessage in cls.__mro__:
        return cls.DESCRIPTOR
    # Not issubclass: every generated package has its own copy of the runtime.
    if is_class and hasattr(cls, "parseFrom") and hasattr(cls, "_layout"):
        return cls._layout.descriptor()
    raise TypeError(f"types must hold message classes, got {cls!r}")


@functools.cache
def _declared(file: Any) -> dict[str, Any]:
    """The messages of a file and of all that it imports, as in Java's TypeRegistry."""
    found: dict[str, Any] = {}
    for imported in file.dependencies:
        found |= _declared(imported)
    messages = list(file.message_types_by_name.values())
    for message in messages:
        messages += message.nested_types
    return found | {message.full_name: message for message in messages}


@functools.cache
def _well_known() -> dict[str, Any]:
    from google.protobuf import (
        api_pb2,
        duration_pb2,
        empty_pb2,
        field_mask_pb2,
        struct_pb2,
        timestamp_pb2,
        wrappers_pb2,
    )

    # Any, Type and SourceContext are found among the imports of `api_pb2`.
    modules: list[Any] = [api_pb2, duration_pb2, empty_pb2, field_mask_pb2]
    modules += struct_pb2, timestamp_pb2, wrappers_pb2
    return {k: v for each in modules for k, v in _declared(each.DESCRIPTOR).items()}
