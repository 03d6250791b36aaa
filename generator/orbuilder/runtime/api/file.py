"""Ties a generated module's classes to their fields and descriptors."""

from __future__ import annotations

import functools
import sys
import threading
from collections.abc import Callable, Container, Sequence
from types import ModuleType
from typing import Any, Final, cast

from .. import backend, fast_paths, packages, state
from ..ops import conversion
from ..registry import ExtensionRegistry, extensions
from ..schema import enums, raw_schema
from ..schema.layout import Field, Layout, cache_of
from . import entries, externs, habits
from .builder import Builder
from .message import Message
from .reader import MessageOrBuilder

_lock: Final = threading.RLock()

_PoolName = tuple[ModuleType, str, tuple["File", ...]]
"""A generated package, one of the keys of its index, and any guests."""

_pools: Final[dict[_PoolName, tuple[Any, dict[File, backend.FileDescriptor]]]] = {}
"""Each private pool by its name, with the files that it holds so far."""

_loaded: Final[dict[_PoolName, ExtensionRegistry]] = {}
"""The extensions of each pool that holds all of its files."""

_guests: Final[dict[ModuleType, dict[File, None]]] = {}
"""By package, the imported files of other packages that extend its messages."""


class File:
    """One `.proto` file. Its descriptor joins a pool only when it is first needed."""

    def __init__(
        self, module: str, pool: str, imports: Sequence[File | None], data: bytes
    ) -> None:
        """None stands for a file that an extern no longer has."""
        self.module, self.pool_key = module, pool
        self.types: dict[str, type] = {}
        self.extensions: dict[str, Any] = {}
        self._pool_name: _PoolName = sys.modules[packages.package_of(module)], pool, ()
        self._imports = [each for each in imports if each is not None]
        self._is_on_externs = bool(self._pool_name[0]._runtime.contents.EXTERNS)
        self._homes: list[File] | None = None
        self.data = data
        self._layouts: list[Layout] = []
        self._pool: Any = None

    def enum(self, full_name: str, cls: type[enums.ProtocolMessageEnum]) -> None:
        self.types[full_name] = cls
        enums.descriptors[cls] = lambda: self.pool().FindEnumTypeByName(full_name)
        if "." not in cls.__qualname__:
            habits.answer_values(self.module)

    def define(
        self,
        full_name: str,
        cls: type[Message],
        *fields: Field,
        extendable: bool = False,
        message_set: bool = False,
    ) -> None:
        """A generated class, whose first base is its reader."""
        reader = cast(type[MessageOrBuilder], cls.__bases__[0])
        self.types[full_name] = cls
        reader._layout = Layout(
            self,
            full_name,
            cls,
            vars(cls)["Builder"],
            fields,
            extendable=extendable,
            message_set=message_set,
        )
        self._layouts.append(reader._layout)
        fast_paths.inline_properties(reader)
        for field in fields:
            if isinstance(field, state.WrappingAccess):
                field.cache = cache_of(field.name)
                field.caching_class = cls if field.cache in vars(cls) else None
                # A builder keeps nothing, so its properties must always find None.
                setattr(reader, field.cache, None)
            if field.key_type is not None:
                field.child = self.hidden(
                    f"{full_name}.{entries.entry_name(field.name)}",
                    [
                        entries.entry_field(1, "key", field.key_type),
                        entries.entry_field(2, "value", field.type),
                    ],
                    entries.MapEntry,
                    entries.MapEntryBuilder,
                )
                for part in field.child.fields if field.redacted else ():
                    part.redact()

    def hidden(
        self,
        full_name: str,
        fields: Sequence[Field],
        message_base: type[Message] = Message,
        builder_base: type[Builder[Any]] = Builder,
    ) -> Layout:
        """A message type that has no generated class."""
        name = full_name.rpartition(".")[2]
        cls: Any = type(name, (message_base,), {"__slots__": ()})
        builder: Any = type(f"{name}.Builder", (builder_base,), {"__slots__": ()})
        layout = Layout(self, full_name, cls, builder, fields)
        cls._layout = builder._layout = layout
        self._layouts.append(layout)
        return layout

    def link(self) -> None:
        """Make the classes usable, once all have been declared."""
        with _lock:
            raw_schema.link(self._layouts)
            for extension in self.extensions.values():
                host = extension._field.owner.file._pool_name[0]
                if host is not self._pool_name[0]:
                    externs.require_free_number(self, extension._field)
                    _guests.setdefault(host, {})[self] = None

    @functools.cached_property
    def proto(self) -> Any:
        """The descriptor as it was generated, for comparing with other packages'."""
        return backend.file_proto.FromString(self.data)

    @property
    def imports(self) -> Sequence[File]:
        """With the files that the types of its externs have moved to."""
        if self._is_on_externs and self._homes is None:
            self._homes = externs.new_homes(self._pool_name[0], self, self._imports)
        return [*self._imports, *(self._homes or ())]

    def pool(self) -> Any:
        """The descriptor pool, with this file and its imports in it."""
        if self._pool is None:
            with _lock:
                self._pool = self._join(self._pool_name)
        return self._pool

    def _join(self, pool_name: _PoolName) -> Any:
        if pool_name not in _pools:
            _pools[pool_name] = backend.new_pool(), {}
        pool, members = _pools[pool_name]
        if self not in members:
            for file in self.imports:
                file._join(pool_name)
            package, _, guests = pool_name
            if not (guests or package._runtime.contents.EXTERNS):
                members[self] = pool.AddSerializedFile(self.data)
            else:
                if later := externs.later_copy(package, self):
                    later._join(pool_name)
                members[self] = externs.add_to_pool(package, pool, self)
            for name, extension in self.extensions.items():
                extensions.setdefault(pool.FindExtensionByName(name), extension)
        return pool

    def descriptor(self) -> backend.FileDescriptor:
        # Not FindFileByName: upb's misses a name that is not ASCII.
        self.pool()
        return _pools[self._pool_name][1][self]

    def register(self, registry: ExtensionRegistry) -> None:
        if not isinstance(registry, ExtensionRegistry):
            raise TypeError(f"expected this package's ExtensionRegistry: {registry!r}")
        for extension in self.extensions.values():
            registry.add(extension)

    def load_pool(self) -> ExtensionRegistry:
        """Import every file of the pool, the externs' too, and return their extensions.

        JSON and text look up `Any` types and extensions by name, and what they find
        must not depend on what the program happens to have imported.
        """
        registry = ExtensionRegistry()
        registry._slots |= _filled(self._pool_name)._slots
        return registry

    def widest_pool(self, message: Any) -> tuple[Any, ExtensionRegistry]:
        """The loaded pool, or a twin that also knows how other packages extend it.

        Of two such extensions with one number, the one that `message` has is taken.
        """
        package, key, _ = self._pool_name
        guests: list[File] = []
        if _guests:
            family = [package.__name__, *packages.externs_of(package.__name__)]
            with _lock:
                known = [f for h in _guests if h.__name__ in family for f in _guests[h]]
            guests = [f for f in known if f._pool_name[0].__name__ not in family]
        if len(guests) > 1:
            used = dict(conversion.extensions_in(message))
            guests.sort(key=lambda file: (file.module not in used, file.module))
        name = package, key, tuple(guests)
        registry = _filled(name)
        return _pools[name][0], registry

    def _fits(self, pool: Any, members: Container[File]) -> bool:
        """Whether it can join a pool that was not planned with it in mind."""
        if self in members:
            return True
        file = self.proto
        if _has(pool.FindFileByName, file.name):
            return not externs.lacking_in(pool.FindFileByName(file.name), file)
        values = [value for enum in file.enum_type for value in enum.value]
        named = [*file.message_type, *file.enum_type, *file.service, *file.extension]
        names = (f"{file.package}.{each.name}".lstrip(".") for each in named + values)
        slots = (extension._field for extension in self.extensions.values())
        return (
            not any(_has(pool.FindFileContainingSymbol, name) for name in names)
            and not any(_has(_extension_like, pool, slot) for slot in slots)
            and all(each._fits(pool, members) for each in self.imports)
        )


def _filled(name: _PoolName) -> ExtensionRegistry:
    """The extensions of a pool, once all of its files have joined it."""
    if name in _loaded:
        return _loaded[name]
    package, key, guests = name
    own = packages.files_of(package.__name__, [key])
    with _lock:
        for file in own:
            file._join(name)
        pool, members = _pools[name]
        used = {file._pool_name for file in members}
    others = list(guests)
    for extern in packages.externs_of(package.__name__):
        # Take the extern's flavours whose types this pool uses, or else its first one.
        keys = sorted(k for p, k, _ in used if p.__name__ == extern)
        others += packages.files_of(extern, keys)
    registry = ExtensionRegistry()
    with _lock:
        for file in others:
            if file._fits(pool, members):
                file._join(name)
        for file in members:
            file.register(registry)
    return _loaded.setdefault(name, registry.getUnmodifiable())


def _extension_like(pool: Any, slot: Any) -> None:
    extendee = pool.FindMessageTypeByName(slot.owner.full_name)
    pool.FindExtensionByNumber(extendee, slot.number)


def _has(find: Callable[..., object], *arguments: object) -> bool:
    try:
        find(*arguments)
    except KeyError:
        return False
    return True
