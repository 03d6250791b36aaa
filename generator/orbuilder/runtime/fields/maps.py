"""Map fields.

An edited map is a `MappingProxyType`, which messages and builders share, or a `dict`,
which belongs to one builder.
"""

from __future__ import annotations

from collections.abc import (
    Callable,
    Hashable,
    Iterable,
    Iterator,
    Mapping,
    MutableMapping,
)
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Final, Generic, TypeVar

from .. import encoding, wire
from ..backend import NATIVE, Raw, serialize
from ..containers import FrozenList, MapView
from ..layout import Layout, Trait
from ..values import BYTES, STRING, UTF8_STRING, E, EnumType, ValueType
from .base import B, Field

if TYPE_CHECKING:
    from ..builder import Builder
    from ..message import Message
    from ..reader import MessageOrBuilder

K = TypeVar("K")
V = TypeVar("V")
D = TypeVar("D")

_EMPTY: Final[Mapping[Any, Any]] = MappingProxyType({})


class MapField(Field, Generic[K, V]):
    repeated = True
    levels = 2
    shares_items = False

    entry: Layout
    """The layout of one key with its value, which is how reflection sees a map."""

    def __init__(
        self, number: int, name: str, key_type: ValueType[K], type: ValueType[V]
    ) -> None:
        super().__init__(number, name, _verified(type))
        self.key_type = _verified(key_type)
        self.tag = number << 3 | wire.LENGTH

    @property
    def traits(self) -> Trait:
        return Trait.MAP

    @property
    def child(self) -> Layout:
        return self.entry

    def stored(self, source: MessageOrBuilder) -> Mapping[Any, Any]:
        values = source._values
        items: Mapping[Any, Any] = (
            values[self.key] if self.key in values else _ParsedMap(self, source._base)
        )
        return items

    def frozen(self, source: MessageOrBuilder) -> Mapping[Any, Any]:
        items = self.stored(source)
        return self.freeze(source, items, 0) if type(items) is dict else items

    def owned(self, builder: MessageOrBuilder) -> dict[Any, Any]:
        items = builder._values.get(self.key)
        if type(items) is not dict:
            items = builder._values[self.key] = dict(self.stored(builder))
            builder._flat = False
        return items

    def freeze(
        self, builder: MessageOrBuilder, live: Any, depth: int
    ) -> Mapping[Any, Any]:
        # The builder gives the dict up, and copies it if it edits the map again.
        frozen = builder._values[self.key] = MappingProxyType(live)
        return frozen

    def count(self, source: MessageOrBuilder) -> int:
        return len(self.stored(source))

    def has(self, source: MessageOrBuilder) -> bool:
        return self.count(source) > 0

    def contains(self, source: MessageOrBuilder, key: Any) -> bool:
        return self.checked(self.key_type.check, key) in self.stored(source)

    def get_map(self, source: MessageOrBuilder) -> Mapping[K, V]:
        return MapView(self.frozen(source), self.type.read)

    def get_or_default(self, source: MessageOrBuilder, key: Any, default: D) -> V | D:
        return self.get_or_throw(source, key) if self.contains(source, key) else default

    def get_or_throw(self, source: MessageOrBuilder, key: Any) -> V:
        read = self.type.read
        value: V = self.item(source, key)
        return value if read is None else read(value)

    def item(self, source: MessageOrBuilder, index: Any) -> Any:
        key, items = self.checked(self.key_type.check, index), self.stored(source)
        if key not in items:
            raise MissingKey(f"{self.full_name} has no key {key!r}")
        return items[key]

    def get_mutable(self, builder: MessageOrBuilder) -> MutableMapping[K, V]:
        return _LiveMap(self, builder, self.get_or_throw, self.put)

    def put(self, builder: B, key: Any, value: Any) -> B:
        return self.put_pairs(builder, [(key, value)], self.type.check)

    def put_all(self, builder: B, values: Any) -> B:
        return self.put_pairs(builder, self.checked(_pairs, values), self.type.check)

    def assign(self, target: MessageOrBuilder, value: Any) -> object:
        return self.put_all(target, value)

    def put_pairs(
        self, builder: B, pairs: Iterable[tuple[Any, Any]], check: Callable[[Any], Any]
    ) -> B:
        checked = [
            (self.checked(self.key_type.check, key), self.checked(check, value))
            for key, value in pairs
        ]
        for key, value in checked:
            self.replace(builder, key, value)
        return builder

    def replace(self, builder: MessageOrBuilder, index: Any, stored: Any) -> None:
        self.owned(builder)[index] = stored
        self.hold(builder, -1 if self.type.layout is None else stored._height)

    def remove(self, builder: B, key: Any) -> B:
        key = self.checked(self.key_type.check, key)
        self.owned(builder).pop(key, None)
        return builder

    def clear(self, builder: B) -> B:
        builder._values[self.key] = _EMPTY
        builder._flat = False
        return builder

    def merge(self, builder: Builder[Any], other: Message) -> None:
        for key, value in self.stored(other).items():
            self.replace(builder, key, value)

    def lower(self, stored: Any) -> Any:
        layout = self.type.layout
        if layout is None and self.type is not BYTES:
            return dict(stored)
        lowered = {key: self.type.lower(value) for key, value in stored.items()}
        # Pure Python's own writer takes twice as long for each level of nested maps.
        nests = not NATIVE and layout is not None and layout.traits & Trait.MAP
        if nests or wire.Rope in map(type, lowered.values()):
            return self._framed(lowered)
        if layout is None:
            return lowered
        return {
            key: layout.raw(**value) if type(value) is dict else value
            for key, value in lowered.items()
        }

    def _framed(self, lowered: dict[Any, Any]) -> wire.Rope:
        """The entries, in the order in which the back end would write their keys."""
        layout = self.type.layout
        blanks = dict.fromkeys(lowered, b"" if layout is None else layout.empty)
        data = serialize(self.owner.raw(**{self.key: blanks}))
        key_field, value_field = self.entry.fields
        records = wire.Rope()
        for run in wire.scan(data, 0, len(data), large=0):
            blank = self.entry.raw.FromString(data[run.body : run.stop])
            key = getattr(blank, key_field.key)
            entry = encoding.as_rope(self.entry, {key_field.key: key})
            entry.add_record(value_field.tag, self.type.rope(lowered[key]))
            records.add_record(self.tag, entry)
        return records

    def same(self, left: Any, right: Any) -> bool:
        return len(left) == len(right) and all(
            key in right and self.type.same(value, right[key])
            for key, value in left.items()
        )

    def token(self, stored: Any) -> Hashable:
        return frozenset([(key, self.type.token(v)) for key, v in stored.items()])

    def children(self, source: Message) -> Iterable[tuple[Any, Message]]:
        return () if self.type.layout is None else self.stored(source).items()

    def path(self, position: int) -> str:
        return f"{self.name}[{position}].value."

    def reflect(self, source: MessageOrBuilder) -> Any:
        return FrozenList(map(self._as_entry, self.stored(source).items()))

    def reflect_at(self, source: MessageOrBuilder, index: int) -> Any:
        pairs = list(self.stored(source).items())
        return self._as_entry(pairs[self.position(index, len(pairs))])

    def set_reflected(self, builder: MessageOrBuilder, value: Any) -> None:
        pairs = [self.checked(self._as_pair, entry) for entry in self.items_of(value)]
        self.clear(builder)
        for pair in pairs:
            self.replace(builder, *pair)

    def add_reflected(self, builder: MessageOrBuilder, value: Any) -> None:
        self.replace(builder, *self.checked(self._as_pair, value))

    def set_reflected_at(
        self, builder: MessageOrBuilder, index: int, value: Any
    ) -> None:
        entries = list(self.reflect(builder))
        entries[self.position(index, len(entries))] = value
        self.set_reflected(builder, entries)

    def _as_entry(self, pair: tuple[Any, Any]) -> Any:
        builder = self.entry.builder()
        for field, stored in zip(self.entry.fields, pair, strict=True):
            field.replace(builder, 0, stored)
        return builder.buildPartial()

    def _as_pair(self, entry: Any) -> tuple[Any, Any]:
        if type(entry) is not self.entry.message:
            raise TypeError(f"expected a {self.entry.full_name}")
        key, value = self.entry.fields
        return key.reflect(entry), value.stored(entry)


class EnumMapField(MapField[K, E]):
    type: EnumType[E]

    def get_value_map(self, source: MessageOrBuilder) -> Mapping[K, int]:
        return MapView(self.frozen(source))

    def get_value_or_default(
        self, source: MessageOrBuilder, key: Any, default: D
    ) -> int | D:
        if self.contains(source, key):
            return self.get_value_or_throw(source, key)
        return default

    def get_value_or_throw(self, source: MessageOrBuilder, key: Any) -> int:
        number: int = self.item(source, key)
        return number

    def get_mutable_values(self, builder: MessageOrBuilder) -> MutableMapping[K, int]:
        return _LiveMap(self, builder, self.get_value_or_throw, self.put_value)

    def put_value(self, builder: B, key: Any, value: Any) -> B:
        return self.put_pairs(builder, [(key, value)], self.type.check_number)

    def put_all_values(self, builder: B, values: Any) -> B:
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


class _ParsedMap(Mapping[Any, Any]):
    """The map in a parsed base, in key order. Reading a key never inserts it."""

    def __init__(self, field: MapField[Any, Any], base: Raw) -> None:
        self._field = field
        self._items = getattr(base, field.key)
        layout = field.type.layout
        self._wrap = None if layout is None else layout.wrap

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        return iter(sorted(self._items))

    def __contains__(self, key: object) -> bool:
        try:
            key = self._field.key_type.check(key)
        except (TypeError, ValueError):
            return False
        return key in self._items

    def __getitem__(self, key: Any) -> Any:
        if key not in self:
            raise KeyError(key)
        value = self._items[key]
        return value if self._wrap is None else self._wrap(value)


class _LiveMap(MutableMapping[Any, Any]):
    """Reads and writes a builder's map, with the accessors' checks."""

    def __init__(
        self,
        field: MapField[Any, Any],
        builder: MessageOrBuilder,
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
        return iter(list(self._field.stored(self._builder)))

    def __getitem__(self, key: Any) -> Any:
        return self._get(self._builder, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._put(self._builder, key, value)

    def __delitem__(self, key: Any) -> None:
        self._field.item(self._builder, key)
        self._field.remove(self._builder, key)
