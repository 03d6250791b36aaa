"""What the runtime knows about a message type, and about any field of one."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Final, Self

from .. import state
from ..backend import KEEPS_MINUS_ZERO, Descriptor, FieldDescriptor, Raw, serialize
from ..state import S, State
from .values import Real, ValueType

if TYPE_CHECKING:
    from ..api.file import File

REDACTED: Final = "[REDACTED]"

_number: Final = operator.attrgetter("number")


class Trait:
    """Bits for what a message may hold, itself or at any depth below."""

    REQUIRED, EXTENSIONS, MAP, REAL = 1, 2, 4, 8


def key_of(name: str) -> str:
    """A field's name in a message's values and in the raw schema."""
    return sys.intern(f"field_{name}")


def cache_of(name: str) -> str:
    """The slot in which a generated class keeps a list, map or child that was read."""
    return f"__cached_{name}__"


class Field(state.FieldAccess):
    """What whole-message operations ask of a field. They work on stored values."""

    owner: Layout

    repeated = packed = required = False
    implicit = False
    """Without presence: zero counts as unset."""
    redacted = False
    """Marked `debug_redact`: text for people has `REDACTED` in place of its value."""
    _descriptor: Any = None
    declared_default: str | None = None
    qualified_name = ""
    """Set for an extension, whose name does not start with its owner's."""
    extension: tuple[str, str] | None = None
    """The module and name of the extension whose holder this field keeps."""
    oneof = ""
    """The name of its oneof in the raw schema."""
    rivals: tuple[Field, ...] = ()
    """The other members of its oneof."""
    key_type: ValueType[Any] | None = None
    child: Layout | None = None
    """The layout of the messages in its records. A map's are its entries."""

    def __init__(self, number: int, name: str, type: ValueType[Any]) -> None:
        self.name = name
        self.key = key_of(name)
        self.type = type
        self.renumber(number)

    def redact(self) -> Self:
        self.redacted = True
        return self

    def renumber(self, number: int) -> None:
        self.number = number
        self.tag = number << 3 | self.type.wire_type

    @property
    def full_name(self) -> str:
        return self.qualified_name or f"{self.owner.full_name}.{self.name}"

    def descriptor(self) -> FieldDescriptor:
        if self._descriptor is None:
            self._descriptor = self.owner.descriptor().fields_by_number[self.number]
        found: FieldDescriptor = self._descriptor
        return found

    def link(self) -> None:
        """Finish the field, once every layout of its file has its default message."""

    def located(self, source: Any, *, editing: bool = False) -> tuple[Any, Any]:
        """The plain field, and its holder, that really store this one's value."""
        return self, source

    def has(self, source: State) -> bool:
        raise NotImplementedError

    def clear(self, builder: S) -> S:
        raise NotImplementedError

    def assign(self, message: State, value: Any) -> None:
        """Take the argument of a constructor, which writes into its new base."""
        raise NotImplementedError

    def reset(self, builder: State, value: Any) -> object:
        """Take the argument of `replace`, which has cleared what it would add to."""
        raise NotImplementedError

    def reflect(self, source: State) -> Any:
        raise NotImplementedError

    def set_reflected(self, builder: State, value: Any) -> None:
        raise NotImplementedError

    def misuse(self, complaint: str) -> ValueError:
        return ValueError(f"{self.full_name} {complaint}")

    def oneof_member(self, source: State) -> Field | None:
        """The field of this one's oneof that is set, or None."""
        values, fields = source._values, self.owner.by_key
        for field in (self, *self.rivals) if values else ():
            if values.get(field.key) is not None:
                return field
        key = source._base.WhichOneof(self.oneof)
        return None if key is None or key in values else fields[key]

    def merge(self, builder: State, other: State) -> None:
        """Merge in the value that `other` has."""
        raise NotImplementedError

    def item(self, source: State, index: Any) -> Any:
        """The stored item at `index`; for a singular field, the value."""
        return self.stored(source)

    def replace(self, builder: State, index: Any, stored: Any) -> None:
        """Overwrite the item at `index`, unchecked."""
        raise NotImplementedError

    def children(self, source: State) -> Iterable[tuple[Any, Any]]:
        """The messages that it holds, each with the index that `replace` takes."""
        return ()


class Layout:
    raw: Any
    """The back end's class for this type, in the raw schema."""
    serialize: Callable[[Raw], bytes]
    """Gives the same bytes for a base in every process."""
    empty: Raw
    default: Any
    _descriptor: Any = None

    def __init__(
        self,
        file: File,
        full_name: str,
        message: type[Any],
        builder: type[Any],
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
        self.fields = tuple(sorted(fields, key=_number))
        self.by_number = {field.number: field for field in fields}
        self.by_descriptor: dict[FieldDescriptor, Any] = {}
        """The fields that reflection has asked for."""
        self.by_tag = {field.tag: field for field in fields}
        # Extensions add themselves here, and only here, as they are imported.
        self.by_key = {field.key: field for field in fields}
        self.extendable = extendable
        self.message_set = message_set
        self.raw_name = ""
        self.traits = Trait.EXTENSIONS if extendable else 0
        for field in fields:
            field.owner = self
            if field.required:
                self.traits |= Trait.REQUIRED
            if isinstance(field.type, Real):
                self.traits |= Trait.REAL
            if field.key_type is not None:
                self.traits |= Trait.MAP

    def descriptor(self) -> Descriptor:
        if self._descriptor is None:
            self._descriptor = self.file.pool().FindMessageTypeByName(self.full_name)
        found: Descriptor = self._descriptor
        return found

    def present(self, source: State) -> list[Field]:
        """The fields and extensions that are set, by number."""
        base, values = state.parts(source)
        fields = [self.by_number[each.number] for each, _ in base.ListFields()]
        if values:
            edited = filter(None, map(self.by_key.get, values))
            fields = sorted({*fields, *edited}, key=_number)
        elif KEEPS_MINUS_ZERO:
            return fields
        return [field for field in fields if field.has(source)]

    def wrap(self, base: Raw) -> Any:
        return state.wrap(self.message, base)

    def reachable(self) -> list[Layout]:
        """This layout, and all that its declared fields can lead to."""
        found: list[Layout] = [self]
        seen = set(found)
        for layout in found:
            for field in layout.fields:
                if field.child is not None and field.child not in seen:
                    seen.add(field.child)
                    found.append(field.child)
        return found

    def link(self, raw: Any) -> None:
        """Finish the layout, once its raw class exists."""
        self.raw = raw
        self.empty = raw()
        self.default = state.wrap(self.message, self.empty, values={})
        self.can_be_partial = bool(self.traits & (Trait.REQUIRED | Trait.EXTENSIONS))
        self.has_maps = bool(self.traits & Trait.MAP)
        self.has_extensions = bool(self.traits & Trait.EXTENSIONS)
        self.has_reals = bool(self.traits & Trait.REAL)
        self.serialize = serialize if self.has_maps else raw.SerializePartialToString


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
