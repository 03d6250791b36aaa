"""Imports what a generated folder holds when it is first asked for."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable, Mapping


def importer(folder: str, homes: Mapping[str, str]) -> Callable[[str], object]:
    """The folder's `__getattr__`. `homes` has the module of each type it offers."""
    members = vars(sys.modules[folder])

    def __getattr__(name: str) -> object:
        if name in homes:
            home = importlib.import_module(homes[name], folder)
            return members.setdefault(name, getattr(home, name))
        if name in members["__all__"]:
            return importlib.import_module(f".{name}", folder)
        raise AttributeError(f"module {folder!r} has no attribute {name!r}")

    return __getattr__
