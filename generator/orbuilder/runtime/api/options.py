"""Reads the custom options of a schema's declarations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol, TypeVar, overload

from .. import backend
from ..ops import parsing
from ..registry import ExtensionRegistry
from .extensions import BaseExtension, Extension, RepeatedExtension

T = TypeVar("T")


class Declaration(Protocol):
    """The descriptor of a file, message, field, oneof, enum, value, service or rpc."""

    def GetOptions(self) -> Any: ...


@overload
def getOption(descriptor: Declaration, extension: Extension[Any, T]) -> T:
    """A custom option of a declaration, or the option's default if it is not set.

    Raises `TypeError` for a wrong type, and `ValueError` if the option is for another
    kind of declaration.
    """


@overload
def getOption(
    descriptor: Declaration, extension: RepeatedExtension[Any, T]
) -> Sequence[T]:
    """All values of a declaration's repeated custom option.

    Raises `TypeError` for a wrong type, and `ValueError` if the option is for another
    kind of declaration.
    """


def getOption(descriptor: Declaration, extension: Any) -> Any:
    """A custom option of a declaration, or the option's default if it is not set.

    Raises `TypeError` for a wrong type, and `ValueError` if the option is for another
    kind of declaration.
    """
    if not hasattr(descriptor, "GetOptions"):
        raise TypeError(f"expected a descriptor, got {descriptor!r}")
    if not isinstance(extension, BaseExtension):
        raise TypeError(f"expected an extension of this package, got {extension!r}")
    options, slot = descriptor.GetOptions(), extension._field
    if slot.owner.full_name != (kind := options.DESCRIPTOR.full_name):
        raise slot.misuse(f"extends {slot.owner.full_name}, not {kind}")
    if slot.child is not None and slot.child.has_extensions:
        registry = slot.holder.file.known_extensions()
    else:
        (registry := ExtensionRegistry()).add(extension)
    parsed = parsing.parse(slot.owner.message, backend.serialize(options), registry)
    return extension._get(parsed)
