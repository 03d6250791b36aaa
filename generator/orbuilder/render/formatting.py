"""Runs black, on as little as it can.

black formats about 2,000 lines a second, and a module has tens of thousands. Our
templates write its style already, except that they do not break long lines. So it
is given only the statements that overflow, and that `wrapping` cannot break.
"""

from __future__ import annotations

import functools
import re
import textwrap
from collections import defaultdict

from ..errors import InputError
from .literals import WIDTH
from .wrapping import wrapped

_SEPARATOR = "# next\n"
_LONG_LINE = re.compile(
    rf'\n(?=.{{{WIDTH + 1}}})(?! *"[^"\n]*",$|.*  # fmt: skip$)', re.MULTILINE
)
"""One that can be broken: not a lone string, nor one that is to stay as it is."""
_STATEMENT = re.compile(
    rf"""
    \n(\ *+)(?:
        "{{3}}[^"]*(?:"(?!"")[^"]*)*"{{3}}  # A docstring, which is passed over.
      | (?!\#).*+(?P<code>
            (?<=[(\[{{])(?:\n(?!\1[)\]}}]).*)*\n.*  # On to its closing bracket.
          | (?<=.{{{WIDTH + 1}}})
        )
    )
    """,
    re.VERBOSE,
)


def format_whole(source: str, name: str) -> str:
    """For the output of a user's templates, which may be in any style."""
    import black

    try:
        return black.format_str(source, mode=black.Mode())
    except ValueError as error:
        raise InputError(
            f"the templates made invalid Python for {name}: {error}"
        ) from None


def format_overflow(source: str) -> str:
    return _with_black(*_without_black(source))


def _without_black(source: str) -> tuple[list[str], list[int]]:
    """The source in pieces, and the places of the statements that still overflow."""
    source = "\n" + source
    pieces: list[str] = []
    left, done = [], 1
    for found in _STATEMENT.finditer(source):
        if found.lastgroup and _LONG_LINE.search(found[0]):
            start, end = found.start() + 1, found.end() + 1
            statement = source[start:end]
            lines = wrapped(statement, WIDTH)
            pieces += source[done:start], lines or statement
            if lines is None:
                left.append(len(pieces) - 1)
            done = end
    return [*pieces, source[done:]], left


def _with_black(pieces: list[str], left: list[int]) -> str:
    by_indent: dict[int, list[int]] = defaultdict(list)
    for at in left:
        by_indent[len(pieces[at]) - len(pieces[at].lstrip())].append(at)
    formatted: dict[int, str] = {}
    for indent, places in by_indent.items():
        batch = _format_batch(tuple(pieces[at] for at in places), indent)
        formatted |= zip(places, batch, strict=True)
    return "".join(formatted.get(at, piece) for at, piece in enumerate(pieces))


@functools.lru_cache(maxsize=64)
def _format_batch(statements: tuple[str, ...], indent: int) -> list[str]:
    import black

    # Dedented, and with a narrower line to match, so that no enclosing block is needed.
    body = "    pass\n"
    pieces = [
        textwrap.dedent(s) + (body if s.endswith(":\n") else "") for s in statements
    ]
    mode = black.Mode(line_length=WIDTH - indent)
    result = black.format_str(_SEPARATOR.join(pieces), mode=mode)
    return [
        textwrap.indent((piece.strip("\n") + "\n").removesuffix(body), " " * indent)
        for piece in result.split(_SEPARATOR)
    ]
