"""The read-only lists and maps that getters return."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Final, Generic, TypeVar

T = TypeVar("T")
K = TypeVar("K")

SHORT: Final = 32
"""Up to this many items, copying a list costs less than viewing it."""


class FrozenList(tuple[T, ...], Generic[T]):
    """A short list. It equals a list or tuple with the same items."""

    __slots__ = ()
    __hash__ = tuple.__hash__

    def __eq__(self, other: object) -> bool:
        return _same_items(self, other) if isinstance(other, _LISTS) else NotImplemented

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __getitem__(self, index: Any) -> Any:
        found = tuple.__getitem__(self, index)
        return FrozenList(found) if type(index) is slice else found

    def __repr__(self) -> str:
        return repr(list(self))


class ListView(Sequence[T]):
    """A long list, whose items are converted as they are read.

    `items` must never change, which is what makes the view a snapshot.
    """

    __slots__ = ("_items", "_read")

    def __init__(self, items: Any, read: Callable[[Any], T] | None = None) -> None:
        self._items = items
        self._read = read

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: Any) -> Any:
        if type(index) is slice:
            return FrozenList(self[at] for at in range(len(self))[index])
        item = self._items[index]
        return item if self._read is None else self._read(item)

    def __iter__(self) -> Iterator[T]:
        return iter(self._items) if self._read is None else map(self._read, self._items)

    def __eq__(self, other: object) -> bool:
        return _same_items(self, other) if isinstance(other, _LISTS) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenList, (tuple(self),)

    def __repr__(self) -> str:
        shown = ", ".join(map(repr, self[:SHORT]))
        more = len(self) - SHORT
        return f"[{shown}, ... {more:,} more]" if more > 0 else f"[{shown}]"


_LISTS: Final = (list, tuple, ListView)


def _same_items(items: Sequence[Any], other: Sequence[Any]) -> bool:
    return len(items) == len(other) and list(items) == list(other)


def read_only(items: Any, read: Callable[[Any], T] | None = None) -> Sequence[T]:
    """A public list of stored items, in constant time."""
    if len(items) > SHORT:
        return ListView(items, read)
    return FrozenList(items[:] if read is None else map(read, items[:]))


class MapView(Mapping[K, T]):
    """A map whose values are converted as they are read. `items` never changes."""

    __slots__ = ("_items", "_read")

    def __init__(
        self, items: Mapping[K, Any], read: Callable[[Any], T] | None = None
    ) -> None:
        self._items = items
        self._read = read

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[K]:
        return iter(self._items)

    def __contains__(self, key: object) -> bool:
        return key in self._items

    def __getitem__(self, key: K) -> Any:
        value = self._items[key]
        return value if self._read is None else self._read(value)

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return MapView, (dict(self),)

    def __repr__(self) -> str:
        return repr(dict(self))
