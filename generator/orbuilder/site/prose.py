"""Shows a comment as HTML in which it stays text, whatever it holds."""

from __future__ import annotations

import functools
import itertools
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup, escape

_SUMMARY_LENGTH = 160
_SHORT_LINE = 56
"""A line that had room for the next word within this width was broken on purpose."""
_DEEPEST_LIST = 4
_CODE = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")
_MARKER = re.compile(r" *(?:[-*+•]|\(?(?P<number>\d{1,3})[.)]) +(?=\S)")
_LAID_OUT = re.compile(r"^(\s{2}|\t|\||```)|\S {3,}\S")
_FENCE = re.compile(r"\s*```[a-z]*")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)\.(?= )")
_NOTICE = re.compile(r"copyright|licen[cs]e|generated|do not edit", re.IGNORECASE)
_PICTURES = {chr(n): chr(0x2400 + n) for n in range(0x20) if chr(n) not in "\t\n"}


class _Item(NamedTuple):
    number: str | None
    first: str
    """The line with the marker, without it."""
    rest: list[str]


@functools.lru_cache(maxsize=8192)
def paragraphs(comment: str) -> Markup:
    """Running text flows to the page's width. Lists and tables keep their form."""
    return Markup("".join(_blocks(comment.split("\n"), 0)))


def _blocks(lines: Sequence[str], depth: int) -> Iterator[str]:
    at = 0
    while at < len(lines):
        line = lines[at]
        if not line.strip():
            end = at + 1
        elif _FENCE.fullmatch(line):
            end = _end(lines, at, lambda each: each.strip() != "```")
            yield _preformatted(lines[at + 1 : end])
            end += 1
        elif _MARKER.match(line) and depth < _DEEPEST_LIST:
            items, end = _items(lines, at)
            yield _list(items, depth)
        elif _LAID_OUT.search(line):
            end = _end(lines, at, _is_laid_out)
            yield _preformatted(lines[at:end])
        else:
            end = _end(lines, at, _is_running)
            yield f"<p>{_with_code(_flowed(lines[at:end]))}</p>".replace("\n", "<br>\n")
        at = end


def _end(lines: Sequence[str], start: int, belongs: Callable[[str], object]) -> int:
    """Where the block that starts there ends."""
    after = range(start + 1, len(lines))
    return next((at for at in after if not belongs(lines[at])), len(lines))


def _is_laid_out(line: str) -> bool:
    return bool(_LAID_OUT.search(line)) and not _FENCE.fullmatch(line)


def _is_running(line: str) -> bool:
    return bool(line.strip()) and not (_MARKER.match(line) or _LAID_OUT.search(line))


def _preformatted(lines: Sequence[str]) -> str:
    text = textwrap.dedent("\n".join(lines))
    return f"<pre>{escape(text)}</pre>"


def _flowed(lines: Sequence[str]) -> str:
    """The lines joined, but for the breaks that their author meant."""
    ends = (" " if _runs_on(*pair) else "\n" for pair in itertools.pairwise(lines))
    joined = (line.strip() + end for line, end in zip(lines, ends, strict=False))
    return "".join(joined) + lines[-1].strip()


def _runs_on(line: str, following: str) -> bool:
    word = following.split()[0]
    if line.endswith((".", "!", "?")):
        return word.isalpha() and word.islower()
    is_full = len(line) + len(word) >= _SHORT_LINE
    return is_full and not line.endswith((":", ";", "{", "}"))


def _items(lines: Sequence[str], start: int) -> tuple[list[_Item], int]:
    """The items of the list that starts there, and where it ends."""
    items: list[_Item] = []
    margin = _indent(lines[start])
    for at in range(start, len(lines)):
        line, marker = lines[at], _MARKER.match(lines[at])
        if marker and _indent(line) <= margin:
            if items and (marker["number"] is None) != (items[0].number is None):
                return items, at
            items.append(_Item(marker["number"], line[marker.end() :], []))
        elif not line.strip() or _indent(line) > margin:
            items[-1].rest.append(line)
        elif lines[at - 1].strip() and _runs_on(lines[at - 1], line):
            items[-1].rest.append(line)
        else:
            return items, at
    return items, len(lines)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _list(items: Sequence[_Item], depth: int) -> str:
    tag, listed = "ul" if items[0].number is None else "ol", []
    for number, first, rest in items:
        lines = [first, *textwrap.dedent("\n".join(rest)).split("\n")]
        value = "" if number is None else f' value="{int(number)}"'
        listed.append(f"<li{value}>{''.join(_blocks(lines, depth + 1))}</li>")
    return f"<{tag}>{''.join(listed)}</{tag}>"


@functools.lru_cache(maxsize=4096)
def summary(comment: str) -> Markup:
    """The first sentence."""
    text = " ".join(comment.partition("\n\n")[0].split())
    if end := _SENTENCE_END.search(text):
        text = text[: end.end()]
    if len(text) > _SUMMARY_LENGTH:
        text = text[:_SUMMARY_LENGTH].rsplit(" ", 1)[0] + "…"
    return _with_code(text)


def first_description(comments: Iterable[str]) -> str:
    """The first that is not a licence or another such notice."""
    return next((each for each in comments if each and not _NOTICE.search(each)), "")


def without_controls(page: str) -> str:
    """HTML has no way to hold them, so each becomes Unicode's picture of it."""
    # Thirty searches for one character are many times quicker than one for any.
    for control in filter(page.__contains__, _PICTURES):
        page = page.replace(control, _PICTURES[control])
    return page


def _with_code(text: str) -> Markup:
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(text))))
