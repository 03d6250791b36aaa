"""Pairs the items of an old list with those of a new one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from operator import attrgetter
from typing import Generic, TypeVar

T = TypeVar("T")


class Pairing(Generic[T]):
    """Each round pairs some of the items that earlier rounds have left over."""

    def __init__(self, old: Iterable[T], new: Iterable[T]) -> None:
        # By identity: hashing a node of the model would walk all that it holds.
        self._old = {id(item): item for item in old}
        self._added = {id(item): item for item in new}
        self._partners: dict[int, T] = {}

    @property
    def pairs(self) -> list[tuple[T, T]]:
        return [(old, new) for old, new in self if old is not None and new is not None]

    @property
    def removed(self) -> list[T]:
        return [item for key, item in self._old.items() if key not in self._partners]

    @property
    def added(self) -> list[T]:
        return list(self._added.values())

    def __iter__(self) -> Iterator[tuple[T | None, T | None]]:
        """The old items in order, each with its partner, and then the added ones."""
        yield from ((item, self._partners.get(key)) for key, item in self._old.items())
        yield from ((None, item) for item in self._added.values())

    def join(self, old: T, new: T) -> None:
        self._partners[id(old)] = self._added.pop(id(new))

    def by(
        self,
        key: Callable[[T], Hashable],
        new_key: Callable[[T], Hashable] | None = None,
    ) -> Pairing[T]:
        """Pair items with equal keys, first with first."""
        waiting = defaultdict(list)
        for item in self.added:
            waiting[(new_key or key)(item)].append(item)
        for item in self.removed:
            if candidates := waiting[key(item)]:
                self.join(item, candidates.pop(0))
        return self

    def by_overlap(self, parts: Callable[[T], Iterable[Hashable]]) -> Pairing[T]:
        """Pair items that have parts in common, those with the most first."""
        removed, added = self.removed, self.added
        holders = defaultdict(list)
        for right, item in enumerate(added):
            for part in parts(item):
                holders[part].append(right)
        shared: dict[tuple[int, int], int] = defaultdict(int)
        for left, item in enumerate(removed):
            for part in parts(item):
                for right in holders[part]:
                    shared[left, right] += 1
        for left, right in sorted(shared, key=lambda pair: (-shared[pair], pair)):
            old, new = removed[left], added[right]
            if id(old) not in self._partners and id(new) in self._added:
                self.join(old, new)
        return self


def by_name_then_number(old: Iterable[T], new: Iterable[T]) -> Pairing[T]:
    """Names come first, or two fields that swap numbers would pass for renamed."""
    return Pairing(old, new).by(attrgetter("name")).by(attrgetter("number"))
