"""Makes pytest list the paths in which two messages differ, when `==` fails.

pytest loads this at every start, in any project, so it imports nothing of ours.
"""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterable, Mapping
from types import ModuleType
from typing import Any


def pytest_addoption(pluginmanager: Any) -> None:
    """Spare our packages the slow rewriting that pytest gives those of a plugin."""
    marked: set[str] = getattr(pluginmanager.rewrite_hook, "_must_rewrite", set())
    marked -= {"onnx_builders", "orbuilder"}


def pytest_assertrepr_compare(op: str, left: object, right: object) -> list[str] | None:
    lines: list[str] = []
    # The two may be anything, and an error here would replace the failed assertion.
    with contextlib.suppress(Exception):
        lines = _explained(left, right) if op == "==" else []
    if not lines:
        return None
    return [
        f"{type(left).__qualname__}(...) == {type(right).__qualname__}(...)",
        *lines,
    ]


def _explained(left: Any, right: Any) -> list[str]:
    """Nothing, unless they are messages or differ first in a message that they hold."""
    for kind in (list, tuple), Mapping:
        if isinstance(left, kind) and isinstance(right, kind):
            return _in_collections(left, right)
    runtime = _runtime_of(left)
    if runtime is None or _runtime_of(right) is None:
        return []
    if any(isinstance(each, runtime.Builder) for each in (left, right)):
        return ["A builder equals only itself: compare what build() gives."]
    if type(left) is not type(right):
        names = (f"{t.__module__}.{t.__qualname__}" for t in map(type, (left, right)))
        return ["The classes differ: {} and {}.".format(*names)]
    return str(runtime.differences(left, right)).split("\n")


def _in_collections(left: Any, right: Any) -> list[str]:
    if isinstance(left, Mapping):
        keys: Iterable[Any] = (key for key in left if key in right)
    else:
        keys = range(min(len(left), len(right)))
    for key in keys:
        if _runtime_of(left[key]) is None:
            break
        if left[key] != right[key]:
            lines = _explained(left[key], right[key])
            sizes = f"Of {len(left):,} and {len(right):,} items"
            return lines and [f"{sizes}, the first to differ are at [{key!r}]:", *lines]
    return []


def _runtime_of(value: object) -> ModuleType | None:
    """That of its generated package, if it is a message or a builder."""
    package = str(type(value).__module__)
    while package := package.rpartition(".")[0]:
        runtime = sys.modules.get(f"{package}._runtime")
        if runtime and hasattr(runtime, "MessageOrBuilder"):
            return runtime if isinstance(value, runtime.MessageOrBuilder) else None
    return None
