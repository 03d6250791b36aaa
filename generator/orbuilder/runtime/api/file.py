"""Ties a generated module's classes to their fields and descriptors."""

from __future__ import annotations

import importlib
import threading
from collections.abc import Sequence
from typing import Any, Final

from .. import backend, state
from ..registry import ExtensionRegistry, extensions
from ..schema import enums, storage
from ..schema.layout import Field, Layout, slot_of
from . import entries
from .builder import Builder
from .message import Message
from .reader import MessageOrBuilder

_lock: Final = threading.RLock()

_pools: Final[dict[str, tuple[Any, dict[File, backend.FileDescriptor]]]] = {}
"""Each private pool by its name, with the files that it holds so far."""


class File:
    """One `.proto` file. Its descriptor joins a pool only when it is first needed."""

    def __init__(
        self, module: str, pool: str, imports: Sequence[File], data: bytes
    ) -> None:
        self.module = module
        self.extensions: dict[str, Any] = {}
        self._pool_name = pool
        self._imports = imports
        self._data = data
        self._layouts: list[Layout] = []
        self._pool: Any = None

    def enum(self, full_name: str, cls: type[enums.ProtocolMessageEnum]) -> None:
        enums.descriptors[cls] = lambda: self.pool().FindEnumTypeByName(full_name)

    def message(
        self,
        full_name: str,
        reader: type[MessageOrBuilder],
        cls: type[Message],
        builder: type[Builder[Any]],
        *fields: Field,
        extendable: bool = False,
        message_set: bool = False,
    ) -> None:
        reader._layout = Layout(
            self,
            full_name,
            cls,
            builder,
            fields,
            extendable=extendable,
            message_set=message_set,
        )
        self._layouts.append(reader._layout)
        for field in fields:
            if isinstance(field, state.KeptSlot):
                field.keep_in(slot_of(field.number), builder)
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
            storage.link(self._layouts)

    def pool(self) -> Any:
        """The descriptor pool, with this file and its imports in it."""
        if self._pool is None:
            with _lock:
                self._pool = self._join(self._pool_name)
        return self._pool

    def _join(self, pool_name: str) -> Any:
        if pool_name not in _pools:
            _pools[pool_name] = backend.new_pool(), {}
        pool, members = _pools[pool_name]
        if self not in members:
            for file in self._imports:
                file._join(pool_name)
            members[self] = pool.AddSerializedFile(self._data)
            for name, extension in self.extensions.items():
                extensions[pool.FindExtensionByName(name)] = extension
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
        """Import every file of the pool, and return all of their extensions.

        JSON and text look up `Any` types and extensions by name, and what they find
        must not depend on what the program happens to have imported.
        """
        package = __name__.rsplit(".", 3)[0]
        registry = ExtensionRegistry()
        for name in importlib.import_module("._index", package).POOLS[self._pool_name]:
            file: File = importlib.import_module(name, package)._FILE
            with _lock:
                file._join(self._pool_name)
            file.register(registry)
        return registry
