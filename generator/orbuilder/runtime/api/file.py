"""Ties a generated module's classes to their fields and descriptors."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any, Final, cast

from .. import backend, state
from ..ops import copying
from ..registry import ExtensionRegistry
from ..schema import enums, raw_schema
from ..schema.layout import Field, Layout, cache_of
from . import entries, externs, habits, pools
from .builder import Builder
from .message import Message
from .reader import MessageOrBuilder
from .schema_file import SchemaFile

_linked: Final[dict[tuple[ModuleType, str], dict[str, Any]]] = {}
"""By its package and its name, the members that each module had when it was linked."""


class File(SchemaFile):
    """One `.proto` file. Its descriptor joins a pool only when it is first needed."""

    def __init__(
        self,
        module: str,
        pool: str,
        imports: Sequence[SchemaFile | str | None],
        data: bytes,
    ) -> None:
        super().__init__(module, pool, imports, data)
        self._layouts: list[Layout] = []
        if (before := _linked.get((self.package, module))) and before[
            "_FILE"
        ].data != data:
            self._undo_reload(before)
            raise ImportError(
                f"the schema of {module} has changed since it was imported, and other"
                " modules and messages still use its old classes, so restart Python"
            )

    def _undo_reload(self, before: dict[str, Any]) -> None:
        """Give the module its first classes back, which the program still uses."""
        vars(sys.modules[self.module]).update(before)
        for slot in (each._field for each in before["_FILE"].extensions.values()):
            slot.owner.by_key[slot.key] = slot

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
        if before := _linked.get((self.package, self.module)):
            return self._undo_reload(before)
        with pools.lock:
            raw_schema.link(self._layouts)
        for extension in self.extensions.values():
            extended = extension._field.owner.file.package
            if extended is not self.package:
                externs.require_free_number(self, extension._field)
                pools.add_extender(extended, self)
        _linked[self.package, self.module] = vars(sys.modules[self.module]).copy()

    def pool(self) -> Any:
        """The descriptor pool, with this file and its imports in it."""
        return pools.Pool.of(self).descriptors

    def descriptor(self) -> backend.FileDescriptor:
        # Not FindFileByName: upb's misses a name that is not ASCII.
        return pools.Pool.of(self).members[self]

    def known_extensions(self) -> ExtensionRegistry:
        """The extensions that JSON knows, in a shared, read-only registry."""
        return pools.known_extensions(self)

    def load_pool(self) -> None:
        """Import all the pool's files, the externs' too."""
        pools.Pool.of(self).filled()

    def widest_pool(self, message: state.State) -> tuple[Any, ExtensionRegistry]:
        """The loaded pool, or a twin that also knows how other packages extend it.

        Of two such extensions with one number, the one that `message` has is taken.
        """
        extenders = pools.extenders_of(self.package)
        if len(extenders) > 1:
            used = dict(copying.extensions_in(message))
            extenders.sort(key=lambda file: file.module not in used)
        pool = pools.Pool.of(self, tuple(extenders))
        return pool.descriptors, pool.filled()
