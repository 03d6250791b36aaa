"""Brings targets with any number of output folders onto one site."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from ..model.names import Namespace
from ..sources.discovery import common_folders
from ..targets import Target


def in_one_package(targets: Sequence[Target]) -> list[Target]:
    """Several outputs may repeat a module's name, so each becomes a subpackage."""
    outputs = {target.output.resolve() for target in targets}
    if len(outputs) == 1:
        return list(targets)
    names = Namespace().claim_all({each: _name(each, outputs) for each in outputs})
    return [
        replace(t, subpackage=f"{names[t.output.resolve()]}.{t.subpackage}".rstrip("."))
        for t in targets
    ]


def _name(output: Path, outputs: Collection[Path]) -> str:
    namesakes = [each for each in outputs if each.name == output.name]
    above = filter(output.is_relative_to, common_folders(namesakes))
    parts = output.relative_to(next(above)).parts
    return "_".join(parts) or output.name or "package"


def release_titles(targets: Sequence[Target]) -> dict[str, str]:
    """The release in each subpackage, where a version and not a path names it."""
    return {
        target.subpackage: f"ONNX {target.onnx}"
        for target in targets
        if re.fullmatch(r"\d+(\.\d+)+", target.onnx or "")
    }
