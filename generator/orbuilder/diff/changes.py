"""The result of a comparison."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Action = Literal["added", "removed", "changed"]
Kind = Literal[
    "module",
    "message",
    "field",
    "oneof",
    "enum",
    "enum value",
    "extension",
    "service",
    "method",
]
VERDICTS = ("code", "wire", "json")
"""What a change can break."""


class Reason(NamedTuple):
    text: str
    breaks_wire: bool = False
    breaks_json: bool = False

    @property
    def breaks(self) -> bool:
        return self.breaks_wire or self.breaks_json


class Effect(NamedTuple):
    """What becomes of one name in the bindings."""

    fate: Literal["gone", "retyped", "new"]
    kind: str
    name: str
    old_type: str | None
    new_type: str | None

    @classmethod
    def lost(cls, module: str) -> Effect:
        return cls("gone", "module", module, "module", None)


class Finding(NamedTuple):
    """A change as one module sees it."""

    action: Action
    kind: Kind
    name: str
    module: str
    reasons: Iterable[Reason]
    effects: Iterable[Effect]


@dataclass
class Change:
    """A change to one declaration. Each detail has the modules that it holds for."""

    action: Action
    kind: Kind
    name: str
    modules: set[str] = field(default_factory=set)
    reasons: dict[Reason, set[str]] = field(default_factory=lambda: defaultdict(set))
    effects: dict[Effect, set[str]] = field(default_factory=lambda: defaultdict(set))

    @property
    def broken(self) -> list[str]:
        """Those of `VERDICTS` that it breaks."""
        found = (
            any(effect.fate != "new" for effect in self.effects),
            any(reason.breaks_wire for reason in self.reasons),
            any(reason.breaks_json for reason in self.reasons),
        )
        return list(itertools.compress(VERDICTS, found))


class Outcome(NamedTuple):
    """The changes to one target, with its folder then and now where it has one."""

    old: str | None
    new: str | None
    changes: list[Change]


def merged(findings: Iterable[Finding]) -> list[Change]:
    """One change for each declaration, however many flavours have it."""
    changes: dict[tuple[Action, Kind, str], Change] = {}
    for finding in findings:
        key = finding.action, finding.kind, finding.name
        change = changes.setdefault(key, Change(*key))
        change.modules.add(finding.module)
        for reason in _each_once(finding.reasons):
            change.reasons[reason].add(finding.module)
        for effect in finding.effects:
            change.effects[effect].add(finding.module)
    return list(changes.values())


def _each_once(reasons: Iterable[Reason]) -> Iterable[Reason]:
    """What the judges of both formats say in the same words is one reason."""
    by_text: dict[str, Reason] = {}
    for text, wire, json in reasons:
        said = by_text.get(text, Reason(text))
        by_text[text] = Reason(text, wire or said.breaks_wire, json or said.breaks_json)
    return by_text.values()
