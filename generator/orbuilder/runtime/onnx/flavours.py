"""Finds one class of a flavour from another."""

from __future__ import annotations

import importlib
from typing import Any


def sibling(cls: Any, name: str) -> Any:
    """The class of that name in the same module as `cls`, or None if it has none."""
    return getattr(importlib.import_module(cls.__module__), name, None)
