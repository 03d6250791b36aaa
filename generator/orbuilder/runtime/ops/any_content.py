"""What an `Any` can hold: a message of any class that `conversion` knows."""

from __future__ import annotations

from typing import Any, TypeVar

from ..buffers import Bytes
from . import conversion

T = TypeVar("T")


def class_of(message: T) -> type[T]:
    conversion.of_message(message)
    return type(message)


def name_of(cls: object) -> str:
    """The full name of a message class's type."""
    return conversion.of_class(cls).full_name


def names(type_url: str, full_name: str) -> bool:
    return type_url.endswith(f"/{full_name}")


def packed(message: object, prefix: str = "type.googleapis.com") -> dict[str, Any]:
    """The fields of the `Any` that holds a message."""
    binding = conversion.of_message(message)
    url = f"{prefix.removesuffix('/')}/{binding.full_name}"
    return {"type_url": url, "value": binding.write(message)}


def parsed(cls: type[T], data: Bytes) -> T:
    message: T = conversion.of_class(cls).read(data)
    return message
