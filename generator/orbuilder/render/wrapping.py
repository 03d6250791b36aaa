"""Breaks the long statements that our templates write, exactly as black would.

black takes over a millisecond for each, and a large schema has tens of thousands. They
are made of names, calls, subscripts and unions. Any other is left to black.
"""

from __future__ import annotations

import re

_STEP = "    "
_NAME = r'(?:[\w.]+|"[\w./-]*")'
# A bracket follows a name and holds something, and nothing is chained to its end.
_EXPRESSION = rf"{_NAME}(?:[(\[=]{_NAME}|[)\]]*(?:, | \| ){_NAME})*[)\]]*"
_TARGET = r"return |[\w.]+(?:: [\w.]+)? = "


def _shape(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


_FUNCTION = _shape(rf"(def \w+\()([^()]+)\) -> ({_EXPRESSION}):")
_RESULT = _shape(rf"\) -> ({_EXPRESSION}):")
_PARAMETER = _shape(rf"(\w+: )({_EXPRESSION})( = [\w.]+)?,")
_ITEM = _shape(rf'((?:"[\w./-]*": |\w+ := )?{_EXPRESSION}),')
_VALUE = _shape(rf"({_TARGET})({_EXPRESSION})")
_BRACKETED = _shape(rf"(class |\w+: |)([\w.]+[(\[]{_EXPRESSION})(:?)")
_OPEN_CALL = _shape(r"(\w+ = )([\w.]+\()")
_IMPORT = _shape(r"(from [\w.]+ import )(\w+(?: as \w+)?)")
_OPENING = _shape(r"[(\[]")


class _Unusual(Exception):
    """The statement has a shape that is not known here."""


def wrapped(statement: str, width: int) -> str | None:
    """The statement with its long lines broken, or None if it needs black."""
    first, *rest = statement.splitlines()
    text = first.lstrip()
    indent = first[: -len(text)]
    room = width - len(indent)
    try:
        if rest:
            lines = _spread(text, [line[len(indent) :] for line in rest], room)
        else:
            lines = _statement(text, room)
    except _Unusual:
        return None
    return indent + f"\n{indent}".join(lines) + "\n"


def _statement(text: str, room: int) -> list[str]:
    if found := _FUNCTION.fullmatch(text):
        head, parameters, result = found.groups()
        end = _value(") -> ", result, ":", room)
        # black may then join the parameters again, unless a lone one got a comma.
        if ", " in parameters and any(line.endswith(",") for line in end):
            raise _Unusual
        return [head, *_indented(_parameters(parameters, room - len(_STEP))), *end]
    if found := _VALUE.fullmatch(text):
        return _value(found[1], found[2], "", room)
    if found := _IMPORT.fullmatch(text):
        return [f"{found[1]}(", f"{_STEP}{found[2]},", ")"]
    before, expression, after = _parts(_BRACKETED, text)
    lines = _at_bracket(before, expression, after, room)
    if before.endswith(": ") and len(lines[0]) > room:
        raise _Unusual
    return lines


def _spread(first: str, rest: list[str], room: int) -> list[str]:
    """A statement that has a line for each item in its brackets already."""
    *items, last = rest
    if len(first) > room:
        before, call = _parts(_OPEN_CALL, first)
        inner = _spread(call, rest, room - len(_STEP))
        enclosed = [f"{before}(", *_indented(inner), ")"]
        if max(map(len, enclosed)) <= room:
            return enclosed
    lines = [first]
    for line in items:
        text = line.lstrip()
        indent = line[: -len(text)]
        if len(line) <= room:
            lines.append(line)
        elif first.startswith("def "):
            lines += (indent + each for each in _parameter(text, room - len(indent)))
        else:
            (item,) = _parts(_ITEM, text)
            lines += (indent + each for each in _item(item, ",", room - len(indent)))
    if len(last) <= room:
        return [*lines, last]
    (result,) = _parts(_RESULT, last)
    return lines + _value(") -> ", result, ":", room)


def _parameters(text: str, room: int) -> list[str]:
    # black gives a function's only parameter a comma, but not a call's only argument.
    if len(text) <= room and len(_split(text, ", ")) > 1:
        return [text]
    return [
        line for each in _split(text, ", ") for line in _parameter(each + ",", room)
    ]


def _parameter(text: str, room: int) -> list[str]:
    if len(text) <= room:
        return [text]
    name, annotation, default = _parts(_PARAMETER, text)
    if len(_split(annotation, " | ")) > 1:
        return _in_parentheses(name, annotation, f"{default},", room)
    if default:
        raise _Unusual
    if not annotation.endswith("]"):
        return [text]
    return _at_bracket(name, annotation, ",", room)


def _value(before: str, value: str, after: str, room: int) -> list[str]:
    """What follows `=`, `return` or `->`, where parentheses may be added."""
    line = before + value + after
    if len(line) <= room:
        return [line]
    enclosed = _in_parentheses(before, value, after, room)
    fits = max(map(len, enclosed)) <= room
    is_annotated = ": " in before
    if len(_split(value, ", ")) > 1 or (is_annotated and len(enclosed[0]) > room):
        raise _Unusual
    if len(_split(value, " | ")) > 1:
        if value.endswith(")"):
            raise _Unusual
        return enclosed
    if value.endswith((")", "]")):
        opened = _at_bracket(before, value, after, room)
        if len(opened[0]) <= room:
            return opened
        if is_annotated and not fits:
            raise _Unusual
        return enclosed if fits else opened
    # Parentheses that cannot make one word fit are added only after an annotation.
    is_one_word = value.startswith('"') or "." not in value
    is_useless = is_one_word and len(_STEP + value) > room and not is_annotated
    return [line] if is_useless else enclosed


def _in_parentheses(before: str, inner: str, after: str, room: int) -> list[str]:
    return [f"{before}(", *_indented(_item(inner, "", room - len(_STEP))), f"){after}"]


def _at_bracket(before: str, expression: str, after: str, room: int) -> list[str]:
    """A call or a subscript, with what its brackets hold on lines of their own."""
    opening = _OPENING.search(expression)
    if opening is None or len(_split(expression, " | ")) > 1:
        raise _Unusual
    inner, room = expression[opening.end() : -1], room - len(_STEP)
    if len(inner) > room and len(items := _split(inner, ", ")) > 1:
        lines = [line for each in items for line in _item(each, ",", room)]
    else:
        lines = _item(inner, "", room)
    head = before + expression[: opening.end()]
    return [head, *_indented(lines), expression[-1] + after]


def _item(text: str, after: str, room: int) -> list[str]:
    """One expression inside brackets."""
    if len(text) + len(after) <= room:
        return [text + after]
    first, *others = _split(text, " | ")
    if others:
        *members, last = first, *(f"| {each}" for each in others)
        lines = [line for each in members for line in _member(each, "", room)]
        return lines + _member(last, after, room)
    return _member(text, after, room)


def _member(text: str, after: str, room: int) -> list[str]:
    if len(text) + len(after) <= room or not text.endswith((")", "]")):
        return [text + after]
    return _at_bracket("", text, after, room)


def _indented(lines: list[str]) -> list[str]:
    return [_STEP + line for line in lines]


def _parts(shape: re.Pattern[str], text: str) -> tuple[str, ...]:
    if found := shape.fullmatch(text):
        return found.groups("")
    raise _Unusual


def _split(text: str, separator: str) -> list[str]:
    """The parts between the separators that are not inside brackets."""
    parts = text.split(separator)
    if len(parts) == 1 or not _OPENING.search(text):
        return parts
    joined: list[str] = []
    depth = 0
    for part in parts:
        joined.append(joined.pop() + separator + part if depth else part)
        depth += part.count("(") + part.count("[") - part.count(")") - part.count("]")
    return joined
