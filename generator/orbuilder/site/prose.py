"""Shows a comment as HTML in which it stays text, whatever it holds."""

from __future__ import annotations

import functools
import re

from markupsafe import Markup, escape

_SUMMARY_LENGTH = 160
_CODE = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")
_LAID_OUT = re.compile(r"^(\s|[-*+|] |\d+[.)] |```)|\S {3,}\S", re.MULTILINE)
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)\.(?= )")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")


@functools.lru_cache(maxsize=4096)
def paragraphs(comment: str) -> Markup:
    """Running text flows to the page's width. Lists and tables keep their lines."""
    blocks = filter(None, re.split(r"\n{2,}", comment))
    return Markup().join(
        Markup(
            '<p class="lines">{}</p>' if _LAID_OUT.search(b) else "<p>{}</p>"
        ).format(_with_code(b))
        for b in blocks
    )


@functools.lru_cache(maxsize=4096)
def summary(comment: str) -> Markup:
    """The first sentence."""
    text = " ".join(comment.partition("\n\n")[0].split())
    if end := _SENTENCE_END.search(text):
        text = text[: end.end()]
    if len(text) > _SUMMARY_LENGTH:
        text = text[:_SUMMARY_LENGTH].rsplit(" ", 1)[0] + "…"
    return _with_code(text)


def without_controls(page: str) -> str:
    """HTML has no way to hold them, so each becomes Unicode's picture of it."""
    return _CONTROL.sub(lambda found: chr(0x2400 + ord(found[0])), page)


def _with_code(text: str) -> Markup:
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(text))))
