"""The options that the commands share, and the targets that they describe."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from ..errors import InputError

if TYPE_CHECKING:
    from ..targets import Target

AddParser = Callable[..., argparse.ArgumentParser]
STANDARD_INPUT = "-"


class Parser(argparse.ArgumentParser):
    """Fails as any bad input does, and where argparse would drop a second value."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, _StoreOnce)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


class _StoreOnce(argparse.Action):
    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        first = vars(namespace).setdefault(f"_first_{self.dest}", values)
        if first != values:
            raise InputError(
                f"{option_string} is given twice, as '{first}' and '{values}'; give one"
            )
        setattr(namespace, self.dest, values)


def add_source_options(parser: argparse.ArgumentParser) -> None:
    from ..onnx.flavors import FLAVORS

    parser.add_argument(
        "sources",
        metavar="SOURCE",
        nargs="*",
        type=lambda text: text if text == STANDARD_INPUT else path(text),
        help="a .proto or .proto3 file, a folder of them, a descriptor set, or - for"
        " a set on standard input; with no SOURCE, --pb2 or --onnx, the targets in the"
        " nearest pyproject.toml",
    )
    parser.add_argument(
        "--pb2",
        metavar="MODULE",
        action="append",
        default=[],
        help="an installed _pb2 module, or a package of them, to take the schemas from;"
        " may be repeated",
    )
    add_import_options(parser)
    parser.add_argument(
        "--onnx",
        metavar="RELEASE",
        action="append",
        default=[],
        help="a number from `orbuilder releases`, latest, installed, or the path of an"
        " ONNX wheel, source archive or checkout; if repeated, each gets a subpackage",
    )
    parser.add_argument(
        "--flavor",
        action="append",
        default=[],
        choices=FLAVORS,
        help="with --onnx, a flavour to use; may be repeated (default: all valid ones)",
    )
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=path, help="the folder to write"
    )
    parser.add_argument(
        "--templates",
        metavar="DIR",
        type=path,
        help="a folder of templates that replace those of the same name",
    )
    parser.add_argument(
        "--check",
        action="store_true",
        help="write nothing; show what is missing, stale or edited, and exit 1 if any",
    )


def path(text: str) -> Path:
    if not text:
        # As from an unset variable. It would mean the working folder.
        raise argparse.ArgumentTypeError("the path is empty")
    return Path(text)


def read_piped() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("- reads a descriptor set from standard input; pipe one in")
    if data := sys.stdin.buffer.read():
        return data
    raise InputError("standard input is empty; did the command before the pipe fail?")


def add_import_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--exclude",
        metavar="PATTERN",
        action="append",
        default=[],
        help="leave out the schemas that match, as in .gitignore, unless another"
        " imports them; may be repeated",
    )
    parser.add_argument(
        "-I",
        "--include",
        metavar="DIR",
        action="append",
        default=[],
        type=path,
        help="a folder to search for imports; may be repeated",
    )
    parser.add_argument(
        "--extern",
        metavar="PACKAGE",
        action="append",
        default=[],
        help="a generated package, such as onnx_builders, whose files are imported"
        " from it and not generated again; may be repeated",
    )


def add_type_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--type",
        metavar="CLASS",
        default="onnx_builders.OnnxMl.ModelProto",
        help="a generated class, such as pkg.Shop.Order (default: %(default)s)",
    )


def uses_config(arguments: argparse.Namespace) -> bool:
    return not (arguments.sources or arguments.onnx or arguments.pb2)


def targets_of(arguments: argparse.Namespace) -> list[Target]:
    """The targets that the options describe, or else those of the config."""
    from .. import config
    from ..targets import Target, for_releases

    if arguments.flavor and not arguments.onnx:
        raise InputError("--flavor goes with --onnx")
    if uses_config(arguments):
        if arguments.include:
            raise InputError("-I goes with a SOURCE")
        if arguments.extern:
            raise InputError(
                "--extern goes with a SOURCE; a target has the key 'extern'"
            )
        return [
            replace(
                target.excluding(arguments.exclude, Path()),
                templates=arguments.templates or target.templates,
            )
            for target in config.read_targets(config.nearest_pyproject())
        ]
    if arguments.output is None:
        raise InputError("say where to write with -o DIR")
    target = Target(
        output=arguments.output,
        sources=tuple(each for each in arguments.sources if each != STANDARD_INPUT),
        include=tuple(arguments.include),
        flavors=tuple(arguments.flavor),
        templates=arguments.templates,
        extern=tuple(arguments.extern),
        pb2=tuple(arguments.pb2),
        piped=read_piped() if STANDARD_INPUT in arguments.sources else None,
    ).excluding(arguments.exclude, Path())
    return for_releases(target, arguments.onnx)
