"""Recognises ONNX's messages by name, since each flavour has classes of its own."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable, Collection, Iterator
from typing import Any, Final, TypeVar, cast

from .. import state

F = TypeVar("F", bound=Callable[..., Any])

_PLAIN: Final = frozenset({type(None), bool, int, float, str, bytes})


def cached(function: F) -> F:
    """`functools.cache`, which mypy takes to refuse a class as an argument."""
    return cast(F, functools.cache(function))


def name_of(cls: type) -> str:
    """The full name of a generated class's message type, or else an empty string."""
    return str(state.layout_of(cls).full_name) if _is_ours(cls) else ""


def _is_ours(cls: object) -> bool:
    is_state = isinstance(cls, type) and issubclass(cls, state.State)
    return is_state and hasattr(cls, "_layout")


def _hint(cls: object) -> str:
    if hasattr(cls, "_layout") and not _is_ours(cls):
        return "; it is from another version of orbuilder, so regenerate its package"
    return "; convertFrom() converts it" if hasattr(cls, "DESCRIPTOR") else ""


def require_class(cls: Any, name: str) -> None:
    if not (isinstance(cls, type) and name_of(cls) == name and hasattr(cls, "parser")):
        hint = _hint(cls) if hasattr(cls, "_layout") else ""
        raise TypeError(f"cls must be a generated {name} class, got {cls!r}{hint}")


def require_reader(value: object, name: str) -> None:
    """Refuse all but a message of that type or its builder."""
    kind = type(value)
    if name_of(kind) != name:
        raise TypeError(
            f"expected a generated {name},"
            f" got {kind.__module__}.{kind.__qualname__}{_hint(kind)}"
        )


def require_message(value: object, name: str) -> None:
    require_reader(value, name)
    if hasattr(value, "build"):
        raise TypeError(f"expected a {name}; call build() on the builder")


def number_in(reader: Any, field_number: int) -> int:
    """A field that is an enum in some releases and an integer in others."""
    return int(state.layout_of(reader).by_number[field_number].stored(reader))


def numbers_in(reader: Any, field_name: str) -> Any:
    """A list of numbers for NumPy to read, with no Python object made for each."""
    field = next(
        each for each in state.layout_of(reader).fields if each.name == field_name
    )
    return field.frozen(reader)


@cached
def sibling(cls: Any, name: str) -> Any:
    """The class of that name in the same module as `cls`, or None if it has none."""
    return getattr(importlib.import_module(cls.__module__), name, None)


@cached
def part_of(cls: Any, name: str, part: str) -> Any:
    """The class `part` that goes with `cls`, which must be of the message `name`."""
    require_class(cls, f"onnx.{name}")
    return sibling(cls, part)


def following(default: Any, arguments: dict[str, Any]) -> Any:
    """The class like `default` that goes with the first message among the arguments.

    Looking uses up an iterator, so each is replaced by a list.
    """
    for key, value in arguments.items():
        if (kind := type(value)) in _PLAIN:
            continue
        if kind is not list and isinstance(value, Iterator):
            value = arguments[key] = list(value)
        if type(value) is list or (
            isinstance(value, Collection) and not hasattr(value, "__array_interface__")
        ):
            kind = type(next(iter(value), None))
        if kind not in _PLAIN and name_of(kind).startswith("onnx."):
            return _beside(kind, default)
    return default


@cached
def _beside(kind: type, default: type) -> Any:
    if (found := sibling(kind, default.__name__)) is None:
        raise lacks(kind, default.__name__)
    return found


def labelled(error: Exception, label: str) -> Exception:
    """The same complaint about an argument, after what it is about."""
    kind = TypeError if isinstance(error, TypeError) else ValueError
    return kind(f"{label}: {error}")


def lacks(cls: type, feature: str) -> ValueError:
    return ValueError(
        f"{cls.__module__} is from an ONNX release without {feature};"
        " use the classes of a later release"
    )
