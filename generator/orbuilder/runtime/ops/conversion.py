"""Carries messages, as bytes, to other classes."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from .. import backend
from ..buffers import Bytes
from ..errors import InvalidProtocolBufferException
from ..state import layout_of

T = TypeVar("T")


class Binding(NamedTuple):
    """How one message class is written and read, whichever library made it."""

    full_name: str
    write: Callable[[Any], bytes]
    """It does not ask for required fields."""
    read: Callable[[Bytes], Any]

    def is_named_by(self, type_url: str) -> bool:
        return type_url.endswith(f"/{self.full_name}")


@functools.lru_cache(maxsize=1024)
def binding(cls: type) -> Binding | None:
    """That of a generated class, one of `google.protobuf` or one of proto-plus."""
    known: Any = cls
    if issubclass(cls, backend.GoogleMessage):
        # Through the class, because a field of the same name hides the method.
        write, merge = known.SerializePartialToString, known.MergeFromString

        def read(data: Bytes) -> Any:
            message = cls()
            try:
                merge(message, bytes(data))
            except (backend.DecodeError, UnicodeDecodeError) as error:
                raise InvalidProtocolBufferException(str(error)) from None
            return message

        write = functools.partial(write, deterministic=True)
        return Binding(known.DESCRIPTOR.full_name, write, read)
    # Not our `Message`: every generated package has its own copy of the runtime.
    if hasattr(cls, "convertTo") and hasattr(cls, "_layout"):
        return Binding(known._layout.full_name, known.toByteArray, known.parseFrom)
    # A proto-plus message wraps one of `google.protobuf`. Its metaclass has the key.
    plus: Any = type(cls)
    if hasattr(plus, "pb") and hasattr(plus, "wrap") and hasattr(cls, "_meta"):
        if inner := binding(plus.pb(cls) or object):
            return Binding(
                inner.full_name,
                lambda message: inner.write(plus.pb(cls, message)),
                lambda data: plus.wrap(cls, inner.read(data)),
            )
    return None


def of_message(message: object) -> Binding:
    cls: type = type(message)
    if (found := binding(cls)) is None:
        raise TypeError(f"expected a message, got {cls.__qualname__}")
    return found


def of_class(cls: object) -> Binding:
    if not isinstance(cls, type):
        raise TypeError(f"expected a message class, got a {type(cls).__qualname__}")
    if (found := binding(cls)) is None:
        raise TypeError(f"expected a message class, got {cls!r}")
    return found


def packed(message: object, prefix: str = "type.googleapis.com") -> dict[str, Any]:
    """The fields of the `Any` that holds a message."""
    found = of_message(message)
    url = f"{prefix.removesuffix('/')}/{found.full_name}"
    return {"type_url": url, "value": found.write(message)}


def encoded_as(full_name: str, other: object) -> bytes:
    """The bytes of a message of any binding, if it is of the type `full_name`."""
    source = of_message(other)
    _require_same(source.full_name, full_name)
    return source.write(other)


def converted(message: Any, cls: type[T]) -> T:
    target = of_class(cls)
    known: Callable[[Any], T] | None = getattr(cls, "convertFrom", None)
    result: T
    if callable(known):  # Unlike its `parseFrom`, this takes a partial message.
        result = known(message)
    else:
        _require_same(layout_of(message).full_name, target.full_name)
        result = target.read(message.toByteArray())
    return result


def _require_same(source: str, target: str) -> None:
    if source != target:
        raise TypeError(f"cannot convert {source} to {target}, a different type")
