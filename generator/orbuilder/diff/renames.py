"""Judges the loss of a message's full name, by which an `Any` says what it holds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from ..model.nodes import Message
from ..model.types import TypeRef
from .changes import Reason
from .matching import Matching
from .modules import is_well_known
from .pairing import Pairing, by_name_then_number
from .side import Side

T = TypeVar("T")
_Fields = frozenset[tuple[int, str]]

_ANY = "google.protobuf.Any"
_HARM = "an Any that holds {} no longer unpacks, and its JSON is refused"


class NameJudge:
    """A renamed message is still in use, and any schema's `Any` may hold it.

    A removed one is meant to be lost, so that breaks only a schema with an `Any`.
    """

    def __init__(self, matching: Matching) -> None:
        old, new = matching.old, matching.new
        gone = _only_in(old, new, matching.forward)
        added = _only_in(new, old, matching.backward)
        self._gone = set(gone)
        self._has_any = any(m.full_name == _ANY for m in old.messages.values())
        self._successors = {
            was: added[now]
            for was, now in _uses(matching)
            if was in gone and now in added
        }
        taken = {each.ref for each in self._successors.values()}
        for was, now in _lookalikes(
            old,
            [each for ref, each in gone.items() if ref not in self._successors],
            new,
            [each for ref, each in added.items() if ref not in taken],
        ):
            self._successors[was.ref] = now

    def removed(self, message: Message) -> Iterator[Reason]:
        """Of the message and those inside it, which are not listed by themselves."""
        inside = [message]
        for each in inside:
            inside += each.messages
            if successor := self._successors.get(each.ref):
                text = f"{each.full_name} seems renamed to {successor.full_name}"
                yield Reason(f"{text}: {_HARM.format('the old name')}", True, True)
        if message.ref in self._gone and message.ref not in self._successors:
            yield Reason(_HARM.format("one"), self._has_any, self._has_any)


def _only_in(
    side: Side, other: Side, partners: dict[TypeRef, TypeRef]
) -> dict[TypeRef, Message]:
    """Without Google's own, which exist whether or not a schema imports them."""
    names = {each.full_name for each in other.messages.values()}
    return {
        ref: each
        for ref, each in side.messages.items()
        if ref not in partners
        and each.full_name not in names
        and not is_well_known(side.modules[ref.module].file)
    }


def _uses(matching: Matching) -> Iterator[tuple[TypeRef, TypeRef]]:
    """The old and the new type of each field, request and response that lives on."""
    for ref, old in matching.old.messages.items():
        if ref in matching.forward:
            new = matching.new.messages[matching.forward[ref]]
            for was, now in by_name_then_number(old.fields, new.fields).pairs:
                yield was.shape.type.given, now.shape.type.given
    for before, after in matching.extensions.pairs:
        yield before.shape.type.given, after.shape.type.given
    for services in matching.services.pairs:
        methods = Pairing(*(each.methods for each in services)).by(lambda m: m.name)
        for first, second in methods.pairs:
            yield first.request, second.request
            yield first.response, second.response


def _lookalikes(
    old: Side, gone: Sequence[Message], new: Side, added: Sequence[Message]
) -> Iterator[tuple[Message, Message]]:
    """Those that agree in two of these: package, own name, and most of the fields."""
    holders = defaultdict(list)
    for now in added:
        fields = _fields(now)
        for scope in _scopes(new, now):
            for field in fields or [None]:
                holders[scope, field].append((now, fields))
    moved = {_home_and_name(new, now): now for now in reversed(added)}
    for was in gone:
        fields = _fields(was)
        if successor := moved.get(_home_and_name(old, was)):
            yield was, successor
            continue
        for now, others in _candidates(holders, _scopes(old, was), fields):
            if fields == others or 2 * len(fields & others) > len(fields):
                yield was, now
                break


def _scopes(side: Side, message: Message) -> list[Hashable]:
    """A message can only look like those with which it shares one of these."""
    package, name = _home_and_name(side, message)
    return [(package, None), (None, name)] if message.fields else [(package, None)]


def _candidates(
    holders: Mapping[Any, list[T]], scopes: Sequence[Hashable], fields: _Fields
) -> Iterator[T]:
    """Whatever has most of the fields has one of the rarer half, which is enough."""
    keys: Sequence[Hashable] = [*sorted(fields)] or [None]
    for scope in scopes:
        lists = [holders[scope, key] for key in keys]
        for each in sorted(lists, key=len)[: (len(lists) + 1) // 2]:
            yield from each


def _home_and_name(side: Side, message: Message) -> tuple[str, str]:
    package = side.modules[message.ref.module].package
    return package, message.full_name.rpartition(".")[2]


def _fields(message: Message) -> _Fields:
    return frozenset((field.number, field.name) for field in message.fields)
