"""What the runtime knows about one message type."""

from __future__ import annotations

import enum
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Final

from .backend import Descriptor, Raw

if TYPE_CHECKING:
    from .builder import Builder
    from .fields.base import Field
    from .file import File
    from .message import Message
    from .reader import MessageOrBuilder

NO_VALUES: Final[dict[str, Any]] = {}
"""The values of every message that is only a parsed base. It stays empty."""

FORMAT_METHODS: Final = (
    "ClearField",
    "DESCRIPTOR",
    "Extensions",
    "HasField",
    "ListFields",
    "SetInParent",
    "WhichOneof",
)
"""What protobuf's JSON and text code uses on a message, and a field could hide."""


class Trait(enum.Flag):
    """What a message may hold, itself or at any depth below."""

    REQUIRED = enum.auto()
    EXTENSIONS = enum.auto()
    MAP = enum.auto()
    ANY = enum.auto()
    HIDDEN_METHOD = enum.auto()


class Layout:
    raw: Any
    """The back end's class for this type, in the storage schema."""
    empty: Raw
    default: Message
    wrap: Callable[[Raw], Any]
    """Makes a message of a back-end one, which nobody may change afterwards."""

    def __init__(
        self,
        file: File,
        full_name: str,
        message: type[Message],
        builder: type[Builder[Any]],
        fields: Sequence[Field],
        *,
        extendable: bool = False,
        message_set: bool = False,
    ) -> None:
        self.file = file
        self.full_name = full_name
        self.message = message
        self.builder = builder
        self.declared = tuple(fields)
        self.fields = tuple(sorted(fields, key=lambda field: field.number))
        self.by_number = {field.number: field for field in fields}
        self.by_tag = {field.tag: field for field in fields}
        # Extensions add themselves here, and only here, as they are imported.
        self.by_key = {field.key: field for field in fields}
        self.extendable = extendable
        self.message_set = message_set
        self.storage_name = ""
        self.traits = Trait.EXTENSIONS if extendable else Trait(0)
        if full_name == "google.protobuf.Any":
            self.traits |= Trait.ANY
        self.can_be_partial = False
        for field in fields:
            field.owner = self
            self.traits |= field.traits
            if field.name in FORMAT_METHODS:
                self.traits |= Trait.HIDDEN_METHOD

    def descriptor(self) -> Descriptor:
        found: Descriptor = self.file.pool().FindMessageTypeByName(self.full_name)
        return found

    def present(self, source: MessageOrBuilder) -> list[Field]:
        """The fields and extensions that are set, by number."""
        fields: Iterable[Field] = self.fields
        if self.extendable:
            touched = (self.by_key[key] for key in source._values if key in self.by_key)
            fields = sorted({*fields, *touched}, key=lambda field: field.number)
        return [field for field in fields if field.has(source)]

    def wrap_each(self, bases: Iterable[Raw]) -> Iterator[Message]:
        """`map(self.wrap, bases)`, without a call for each."""
        cls, new = self.message, object.__new__
        for base in bases:
            message = new(cls)
            message._base = base
            message._values = NO_VALUES
            message._flat = False
            message._height = 0
            yield message

    def flat_message(self, values: dict[str, Any]) -> Message:
        """The message with these flat values, which nobody may change afterwards."""
        message: Message = self.wrap(self.empty)
        message._values, message._flat = values, True
        return message

    def link(self, raw: Any) -> None:
        """Finish the layout, once its storage class exists."""
        self.raw = raw
        self.empty = raw()
        self.can_be_partial = bool(self.traits & (Trait.REQUIRED | Trait.EXTENSIONS))
        cls, new = self.message, object.__new__

        def wrap(base: Raw) -> Message:
            message = new(cls)
            message._base = base
            message._values = NO_VALUES
            message._flat = False
            message._height = 0
            return message

        self.wrap = wrap
        self.default = self.flat_message(NO_VALUES)
        for field in self.fields:
            field.link()


def spread_traits(layouts: Sequence[Layout]) -> None:
    """Give each layout the traits of all that it can contain."""
    parents: dict[Layout, list[Layout]] = {}
    for layout in layouts:
        for field in layout.fields:
            if field.child is not None:
                parents.setdefault(field.child, []).append(layout)
    pending = [layout for layout in parents if layout.traits]
    while pending:
        child = pending.pop()
        for parent in parents.get(child, ()):
            if child.traits & ~parent.traits:
                parent.traits |= child.traits
                pending.append(parent)
