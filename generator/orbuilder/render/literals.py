"""Writes a schema's text and bytes as Python literals, in black's style."""

import functools
import re
from collections.abc import Iterator

_BYTES = [
    chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\' else f"\\x{byte:02x}"
    for byte in range(256)
]
_BYTES_WIDTH = 76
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
def docstring(comment: str, declaration: str = "") -> str:
    """The comment and then the declaration, which stay text whatever they hold."""
    text = "\n\n".join(filter(None, [comment, declaration and f"`{declaration}`"]))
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


def nested(code: str) -> str:
    """One level deeper, but for its empty lines."""
    return _LINE_WITH_TEXT.sub("\n    ", "\n" + code)[1:]


def bytes_lines(data: bytes) -> Iterator[str]:
    """Literals that together spell `data`, each short enough for a line."""
    line = ""
    for byte in data:
        if len(line) >= _BYTES_WIDTH:
            yield f'b"{line}"'
            line = ""
        line += _BYTES[byte]
    yield f'b"{line}"'
