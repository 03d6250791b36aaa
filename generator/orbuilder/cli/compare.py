"""`orbuilder compare`."""

from __future__ import annotations

import argparse

from ..data.files import file_type
from ..errors import InputError
from . import console, options


def register(add_parser: options.AddParser) -> None:
    summary = "show where two models, or the messages in any two files, differ"
    parser = add_parser(
        "compare",
        help=summary,
        description=summary,
        epilog="Exit codes: 0 they are equal; 1 they differ; 2 bad input.",
    )
    parser.add_argument("old", metavar="A", type=options.path)
    parser.add_argument("new", metavar="B", type=options.path)
    options.add_type_option(parser)
    parser.add_argument(
        "--ignore",
        metavar="FIELDS",
        action="append",
        default=[],
        help="field names, or paths without indexes such as graph.node.name, with"
        " commas between them; may be repeated",
    )
    parser.add_argument(
        "--all", action="store_true", help="print every leaf, not a short report"
    )
    parser.add_argument(
        "--no-external-data",
        action="store_true",
        help="compare where the tensors of two models point, not the weights there",
    )
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    kind = file_type(arguments.type)
    old, new = (
        kind.read(path, external_data=not arguments.no_external_data)
        for path in (arguments.old, arguments.new)
    )
    ignore = [name.strip() for names in arguments.ignore for name in names.split(",")]
    try:
        found = kind.runtime.differences(old, new, ignore)
    except ValueError as error:
        raise InputError(error) from None
    if not found:
        console.result("no differences")
        return 0
    for each in found if arguments.all else [found]:
        console.result(str(each))
    return 1
