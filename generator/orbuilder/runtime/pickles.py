"""Keeps pickles independent of which package's runtime a process happened to load.

A list or an exception does not know which of the packages that share its class it came
from. So its pickle names them all, and takes the first that the reader has installed.
"""

from __future__ import annotations

import copyreg
import functools
import importlib.util
import itertools
from collections.abc import Callable, Iterable, Sequence
from types import ModuleType
from typing import Any

_NEW: Any = vars(copyreg)["__newobj__"]


class _Call:
    """Unpickles as the result of a call."""

    def __init__(self, function: Any, *arguments: Any) -> None:
        self._reduced = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reduced

    def __call__(self, *arguments: Any) -> Any:
        # `copy` calls what `pickle` would store.
        return self.original(*arguments)

    original: Callable[..., Any]


def make_portable(modules: Iterable[ModuleType], copies: Sequence[str]) -> None:
    """`modules` are those of the first of the copies, which stands for them all."""
    import pkgutil  # Slow to import.

    @functools.cache
    def portable(maker: Any, is_class: bool) -> Any:
        within = str(maker.__module__).removeprefix(copies[0])
        original = functools.partial(_NEW, maker) if is_class else maker
        if within == maker.__module__:
            return original
        name = _Call("".join, [installed, f"{within}:{maker.__qualname__}"])
        found = _Call(pkgutil.resolve_name, name)
        found = _Call(functools.partial, _NEW, found) if is_class else found
        found.original = original
        return found

    def reduce(value: Any) -> Any:
        maker, arguments, *rest = value.__reduce_ex__(2)
        if maker is _NEW:
            return portable(arguments[0], True), arguments[1:], *rest
        return portable(maker, False), arguments, *rest

    installed = _first_installed(list(dict.fromkeys(copies)))
    scopes: list[Any] = list(modules)
    for scope in scopes:
        home = getattr(scope, "__module__", scope.__name__)
        for name, member in vars(scope).items():
            if isinstance(member, type) and member.__module__ == home:
                if member.__name__ == name and not issubclass(member, type):
                    copyreg.pickle(member, reduce)
                    scopes.append(member)


def _first_installed(modules: Sequence[str]) -> _Call:
    # Parents first, since to ask for a module of a missing package is an error.
    paths = ([*itertools.accumulate(m.split("."), "{}.{}".format)] for m in modules)
    tests = [_Call(map, importlib.util.find_spec, path) for path in paths]
    return _Call(next, _Call(itertools.compress, modules, _Call(map, all, tests)))
