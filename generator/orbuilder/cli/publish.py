"""The last step of `generate` and `docs`: write the files, or only compare them."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from ..output import report, transaction
from ..output.plan import plan
from . import console


def publish(outputs: Mapping[Path, Mapping[str, str]], *, check: bool) -> int:
    """The exit code."""
    changes = {root: plan(root, files) for root, files in outputs.items()}
    if not check:
        transaction.apply(changes)
    for root, listed in changes.items():
        if check and listed:
            console.result("\n".join(report.drift(root, listed)))
            count = (
                "1 file differs" if len(listed) == 1 else f"{len(listed)} files differ"
            )
            console.result(f"{root}: {count}; run again without --check to update")
        else:
            console.result(report.summary(root, listed, len(outputs[root])))
    return int(check and any(changes.values()))
