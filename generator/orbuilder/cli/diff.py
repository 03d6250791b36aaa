"""`orbuilder diff`."""

from __future__ import annotations

import argparse

from ..onnx.flavors import FLAVORS
from . import console, options


def register(add_parser: options.AddParser) -> None:
    summary = "show what changed between two schemas, and what that breaks"
    parser = add_parser(
        "diff",
        help=summary,
        description=summary,
        epilog="Exit codes: 0 nothing breaks; 1 code or the wire breaks; 2 bad input.",
    )
    parser.add_argument(
        "old",
        metavar="OLD",
        help="a .proto or .proto3 file, a folder of them, a descriptor set, or an ONNX"
        " release: a bundled version, latest, installed, or the path of a wheel, source"
        " archive or checkout; RELEASE:FLAVOR takes one flavour of it",
    )
    parser.add_argument("new", metavar="NEW", help="the same, for the later schema")
    options.add_include_option(parser)
    parser.add_argument(
        "--flavor",
        action="append",
        default=[],
        choices=FLAVORS,
        help="a flavour of the releases to compare; may be repeated (default: all)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON, not text")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    from ..diff import report
    from ..diff.compare import compare
    from ..diff.operands import load_operands

    console.progress(f"comparing {arguments.old} with {arguments.new}")
    old, new = load_operands(
        arguments.old, arguments.new, arguments.include, arguments.flavor, console.note
    )
    changes = compare(old, new)
    console.result((report.as_json if arguments.json else report.as_text)(changes))
    return int(any(change.breaks for change in changes))
