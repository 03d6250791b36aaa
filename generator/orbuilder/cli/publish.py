"""The last step of `generate` and `docs`: write the files, or only compare them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from ..errors import InputError
from ..output import report, transaction
from ..output.plan import Change, State, plan
from . import console


def publish(
    outputs: Mapping[Path, Mapping[str, str]],
    *,
    check: bool,
    explain: Callable[[Path, Sequence[Change]], Iterable[str]] = lambda *_: (),
) -> int:
    """The exit code. `explain` gives the notes on a folder's changes."""
    _require_one_owner(outputs)
    changes = {root: plan(root, files, check) for root, files in outputs.items()}
    if not check:
        transaction.apply(changes)
    for root, listed in changes.items():
        if check and listed:
            console.result("\n".join(report.drift(root, listed)))
            count = (
                "1 file differs" if len(listed) == 1 else f"{len(listed)} files differ"
            )
            advice = "run again without --check to update"
            if any(change.state is State.FOREIGN for change in listed):
                advice = f"move away what is not ours, then {advice}"
            console.result(f"{root}: {count}; {advice}")
        else:
            for change in listed:
                if change.state is State.EDITED:
                    console.note(f"discarded the edits in {root / change.path}")
            console.result(report.summary(root, listed, len(outputs[root])))
        for note in explain(root, listed):
            console.note(note)
    return int(check and any(changes.values()))


def _require_one_owner(outputs: Mapping[Path, Mapping[str, str]]) -> None:
    """One output folder may lie in another, as long as they share no file."""
    if len(outputs) == 1:
        return
    owners: dict[Path, Path] = {}
    for root, files in outputs.items():
        folder = root.resolve()
        for path in files:
            if (other := owners.setdefault(folder / path, root)) != root:
                raise InputError(
                    f"the targets for {other} and {root} both write {root / path};"
                    " give them one 'output', and each a 'subpackage'"
                )
