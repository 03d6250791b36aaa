"""Writes a schema's text and bytes as Python literals, in black's style."""

import functools
import re
import textwrap
from collections.abc import Iterator

_BYTES = [
    chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\' else f"\\x{byte:02x}"
    for byte in range(256)
]
_SHORT_BYTES = [
    r"\n" if byte == 10 else f"\\{byte:o}" if byte < 32 or byte == 34 else spelled
    for byte, spelled in enumerate(_BYTES)
]
"""With octal escapes, which a digit must not follow."""
_BYTES_WIDTH = 76
_DECLARATION = re.compile(
    rb"(?=[\x12\x1a\x22\x2a\x32\x3a][\x80-\xff]{0,3}[^\x80-\xff]\n[^\x80-\xff][A-Z_a-z])"
)
"""Where a descriptor has a record that opens with a name, as a field's does."""
WIDTH = 88
_QUOTE = '"""'
_LINE_WITH_TEXT = re.compile(r"\n(?=[^\S\n]*\S)")
_QUOTES = re.compile(r'"(?="")|(?<=")"(?=")|(?<="")"')
"""Each quote in a run of three or more."""


def _escaped(text: str) -> str:
    """One line, with nothing left that Python or an editor would not show as it is."""
    text = text.replace("\\", "\\\\")
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def string(text: str) -> str:
    return (
        '"'
        + _escaped(text)
        .replace('"', "\\x22")
        .encode("ascii", "backslashreplace")
        .decode()
        + '"'
    )


@functools.lru_cache(maxsize=4096)
def docstring(comment: str, declaration: str = "", below: str = "") -> str:
    """These paragraphs, which stay text whatever they hold."""
    parts = comment, declaration and f"`{declaration}`", below
    text = "\n\n".join(filter(None, parts))
    text = "\n".join(map(_escaped, text.split("\n")))
    if '"""' in text:
        text = _QUOTES.sub(r'\\"', text)
    # mypy takes such a line for its options, even inside a string.
    lines = f"\n{text}".replace("\n# mypy: ", "\n\\x23 mypy: ").split("\n")[1:]
    # black would pad a leading quote, and strip a leading space.
    if lines[0].startswith(('"', " ")):
        lines[0] = f"\\x{ord(lines[0][0]):02x}{lines[0][1:]}"
    if len(lines) == 1 and not comment:
        return f'"""{lines[0]}"""'
    return '"""' + "\n".join(lines) + '\n"""'


def fitted(
    summary: str,
    comment: str,
    declaration: str,
    indent: int,
    depth: int,
    below: str = "",
) -> str:
    """The docstring of those parts that are given, for a body at that indent.

    `depth` says how many times `nested` will indent it further.
    Our own lines are broken to fit. The comment's stay as their author broke them.
    """
    room = WIDTH - indent - 4 * depth
    if len(summary) > (width := room - 2 * len(_QUOTE)):
        summary = "\n".join(_broken(line, width) for line in summary.split("\n"))
    if not (comment or declaration or "\n" in summary):
        return _QUOTE + summary + _QUOTE
    above = "\n\n".join(filter(None, [summary, comment]))
    declaration = _broken(declaration, (room if above else width) - len("``"))
    text = docstring(above, declaration, below)
    return _LINE_WITH_TEXT.sub("\n" + " " * indent, text)


def _broken(line: str, width: int) -> str:
    # The spaces in a quoted default are part of its value.
    if len(line) <= width or '"' in line:
        return line
    return textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False)


def nested(code: str) -> str:
    """One level deeper, but for its empty lines."""
    return _LINE_WITH_TEXT.sub("\n    ", "\n" + code)[1:]


def descriptor_lines(descriptor: bytes) -> Iterator[str]:
    """Each declaration starts a line, so that a new one leaves the others' lines."""
    parts = filter(None, _DECLARATION.split(descriptor))
    lines = [line for part in parts for line in _bytes_lines(part)]
    # black would set literals that fit on one line side by side.
    fits = len(" ".join(lines)) <= WIDTH - len("    ,")
    return _bytes_lines(descriptor) if fits else iter(lines)


def _bytes_lines(data: bytes) -> Iterator[str]:
    """Literals that together spell `data`, each short enough for a line."""
    line = ""
    for byte, following in zip(data, data[1:] + b" ", strict=False):
        if len(line) >= _BYTES_WIDTH:
            yield f'b"{line}"'
            line = ""
        line += (_BYTES if 48 <= following <= 57 else _SHORT_BYTES)[byte]
    yield f'b"{line}"'
