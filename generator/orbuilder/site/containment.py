"""Which message contains which, in parts that are small enough to read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..model.nodes import Extension, Field, Module
from ..model.types import TypeRef

_MOST_MESSAGES = 40
_MOST_ARROWS = 80


class Holding(NamedTuple):
    container: TypeRef
    content: TypeRef
    fields: list[Field]
    extensions: list[Extension]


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
    return [Holding(*at, fields[at], extensions[at]) for at in fields | extensions]


def parts_of(module: Module, holdings: Sequence[Holding]) -> list[Part]:
    """Largest first. Each holding is in one part; a message may be in several."""
    contents = {each.content for each in holdings if each.content != each.container}
    own = (message.ref for message in module.all_messages())
    # An extension may extend a message of another module.
    containers = dict.fromkeys([*own, *(each.container for each in holdings)])
    messages = sorted(containers, key=contents.__contains__)
    held, inside, joined = defaultdict(list), defaultdict(list), defaultdict(list)
    for each in holdings:
        held[each.container].append(each)
        inside[each.container].append(each.content)
        joined[each.container].append(each.content)
        joined[each.content].append(each.container)
    groups = _reached(messages, joined)
    walked: dict[TypeRef, list[Holding]] = defaultdict(list)
    # Depth first, so that a message and what it contains tend to share a part.
    for message in _reached(messages, inside):
        walked[groups[message]] += held[message]
    parts: list[Part] = []
    for first, found in sorted(walked.items(), key=lambda pair: -len(pair[1])):
        parts += _split(found) if found else [Part((first,), ())]
    return parts


def _reached(
    starts: Sequence[TypeRef], steps: Mapping[TypeRef, list[TypeRef]]
) -> dict[TypeRef, TypeRef]:
    """Each message, depth first, with the first of `starts` that leads to it."""
    found = {}
    for first in starts:
        pending = [first]
        while pending:
            if (message := pending.pop()) not in found:
                found[message] = first
                pending += reversed(steps[message])
    return found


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
