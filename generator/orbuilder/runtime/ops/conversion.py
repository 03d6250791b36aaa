"""Carries messages, as bytes, to other classes and other processes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .. import backend
from ..errors import InvalidProtocolBufferException
from ..schema.layout import Trait
from ..state import State, layout_of, parts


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


def to_google(message: Any, cls: Any) -> Any:
    _require_same(layout_of(message).full_name, cls.DESCRIPTOR.full_name)
    converted = cls()
    try:
        cls.MergeFromString(converted, message.toByteArray())
    except (backend.DecodeError, UnicodeDecodeError) as error:
        raise InvalidProtocolBufferException(str(error)) from None
    return converted


def _require_same(source: str, target: str) -> None:
    if source != target:
        raise TypeError(f"cannot convert {source} to {target}, a different type")


def extensions_in(message: State) -> list[tuple[str, str]]:
    """The module and name of each extension that is set, at any depth."""
    return sorted(set(_extensions(message)))


def _extensions(message: State) -> Iterator[tuple[str, str]]:
    layout = layout_of(message)
    if not parts(message)[1] or not layout.traits & Trait.EXTENSIONS:
        return
    for field in layout.present(message):
        if field.extension:
            yield field.extension
        for _, child in field.children(message):
            yield from _extensions(child)
