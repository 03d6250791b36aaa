"""How the generated packages of one process share a runtime, and know each other.

Messages that hold each other must run on one copy of the runtime, and two packages may
be imported long before the third that joins their types. So only the first of equal
copies is loaded. That is the host, and the others' modules are aliases of its own.
"""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Iterator
from types import ModuleType

from . import contents, pickles

_HOST = f"_orbuilder_runtime_{contents.RUNTIME}"
"""The host's second name, which equal copies find it by."""

_OWN = ("contents", "onnx", "pickles", "rpc", "uses")
"""The parts that each package keeps, though it runs on a host."""

_copies: list[str] = []
"""In the host, the name of each copy that it stands for, its own first."""


def share(name: str) -> bool:
    """Whether the copy of that name is the host. If not, it becomes an alias of it."""
    own = sys.modules[name]
    while (host := sys.modules.setdefault(_HOST, own)) is not own:
        if sys.modules.get(host.__name__) is host:
            __import__(host.__name__)  # Waits, if another thread is still at it.
        if hasattr(host, "__all__"):
            host.packages.stand_for(own)
            return False
        if sys.modules.get(_HOST) is host:  # Its import failed.
            del sys.modules[_HOST]
            _forget(name, keep=("contents", "packages"))
    vars(own).update(contents=contents, packages=sys.modules[__name__])
    _copies.append(name)
    return True


def stand_for(copy: ModuleType) -> None:
    """Called on the host. Its lazy imports must outlast the removal of its package."""
    parts = dict(_parts())
    for path, module in parts.items():
        sys.modules[name := f"{_HOST}.{path}"] = module
        if module.__spec__ is not None:
            module.__spec__.name = name
            module.__package__ = module.__spec__.parent
        if hasattr(module, "__path__"):
            module.__name__ = name
            module.__path__.append(os.path.join(copy.__path__[0], *path.split(".")))
    _alias(copy)
    _copies.append(copy.__name__)
    pickles.make_portable(parts.values(), _copies)


def borrow(name: str) -> None:
    """Run a package that has no copy on that of its externs, and check what it uses."""
    try:
        for extern in contents.EXTERNS:
            require_extern(name.rpartition(".")[0], extern, contents.RUNTIME)
        _alias(sys.modules[name])
        importlib.import_module(f"{name}.uses")
    except BaseException:
        _forget(name)
        raise


def require_extern(package: str, extern: str, runtime: str) -> None:
    """Import an extern, which must have been generated with that runtime."""
    if imported(extern) is None:
        raise ModuleNotFoundError(
            f"{package} was generated with --extern {extern}, which is not"
            f" installed; install it, or regenerate {package} without it",
            name=extern,
        )
    if getattr(imported(f"{extern}._runtime.contents"), "RUNTIME", "") != runtime:
        raise ImportError(
            f"{package} and its extern {extern} are from different versions of"
            f" orbuilder; regenerate {extern} and then {package} with one version"
        )


def _alias(runtime: ModuleType) -> None:
    """Give a package's `_runtime` the host's modules and names."""
    host = sys.modules[_HOST]
    for path, module in _parts():
        sys.modules[f"{runtime.__name__}.{path}"] = module
        if "." not in path:
            setattr(runtime, path, module)
    vars(runtime).update({name: getattr(host, name) for name in host.__all__})


def _parts() -> Iterator[tuple[str, ModuleType]]:
    """Each module that the host shares, by its name within the runtime."""
    host = sys.modules[_HOST]
    folders = [("", host)]
    for prefix, folder in folders:
        for key, part in list(vars(folder).items()):
            path = prefix + key
            names = f"{host.__name__}.{path}", f"{_HOST}.{path}"
            if type(part) is ModuleType and part.__name__ in names and path not in _OWN:
                yield path, part
                folders += [(f"{path}.", part)] * hasattr(part, "__path__")


def _forget(runtime: str, keep: tuple[str, ...] = ()) -> None:
    """Drop what a failed import has left, so that the next one starts afresh."""
    for name in sys.modules.copy():
        if name.startswith(f"{runtime}.") and name[len(runtime) + 1 :] not in keep:
            del sys.modules[name]


def imported(module: str) -> ModuleType | None:
    """None if there is no such module."""
    try:
        if "." in module and imported(module.rpartition(".")[0]) is None:
            return None  # Parents first, or two threads could wait for each other.
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if error.name == module:
            return None
        raise


def package_of(module: str) -> str:
    """The generated package that an imported module is in, or an empty string."""
    while module and f"{module}._runtime" not in sys.modules:
        module = module.rpartition(".")[0]
    return module


def contents_of(package: str) -> ModuleType:
    return importlib.import_module(f"{package}._runtime.contents")


def externs_of(package: str) -> list[str]:
    """The packages whose types it may hold, at any remove, the nearest first."""
    found = [package]
    for each in found:
        found += [name for name in contents_of(each).EXTERNS if name not in found]
    return found[1:]


def are_related(one: type, other: type) -> bool:
    """Whether two classes are of one package, or of a package and its extern."""
    first, second = package_of(one.__module__), package_of(other.__module__)
    if not (first and second) or first == second:
        return first == second
    return first in externs_of(second) or second in externs_of(first)


def way_out(cls: type, value: object) -> str:
    """A clause for an error, if the value is of a namesake of the wanted class."""
    kind = type(value)
    if kind.__qualname__.removesuffix(".Builder") != cls.__qualname__:
        return ""
    ours, theirs = package_of(cls.__module__), package_of(kind.__module__)
    clause = f"; convertFrom() takes one from {kind.__module__}"
    if ours and theirs and not are_related(cls, kind):
        clause += f", or to share the type, generate {ours} with --extern {theirs}"
        clause += " or the other way round"
    return clause
