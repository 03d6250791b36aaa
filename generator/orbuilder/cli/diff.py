"""`orbuilder diff`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from ..errors import InputError, suggestion
from ..externs.finding import Finder
from ..externs.selection import Externs
from ..onnx.flavors import FLAVORS
from . import console, options


def register(add_parser: options.AddParser) -> None:
    summary = "show what changed between two schemas, and what that breaks"
    parser = add_parser(
        "diff",
        help=summary,
        description=summary,
        epilog="Exit codes: 0 fine; 1 something in --fail-on breaks; 2 bad input.",
    )
    parser.add_argument(
        "old",
        metavar="OLD",
        help="a .proto or .proto3 file, a folder of them, a descriptor set,"
        " git:REV:PATH for one of those at a revision, or an ONNX release: a number"
        " from `orbuilder releases`, latest, installed, or the path of a wheel, source"
        " archive or checkout; RELEASE:FLAVOR takes one flavour of it",
    )
    parser.add_argument("new", metavar="NEW", help="the same, for the later schema")
    options.add_import_options(parser)
    parser.add_argument(
        "--flavor",
        action="append",
        default=[],
        choices=FLAVORS,
        help="a flavour of the releases to compare; may be repeated (default: all)",
    )
    parser.add_argument(
        "--fail-on",
        metavar="VERDICTS",
        action="append",
        help="which of code, wire and json give exit code 1, with commas between them;"
        " may be repeated (default: code,wire)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON, not text")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    from ..diff import report
    from ..diff.compare import compare
    from ..diff.operands import load_operands

    fatal = _verdicts(arguments.fail_on or ["code,wire"])
    console.progress(f"comparing {arguments.old} with {arguments.new}")
    old, new = load_operands(
        arguments.old,
        arguments.new,
        arguments.include,
        arguments.flavor,
        console.note,
        Externs(arguments.extern, Finder()),
    )
    changes = compare(old, new)
    console.result((report.as_json if arguments.json else report.as_text)(changes))
    return int(any(fatal.intersection(change.broken) for change in changes))


def _verdicts(lists: Sequence[str]) -> set[str]:
    from ..diff.changes import VERDICTS

    words = [word.strip() for word in ",".join(lists).split(",")]
    for word in words:
        if word.lower() not in VERDICTS:
            hint = suggestion(word, VERDICTS) or f"; give any of {','.join(VERDICTS)}"
            raise InputError(f"--fail-on: unknown verdict '{word}'{hint}")
    return set(map(str.lower, words))
