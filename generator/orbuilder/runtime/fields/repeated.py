"""Fields that hold a list of scalars, and what they share with lists of messages."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final, Generic, TypeVar

from .. import state
from ..backend import Raw
from ..containers import LAZY, ImmutableList, ListView
from ..held import runs
from ..held.drafts import ListDraft
from ..held.runs import Run, Runs
from ..schema.values import FLOAT, E, EnumType, Text, ValueType, as_utf8
from ..state import KeptSlot, S, Slot, State, shortcuts
from ..wire import LENGTH
from .base import CheckedField

T = TypeVar("T")

_COPIED: Final = 32
"""Up to this many items, an edit copies the list rather than opening a draft."""

_WHOLE: Final = slice(None)


class ListField(CheckedField, KeptSlot):
    repeated = True
    default = ()
    builder: Any = None
    """The class of its live children."""

    def count(self, source: State) -> int:
        return len(self.unwrapped(source))

    def has(self, source: State) -> bool:
        return len(self.unwrapped(source)) > 0

    def item(self, source: State, index: Any) -> Any:
        items = self.stored(source)
        if type(index) is int and 0 <= index < len(items):
            return items[index]
        return items[self.position(index, len(items))]

    def frozen(self, source: State) -> Any:
        """The items, in a form that never changes."""
        items = self.stored(source)
        return items.freeze(1) if type(items) is ListDraft else items

    def draft(self, builder: State) -> ListDraft:
        """The items, for an edit that is sure to follow."""
        items = self.stored(builder)
        if type(items) is ListDraft:
            state.touch(builder)
            return items
        draft = ListDraft(builder, items, self.is_parsed(builder), self.builder)
        self.store_live(builder, draft)
        return draft

    def copies(self, items: Any) -> bool:
        # Python would change the bits of a signalling NaN on its way through a copy.
        exact = self.type is not FLOAT or type(items) is tuple or not items
        return exact and len(items) < _COPIED and type(items) is not ListDraft

    def extend(self, builder: S, items: Sequence[Any]) -> S:
        """Append checked items."""
        held = self.stored(builder)
        if self.copies(held):
            return self.store(builder, runs.frozen((*held[_WHOLE], *items)))
        self.draft(builder).extend(items)
        return builder

    def replace(self, builder: State, index: Any, stored: Any) -> None:
        held = self.stored(builder)
        if self.copies(held):
            items = [*held[_WHOLE]]
            items[index] = stored
            self.store(builder, runs.frozen(items))
        else:
            self.draft(builder).replace(index, stored)

    def merge(self, builder: State, other: State) -> None:
        self.extend(builder, self.stored(other)[_WHOLE])

    def check_all(self, values: Any, check: Callable[[Any], Any]) -> tuple[Any, ...]:
        items = self.items_of(values)
        return self.type.check_quickly(items) or tuple(
            [self.checked(check, item) for item in items]
        )

    def set_checked(
        self, builder: S, index: Any, check: Callable[[Any], Any], value: Any
    ) -> S:
        stored = self.checked(check, value)
        self.replace(builder, self.position(index, self.count(builder)), stored)
        return builder

    def reflect(self, source: State) -> Any:
        return ImmutableList(map(self.type.reflect, self.frozen(source)))

    def reflect_at(self, source: State, index: int) -> Any:
        return self.type.reflect(self.item(source, index))

    def set_reflected(self, builder: State, value: Any) -> None:
        items = self.check_all(value, self.type.check_reflected)
        self.extend(self.clear(builder), items)

    def add_reflected(self, builder: State, value: Any) -> None:
        self.extend(builder, (self.checked(self.type.check_reflected, value),))

    def set_reflected_at(self, builder: State, index: int, value: Any) -> None:
        self.set_checked(builder, index, self.type.check_reflected, value)


class RepeatedScalarField(ListField, Generic[T]):
    stored = Slot.stored

    def __init__(
        self, number: int, name: str, type: ValueType[T], *, packed: bool = False
    ) -> None:
        super().__init__(number, name, type)
        self.packed = packed

    def link(self) -> None:
        if self.type.name != "enum":
            self.first_read = shortcuts.read_scalars(self.key, self.read)
            self.get = shortcuts.get_scalar_at(self.key, self.get)  # type: ignore[method-assign]

    def read(self, source: State) -> ImmutableList[T]:
        items: ImmutableList[T] = self.listed(source, self.type.read, self.attribute)
        return items

    get_list = read

    def listed(self, source: State, read: runs.Read, name: str) -> Any:
        items = self.frozen(source)
        if len(items) > LAZY and read is None:
            return ListView(items)
        # In any other form, strings and bytes are plain and need no conversion.
        if self.type.wire_type == LENGTH and type(items) not in (ImmutableList, Runs):
            read = None
        if len(items) > runs.SHORT and self.is_parsed(source):
            return self.kept(source, name, lambda _: runs.listed(items, read))
        return runs.listed(items, read)

    def get(self, source: State, index: Any) -> T:
        read = self.type.read
        value: T = self.item(source, index)
        return value if read is None else read(value)

    def set(self, builder: S, index: Any, value: Any) -> S:
        return self.set_checked(builder, index, self.type.check, value)

    def add(self, builder: S, value: Any) -> S:
        return self.extend(builder, (self.checked(self.type.check, value),))

    def add_all(self, builder: S, values: Any) -> S:
        return self.extend(builder, self.check_all(values, self.type.check))

    def admit(self, plain: dict[str, Any], value: Any) -> None:
        items = type(value) is list and self.type.check_quickly(tuple(value))
        items = items or self.check_all(value, self.type.check)
        plain[self.key] = items if len(items) <= runs.SHORT else runs.frozen(items)

    def assign(self, target: State, value: Any) -> None:
        items = runs.frozen(self.check_all(value, self.type.check))
        self.store(target, items)
        self.flatten(target, items if type(items) is tuple else None)

    def detached(self, stored: Any, base: Raw) -> Any:
        if type(stored) is not Runs:
            return stored
        items = getattr(base, self.key)
        moved = (
            Run(items, r.at, r.size, r.at) if r.is_parsed else r for r in stored.runs
        )
        return Runs(list(moved))


def strings(items: Any) -> ImmutableList[str]:
    """A parsed list of strings. Users' copies of `reader.py.j2` may call this."""
    return ImmutableList(items[_WHOLE])


class RepeatedStringField(RepeatedScalarField[str]):
    type: Text

    def link(self) -> None:
        super().link()
        self.add = shortcuts.add_string(self.key, self.add)  # type: ignore[method-assign]
        self.set = shortcuts.set_string_at(self.key, self.set)  # type: ignore[method-assign]

    def admit(self, plain: dict[str, Any], value: Any) -> None:
        if type(value) is list and len(value) < _COPIED:
            for item in value:
                if type(item) is not str or not item.isascii():
                    break
            else:
                plain[self.key] = tuple(value)
                return
        super().admit(plain, value)

    def get_bytes(self, source: State, index: Any) -> bytes:
        return as_utf8(self.item(source, index))

    def add_bytes(self, builder: S, value: Any) -> S:
        return self.extend(builder, (self.checked(self.type.check_utf8, value),))


class RepeatedEnumField(RepeatedScalarField[E]):
    type: EnumType[E]

    def get_value_list(self, source: State) -> ImmutableList[int]:
        numbers: ImmutableList[int] = self.listed(source, None, self.key)
        return numbers

    def get_value(self, source: State, index: Any) -> int:
        number: int = self.item(source, index)
        return number

    def set_value(self, builder: S, index: Any, value: Any) -> S:
        return self.set_checked(builder, index, self.type.check_number, value)

    def add_value(self, builder: S, value: Any) -> S:
        return self.extend(builder, (self.checked(self.type.check_number, value),))

    def add_all_values(self, builder: S, values: Any) -> S:
        return self.extend(builder, self.check_all(values, self.type.check_number))
