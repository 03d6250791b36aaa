"""The private descriptor pools, and the extensions that a whole package knows.

What JSON, text and parsing find by name or number must not depend on what the program
happens to have imported, so these import the rest. They never do that under the lock,
which a module takes while it is imported.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any, Final

from .. import backend, packages
from ..registry import ExtensionRegistry, extensions
from . import externs
from .folders import files_of
from .schema_file import SchemaFile, with_imports

lock: Final = threading.RLock()

_pools: Final[dict[tuple[ModuleType, str, tuple[SchemaFile, ...]], Pool]] = {}

_extenders: Final[dict[ModuleType, dict[SchemaFile, None]]] = {}
"""By package, the imported files of other packages that extend its messages."""

_known: dict[SchemaFile, ExtensionRegistry] = {}
"""A new extender replaces this, so that no thread adds an outdated answer to it."""


class Pool:
    """One of the pools that a package's index names, with some extenders or none."""

    def __init__(self, file: SchemaFile, extenders: tuple[SchemaFile, ...]) -> None:
        self.descriptors = backend.new_pool()
        self.members: dict[SchemaFile, backend.FileDescriptor] = {}
        self._first, self._extenders = file, extenders
        self._package = file.package
        self._is_mixed = bool(extenders or packages.externs_of(file.package.__name__))
        self._registry: ExtensionRegistry | None = None

    @staticmethod
    def of(file: SchemaFile, extenders: tuple[SchemaFile, ...] = ()) -> Pool:
        """It holds the file and its imports."""
        name = file.package, file.pool_key, extenders
        pool = _pools.get(name) or _pools.setdefault(name, Pool(file, extenders))
        pool._add(file)
        return pool

    def _add(self, file: SchemaFile) -> None:
        if file in self.members:
            return
        for each in file.imports:
            self._add(each)
        if self._is_mixed and (later := externs.later_copy(self._package, file)):
            self._add(later)
        with lock:
            if file in self.members:
                return
            if self._is_mixed:
                added = externs.add_to_pool(self._package, self.descriptors, file)
            else:
                added = self.descriptors.AddSerializedFile(file.data)
            for name, extension in file.extensions.items():
                found = self.descriptors.FindExtensionByName(name)
                extensions.setdefault(found, extension)
            self.members[file] = added

    def filled(self) -> ExtensionRegistry:
        """Add every file of the pool, the externs' too, and give their extensions."""
        if self._registry is None:
            for file in _relatives(self._first, self._extenders, extending=False):
                if all(map(self._has_room, with_imports([file], self.members))):
                    self._add(file)
            with lock:
                self._registry = _registry_of(self.members)
        return self._registry

    def _has_room(self, file: SchemaFile) -> bool:
        """Whether it can join a pool that may have been planned without it."""
        pool, proto = self.descriptors, file.proto
        values = [value for enum in proto.enum_type for value in enum.value]
        named = (proto.message_type, proto.enum_type, proto.service, proto.extension)
        names = (f"{proto.package}.{e.name}" for each in (*named, values) for e in each)
        slots = (extension._field for extension in file.extensions.values())
        with lock:
            if file in self.members:
                return True
            if _has(pool.FindFileByName, proto.name):
                pooled = pool.FindFileByName(proto.name)
                return self._is_mixed and not externs.lacking_in(pooled, proto)
            return not any(
                _has(pool.FindFileContainingSymbol, name.lstrip(".")) for name in names
            ) and not any(_has(_extension_like, pool, slot) for slot in slots)


def known_extensions(file: SchemaFile) -> ExtensionRegistry:
    """Those of the file's pool, without making the pool or importing the rest of it."""
    known = _known
    if file not in known:
        found = _relatives(file, extenders_of(file.package), extending=True)
        known.setdefault(file, _registry_of(with_imports([file, *found])))
    return known[file]


def add_extender(package: ModuleType, file: SchemaFile) -> None:
    global _known
    with lock:
        _extenders.setdefault(package, {})[file] = None
        _known = {}


def extenders_of(package: ModuleType) -> list[SchemaFile]:
    """The imported files that extend it or its externs, and are of none of these."""
    if not _extenders:
        return []
    family = [package.__name__, *packages.externs_of(package.__name__)]
    with lock:
        found = {f for p in _extenders if p.__name__ in family for f in _extenders[p]}
    others = (file for file in found if file.package.__name__ not in family)
    return sorted(others, key=lambda file: file.module)


def _relatives(
    file: SchemaFile, extenders: Iterable[SchemaFile], extending: bool
) -> list[SchemaFile]:
    """The files that belong in its pool. Of two that clash, the first counts."""
    package = file.package.__name__
    own = files_of(package, [file.pool_key], extending=extending)
    found = [*own, *extenders]
    for extern in packages.externs_of(package):
        # Take the extern's flavours whose types this pool uses, or else its first one.
        used = (f for f in with_imports([file, *own]) if f.package.__name__ == extern)
        keys = sorted({each.pool_key for each in used})
        found += files_of(extern, keys, extending=extending)
    return found


def _registry_of(files: Iterable[SchemaFile]) -> ExtensionRegistry:
    """Of two extensions with one number, the first counts."""
    registry = ExtensionRegistry()
    for file in reversed(list(files)):
        file.register(registry)
    return registry.getUnmodifiable()


def _extension_like(pool: Any, slot: Any) -> None:
    extendee = pool.FindMessageTypeByName(slot.owner.full_name)
    pool.FindExtensionByNumber(extendee, slot.number)


def _has(find: Callable[..., object], *arguments: object) -> bool:
    try:
        find(*arguments)
    except KeyError:
        return False
    return True
