"""Fields that hold a map."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from typing import Any, Generic, TypeVar

from .. import storage, wire
from ..binary.records import drop_entry
from ..containers import ImmutableList, MapView
from ..schema.values import STRING, UTF8_STRING, E, EnumType, ValueType
from ..state import S, State
from .base import CheckedField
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
        super().__init__(number, name, _verified(type))
        self.key_type = _verified(key_type)
        self.tag = number << 3 | wire.LENGTH
        self.cls = type.cls if isinstance(type, MessageType) else None

    def contains(self, source: State, key: Any) -> bool:
        return self.checked(self.key_type.check, key) in self.current(source)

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
        key, items = self.checked(self.key_type.check, index), self.current(source)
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
        self.fill(target, self._checked(self.checked(_pairs, value), self.type.check))

    def put_builder_if_absent(self, builder: State, key: Any) -> Any:
        key = self.checked(self.key_type.check, key)
        default = self.adopt(builder, self.type.layout.default)
        return self.draft(builder).child_builder(builder, key, default)

    def put_pairs(
        self, builder: S, pairs: Iterable[tuple[Any, Any]], check: Callable[[Any], Any]
    ) -> S:
        for key, value in self._checked(pairs, check):
            self.replace(builder, key, value)
        return builder

    def _checked(
        self, pairs: Iterable[tuple[Any, Any]], check: Callable[[Any], Any]
    ) -> list[tuple[Any, Any]]:
        return [
            (self.checked(self.key_type.check, key), self.checked(check, value))
            for key, value in pairs
        ]

    def remove(self, builder: S, key: Any) -> S:
        key = self.checked(self.key_type.check, key)
        self.draft(builder).put(key, None)
        return builder

    def merge(self, builder: State, other: State) -> None:
        for key, value in self.stored(other).items():
            self.replace(builder, key, value)

    def children(self, source: State) -> Iterable[tuple[Any, Any]]:
        return () if self.type.layout is None else self.stored(source).items()

    def reflect(self, source: State) -> Any:
        return ImmutableList(map(self._as_entry, self.frozen(source).items()))

    def reflect_at(self, source: State, index: int) -> Any:
        entries = self.current(source)
        key = entries.key_at(self.position(index, len(entries)))
        return self._as_entry((key, entries[key]))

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

    def replace(self, builder: State, index: Any, stored: Any) -> None:
        drop_entry(builder, self.number, index)
        super().replace(builder, index, stored)

    def remove(self, builder: S, key: Any) -> S:
        drop_entry(builder, self.number, self.checked(self.key_type.check, key))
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
