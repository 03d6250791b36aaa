"""Finds the modules of a generated package, and imports each when it is asked for.

The lists in `_index.py` and in each `__init__.py` may be incomplete, because buf calls
the generator once for each folder, and keeps one version of a file. So the modules
that they lack are looked for on the disk, where their first line shows them to be ours.
"""

from __future__ import annotations

import contextlib
import functools
import importlib
import sys
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from types import ModuleType
from typing import Any, NamedTuple

from .. import packages
from ..schema.files import Entry, is_generated
from .schema_file import SchemaFile


class _Found(NamedTuple):
    name: str
    path: list[str] | None
    """None, unless it is a folder."""
    has_schema: bool


def importer(folder: str, shortcuts: Iterable[str]) -> Callable[[str], object]:
    """The folder's `__getattr__`. A shortcut is a type that it offers: `Shop.Cart`."""
    home = sys.modules[folder]
    homes = {name: module for module, name in (each.split(".") for each in shortcuts)}

    def __getattr__(name: str) -> object:
        if name in homes:
            module = importlib.import_module(f"{folder}.{homes[name]}")
            return vars(home).setdefault(name, getattr(module, name))
        if name in home.__all__:
            # Not `import_module`, whose frames would shorten a chain of imports.
            __import__(f"{folder}.{name}")
            return sys.modules[f"{folder}.{name}"]
        if not name.startswith("__") and (found := _unlisted_member(home, name)):
            return found
        raise AttributeError(f"module {folder!r} has no attribute {name!r}")

    return __getattr__


def _unlisted_member(folder: ModuleType, name: str) -> object:
    prefix = f"{folder.__name__}."
    listed = {prefix + each for each in folder.__all__}
    found = list(_on_disk(folder.__name__, folder.__path__, listed))
    if any(each.name == prefix + name for each in found):
        return importlib.import_module(prefix + name)
    for file in _loaded(each.name for each in found if each.has_schema):
        module = sys.modules[file.module]
        if file.offers_types and isinstance(vars(module).get(name), type):
            return vars(module)[name]
    return None


def files_of(
    package: str, pools: Sequence[str], *, extending: bool = False
) -> list[SchemaFile]:
    """The schema files in some pools of a package, or with no pools, in its first.

    With `extending`, only those that declare an extension.
    """
    listed, unlisted = _index(sys.modules[package])
    pools = pools or sorted({each.pool for each in listed})[:1]
    names = (e.module for e in listed if e.pool in pools and e.extends >= extending)
    modules = filter(None, (packages.imported(f"{package}.{each}") for each in names))
    return [module._FILE for module in modules] + [
        file
        for file in _loaded(unlisted)
        if file.pool_key in pools and (file.extensions or not extending)
    ]


@functools.cache
def _index(package: ModuleType) -> tuple[list[Entry], list[str]]:
    """The entries of the package's index, and the full names of its other modules."""
    lines = importlib.import_module(f"{package.__name__}._index").MODULES
    listed = sorted(set(map(Entry.of, lines)))
    known = {f"{package.__name__}.{each.module}" for each in listed}
    folders, unlisted = [(package.__name__, package.__path__)], []
    for folder, path in folders:
        for found in _on_disk(folder, path, known):
            if found.has_schema:
                unlisted.append(found.name)
            elif found.path:
                folders.append((found.name, found.path))
    return listed, sorted(unlisted)


def _on_disk(
    folder: str, path: Iterable[str], known: Container[str]
) -> Iterator[_Found]:
    """The other generated modules in a folder. None of them is imported."""
    import pkgutil

    package = packages.package_of(folder)
    for found in pkgutil.iter_modules(path, f"{folder}."):
        within = found.name[len(package) + 1 :].replace(".", "/")
        if found.name in known or within in ("_index", "_runtime"):
            continue
        spec: Any = found.module_finder.find_spec(found.name, None)
        file = f"{within}/__init__.py" if found.ispkg else f"{within}.py"
        with contextlib.suppress(AttributeError, ImportError, SyntaxError, ValueError):
            if source := spec.loader.get_source(found.name):
                is_ours, has_schema = is_generated(file, source), "\n_FILE = " in source
            else:  # The program was shipped as bytecode.
                names = spec.loader.get_code(found.name).co_names
                is_ours, has_schema = "_runtime" in names, "_FILE" in names
            if is_ours:
                yield _Found(found.name, spec.submodule_search_locations, has_schema)


def _loaded(modules: Iterable[str]) -> Iterator[SchemaFile]:
    for name in modules:
        # protoc removes no module whose schema has gone, and such a one may be broken.
        with contextlib.suppress(AttributeError, ImportError, TypeError):
            yield importlib.import_module(name)._FILE
