"""Parses the command line, and turns failures into messages and exit codes."""

from __future__ import annotations

import argparse
import atexit
import contextlib
import gc
import importlib
import os
import signal
import sys
from collections.abc import Iterator, Sequence

from .. import __version__
from ..errors import InputError
from . import console, options

_BAD_INPUT = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_COMMANDS = ("generate", "diff", "docs", "releases", "show", "compare")


def main(argv: Sequence[str] | None = None) -> int:
    # Python has None for a stream that the shell closed.
    sys.stdout = sys.stdout or open(os.devnull, "w")
    sys.stderr = sys.stderr or open(os.devnull, "w")
    try:
        arguments = _parsed(sys.argv[1:] if argv is None else argv)
        with _stops_as_interrupts(), _rare_collections():
            return int(arguments.run(arguments))
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except (InputError, OSError) as error:
        console.error(error)
        return _BAD_INPUT
    except KeyboardInterrupt:
        console.note("interrupted")
        return _INTERRUPTED


def _parsed(argv: Sequence[str]) -> argparse.Namespace:
    parser = options.Parser(
        prog="orbuilder",
        description="Typed Python bindings with the API of protobuf's Java bindings.",
        epilog="Exit codes: 0 fine; 1 drift, a difference or a breaking change;"
        " 2 bad input.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    # Importing the generator would take longer than `show` takes for a large model.
    for name in [each for each in _COMMANDS if each in argv[:1]] or _COMMANDS:
        importlib.import_module(f".{name}", __package__).register(commands.add_parser)
    return parser.parse_args(argv)


@contextlib.contextmanager
def _stops_as_interrupts() -> Iterator[None]:
    """A request to stop raises, as Ctrl-C does, so a half-applied change is undone."""
    with contextlib.ExitStack() as restore:
        for name in ("SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            # Windows has no SIGHUP, and under nohup it must stay ignored.
            if number and signal.getsignal(number) is signal.SIG_DFL:
                signal.signal(number, signal.default_int_handler)
                restore.callback(signal.signal, number, signal.SIG_DFL)
        yield


@contextlib.contextmanager
def _rare_collections() -> Iterator[None]:
    """Nearly all that a run makes lives to its end, so looking for cycles is wasted."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Python would otherwise collect once more as it exits.
    try:
        yield
    finally:
        gc.set_threshold(*usual)
