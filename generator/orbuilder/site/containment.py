"""Which message contains which, in parts that are small enough to read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..model.nodes import Extension, Field, Module
from ..model.types import TypeRef

_MOST_MESSAGES = 40
_MOST_ARROWS = 80


class Holding(NamedTuple):
    container: TypeRef
    content: TypeRef
    fields: tuple[str, ...]
    extensions: tuple[str, ...]
    deprecated: frozenset[str]
    """Those of the fields and extensions that are."""


class Part(NamedTuple):
    messages: tuple[TypeRef, ...]
    holdings: tuple[Holding, ...]


def holdings_of(module: Module) -> list[Holding]:
    """Through the fields of its messages, and the extensions that it declares."""
    fields, extensions = defaultdict(list), defaultdict(list)
    for message in module.all_messages():
        for field in message.fields:
            if field.shape.type.builder is not None:
                fields[message.ref, field.shape.type.given].append(field)
    for each in module.all_extensions():
        if each.shape.type.builder is not None:
            extensions[each.extendee, each.shape.type.given].append(each)
    return [
        _holding(*pair, fields[pair], extensions[pair]) for pair in fields | extensions
    ]


def _holding(
    container: TypeRef,
    content: TypeRef,
    fields: Sequence[Field],
    extensions: Sequence[Extension],
) -> Holding:
    both: list[Field | Extension] = [*fields, *extensions]
    return Holding(
        container,
        content,
        tuple(each.name for each in fields),
        tuple(each.name for each in extensions),
        frozenset(each.name for each in both if each.deprecation),
    )


def parts_of(module: Module, holdings: Sequence[Holding]) -> list[Part]:
    """Largest first. Each holding is in one part; a message may be in several."""
    contents = {each.content for each in holdings if each.content != each.container}
    own = (message.ref for message in module.all_messages())
    # An extension may extend a message of another module.
    containers = dict.fromkeys([*own, *(each.container for each in holdings)])
    messages = sorted(containers, key=contents.__contains__)
    held = defaultdict(list)
    for each in holdings:
        held[each.container].append(each)
    groups = _connected(messages, holdings)
    walked: dict[TypeRef, list[Holding]] = defaultdict(list)
    for message in _outside_in(messages, held):
        walked[groups[message]] += held[message]
    parts: list[Part] = []
    for first, found in sorted(walked.items(), key=lambda pair: -len(pair[1])):
        parts += _split(found) if found else [Part((first,), ())]
    return parts


def _connected(
    messages: Sequence[TypeRef], holdings: Sequence[Holding]
) -> dict[TypeRef, TypeRef]:
    """For each message, the first of those that arrows join it to."""
    neighbours = defaultdict(list)
    for container, content, *_ in holdings:
        neighbours[container].append(content)
        neighbours[content].append(container)
    groups = {}
    for first in messages:
        pending = [first]
        while pending:
            if (message := pending.pop()) not in groups:
                groups[message] = first
                pending += neighbours[message]
    return groups


def _outside_in(
    messages: Sequence[TypeRef], held: defaultdict[TypeRef, list[Holding]]
) -> list[TypeRef]:
    """Depth first, so that a message and what it contains tend to share a part."""
    seen: dict[TypeRef, None] = {}
    pending = list(reversed(messages))
    while pending:
        if (message := pending.pop()) not in seen:
            seen[message] = None
            pending += (each.content for each in reversed(held[message]))
    return list(seen)


def _split(holdings: Sequence[Holding]) -> Iterator[Part]:
    messages: dict[TypeRef, None] = {}
    taken: list[Holding] = []
    for each in holdings:
        ends = dict.fromkeys((each.container, each.content))
        if len(messages | ends) > _MOST_MESSAGES or len(taken) == _MOST_ARROWS:
            yield Part(tuple(messages), tuple(taken))
            messages, taken = {}, []
        messages |= ends
        taken.append(each)
    yield Part(tuple(messages), tuple(taken))
