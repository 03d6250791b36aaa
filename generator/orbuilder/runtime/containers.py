"""The read-only lists and maps that getters return. Stored pickles name this module."""

from __future__ import annotations

import importlib
import itertools
import operator
from collections.abc import (
    Callable,
    ItemsView,
    Iterable,
    Iterator,
    Mapping,
    Sequence,
    ValuesView,
)
from typing import TYPE_CHECKING, Any, Final, NoReturn, SupportsIndex, TypeVar, overload

T = TypeVar("T", covariant=True)
S = TypeVar("S")
K = TypeVar("K")

LAZY: Final = 65_536
"""A list of more numbers than this reads as a `ListView`."""

_SHOWN: Final = 32
_FROZEN: Final = (
    "this list never changes: use the Builder's add and set methods, or pass a new"
    " list to replace(), as in node.replace(input=[*node.input, 'b'])"
)


def _ordering(compare: Callable[[Any, Any], bool]) -> Callable[[Any, Any], Any]:
    def method(self: Any, other: Any) -> Any:
        if not isinstance(other, _LISTS):
            return NotImplemented
        return compare(list(self), list(other))

    return method


class _Operators:
    """A list's operators, which also take the tuple with the same items."""

    __slots__ = ()

    __lt__, __le__ = _ordering(operator.lt), _ordering(operator.le)
    __gt__, __ge__ = _ordering(operator.gt), _ordering(operator.ge)

    def __eq__(self: Any, other: object) -> Any:
        if not isinstance(other, _LISTS):
            return NotImplemented
        return len(self) == len(other) and list(self) == list(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self: Any) -> int:
        return hash(tuple(self))

    def __add__(self: Any, other: object) -> Any:
        if not isinstance(other, _LISTS):
            return NotImplemented
        joined = [*self, *other]
        return joined if type(other) is list else ImmutableList(joined)

    def __radd__(self: Any, other: object) -> Any:
        if isinstance(other, tuple):
            return (*other, *self)
        # A real list leaves it to the other, so that `other += self` works in place.
        lazy = isinstance(other, list) and not isinstance(self, list)
        return [*other, *self] if lazy else NotImplemented  # type: ignore[misc]

    def __imul__(self: Any, times: SupportsIndex) -> Any:
        return ImmutableList(list(self) * operator.index(times))

    __iadd__ = __add__

    def __setitem__(self, *arguments: object) -> NoReturn:
        raise TypeError(_FROZEN)

    __delitem__ = __setitem__

    @property
    def append(self) -> NoReturn:
        raise AttributeError(_FROZEN)

    add = clear = extend = insert = pop = remove = reverse = sort = append

    def __reduce__(self: Any) -> tuple[Any, ...]:
        return ImmutableList, (list(self),)

    def __repr__(self: Any) -> str:
        shown = ", ".join(map(repr, itertools.islice(self, _SHOWN)))
        more = len(self) - _SHOWN
        return f"[{shown}, ... {more:,} more]" if more > 0 else f"[{shown}]"


if TYPE_CHECKING:
    # To a type checker it is no list, so that `append` is flagged.
    class ImmutableList(Sequence[T]):
        """A `list` that never changes. It equals and hashes like a tuple too."""

        def __init__(self, items: Iterable[T] = (), /) -> None: ...
        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[T]: ...
        def __eq__(self, other: object) -> bool: ...
        def __hash__(self) -> int: ...
        @overload
        def __getitem__(self, index: SupportsIndex) -> T: ...
        @overload
        def __getitem__(self, index: slice) -> ImmutableList[T]: ...
        def __getitem__(self, index: Any) -> Any: ...
        @overload
        def __add__(self, other: list[S]) -> list[T | S]: ...
        @overload
        def __add__(
            self, other: tuple[S, ...] | ImmutableList[S]
        ) -> ImmutableList[T | S]: ...
        def __add__(self, other: Any) -> Any: ...
        @overload
        def __radd__(self, other: list[S]) -> list[T | S]: ...
        @overload
        def __radd__(self, other: tuple[S, ...]) -> tuple[T | S, ...]: ...
        def __radd__(self, other: Any) -> Any: ...
        def __mul__(self, times: SupportsIndex) -> list[T]: ...
        def __lt__(self, other: Sequence[object]) -> bool: ...
        def __gt__(self, other: Sequence[object]) -> bool: ...
        def copy(self) -> list[T]: ...

else:
    _item = list.__getitem__

    class ImmutableList(_Operators, list):
        """A `list` that never changes. It equals and hashes like a tuple too."""

        __slots__ = ()

        def __getitem__(self, index):
            if type(index) is slice:
                return ImmutableList(_item(self, index))
            return _item(self, index)


class ListView(_Operators, Sequence[T]):
    """A very long list of numbers, which are converted only as they are read."""

    __slots__ = ("_items",)

    def __init__(self, items: Sequence[T]) -> None:
        self._items = items

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: Any) -> Any:
        if type(index) is slice:
            return ImmutableList(map(self._items.__getitem__, range(len(self))[index]))
        return self._items[operator.index(index)]

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)

    def copy(self) -> list[T]:
        return list(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        array = importlib.import_module("numpy").asarray(self._items, dtype)
        if dtype is not None or array.dtype.kind == "b":
            return array
        # As for a list, the type does not depend on the width of the field.
        if array.dtype.kind == "f":
            return array.astype(float, copy=False)
        return array if array.max() >= 2**63 else array.astype("int64", copy=False)

    __mul__ = __rmul__ = _Operators.__imul__


class FrozenList(tuple[Any, ...]):
    """The class that lists have in the pickles of format version 1."""

    __slots__ = ()

    def __new__(cls, items: Iterable[Any] = ()) -> Any:
        return ImmutableList(items)

    # Pickle's protocols 0 and 1 bypass `__new__`.
    __eq__, __ne__, __hash__ = _Operators.__eq__, _Operators.__ne__, tuple.__hash__


_LISTS: Final = (list, tuple, ListView)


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

    def items(self) -> ItemsView[K, T]:
        return super().items() if self._read else self._items.items()

    def values(self) -> ValuesView[T]:
        return super().values() if self._read else self._items.values()

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return MapView, (dict(self),)

    def __repr__(self) -> str:
        return repr(dict(self))
