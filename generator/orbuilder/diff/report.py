"""Prints changes as text or as JSON."""

from __future__ import annotations

import json
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence

from .changes import Change, Effect

_JSON_FORMAT = 1
_WIDTH = 88
_INDENT = " " * 6


def as_json(changes: Sequence[Change]) -> str:
    document = {
        "format": _JSON_FORMAT,
        "breaks_code": any(change.breaks_code for change in changes),
        "breaks_wire": any(change.breaks_wire for change in changes),
        "changes": list(map(_json_change, changes)),
    }
    return json.dumps(document, indent=2)


def _json_change(change: Change) -> dict[str, object]:
    return {
        "action": change.action,
        "kind": change.kind,
        "name": change.name,
        "modules": sorted(change.modules),
        "breaks_code": change.breaks_code,
        "breaks_wire": change.breaks_wire,
        "reasons": [
            reason._asdict() | {"modules": sorted(modules)}
            for reason, modules in change.reasons.items()
        ],
        "members": [
            effect._asdict() | {"modules": sorted(modules)}
            for effect, modules in change.effects.items()
        ],
    }


def as_text(changes: Sequence[Change]) -> str:
    """The breaks and then the rest, under a heading for each set of modules."""
    groups = defaultdict(list)
    for change in changes:
        verdict = "Breaking" if change.breaks else "Compatible"
        groups[f"{verdict}, in {', '.join(sorted(change.modules))}"].append(change)
    lines = []
    for heading in sorted(groups):
        lines.append(heading)
        for change in groups[heading]:
            lines += _text_change(change)
        lines.append("")
    return "\n".join([*lines, _summary(changes)])


def _text_change(change: Change) -> Iterator[str]:
    def only(modules: set[str]) -> str:
        return (
            "" if modules == change.modules else f" (in {', '.join(sorted(modules))})"
        )

    yield f"  {change.action} {change.kind} {change.name}: {_verdict(change)}"
    for reason, modules in change.reasons.items():
        label = "wire: " if reason.breaks_wire else ""
        yield f"{_INDENT}{label}{_printable(reason.text)}{only(modules)}"
    lists = defaultdict(list)
    for effect, modules in change.effects.items():
        if effect.fate == "retyped":
            yield f"{_INDENT}retyped{only(modules)}: {effect.name}"
            yield from _retyping(effect)
        elif effect.fate == "gone" or change.action == "changed":
            lists[effect.fate + only(modules)].append(effect.name)
    for label in sorted(lists):
        yield textwrap.fill(
            f"{label}: {', '.join(lists[label])}",
            _WIDTH,
            initial_indent=_INDENT,
            subsequent_indent=_INDENT + "    ",
            break_long_words=False,
        )


def _retyping(effect: Effect) -> Iterator[str]:
    if effect.old_type == effect.new_type:
        yield f"{_INDENT}    now stands for another {effect.kind}"
    else:
        yield f"{_INDENT}    was {effect.old_type}"
        yield f"{_INDENT}    now {effect.new_type}"


def _printable(text: str) -> str:
    """A default or a file's name may hold what a terminal would act on."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _verdict(change: Change) -> str:
    broken = ["code"] * change.breaks_code + ["the wire"] * change.breaks_wire
    return f"breaks {' and '.join(broken)}" if broken else "compatible"


def _summary(changes: Sequence[Change]) -> str:
    if not changes:
        return "no changes"
    code = sum(change.breaks_code for change in changes)
    wire = sum(change.breaks_wire for change in changes)
    compatible = sum(not change.breaks for change in changes)
    return (
        f"{len(changes)} change{'s' * (len(changes) != 1)}: {compatible} compatible,"
        f" {code} breaking code, {wire} breaking the wire"
    )
