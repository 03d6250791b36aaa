"""JSON and text format.

Their modules are imported on first use, because most programs need none of them.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from ... import backend, limits
from ...binary import encoding
from ...errors import InvalidProtocolBufferException
from ...registry import ExtensionRegistry
from ...schema.layout import Layout
from ...schema.values import STRING, as_text, from_key
from ...state import State, layout_of, parts
from .. import parsing
from .lookup import Lookup, current

M = TypeVar("M", bound=State)
T = TypeVar("T")


def to_dict(message: State, style: tuple[bool, ...], types: Iterable[type]) -> Any:
    """The JSON document. `style` has the options of `toDict`, in its order."""
    layout, raw = layout_of(message), whole(message)
    token = current.set(Lookup(message, types))
    try:
        return _writer(layout, style)(raw)
    except (TypeError, ValueError, RecursionError, backend.DecodeError) as error:
        raise ValueError(
            f"cannot write {layout.full_name} as JSON: {_cause(error)}"
        ) from None
    finally:
        current.reset(token)


def to_json(
    message: State, style: tuple[bool, ...], types: Iterable[type], indent: int | None
) -> str:
    return _encoder(indent)(to_dict(message, style, types))


def from_dict(
    cls: type[M],
    document: object,
    ignore_unknown: bool,
    types: Iterable[type],
    is_text: bool = False,
) -> M:
    layout = layout_of(cls)
    token = current.set(lookup := Lookup(layout.default, types))
    lookup.is_json_text = is_text
    try:
        raw = _reader(layout, ignore_unknown)(document)
    except (ValueError, RecursionError) as error:
        raise _refusal(layout, error) from None
    finally:
        current.reset(token)
    message: M = _from_raw(layout, raw, lookup.registry)
    return parsing.complete(message)


def from_json(
    cls: type[M], text: str | bytes, ignore_unknown: bool, types: Iterable[type]
) -> M:
    try:
        document = _decoder()(_decoded(text))
    except (ArithmeticError, ValueError, RecursionError) as error:
        raise _refusal(layout_of(cls), error) from None
    return from_dict(cls, document, ignore_unknown, types, True)


def to_text(message: State, *, unknown_fields: bool, redact: bool = True) -> str:
    """Without its unknown fields it is for parsers, and so is never redacted."""
    from .text import write

    options = unknown_fields, unknown_fields and redact
    try:
        return _from_encoding(message, lambda data: write(message, data, *options))
    except (backend.DecodeError, UnicodeDecodeError) as error:
        # An unknown field has an extension's number but not its form.
        name = layout_of(message).full_name
        raise ValueError(f"cannot print {name}: {_cause(error)}") from None


def from_text(cls: type[M], source: str | bytes, ignore_unknown: bool) -> M:
    from .text import read

    layout = layout_of(cls)
    try:
        data, registry = read(layout, _decoded(source), ignore_unknown)
    except (ValueError, RecursionError) as error:
        raise _refusal(layout, error) from None
    return parsing.complete(parsing.parse(cls, data, registry))


def whole(message: State) -> backend.Raw:
    """The message in the raw schema, with each string as its getter gives it."""
    base, values = parts(message)
    return (
        _from_encoding(message, layout_of(message).raw.FromString) if values else base
    )


def _from_encoding(message: State, use: Callable[[bytes], T]) -> T:
    try:
        return use(encoding.to_bytes(message))
    except (backend.DecodeError, UnicodeDecodeError, TypeError):
        # The raw schema and pure Python cannot hold a string that is not UTF-8. upb
        # gives it as bytes, which cannot be sorted among a map's other keys.
        return use(encoding.to_bytes(_in_unicode(message)))


def _in_unicode(message: State) -> State:
    layout = layout_of(message)
    builder = layout.builder(message)
    for field in layout.present(message):
        if field.is_parsed(message):
            continue
        for index, child in field.children(message):
            field.replace(builder, index, _in_unicode(child))
        if field.type is STRING:
            value = field.public(builder)
            field.reset(field.clear(builder), value)
        if field.key_type is STRING:
            entries = field.public(builder)
            readable = {as_text(from_key(key)): entries[key] for key in entries}
            if len(readable) < len(entries):
                raise field.misuse(
                    "has keys that differ only in bytes that are not UTF-8"
                )
            field.reset(field.clear(builder), readable)
    result: State = builder.buildPartial()
    return result


def _from_raw(
    layout: Layout, raw: backend.Raw, registry: ExtensionRegistry | None
) -> Any:
    """Our message. There is a registry if it holds extensions."""
    # Pure Python shares large bytes as it is, and is very slow to measure nested maps.
    size = len(raw.SerializePartialToString()) if backend.NATIVE else 0
    if registry is None and size < limits.large_size:
        return layout.wrap(raw)
    return parsing.parse(layout.message, backend.serialize(raw), registry)


@functools.cache
def _writer(layout: Layout, style: tuple[bool, ...]) -> Callable[[backend.Raw], Any]:
    from .json_writing import Style, writer

    return writer(layout.descriptor(), layout.raw.DESCRIPTOR, Style(*style))


@functools.cache
def _reader(layout: Layout, ignore_unknown: bool) -> Callable[[object], backend.Raw]:
    from .json_reading import Table

    return Table(layout.descriptor(), layout.raw.DESCRIPTOR, ignore_unknown).document


@functools.cache
def _encoder(indent: int | None) -> Callable[[object], str]:
    from json import JSONEncoder

    return JSONEncoder(indent=indent, ensure_ascii=False, check_circular=False).encode


@functools.cache
def _decoder() -> Callable[[str], object]:
    from .json_scalars import load

    return load


def _decoded(text: str | bytes) -> str:
    if not isinstance(text, (str, bytes)):
        raise TypeError(f"expected str or bytes, got {type(text).__qualname__}")
    return (text if isinstance(text, str) else text.decode()).removeprefix("\ufeff")


def _refusal(layout: Layout, error: Exception) -> InvalidProtocolBufferException:
    return InvalidProtocolBufferException(
        f"cannot parse {layout.full_name}: {_cause(error)}"
    )


def _cause(error: Exception) -> str:
    cause = limits.TOO_DEEP if isinstance(error, RecursionError) else str(error)
    # It may quote a name or a value of any length.
    return cause if len(cause) <= 900 else f"{cause[:600]} ... {cause[-200:]}"
