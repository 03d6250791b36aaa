"""Shows a comment, which is Markdown, as HTML. It can neither run nor load anything."""

from __future__ import annotations

import functools
import re
from collections import Counter
from collections.abc import Iterable

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_inline import StateInline
from markupsafe import Markup, escape

_SUMMARY_LENGTH = 160
_ASIDE = re.compile(r"(?<!\S)\(--\s(?:(?!\(--).)*?--\) *", re.DOTALL)
"""Google's mark for a remark to a linter or a maintainer."""
_SIGNS = re.compile(r"_+|\b\*+\b|(?<=[^\w\s`])\*+(?=[^\w\s*])|(?<!\S)\*+(?=[/.])")
_NO_MARK = re.compile(r"# [a-z]|>(?! [A-Z*])")
_words = re.compile(r"\w+").findall
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)\.(?= )")
_NOTICE = re.compile(r"copyright|licen[cs]e|generated|do not edit", re.IGNORECASE)
_PICTURES = {chr(n): chr(0x2400 + n) for n in range(0x20) if chr(n) not in "\t\n"}


class _Markdown(MarkdownIt):
    normalizeLink = normalizeLinkText = staticmethod(str)  # type: ignore[assignment]

    def validateLink(self, url: str) -> bool:
        """Any other address would run a script, or lead nowhere on this site."""
        return url.lower().startswith(("http://", "https://", "mailto:"))


def _signs(state: StateInline, silent: bool) -> bool:
    """`__init__`, `a*b*c` and `shelves/*/books/*` are no emphasis."""
    if found := _SIGNS.match(state.src, state.pos, state.posMax):
        state.pending += "" if silent else found[0]
        state.pos = found.end()
    return bool(found)


def _no_mark(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """`# of tries` is no heading, and `>= 0` no quotation."""
    found = _NO_MARK.match(state.src, state.bMarks[start] + state.tShift[start])
    return bool(found) and paragraph(state, start, end, silent)


_markdown = _Markdown("gfm-like", {"html": False, "xhtmlOut": False})
_markdown.disable(["entity", "escape", "image", "reference", "strikethrough"])
_markdown.disable("newline")  # It strips the indentation of a paragraph's lines.
_markdown.inline.ruler.before("emphasis", "signs", _signs)
_markdown.block.ruler.before("table", "no_mark", _no_mark)
assert _markdown.linkify
_markdown.linkify.set({"fuzzy_link": False, "fuzzy_email": False})


@functools.lru_cache(maxsize=8192)
def _read(comment: str) -> tuple[Markup, str]:
    """As HTML, and the source of its first paragraph."""
    text = without_controls(_ASIDE.sub("", comment))
    tokens, first = _markdown.parse(text), ""
    for at, token in enumerate(tokens):
        if token.type.startswith("heading"):
            token.tag = "h4"  # Below all of the page's own.
        elif token.type == "list_item_open" and token.info:
            token.attrSet("value", token.info)  # 1, 2, 4 must not become 1, 2, 3.
        elif token.type == "paragraph_open":
            first = first or tokens[at + 1].content
            if "\n  " in tokens[at + 1].content:
                token.attrSet("class", "lines")  # Likely code, right after prose.
    html = _markdown.renderer.render(tokens, _markdown.options, {})
    # Markdown drops some text, such as the cells that a table's heading lacks.
    is_whole = Counter(_words(text)) <= Counter(_words(html))
    return Markup(html) if is_whole else Markup("<pre>%s</pre>") % text, first


def paragraphs(comment: str) -> Markup:
    return _read(comment)[0]


@functools.lru_cache(maxsize=8192)
def summary(comment: str) -> Markup:
    """The first sentence."""
    text = " ".join(_read(comment)[1].split())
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
