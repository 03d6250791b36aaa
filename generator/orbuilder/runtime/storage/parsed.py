"""A long list of messages, as it was parsed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any


class ParsedMessages(Sequence[Any]):
    """Makes each message when it is first read, so that one edit need not make all."""

    __slots__ = ("_bases", "_made", "_wrap")

    def __init__(self, bases: Any, wrap: Callable[[list[Any]], list[Any]]) -> None:
        self._bases = bases
        self._wrap = wrap
        self._made: list[Any] = [None] * len(bases)

    def __len__(self) -> int:
        return len(self._made)

    def __getitem__(self, index: Any) -> Any:
        found = self._made[index]
        if found is None:
            found = self._made[index] = self._wrap([self._bases[index]])[0]
        elif type(index) is slice and not all(found):
            fresh = self._wrap(self._bases[index])
            if any(found):
                fresh = [old or new for old, new in zip(found, fresh, strict=True)]
            found = self._made[index] = fresh
        return found

    def __iter__(self) -> Iterator[Any]:
        items: list[Any] = self[:]
        return iter(items)

    def unread(self, span: slice) -> list[Any] | None:
        """The back end's messages, if none of these has been made."""
        return None if any(self._made[span]) else self._bases[span]
