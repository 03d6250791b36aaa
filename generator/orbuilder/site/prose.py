"""Shows a comment, which is Markdown, as HTML. It can neither run nor load anything."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterable

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape

_SUMMARY_LENGTH = 160
_DEEPEST = 16
_ASIDE = re.compile(r"(?<!\S)\(--\s(?:(?!\(--).)*?--\) *", re.DOTALL)
"""Google's mark for a remark to a linter or a maintainer."""
_SIGNS = re.compile(r"_+|(?<=\w)\*+(?=\w)|(?<=[^\w\s`])\*+(?=[^\w\s*])")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)\.(?= )")
_NOTICE = re.compile(r"copyright|licen[cs]e|generated|do not edit", re.IGNORECASE)
_PICTURES = {chr(n): chr(0x2400 + n) for n in range(0x20) if chr(n) not in "\t\n"}


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Any other address would run a script, or lead nowhere on this site."""
        return url.lower().startswith(("http://", "https://", "mailto:"))


def _signs(state: StateInline, silent: bool) -> bool:
    """`__init__`, `a*b*c` and `shelves/*/books/*` are no emphasis."""
    if found := _SIGNS.match(state.src, state.pos, state.posMax):
        state.pending += "" if silent else found[0]
        state.pos = found.end()
    return bool(found)


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The library would drop what is nested more deeply."""
    return state.level > _DEEPEST and paragraph(state, start, end, silent)


_markdown = _Markdown("gfm-like", {"html": False, "xhtmlOut": False})
_markdown.disable(["entity", "escape", "image", "strikethrough"])
_markdown.inline.ruler.before("emphasis", "signs", _signs)
_markdown.block.ruler.before("table", "too_deep", _too_deep)
assert _markdown.linkify
_markdown.linkify.set({"fuzzy_link": False, "fuzzy_email": False})


@functools.lru_cache(maxsize=8192)
def _parse(comment: str) -> list[Token]:
    tokens = _markdown.parse(without_controls(_ASIDE.sub("", comment)))
    for at, token in enumerate(tokens):
        if token.type.startswith("heading"):
            token.tag = "h4"  # Below all of the page's own.
        elif token.type == "paragraph_open" and "\n  " in tokens[at + 1].content:
            token.attrSet("class", "lines")  # Likely code, with no blank line above.
    return tokens


@functools.lru_cache(maxsize=8192)
def paragraphs(comment: str) -> Markup:
    return Markup(_markdown.renderer.render(_parse(comment), _markdown.options, {}))


@functools.lru_cache(maxsize=8192)
def summary(comment: str) -> Markup:
    """The first sentence."""
    pairs = itertools.pairwise(_parse(comment))
    text = next((b.content for a, b in pairs if a.type == "paragraph_open"), "")
    text = " ".join(text.split())
    if end := _SENTENCE_END.search(text):
        text = text[: end.end()]
    if len(text) > _SUMMARY_LENGTH:
        text = text[:_SUMMARY_LENGTH].rsplit(" ", 1)[0] + "…"
    return Markup(_markdown.renderInline(text))


def with_code(line: str) -> Markup:
    """For a line of our own, which has no other marks. Each accessor has one."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(line))))


def first_description(comments: Iterable[str]) -> str:
    """The first that is not a licence or another such notice."""
    return next((c for c in comments if not _NOTICE.search(c) and summary(c)), "")


def without_controls(page: str) -> str:
    """HTML has no way to hold them, so each becomes Unicode's picture of it."""
    # Thirty searches for one character are many times quicker than one for any.
    for control in filter(page.__contains__, _PICTURES):
        page = page.replace(control, _PICTURES[control])
    return page
