"""Messages and builders as text for people, which reads only what it shows.

On one line, a nested message has no class name, as in `shape=(dim=[(dim_value=3)])`.
`depth` counts the levels of messages whose fields are still to be shown.
"""

from __future__ import annotations

import enum
import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Final

from ..binary.records import records_of
from ..schema.enums import Unrecognized
from ..schema.layout import REDACTED, Field
from ..state import State, layout_of
from ..wire import LENGTH
from . import veils

UNKNOWN: Final = "<unknown>"
"""What stands for the name of the fields that a schema does not declare."""

_CHARACTERS: Final = 80
_BYTES: Final = 24
"""A longer string is cut. Longer bytes, unless short text, are given by size."""

_REPR: Final = 480
_WIDTH: Final = 120
_SCREEN: Final = 60
_ROWS: Final = 20
_BLOCK: Final = 16_384

_INVISIBLE: Final = "[\u034f\u115f\u1160\ufe00-\ufe0f\U000e0100-\U000e01ef]"
"""The joiner, fillers and variation selectors, which `repr` takes for printable."""

_DETAIL: Final = (8, 8), (8, 4), (4, 4), (3, 4), (2, 4), (1, 4)
"""Depths and numbers of items. The first with which the text fits is taken."""


def summary(source: State) -> str:
    """The `repr`, which gives up on nested messages before it drops a value."""
    name, text = type(source).__qualname__, ""
    for depth, items in _DETAIL:
        text, fits = _joined(_message(source, depth, items), _REPR)
        if fits:
            return name + text
    return f"{name}{text}...)"


def screenful(source: State) -> str:
    """The deepest outline that fits on a screen."""
    for depth, items in (8, 10), *_DETAIL[:-1]:
        lines = list(itertools.islice(outline(source, depth, items), _SCREEN + 1))
        if len(lines) <= _SCREEN:
            return "\n".join(lines)
    return "\n".join(outline(source, 1, 4))


def listing(items: Any) -> str:
    """A list or a map that fits on a screen: a line for each of its first items."""
    is_map, first = isinstance(items, Mapping), itertools.islice(items, _ROWS)
    rows = [f"{brief(k)}: {_row(items[k])}" if is_map else _row(k) for k in first]
    if len(items) > _ROWS:
        rows.append(f"... {len(items) - _ROWS:,} more")
    comma = ", " if len(", ".join(rows)) < _WIDTH else ",\n "
    return ("{%s}" if is_map else "[%s]") % comma.join(rows)


def _row(value: object) -> str:
    return repr(value) if isinstance(value, (str, State)) else brief(value)


def outline(source: State, depth: int, items: int) -> Iterator[str]:
    yield type(source).__qualname__
    if depth:
        yield from _lines(source, depth, items, "  ")


def _lines(source: State, depth: int, items: int, indent: str) -> Iterator[str]:
    for field in layout_of(source).present(source):
        plain, holder = field.located(source)
        yield from _field_lines(plain, holder, depth - 1, items, indent)
    if unknown := _unknown(source, items):
        yield f"{indent}{UNKNOWN}: {unknown}"


def _field_lines(
    field: Any, source: State, depth: int, items: int, indent: str
) -> Iterator[str]:
    """One line if the field fits on it, and else at least one for each item."""
    pieces = _field(field, source, depth, items)
    if field.redacted or is_list_of_numbers(field) or veils.is_content(field):
        text, fits = "".join(pieces), True
    else:
        text, fits = _joined(pieces, _WIDTH - len(indent + field.name))
    if fits:
        yield f"{indent}{field.name}: {text}"
        return
    for index, stored in _first(field, source, items):
        label = indent + field.name + f"[{brief(index)}]" * field.repeated
        text, fits = _joined(_value(field, stored, depth, items), _WIDTH - len(label))
        if fits or not depth or field.type.layout is None:
            yield f"{label}: {''.join(_value(field, stored, depth, items))}"
        else:
            yield f"{label}:"
            yield from _lines(stored, depth, items, indent + "  ")
    if field.repeated and field.count(source) > items:
        yield f"{indent}... {field.count(source) - items:,} more in {field.name}"


def _joined(pieces: Iterable[str], room: int) -> tuple[str, bool]:
    """As many as fit, and whether that is all of them. The rest are never made."""
    text = ""
    for piece in pieces:
        if len(text) + len(piece) > room:
            return text, False
        text += piece
    return text, True


def _message(source: State, depth: int, items: int) -> Iterator[str]:
    yield "("
    comma = ""
    for field in layout_of(source).present(source):
        yield f"{comma}{field.name}="
        plain, holder = field.located(source)
        yield from _field(plain, holder, depth - 1, items)
        comma = ", "
    if unknown := _unknown(source, items):
        yield f"{comma}{UNKNOWN}={unknown}"
    yield ")"


def _field(field: Any, source: State, depth: int, items: int) -> Iterator[str]:
    if veil := _veil(field, source):
        yield veil
        return
    if not field.repeated:
        yield from _value(field, field.stored(source), depth, items)
        return
    count, is_map = field.count(source), field.key_type is not None
    if field.type.layout is not None and not depth:
        yield f"<{count:,} {field.type.layout.message.__qualname__}>"
        return
    yield "{" if is_map else "["
    comma = ""
    for index, stored in _first(field, source, items):
        yield f"{comma}{brief(index)}: " if is_map else comma
        yield from _value(field, stored, depth, items)
        comma = ", "
    if count > items:
        yield f"{comma}... {count - items:,} more"
    yield "}" if is_map else "]"


def _veil(field: Field, source: State) -> str | None:
    if field.redacted:
        return REDACTED
    # To look up a type imports modules, which is not worth it for a size.
    if veils.is_content(field) and not _is_large(field.stored(source)):
        return veils.over_content(field, source)
    return None


def _first(field: Any, source: State, items: int) -> Iterable[tuple[Any, Any]]:
    """The first stored values, each with its index or key."""
    if not field.repeated:
        return [(0, field.stored(source))]
    stored = field.frozen(source)
    indexes = range(len(stored)) if field.key_type is None else stored
    return ((index, stored[index]) for index in itertools.islice(indexes, items))


def _value(field: Field, stored: Any, depth: int, items: int) -> Iterable[str]:
    if field.type.layout is None:
        return [brief(public(field, stored))]
    if not depth:
        return [f"<{field.type.layout.message.__qualname__}>"]
    return _message(stored, depth, items)


def _unknown(source: State, items: int) -> str:
    numbers = sorted({record[0] for record in records_of(source)})
    shown = [*map(str, numbers[:items])] + ["..."] * (len(numbers) > items)
    return f"<numbers {', '.join(shown)}>" if numbers else ""


def is_list_of_numbers(field: Field) -> bool:
    is_number = field.type.layout is None and field.type.wire_type != LENGTH
    return is_number and field.repeated and field.key_type is None


def public(field: Field, stored: Any) -> Any:
    """What a getter gives, but large bytes uncopied, and any enum value's number."""
    kind = field.type
    if isinstance(stored, memoryview):
        return memoryview(stored)
    value = stored if stored is None or kind.read is None else kind.read(stored)
    return stored if isinstance(value, Unrecognized) else value


def picklable(value: object) -> object:
    """What `public` gave, with a copy in place of a view."""
    return bytes(value) if isinstance(value, memoryview) else value


def brief(value: object) -> str:
    """A short form of what a getter gives."""
    if isinstance(value, (bytes, memoryview)):
        return f"<{len(value):,} bytes>" if _is_large(value) else repr(bytes(value))
    if isinstance(value, str) and len(value) > _CHARACTERS:
        value = f"{value[: _CHARACTERS // 2]}...{value[3 - _CHARACTERS // 2 :]}"
    if isinstance(value, enum.Enum):
        return str(value.value) if isinstance(value, Unrecognized) else value.name
    return repr(value)


def contrasted(old: Any, new: Any) -> list[str]:
    """Short forms of two values that differ, which show where they do."""
    sides = [brief(old), brief(new)]
    if all(isinstance(each, str) for each in (old, new)):
        at = _common_length(old, new)
        is_long = max(len(old), len(new)) > _CHARACTERS
        start = max(at - _CHARACTERS // 2, 0) if is_long else 0
        spell = ascii if _look_alike(_seen_at(old, at), _seen_at(new, at)) else repr
        return [spell(_excerpt(each, start)) for each in (old, new)]
    is_unknown = hasattr(old, "toByteArray") and not hasattr(old, "_layout")
    if sides[0] == sides[1] and is_unknown:
        encodings = contrasted(old.toByteArray(), new.toByteArray())
        return [" ".join(pair) for pair in zip(sides, encodings, strict=True)]
    if all(isinstance(each, (bytes, memoryview)) for each in (old, new)):
        if _is_large(old) or _is_large(new):
            at = _first_mismatch(old, new)
            return [
                f"<{len(b):,} bytes, at {at}: {b[at : at + 8].hex() or 'the end'}>"
                for b in (old, new)
            ]
    return sides


def _is_large(value: bytes | memoryview) -> bool:
    if len(value) <= _BYTES:
        return False
    return len(value) > _CHARACTERS or not all(32 <= byte < 127 for byte in value)


def _seen_at(text: str, at: int) -> str:
    """The few characters that a reader sees there, however they are spelt."""
    composed = unicodedata.normalize("NFKC", text[max(at - 4, 0) : at + _CHARACTERS])
    return re.sub(_INVISIBLE, "", composed)[: _CHARACTERS // 4]


def _look_alike(old: str, new: str) -> bool:
    """They differ at most as Latin and Cyrillic `a` do."""
    changes = [(a, b) for a, b in zip(old, new, strict=False) if a != b]
    return len(old) == len(new) and all(
        not (a + b).isascii() and _script(a) != _script(b) for a, b in changes
    )


def _script(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0]


def _excerpt(text: str, start: int) -> str:
    stop = start + _CHARACTERS
    return "..." * (start > 0) + text[start:stop] + "..." * (stop < len(text))


def _common_length(old: str | bytes, new: str | bytes) -> int:
    shorter = min(len(old), len(new))
    return next((at for at in range(shorter) if old[at] != new[at]), shorter)


def _first_mismatch(old: Any, new: Any) -> int:
    for at in range(0, len(old), _BLOCK):
        blocks = [bytes(each[at : at + _BLOCK]) for each in (old, new)]
        if blocks[0] != blocks[1]:
            return at + _common_length(*blocks)
    return len(old)
