# mypy: disable-error-code="import-untyped, import-not-found"
"""Finds the type that an `Any` names, for JSON and text."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from typing import Any

from .. import backend

ANY = "google.protobuf.Any"


class TypeFinder:
    """Stands in for the descriptor pool that protobuf's converters take.

    It looks among the caller's classes, then in the package, then among the well-known
    types, and never at what the program happens to have imported.
    """

    def __init__(self, pool: Any, types: Iterable[Any] = ()) -> None:
        if isinstance(types, (type, str)):
            raise TypeError(f"types must be a list of message classes, got {types!r}")
        self._pool = pool
        self._given = [(cls, _descriptor_of(cls).file) for cls in types]
        self._found: dict[str, Any] = {}

    def FindMessageTypeByName(self, name: str) -> Any:
        if name not in self._found:
            descriptor = self._find(name)
            backend.class_for(descriptor)
            self._found[name] = descriptor
        return self._found[name]

    def _find(self, name: str) -> Any:
        for cls, file in self._given:
            if name in (declared := _declared(file)):
                if not issubclass(cls, backend.GoogleMessage):
                    cls._layout.file.load_pool()  # For its package's extensions.
                return declared[name]
        try:
            return self._pool.FindMessageTypeByName(name)
        except KeyError:
            return _well_known()[name]

    def sort_maps(self, message: backend.Raw) -> None:
        """Encode each parsed `Any` as `pack` does: the back end shuffles its maps."""
        if not self._found:
            return
        cls = type(message)
        if cls.DESCRIPTOR.full_name == ANY:
            try:
                name = message.type_url.rpartition("/")[2]
                content_class = backend.class_for(self.FindMessageTypeByName(name))
                inner = content_class.FromString(message.value)
            except (KeyError, backend.DecodeError, UnicodeDecodeError):
                return  # Text can spell an Any as its two fields, with any content.
            self.sort_maps(inner)
            message.value = backend.serialize(inner)
            return
        for field, value in cls.ListFields(message):
            if isinstance(value, backend.GoogleMessage):
                self.sort_maps(value)
            elif field.message_type is not None:
                for item in value.values() if isinstance(value, Mapping) else value:
                    if isinstance(item, backend.GoogleMessage):
                        self.sort_maps(item)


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
