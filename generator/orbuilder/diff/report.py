"""Prints changes as text or as JSON."""

from __future__ import annotations

import json
import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from .changes import VERDICTS, Change, Effect, Outcome

_JSON_FORMAT = 1
_WIDTH = 88
_INDENT = " " * 6
_SPOKEN = dict(zip(VERDICTS, ("code", "the wire", "JSON"), strict=True))


def as_json(changes: Sequence[Change]) -> str:
    return _json_report(changes, changes=list(map(_json_change, changes)))


def targets_as_json(outcomes: Sequence[Outcome]) -> str:
    return _json_report(
        [change for each in outcomes for change in each.changes],
        targets=[{"old": each.old, "new": each.new} for each in outcomes],
        changes=[
            _json_change(change) | {"target": each.old or each.new}
            for each in outcomes
            for change in each.changes
        ],
    )


def _json_report(found: Sequence[Change], **lists: object) -> str:
    verdicts = _json_verdicts({each for change in found for each in change.broken})
    return json.dumps({"format": _JSON_FORMAT, **verdicts, **lists}, indent=2)


def _json_verdicts(broken: Collection[str]) -> dict[str, bool]:
    return {f"breaks_{verdict}": verdict in broken for verdict in VERDICTS}


def _json_change(change: Change) -> dict[str, object]:
    return {
        "action": change.action,
        "kind": change.kind,
        "name": change.name,
        "modules": sorted(change.modules),
        **_json_verdicts(change.broken),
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
        verdict = "Breaking" if change.broken else "Compatible"
        groups[f"{verdict}, in {', '.join(sorted(change.modules))}"].append(change)
    lines = []
    for heading in sorted(groups):
        lines.append(heading)
        for change in groups[heading]:
            lines += _text_change(change)
        lines.append("")
    return "\n".join([*lines, _summary(changes)])


def targets_as_text(outcomes: Sequence[Outcome]) -> str:
    parts = []
    for old, new, changes in outcomes:
        fate = f", moved to {new}" * (old != new)
        if not (old and new):
            fate = ", removed" if old else ", added"
        heading = _printable(f"Target {old or new}{fate}:")
        parts.append(heading + ("\n\n" if changes else " ") + as_text(changes))
    return "\n\n".join(parts)


def _text_change(change: Change) -> Iterator[str]:
    def only(modules: set[str]) -> str:
        return (
            "" if modules == change.modules else f" (in {', '.join(sorted(modules))})"
        )

    yield f"  {change.action} {change.kind} {change.name}: {_verdict(change)}"
    for reason, modules in change.reasons.items():
        formats = ["wire"] * reason.breaks_wire + ["JSON"] * reason.breaks_json
        label = f"{', '.join(formats)}: " if formats else ""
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
    if not change.broken:
        return "compatible"
    *others, last = (_SPOKEN[each] for each in change.broken)
    return f"breaks {', '.join(others)} and {last}" if others else f"breaks {last}"


def _summary(changes: Sequence[Change]) -> str:
    if not changes:
        return "no changes"
    counts = [f"{sum(not change.broken for change in changes)} compatible"]
    for verdict, spoken in _SPOKEN.items():
        counts.append(f"{sum(verdict in c.broken for c in changes)} breaking {spoken}")
    return f"{len(changes)} change{'s' * (len(changes) != 1)}: {', '.join(counts)}"
