"""`orbuilder releases`."""

from __future__ import annotations

import argparse

from ..onnx.releases import bundled
from . import console, options


def register(add_parser: options.AddParser) -> None:
    summary = "list the ONNX releases that --onnx and diff take by number"
    add_parser("releases", help=summary, description=summary).set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    rows = [("RELEASE", "IR", "FLAVOURS", "SAME SCHEMA AS")]
    oldest: dict[str, str] = {}
    for version, release in bundled().items():
        first = oldest.setdefault(release.digest, version)
        same = "" if first == version else first
        rows.append((version, str(release.ir_version), " ".join(release.flavors), same))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        console.result("  ".join(map(str.ljust, row, widths)).rstrip())
    return 0
