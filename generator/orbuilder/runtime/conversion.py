"""Carries messages, as bytes, to other classes and other processes."""

from __future__ import annotations

import importlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from . import backend
from .errors import InvalidProtocolBufferException
from .layout import Trait
from .registry import ExtensionRegistry

if TYPE_CHECKING:
    from .message import Message


def encoded_as(full_name: str, other: Any) -> bytes:
    """The bytes of a message of any binding, if it is of the type `full_name`."""
    if isinstance(other, backend.GoogleMessage):
        _require_same(type(other).DESCRIPTOR.full_name, full_name)
        return backend.serialize(other)
    # Not isinstance: every generated package has its own copy of the runtime.
    if isinstance(other, type) or not hasattr(other, "convertTo"):
        raise TypeError(f"expected a message, got {type(other).__qualname__}")
    _require_same(other.getDescriptorForType().full_name, full_name)
    return bytes(other)


def to_google(message: Message, cls: Any) -> Any:
    _require_same(message._layout.full_name, cls.DESCRIPTOR.full_name)
    converted = cls()
    try:
        cls.MergeFromString(converted, message.toByteArray())
    except (backend.DecodeError, UnicodeDecodeError) as error:
        raise InvalidProtocolBufferException(str(error)) from None
    return converted


def _require_same(source: str, target: str) -> None:
    if source != target:
        raise TypeError(f"cannot convert {source} to {target}, a different type")


def extensions_in(message: Message) -> list[tuple[str, str]]:
    """The module and name of each extension that is set, at any depth."""
    return sorted(set(_extensions(message)))


def _extensions(message: Message) -> Iterator[tuple[str, str]]:
    layout = message._layout
    if not message._values or not layout.traits & Trait.EXTENSIONS:
        return
    for field in layout.present(message):
        inner, _ = field.located(message)
        if inner is not field:
            yield inner.owner.file.module, field.full_name
        for _, child in field.children(message):
            yield from _extensions(child)


def registry_of(extensions: Sequence[tuple[str, str]]) -> ExtensionRegistry | None:
    """The inverse of `extensions_in`. One that the schema has lost stays unknown."""
    if not extensions:
        return None
    registry = ExtensionRegistry()
    for module, name in extensions:
        declared = importlib.import_module(module)._FILE.extensions
        if name in declared:
            registry.add(declared[name])
    return registry
