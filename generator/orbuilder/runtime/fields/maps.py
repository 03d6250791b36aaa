"""Map fields. A stored map is a dict, which is changed only through a `MapDraft`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from typing import Any, Generic, TypeVar

from .. import state, wire
from ..backend import Raw
from ..containers import ImmutableList, MapView
from ..held.drafts import MapDraft
from ..schema.values import STRING, UTF8_STRING, E, EnumType, ValueType
from ..state import KeptSlot, S, State
from .base import CheckedField

K = TypeVar("K")
V = TypeVar("V")
D = TypeVar("D")


class MapField(CheckedField, KeptSlot, Generic[K, V]):
    repeated = True
    levels = 2
    key_type: Any
    child: Any

    def __init__(
        self, number: int, name: str, key_type: ValueType[K], type: ValueType[V]
    ) -> None:
        super().__init__(number, name, _verified(type))
        self.key_type = _verified(key_type)
        self.tag = number << 3 | wire.LENGTH
        self.cls = type.cls
        self.default = {}

    def parsed(self, message: State) -> dict[Any, Any]:
        """In key order, since the back end's differs from one process to the next."""
        items = self.unwrapped(message)
        keys = sorted(items)
        values = [items[key] for key in keys]
        if self.type.layout is not None:
            values = self.wrapper(message)(values)
        return dict(zip(keys, values, strict=True))

    def frozen(self, source: State) -> dict[Any, Any]:
        items = self.stored(source)
        frozen: dict[Any, Any] = items.freeze(2) if type(items) is MapDraft else items
        return frozen

    def draft(self, builder: State) -> MapDraft:
        """The entries, for an edit that is sure to follow."""
        items = self.stored(builder)
        if type(items) is not MapDraft:
            items = MapDraft(items, self.child.can_be_partial)
        self.store_live(builder, items)
        return items

    def count(self, source: State) -> int:
        return len(self.unwrapped(source))

    def has(self, source: State) -> bool:
        return self.count(source) > 0

    def contains(self, source: State, key: Any) -> bool:
        return self.checked(self.key_type.check, key) in self.frozen(source)

    def read(self, source: State) -> Mapping[K, V]:
        return MapView(self.frozen(source), self.type.read)

    get_map = read

    def get_or_default(self, source: State, key: Any, default: D) -> V | D:
        return self.get_or_throw(source, key) if self.contains(source, key) else default

    def get_or_throw(self, source: State, key: Any) -> V:
        read = self.type.read
        value: V = self.item(source, key)
        return value if read is None else read(value)

    def item(self, source: State, index: Any) -> Any:
        key, items = self.checked(self.key_type.check, index), self.frozen(source)
        if key not in items:
            raise MissingKey(f"{self.full_name} has no key {key!r}")
        return items[key]

    def get_mutable(self, builder: State) -> MutableMapping[K, V]:
        return _LiveMap(self, builder, self.get_or_throw, self.put)

    def put(self, builder: S, key: Any, value: Any) -> S:
        return self.put_pairs(builder, [(key, value)], self.type.check)

    def put_all(self, builder: S, values: Any) -> S:
        return self.put_pairs(builder, self.checked(_pairs, values), self.type.check)

    def assign(self, target: State, value: Any) -> None:
        self.store(target, self.frozen(self.put_all(target, value)))
        self.flatten(target, None)

    def put_builder_if_absent(self, builder: State, key: Any) -> Any:
        key = self.checked(self.key_type.check, key)
        default = self.hold(builder, self.type.layout.default)
        return self.draft(builder).child(builder, key, default)

    def put_pairs(
        self, builder: S, pairs: Iterable[tuple[Any, Any]], check: Callable[[Any], Any]
    ) -> S:
        checked = [
            (self.checked(self.key_type.check, key), self.checked(check, value))
            for key, value in pairs
        ]
        for key, value in checked:
            self.replace(builder, key, value)
        return builder

    def replace(self, builder: State, index: Any, stored: Any) -> None:
        if self.type.layout is None:
            self.hold_entry(builder)
        else:
            stored = self.hold(builder, stored)
        self.draft(builder).put(index, stored)

    def remove(self, builder: S, key: Any) -> S:
        key = self.checked(self.key_type.check, key)
        self.draft(builder).remove(key)
        return builder

    def merge(self, builder: State, other: State) -> None:
        for key, value in self.stored(other).items():
            self.replace(builder, key, value)

    def children(self, source: State) -> Iterable[tuple[Any, Any]]:
        return () if self.type.layout is None else self.stored(source).items()

    def detached(self, stored: Any, base: Raw) -> Any:
        if self.type.layout is None:
            return stored
        return {key: state.detached(value) for key, value in stored.items()}

    def reflect(self, source: State) -> Any:
        return ImmutableList(map(self._as_entry, self.frozen(source).items()))

    def reflect_at(self, source: State, index: int) -> Any:
        pairs = list(self.frozen(source).items())
        return self._as_entry(pairs[self.position(index, len(pairs))])

    def set_reflected(self, builder: State, value: Any) -> None:
        pairs = [self.checked(self._as_pair, entry) for entry in self.items_of(value)]
        self.clear(builder)
        for pair in pairs:
            self.replace(builder, *pair)

    def add_reflected(self, builder: State, value: Any) -> None:
        self.replace(builder, *self.checked(self._as_pair, value))

    def set_reflected_at(self, builder: State, index: int, value: Any) -> None:
        entries = list(self.reflect(builder))
        entries[self.position(index, len(entries))] = value
        self.set_reflected(builder, entries)

    def _as_entry(self, pair: tuple[Any, Any]) -> Any:
        builder = self.child.builder()
        for field, stored in zip(self.child.fields, pair, strict=True):
            field.replace(builder, 0, stored)
        return builder.buildPartial()

    def _as_pair(self, entry: Any) -> tuple[Any, Any]:
        if type(entry) is not self.child.message:
            raise TypeError(f"expected a {self.child.full_name}")
        key, value = self.child.fields
        return key.stored(entry), value.stored(entry)


class EnumMapField(MapField[K, E]):
    type: EnumType[E]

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
        return self.put_pairs(builder, [(key, value)], self.type.check_number)

    def put_all_values(self, builder: S, values: Any) -> S:
        pairs = self.checked(_pairs, values)
        return self.put_pairs(builder, pairs, self.type.check_number)


class MissingKey(KeyError, ValueError):
    """A `KeyError` to Python, and a wrong argument to code ported from Java."""

    __str__ = ValueError.__str__


def _verified(value_type: ValueType[Any]) -> ValueType[Any]:
    """As in Java, a map's strings must be UTF-8 even in proto2."""
    return UTF8_STRING if value_type is STRING else value_type


def _pairs(values: Any) -> Iterable[tuple[Any, Any]]:
    if not isinstance(values, Mapping):
        raise TypeError("expected a mapping")
    return values.items()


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
        return iter(list(self._field.frozen(self._builder)))

    def __getitem__(self, key: Any) -> Any:
        return self._get(self._builder, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._put(self._builder, key, value)

    def clear(self) -> None:
        self._field.clear(self._builder)

    def __delitem__(self, key: Any) -> None:
        self._field.item(self._builder, key)
        self._field.remove(self._builder, key)
