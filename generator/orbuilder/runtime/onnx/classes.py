"""Recognises ONNX's messages by name, since each flavour has classes of its own."""

from __future__ import annotations

import importlib
from typing import Any


def name_of(cls: type) -> str:
    """The full name of a generated class's message type, or else an empty string."""
    # Not isinstance: every generated package has its own copy of the runtime.
    return str(getattr(getattr(cls, "_layout", None), "full_name", ""))


def require_class(cls: Any, name: str) -> None:
    if not (isinstance(cls, type) and name_of(cls) == name and hasattr(cls, "parser")):
        raise TypeError(f"cls must be a generated {name} class, got {cls!r}")


def require_reader(value: object, name: str) -> None:
    """Refuse all but a message of that type or its builder."""
    kind = type(value)
    if name_of(kind) != name:
        hint = "; convertFrom() converts it" if hasattr(kind, "DESCRIPTOR") else ""
        raise TypeError(
            f"expected a generated {name},"
            f" got {kind.__module__}.{kind.__qualname__}{hint}"
        )


def require_message(value: object, name: str) -> None:
    require_reader(value, name)
    if hasattr(value, "build"):
        raise TypeError(f"expected a {name}; call build() on the builder")


def number_in(reader: Any, field_number: int) -> int:
    """A field that is an enum in some releases and an integer in others."""
    return int(reader._layout.by_number[field_number].stored(reader))


def numbers_in(reader: Any, field_name: str) -> Any:
    """A list of numbers for NumPy to read, with no Python object made for each."""
    field = next(each for each in reader._layout.fields if each.name == field_name)
    return field.frozen(reader)


def runtime_module(cls: Any, name: str) -> Any:
    """A module of the copy of the runtime that `cls` runs on."""
    package = type(cls._layout).__module__.rpartition("._runtime.")[0]
    return importlib.import_module(f"{package}._runtime.{name}")


def memo_of(message: Any) -> Any:
    """A dict that a parsed message shares with its edits. It is no part of a value."""
    try:
        state = runtime_module(type(message), "state")
    except ModuleNotFoundError:
        # The messages of orbuilder's first release have no room for one.
        return {}
    return state.memo(state.original(message))


def sibling(cls: Any, name: str) -> Any:
    """The class of that name in the same module as `cls`, or None if it has none."""
    return getattr(importlib.import_module(cls.__module__), name, None)


def lacks(cls: type, feature: str) -> ValueError:
    return ValueError(
        f"{cls.__module__} is from an ONNX release without {feature};"
        " use the classes of a later release"
    )
