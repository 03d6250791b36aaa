"""Fields that hold a map."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from typing import Any, Generic, TypeVar

from .. import state, storage, wire
from ..backend import NATIVE, Raw, list_to_edit
from ..binary.records import drop_entry
from ..containers import ImmutableList, MapView
from ..schema.layout import REDACTED
from ..schema.values import STRING, E, EnumType, ValueType, as_key, check_key, from_key
from ..state import S, State
from .base import REFUSALS, CheckedField
from .messages import MessageType

K = TypeVar("K")
V = TypeVar("V")
D = TypeVar("D")


class MapField(storage.MapAccess, CheckedField, Generic[K, V]):
    repeated = True
    key_type: Any
    child: Any

    def __init__(
        self, number: int, name: str, key_type: ValueType[K], type: ValueType[V]
    ) -> None:
        super().__init__(number, name, type)
        self.key_type = key_type
        self.check_key = check_key if key_type is STRING else key_type.check
        self.tag = number << 3 | wire.LENGTH
        self.cls = type.cls if isinstance(type, MessageType) else None

    def contains(self, source: State, key: Any) -> bool:
        return self.checked(self.check_key, key) in self.current(source)

    def public(self, source: State) -> Mapping[K, V]:
        return MapView(self.frozen(source), self.type.read)

    get_map = public

    def get_or_default(self, source: State, key: Any, default: D) -> V | D:
        return self.get_or_throw(source, key) if self.contains(source, key) else default

    def get_or_throw(self, source: State, key: Any) -> V:
        read = self.type.read
        value: V = self.item(source, key)
        return value if read is None else read(value)

    def item(self, source: State, index: Any) -> Any:
        key, items = self.checked(self.check_key, index), self.current(source)
        if key not in items:
            shown = REDACTED if self.redacted else repr(key)
            raise MissingKey(f"{self.full_name} has no key {shown}")
        return items[key]

    def get_mutable(self, builder: State) -> MutableMapping[K, V]:
        return _LiveMap(self, builder, self.get_or_throw, self.put)

    def put(self, builder: S, key: Any, value: Any) -> S:
        key = self.checked(self.check_key, key)
        return self.update(builder, {key: self.checked(self.type.check, value)})

    def put_all(self, builder: S, values: Any) -> S:
        return self.update(builder, self.check_all(values, self.type.check))

    def assign(self, message: State, value: Any) -> None:
        items = self.adopted(message, self.check_all(value, self.type.check))
        if not self.fold(message._base, items):
            self.keep(message, storage.Entries(items))

    def reset(self, builder: State, value: Any) -> object:
        return self.put_all(builder, value)

    def fold(self, base: Raw, stored: Any) -> bool:
        if len(stored) > storage.chunks.SHORT:
            return False
        stored = stored if type(stored) is dict else stored.merged()
        if self.invalid_keys(stored):
            return False
        if (layout := self.type.layout) is not None:
            # Pure Python's own writer takes twice as long for each level of maps.
            if not NATIVE and layout.has_maps:
                return False
            entries = (self.child.raw(field_key=key) for key in stored)
            keys = map(self.child.raw.SerializePartialToString, entries)
            return state.fold_children(self, base, stored.values(), keys)
        if not state.are_small(stored.values()):
            return False
        targets = list_to_edit(base, self.key)
        for key, value in stored.items():
            targets[key] = value
        return True

    def invalid_keys(self, items: Iterable[Any]) -> list[str]:
        """Those that are not UTF-8, which no base can hold."""
        if self.key_type is not STRING:
            return []
        return [key for key in items if type(from_key(key)) is not str]

    def put_builder_if_absent(self, builder: State, key: Any) -> Any:
        key = self.checked(self.check_key, key)
        default = self.type.layout.default
        return self.draft(builder).child_builder(builder, key, default)

    def check_all(self, values: Any, check: Callable[[Any], Any]) -> dict[Any, Any]:
        items, part = {}, values
        try:
            if type(values) is not dict and not isinstance(values, Mapping):
                raise TypeError("expected a mapping")
            for key, value in values.items():
                key = self.check_key(part := key)
                items[key] = check(part := value)
        except REFUSALS as error:
            raise self.refusal(error, part) from None
        return items

    def remove(self, builder: S, key: Any) -> S:
        key = self.checked(self.check_key, key)
        self.draft(builder).put(key, None)
        return builder

    def merge(self, builder: State, other: State) -> None:
        self.update(builder, dict(self.stored(other).items()))

    def children(self, source: State) -> Iterable[tuple[Any, Any]]:
        return () if self.type.layout is None else self.stored(source).items()

    def reflect(self, source: State) -> Any:
        return ImmutableList(map(self.as_entry, self.frozen(source).items()))

    def reflect_at(self, source: State, index: int) -> Any:
        entries = self.current(source)
        key = entries.key_at(self.position(index, len(entries)))
        return self.as_entry((key, entries[key]))

    def set_reflected(self, builder: State, value: Any) -> None:
        pairs = [self.checked(self._as_pair, entry) for entry in self.items_of(value)]
        self.clear(builder)
        for pair in pairs:
            self.replace(builder, *pair)

    def add_reflected(self, builder: State, value: Any) -> None:
        self.replace(builder, *self.checked(self._as_pair, value))

    def set_reflected_at(self, builder: State, index: int, value: Any) -> None:
        entries = self.current(builder)
        at = self.position(index, len(entries))
        key, stored = self.checked(self._as_pair, value)
        if key == entries.key_at(at):
            return self.replace(builder, key, stored)
        listed = self.reflect(builder)
        self.set_reflected(builder, [*listed[:at], value, *listed[at + 1 :]])

    def as_entry(self, pair: tuple[Any, Any]) -> Any:
        builder, (key, value) = self.child.builder(), self.child.fields
        key.replace(builder, 0, from_key(pair[0]) if key.type is STRING else pair[0])
        value.replace(builder, 0, pair[1])
        return builder.buildPartial()

    def _as_pair(self, entry: Any) -> tuple[Any, Any]:
        if type(entry) is not self.child.message:
            raise TypeError(f"expected a {self.child.full_name}")
        key, value = self.child.fields
        stored = key.stored(entry)
        return as_key(stored) if key.type is STRING else stored, value.stored(entry)


class EnumMapField(MapField[K, E]):
    type: EnumType[E]

    def update(self, builder: S, items: dict[Any, Any]) -> S:
        for key in items:
            drop_entry(builder, self.number, key)
        return super().update(builder, items)

    def remove(self, builder: S, key: Any) -> S:
        drop_entry(builder, self.number, self.checked(self.check_key, key))
        return super().remove(builder, key)

    def get_value_map(self, source: State) -> Mapping[K, int]:
        return MapView(self.frozen(source))

    def get_value_or_default(self, source: State, key: Any, default: D) -> int | D:
        if self.contains(source, key):
            return self.get_value_or_throw(source, key)
        return default

    def get_value_or_throw(self, source: State, key: Any) -> int:
        number: int = self.item(source, key)
        return number

    def get_mutable_values(self, builder: State) -> MutableMapping[K, int]:
        return _LiveMap(self, builder, self.get_value_or_throw, self.put_value)

    def put_value(self, builder: S, key: Any, value: Any) -> S:
        key = self.checked(self.check_key, key)
        return self.update(builder, {key: self.checked(self.type.check_number, value)})

    def put_all_values(self, builder: S, values: Any) -> S:
        return self.update(builder, self.check_all(values, self.type.check_number))


class MissingKey(KeyError, ValueError):
    """A `KeyError` to Python, and a wrong argument to code ported from Java."""

    __str__ = ValueError.__str__


class _LiveMap(MutableMapping[Any, Any]):
    """Reads and writes a builder's map, with the accessors' checks."""

    def __init__(
        self,
        field: MapField[Any, Any],
        builder: State,
        get: Callable[[Any, Any], Any],
        put: Callable[[Any, Any, Any], object],
    ) -> None:
        self._field = field
        self._builder = builder
        self._get = get
        self._put = put

    def __len__(self) -> int:
        return self._field.count(self._builder)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._field.frozen(self._builder))

    def __getitem__(self, key: Any) -> Any:
        return self._get(self._builder, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._put(self._builder, key, value)

    def clear(self) -> None:
        self._field.clear(self._builder)

    def __delitem__(self, key: Any) -> None:
        self._field.item(self._builder, key)
        self._field.remove(self._builder, key)
