"""`orbuilder show`."""

from __future__ import annotations

import argparse
import codecs
import json
import re
import sys

from ..data.files import file_type
from ..data.paths import part_of
from ..errors import InputError
from . import console, options


def register(add_parser: options.AddParser) -> None:
    summary = "print an outline of a model, or of any message in a file"
    parser = add_parser("show", help=summary, description=summary)
    parser.add_argument("file", metavar="FILE", type=options.path)
    options.add_type_option(parser)
    parser.add_argument("--path", default="", help="a part, such as graph.node[3]")
    parser.add_argument(
        "--depth",
        metavar="N",
        type=int,
        help="how many levels of messages to show (default: all)",
    )
    parser.add_argument(
        "--items",
        metavar="N",
        type=int,
        help="how many entries of each list to show (default: 10)",
    )
    parser.add_argument(
        "--format",
        choices=("outline", "text", "json"),
        default="outline",
        help="text and json print everything, weights too (default: outline)",
    )
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    given = {"depth": arguments.depth, "items": arguments.items}
    limits = {name: value for name, value in given.items() if value is not None}
    if limits and arguments.format != "outline":
        raise InputError(f"--{min(limits)} goes with --format outline")
    kind = file_type(arguments.type)
    whole = kind.read(arguments.file, external_data=False)
    part, is_redacted = part_of(whole, arguments.path)
    try:
        if arguments.format == "outline":
            text = "[REDACTED]" if is_redacted else kind.runtime.outline(part, **limits)
        elif arguments.format == "json":
            text = _unprintable().sub(_json_escape, part.toJson())
        else:
            write = kind.runtime.ops.formats.to_text
            text = write(part, unknown_fields=True, redact=False)
            text = _unprintable().sub(_text_escape, text)
    except ValueError as error:
        advice = "pass its class in types=[...]", "use --format text"
        raise InputError(str(error).replace(*advice)) from None
    console.result(text.removesuffix("\n"))
    return 0


def _unprintable() -> re.Pattern[str]:
    """What protobuf leaves raw, but a terminal would obey or a reader would misread."""
    is_utf8 = codecs.lookup(sys.stdout.encoding or "utf-8").name == "utf-8"
    return re.compile(r"[\x7f-\x9f]+" if is_utf8 else r"[^\0-~]+")


def _json_escape(found: re.Match[str]) -> str:
    return json.dumps(found[0])[1:-1]


def _text_escape(found: re.Match[str]) -> str:
    return "".join(f"\\{byte:03o}" for byte in found[0].encode())
