"""Breaks a long header or call at its parentheses, exactly as black would.

Nearly all long lines are of this one shape, and black takes a millisecond for each.
"""

from __future__ import annotations

import re

_SHAPE = re.compile(
    r"""
    (?P<indent>\ *)
    (?P<head>(?:def\ |class\ |(?:return\ )?\w+\.|\w+\ =\ _\w+\.)\w+\()
    (?P<body>(?:[\w .,:|=/()\[\]]|"[\w.]+")+)
    (?P<tail>\)(?:\ ->\ [\w .,|\[\]]+)?:?)\n
    """,
    re.VERBOSE | re.ASCII,
)

_PARAMETER = re.compile(r"( +)(\w+): ([\w .,|\[\]]+ \| None) = ([\w.]+),", re.ASCII)


def wrapped(line: str, width: int) -> str | None:
    """The line in parts that fit, or None if it needs black."""
    if line.count("\n") > 1:
        return _header(line, width)
    match = _SHAPE.fullmatch(line)
    if match is None:
        return None
    indent, head, body, tail = match.groups()
    items = _items(body)
    inner = indent + "    "
    # black gives a function's only parameter a comma, but not a call's only argument.
    alone = len(items) == 1 and head.startswith("def ")
    if len(inner + body) <= width and not alone:
        middle = [inner + body]
    elif len(items) > 1 or alone:
        middle = [f"{inner}{item}," for item in items]
    else:
        return None
    lines = [indent + head, *middle, indent + tail]
    return "\n".join(lines) + "\n" if max(map(len, lines)) <= width else None


def _header(header: str, width: int) -> str | None:
    """A header that has a line for each parameter, with long unions in parentheses."""
    lines = []
    for line in header.splitlines():
        if len(line) > width and (match := _PARAMETER.fullmatch(line)):
            indent, name, union, default = match.groups()
            line = f"{indent}{name}: (\n{indent}    {union}\n{indent}) = {default},"
        lines += line.split("\n")
    return "\n".join(lines) + "\n" if max(map(len, lines)) <= width else None


def _items(body: str) -> list[str]:
    """The parts between the commas that are not inside brackets."""
    items: list[str] = []
    depth = 0
    for part in body.split(", "):
        items.append(f"{items.pop()}, {part}" if depth else part)
        depth += sum(map(part.count, "([")) - sum(map(part.count, ")]"))
    return items
