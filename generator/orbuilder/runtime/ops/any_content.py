"""What an `Any` can hold: a message of a generated package or of `google.protobuf`."""

from __future__ import annotations

from typing import Any, TypeVar

from .. import backend
from ..errors import InvalidProtocolBufferException

T = TypeVar("T")


def class_of(message: T) -> type[T]:
    if isinstance(message, type) or not _is_message_class(type(message)):
        raise TypeError(f"expected a message, got {type(message).__qualname__}")
    return type(message)


def name_of(cls: Any) -> str:
    """The full name of a message class's type."""
    if not (isinstance(cls, type) and _is_message_class(cls)):
        raise TypeError(f"expected a message class, got {cls!r}")
    known: Any = cls
    return str((known.DESCRIPTOR if _is_google(cls) else known._layout).full_name)


def names(type_url: str, full_name: str) -> bool:
    return type_url.endswith(f"/{full_name}")


def packed(message: Any, prefix: str = "type.googleapis.com") -> dict[str, Any]:
    """The fields of the `Any` that holds a message."""
    url = f"{prefix.removesuffix('/')}/{name_of(class_of(message))}"
    is_google = _is_google(type(message))
    data = backend.serialize(message) if is_google else message.toByteArray()
    return {"type_url": url, "value": data}


def parsed(cls: type[T], data: Any) -> T:
    known: Any = cls
    message: T
    if not _is_google(cls):
        message = known.parseFrom(data)
        return message
    message = cls()
    try:
        known.MergeFromString(message, bytes(data))
    except (backend.DecodeError, UnicodeDecodeError) as error:
        raise InvalidProtocolBufferException(str(error)) from None
    return message


def _is_message_class(cls: type) -> bool:
    # Not our `Message`: every generated package has its own copy of the runtime.
    return _is_google(cls) or (hasattr(cls, "convertTo") and hasattr(cls, "_layout"))


def _is_google(cls: type) -> bool:
    return issubclass(cls, backend.GoogleMessage)
