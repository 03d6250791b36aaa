"""Runs black, on as little as it can.

black formats about 2,000 lines a second, and a module has tens of thousands. Our
templates write its style already, except that they do not break long lines. So it
is given only the statements that overflow, and that `wrapping` cannot break.
"""

from __future__ import annotations

import functools
import textwrap
from collections import defaultdict
from collections.abc import Iterator

from ..errors import InputError
from .wrapping import wrapped

_WIDTH = 88
_SEPARATOR = "# next\n"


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
    statements = list(_statements(source))
    by_indent: dict[int, dict[str, None]] = defaultdict(dict)
    formatted: dict[str, str] = {}
    for statement in (statement for statement, overflows in statements if overflows):
        if lines := wrapped(statement, _WIDTH):
            formatted[statement] = lines
        else:
            by_indent[len(statement) - len(statement.lstrip())][statement] = None
    for indent, batch in by_indent.items():
        formatted |= zip(batch, _format_batch(tuple(batch), indent), strict=True)
    return "".join(formatted.get(statement, statement) for statement, _ in statements)


def _statements(source: str) -> Iterator[tuple[str, bool]]:
    """Each statement or header of a block, and whether black must break it."""
    held: list[str] = []
    closer = ""
    for line in source.removesuffix("\n").split("\n"):
        if closer and closer not in line:
            held.append(line + "\n")
            continue
        text = line.strip()
        held.append(line + "\n")
        if not closer and text.startswith('"""'):
            closer = "" if text.count('"""') > 1 else '"""'
        elif not closer and text.endswith(("(", "[", "{")):
            closer = ")]}"["([{".index(text[-1])]
        elif closer and line.startswith(held[0][: -len(held[0].lstrip())] + closer):
            closer = ""
        if not closer:
            is_code = not held[0].lstrip().startswith(('"""', "#"))
            yield "".join(held), is_code and max(map(len, held)) > _WIDTH + 1
            held = []


@functools.lru_cache(maxsize=64)
def _format_batch(statements: tuple[str, ...], indent: int) -> list[str]:
    import black

    # Dedented, and with a narrower line to match, so that no enclosing block is needed.
    body = "    pass\n"
    pieces = [
        textwrap.dedent(s) + (body if s.endswith(":\n") else "") for s in statements
    ]
    mode = black.Mode(line_length=_WIDTH - indent)
    result = black.format_str(_SEPARATOR.join(pieces), mode=mode)
    return [
        textwrap.indent((piece.strip("\n") + "\n").removesuffix(body), " " * indent)
        for piece in result.split(_SEPARATOR)
    ]
