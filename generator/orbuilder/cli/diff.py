"""`orbuilder diff`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..errors import InputError, suggestion
from ..onnx import checkouts
from ..onnx.flavors import FLAVORS
from . import console, options

if TYPE_CHECKING:
    from ..diff.changes import Change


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
        nargs="?",
        help="a .proto or .proto3 file, a folder of them, a descriptor set,"
        " git:REV:PATH for one of those at a revision, - for a set on standard input,"
        " or an ONNX release: a number"
        " from `orbuilder releases`, latest, installed, or the path of a wheel, source"
        " archive or checkout; RELEASE:FLAVOR takes one flavour of it",
    )
    parser.add_argument(
        "new", metavar="NEW", nargs="?", help="the same, for the later schema"
    )
    parser.add_argument(
        "--against",
        metavar="git:REV",
        help="in place of OLD and NEW, compare each target in pyproject.toml with"
        " what it was at that revision",
    )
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
    fatal = _verdicts(arguments.fail_on or ["code,wire"])
    run = _compare_operands if arguments.against is None else _compare_targets
    return int(any(fatal.intersection(change.broken) for change in run(arguments)))


class _Notes(list[str]):
    """Prints each note, and remembers it."""

    def __call__(self, note: str) -> None:
        console.note(note)
        self.append(note)

    def require_current(self, changes: Sequence[Change]) -> None:
        """Schemas that are out of date may hide the very change that is looked for."""
        if not changes and any(note.endswith(checkouts.ADVICE) for note in self):
            raise InputError(f"the .proto files are out of date; {checkouts.ADVICE}")


def _compare_operands(arguments: argparse.Namespace) -> list[Change]:
    from ..diff import report
    from ..diff.compare import compare
    from ..diff.operands import load_operands

    if arguments.new is None:
        raise InputError(
            "OLD and NEW are required, or --against; see `orbuilder diff --help`"
        )
    operands = arguments.old, arguments.new
    if set(operands) == {options.STANDARD_INPUT}:
        raise InputError("only one of OLD and NEW can be -")
    first, second = (
        options.read_piped() if each == options.STANDARD_INPUT else each
        for each in operands
    )
    console.progress(f"comparing {arguments.old} with {arguments.new}")
    old, new = load_operands(
        first,
        second,
        arguments.include,
        arguments.flavor,
        notes := _Notes(),
        arguments.extern,
        arguments.exclude,
    )
    changes = compare(old, new)
    notes.require_current(changes)
    console.result((report.as_json if arguments.json else report.as_text)(changes))
    return changes


def _compare_targets(arguments: argparse.Namespace) -> list[Change]:
    from ..diff import report
    from ..diff.history import compare_targets

    settings = arguments.include, arguments.extern, arguments.flavor
    if arguments.old is not None or any(settings):
        raise InputError(
            "--against reads the config, so it takes no OLD, NEW, -I, --extern or"
            " --flavor"
        )
    console.progress(f"comparing the targets with {arguments.against}")
    outcomes = compare_targets(arguments.against, arguments.exclude, notes := _Notes())
    changes = [change for each in outcomes for change in each.changes]
    notes.require_current(changes)
    spell = report.targets_as_json if arguments.json else report.targets_as_text
    console.result(spell(outcomes))
    return changes


def _verdicts(lists: Sequence[str]) -> set[str]:
    from ..diff.changes import VERDICTS

    words = [word.strip() for word in ",".join(lists).split(",")]
    for word in words:
        if word.lower() not in VERDICTS:
            hint = suggestion(word, VERDICTS) or f"; give any of {','.join(VERDICTS)}"
            raise InputError(f"--fail-on: unknown verdict '{word}'{hint}")
    return set(map(str.lower, words))
