"""What all kinds of field have in common.

A field's value is the one in the holder's `_values`, or else the one in its parsed
base. There, None stands for a cleared singular field.
"""

from __future__ import annotations

import operator
import reprlib
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Final, TypeVar

from ..backend import FieldDescriptor
from ..layout import Layout, Trait
from ..values import ValueType

if TYPE_CHECKING:
    from ..builder import Builder
    from ..message import Message
    from ..reader import MessageOrBuilder

B = TypeVar("B", bound="MessageOrBuilder")
"""What a setter changes: a builder, or a message that its constructor is filling."""

_NO_TRAITS: Final = Trait(0)


def key_of(number: int, name: str) -> str:
    """A field's name in `_values` and in the storage schema."""
    return sys.intern(f"f{number}_{name}")


class Field:
    owner: Layout

    repeated = False
    packed = False
    required = False
    implicit = False
    """Without presence: zero counts as unset."""
    declared_default: str | None = None
    qualified_name = ""
    """Set for an extension, whose name does not start with its owner's."""
    oneof: object = None
    rivals: tuple[Field, ...] = ()
    """The other members of its oneof."""
    levels = 1
    """How much deeper than the owner its messages lie on the wire."""
    shares_items = True
    """Whether a parser may use `item` and `replace` to keep a value as a view."""

    def __init__(self, number: int, name: str, type: ValueType[Any]) -> None:
        self.name = name
        self.key = key_of(number, name)
        self.type = type
        self.renumber(number)

    def renumber(self, number: int) -> None:
        self.number = number
        self.tag = number << 3 | self.type.wire_type

    @property
    def traits(self) -> Trait:
        return Trait.REQUIRED if self.required else _NO_TRAITS

    @property
    def child(self) -> Layout | None:
        """The layout of the messages in its records."""
        return self.type.layout

    def descriptor(self) -> FieldDescriptor:
        found: FieldDescriptor = self.owner.descriptor().fields_by_number[self.number]
        return found

    def located(self, source: MessageOrBuilder) -> tuple[Field, MessageOrBuilder]:
        """The plain field, and its holder, that really store this one's value."""
        return self, source

    def link(self) -> None:
        """Finish the field, once the owner's storage class exists."""

    # Whole-message operations. They work on stored values.

    def has(self, source: MessageOrBuilder) -> bool:
        raise NotImplementedError

    def stored(self, source: MessageOrBuilder) -> Any:
        values = source._values
        if self.key in values:
            return values[self.key]
        return getattr(source._base, self.key)

    def assign(self, target: MessageOrBuilder, value: Any) -> object:
        """Take a keyword constructor's argument."""
        raise NotImplementedError

    def clear(self, builder: B) -> B:
        builder._values[self.key] = None
        return builder

    def merge(self, builder: Builder[Any], other: Message) -> None:
        """Merge in the value that `other` has."""
        raise NotImplementedError

    def freeze(self, builder: MessageOrBuilder, live: Any, depth: int) -> Any:
        """An immutable copy of a value that the builder may still change."""
        raise NotImplementedError

    def lower(self, stored: Any) -> Any:
        """The value for the back end's constructors, or records that we framed."""
        raise NotImplementedError

    def same(self, left: Any, right: Any) -> bool:
        return self.type.same(left, right)

    def token(self, stored: Any) -> Hashable:
        return self.type.token(stored)

    def item(self, source: MessageOrBuilder, index: int) -> Any:
        """The stored item at `index`; for a singular field, the value."""
        raise NotImplementedError

    def replace(self, builder: MessageOrBuilder, index: Any, stored: Any) -> None:
        """Overwrite the item at `index`, unchecked."""
        raise NotImplementedError

    def children(self, source: Message) -> Iterable[tuple[Any, Message]]:
        """The messages that it holds, each with the index that `replace` takes."""
        return ()

    def path(self, position: int) -> str:
        """How an initialization error names the child at that position."""
        return f"{self.name}[{position}]." if self.repeated else f"{self.name}."

    # Reflection. A kind overrides those that make sense for it.

    def reflect(self, source: MessageOrBuilder) -> Any:
        raise NotImplementedError

    def set_reflected(self, builder: MessageOrBuilder, value: Any) -> None:
        raise NotImplementedError

    def count(self, source: MessageOrBuilder) -> int:
        raise self.misuse("is not repeated")

    def reflect_at(self, source: MessageOrBuilder, index: int) -> Any:
        raise self.misuse("is not repeated")

    def add_reflected(self, builder: MessageOrBuilder, value: Any) -> None:
        raise self.misuse("is not repeated")

    def set_reflected_at(
        self, builder: MessageOrBuilder, index: int, value: Any
    ) -> None:
        raise self.misuse("is not repeated")

    def get_builder(self, builder: MessageOrBuilder) -> Any:
        raise self.misuse("is not a singular message field")

    def get_builder_at(self, builder: MessageOrBuilder, index: int) -> Any:
        raise self.misuse("is not a repeated message field")

    # Checks of arguments.

    @property
    def full_name(self) -> str:
        return self.qualified_name or f"{self.owner.full_name}.{self.name}"

    def misuse(self, complaint: str) -> ValueError:
        return ValueError(f"{self.full_name} {complaint}")

    def checked(self, check: Callable[[Any], Any], value: Any) -> Any:
        """The result of `check`, with the field and value named in any error."""
        try:
            return check(value)
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"{self.full_name}: {error}, got {_describe(value)}") from None

    def items_of(self, values: Any) -> tuple[Any, ...]:
        """The items of an iterable argument, unchecked."""
        if type(values) is list or type(values) is tuple:
            return tuple(values)
        return tuple(self.checked(_iterate, values))

    def position(self, index: Any, size: int) -> int:
        """`index`, if it is below `size`. As in Java, it cannot be negative."""
        at: int = index if type(index) is int else self.checked(_index, index)
        if not 0 <= at < size:
            raise IndexError(f"{self.full_name}: index {at} is out of range")
        return at

    def hold(self, builder: MessageOrBuilder, height: int) -> None:
        """Note that the builder now holds a message of that height."""
        builder._flat = False
        if height + self.levels > builder._height:
            builder._height = height + self.levels


def _index(value: Any) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError("expected an integer index")
    return operator.index(value)


def _iterate(values: Any) -> Iterator[Any]:
    if isinstance(values, (str, bytes, bytearray)):
        raise TypeError("expected a list of values, not one string")
    # An array's own conversion is ten times faster than iterating over it.
    items: Iterable[Any] = values.tolist() if hasattr(values, "tolist") else values
    try:
        return iter(items)
    except TypeError:
        raise TypeError("expected an iterable") from None


def _describe(value: Any) -> str:
    if isinstance(value, (bytes, bytearray)):
        value = value[:80]
    elif type(value) is int and value.bit_length() > 256:
        return f"an int of {value.bit_length()} bits"
    short = reprlib.Repr()
    short.maxother = short.maxstring = 80
    return f"{short.repr(value)} ({type(value).__qualname__})"
