"""How the generated packages of one process share a runtime, and know each other.

Messages that hold each other must run on one copy of the runtime, and two packages may
be imported long before the third that joins their types. So a copy is not loaded if an
equal or a newer one is. Its modules are then aliases of that one's, the host.

Packages from earlier releases run their own version of this module, which calls the
host's `VERSION`, `guests`, `lend` and `adopt`. So those stay as they are.
"""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib.machinery import PathFinder
from types import ModuleType
from typing import Any

from . import contents
from .version import VERSION

_OWN = ("contents", "onnx", "rpc", "uses", "version")
"""The parts that differ between packages that run on one runtime."""

_PREFIX = "_orbuilder_runtime_"
_SHARED = _PREFIX + contents.RUNTIME
"""A second name of the copy that was loaded, which other copies find it by."""

_sharers: list[str] = []
"""The name of each copy that this one stands for, its own first."""

guests: set[str] = set()
"""Copies of this one's version that must run on it, though their text differs."""


def share(name: str) -> bool:
    """Whether the copy of that name is to be loaded. If not, a host stands for it."""
    own = sys.modules[name]
    host = _host_for(name) or sys.modules.setdefault(_SHARED, own)
    if host is own:
        _sharers.append(name)
        return True
    if sys.modules.get(host.__name__) is host:
        importlib.import_module(host.__name__)  # Waits if a thread is still at it.
    from . import pickles

    pickles.make_portable(*host.packages.adopt(own))
    return False


def _host_for(name: str) -> ModuleType | None:
    """The loaded copy that expects it, or else the newest if that is newer."""
    ranks: dict[ModuleType, tuple[bool, int]] = {}
    for key, copy in sys.modules.copy().items():
        if key.startswith(_PREFIX) and "." not in key:
            theirs: Any = vars(copy).get("packages")
            ranks[copy] = name in getattr(theirs, "guests", ()), _version_of(theirs)
    best = max(ranks, key=ranks.__getitem__, default=None)
    return best if best and ranks[best] > (False, VERSION) else None


def adopt(copy: ModuleType) -> tuple[list[ModuleType], list[str]]:
    """Stand for another copy. Gives this one's modules, and all sharers' names."""
    host = sys.modules[_SHARED]
    _detach(host, copy if copy.contents.RUNTIME == contents.RUNTIME else None)
    lend(copy)
    _sharers.append(copy.__name__)
    return [module for _, module in _parts(host)], _sharers


def lend(borrower: ModuleType) -> None:
    """Give the `_runtime` of another package this copy's modules and names."""
    host = sys.modules[_SHARED]
    for path, module in _parts(host):
        sys.modules[f"{borrower.__name__}.{path}"] = module
        if "." not in path:
            setattr(borrower, path, module)
    vars(borrower).update({name: getattr(host, name) for name in host.__all__})


def borrow(name: str) -> None:
    """Run a package that has no copy on its externs' newest, and check what it uses."""
    package = name.rpartition(".")[0]
    # By name: after a failed import, this module may be an alias of the host's.
    externs = importlib.import_module(f"{name}.contents").EXTERNS
    needed = importlib.import_module(f"{name}.version").VERSION
    carriers = _carriers(package, externs)
    # The newest runtime comes first. Among equals, prefer one that is already loaded,
    # because it is too late to make that an alias of another.
    first, *others = sorted(
        carriers, key=lambda each: (-carriers[each], each not in sys.modules)
    )
    if carriers[first] < needed or not all(carriers.values()):
        old = min(carriers, key=carriers.__getitem__)
        raise ImportError(
            f"{package} needs a newer runtime than its extern {old} has; install a"
            f" later {old}, or regenerate {old} and then {package} with one version of"
            " orbuilder"
        )
    host = _host_of(first)
    host.guests.update(f"{each}._runtime" for each in others)
    for each in others:
        if _host_of(each) is not host:
            raise ImportError(
                f"{each} and {first} are from different versions of orbuilder, and were"
                f" imported before {package} could join them; import {package} first,"
                " or regenerate them with one version"
            )
    for each in externs:
        importlib.import_module(each)
    host.lend(sys.modules[name])
    if any(externs.values()):
        importlib.import_module(f"{name}.uses")


def _carriers(package: str, externs: Iterable[str]) -> dict[str, int]:
    """The externs at any remove that have a runtime, with the version that each is on.

    None is imported yet, because the newest has to be the first.
    """
    found: dict[str, int] = {}
    for extern in externs:
        spec = None
        if imported(extern.rpartition(".")[0] or "sys"):
            spec = importlib.util.find_spec(extern)
        if spec is None:
            raise ModuleNotFoundError(
                f"{package} was generated with --extern {extern}, which is not"
                f" installed; install it, or regenerate {package} without it",
                name=extern,
            )
        folders = spec.submodule_search_locations or ()
        version = _version_of(
            sys.modules.get(f"{extern}._runtime.packages")
            or _peek(f"{extern}._runtime.version", folders)
        )
        theirs = version and _peek(f"{extern}._runtime.contents", folders).EXTERNS
        found |= _carriers(extern, theirs) if theirs else {extern: version}
    return found


def _peek(name: str, folders: Iterable[str]) -> Any:
    """A module of a package's `_runtime`, without running the package. Or None."""
    if name in sys.modules:
        return sys.modules[name]
    spec = PathFinder.find_spec(name, [os.path.join(f, "_runtime") for f in folders])
    if spec is None or spec.loader is None:
        return imported(name)  # In a frozen program, it is in no folder.
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _version_of(module: object) -> int:
    """The first releases had none."""
    return getattr(module, "VERSION", 0)


def _host_of(package: str) -> Any:
    """This module, of the copy that the package runs on."""
    return importlib.import_module(f"{package}._runtime").packages


def imported(module: str) -> ModuleType | None:
    """None if there is no such module."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if f"{module}.".startswith(f"{error.name}."):
            return None
        raise


def _detach(first: ModuleType, spare: ModuleType | None) -> None:
    """Let the first copy import its late modules even if its own package is removed."""
    for path, module in _parts(first):
        name = f"{_SHARED}.{path}"
        sys.modules[name] = module
        if module.__spec__ is not None:
            module.__spec__.name = name
            module.__package__ = module.__spec__.parent
        if hasattr(module, "__path__"):
            module.__name__ = name
            for folder in spare.__path__ if spare else ():
                module.__path__.append(os.path.join(folder, *path.split(".")))


def _parts(runtime: ModuleType) -> Iterator[tuple[str, ModuleType]]:
    """Each shared module of a copy, by its name within the copy."""
    folders = [("", runtime)]
    for prefix, folder in folders:
        for key, part in list(vars(folder).items()):
            path = prefix + key
            names = f"{runtime.__name__}.{path}", f"{_SHARED}.{path}"
            if type(part) is ModuleType and part.__name__ in names and path not in _OWN:
                yield path, part
                folders += [(f"{path}.", part)] * hasattr(part, "__path__")


def package_of(module: str) -> str:
    """The generated package that an imported module is in, or an empty string."""
    while module and f"{module}._runtime" not in sys.modules:
        module = module.rpartition(".")[0]
    return module


def externs_of(package: str) -> list[str]:
    """The packages whose types it may hold, at any remove, the nearest first."""
    found = [package]
    for each in found:
        theirs = importlib.import_module(f"{each}._runtime.contents")
        found += [name for name in theirs.EXTERNS if name not in found]
    return found[1:]


def files_of(package: str, keys: Sequence[str]) -> list[Any]:
    """The schema files in some pools of a package, or with no keys, in its first."""
    index = importlib.import_module("._index", package).POOLS
    names = (name for key in keys or [*index][:1] for name in index.get(key, ()))
    return [importlib.import_module(name, package)._FILE for name in names]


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
    if not (ours and theirs) or are_related(cls, kind):
        return f"; convertFrom() takes one from {kind.__module__}"
    return (
        f"; convertFrom() takes one from {kind.__module__}, or to share the type,"
        f" generate {ours} with --extern {theirs} or the other way round"
    )
