"""Lets IPython display live messages, builders, lists and maps, and complete on them.

It asks jedi, which follows a property's annotation and never calls the property. These
hooks are attached here so that type checkers and the classes' readers do not see them.
"""

from __future__ import annotations

import sys
import typing
from typing import Any

from ..containers import ImmutableList, ListView, MapView
from ..ops import display
from .reader import MessageOrBuilder


class _Sourceless:
    """Makes jedi look at the object itself, as it does when `unwrap` finds no source.

    It would take the last class of the same name in the object's module, which is
    another message's `Builder`, and it cannot tell a list's items from the source.
    """

    def __get__(self, instance: object, owner: type) -> None:
        if instance is None or "jedi" not in sys.modules:
            raise AttributeError(f"{owner.__qualname__} has no attribute '__wrapped__'")


def _offered(self: object) -> list[str]:
    """Its `dir`, without the runtime's private names and a list's refused methods."""

    def is_offered(name: str) -> bool:
        if isinstance(getattr(type(self), name, None), property):
            return isinstance(self, MessageOrBuilder) and not name.startswith("__")
        return not name.startswith("_") or hasattr(list, name)

    return list(filter(is_offered, object.__dir__(self)))


def _display(self: Any, printer: Any, cycle: bool) -> None:
    """A screenful or, inside another object, the `repr`."""
    text = display.screenful if isinstance(self, MessageOrBuilder) else display.listing
    printer.text(repr(self) if len(printer.stack) > 1 else text(self))


def attach() -> None:
    classes: list[Any] = [ImmutableList, ListView, MapView, MessageOrBuilder]
    for cls in classes:
        cls.__wrapped__, cls.__dir__ = _Sourceless(), _offered
        cls._repr_pretty_ = _display
    # What a list's annotation evaluates to: jedi reads only the generics of `typing`.
    classes[0].__class_getitem__ = typing.Sequence.__getitem__
