# mypy: disable-error-code="import-untyped, import-not-found"
"""JSON and text format, through a back-end message that has the schema's names."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from . import backend, limits, parsing
from .errors import InvalidProtocolBufferException
from .layout import FORMAT_METHODS, Layout, Trait
from .registry import ExtensionRegistry
from .values import STRING

if TYPE_CHECKING:
    from .message import Message

M = TypeVar("M", bound="Message")

_BYTES_REPR = re.compile(r""""b('|\\")""")

# protobuf's two format modules are imported on use: most programs need neither.


def to_json(message: Message, indent: int | None, proto_names: bool) -> str:
    from google.protobuf import json_format

    layout = message._layout
    options: dict[str, Any] = {
        "indent": indent,
        "preserving_proto_field_name": proto_names,
        # Otherwise the order of a map's keys would differ from run to run.
        "sort_keys": bool(layout.traits & (Trait.MAP | Trait.ANY | Trait.EXTENSIONS)),
        "descriptor_pool": layout.file.pool(),
        "ensure_ascii": False,
    }
    named = _named(message)
    try:
        text = str(json_format.MessageToJson(named, **options))
        # For a string that is not UTF-8, protobuf writes the repr of its bytes.
        if _BYTES_REPR.search(text):
            named = _named(_in_unicode(message))
            text = str(json_format.MessageToJson(named, **options))
        return text
    except (json_format.Error, backend.DecodeError, TypeError) as error:
        raise ValueError(f"cannot write {layout.full_name} as JSON: {error}") from None


def to_text(message: Message, *, unknown_fields: bool) -> str:
    from google.protobuf import text_format

    show = functools.partial(
        text_format.MessageToString,
        _named(message),
        as_utf8=True,
        print_unknown_fields=unknown_fields,
    )
    try:
        return str(show(descriptor_pool=message._layout.file.pool()))
    except (backend.DecodeError, UnicodeDecodeError):
        # An Any holds corrupt bytes. With no type to look up, they print as bytes.
        return str(show(descriptor_pool=backend.new_pool()))


def from_json(cls: type[M], text: str | bytes, ignore_unknown: bool) -> M:
    from google.protobuf import json_format

    def read(source: str, named: backend.Raw) -> None:
        # The back end would read `[]` or `""` as an object with no members.
        has_own_form = cls._layout.full_name.startswith("google.protobuf.")
        if not (has_own_form or source.lstrip().startswith("{")):
            raise ValueError("expected a JSON object")
        pool = cls._layout.file.pool()
        json_format.Parse(source, named, ignore_unknown, pool, limits.MAX_DEPTH + 1)

    return _parse(cls, text, read, json_format.Error)


def from_text(cls: type[M], text: str | bytes) -> M:
    from google.protobuf import text_format

    def read(source: str, named: backend.Raw) -> None:
        text_format.Parse(source, named, descriptor_pool=cls._layout.file.pool())

    return _parse(cls, text, read, text_format.Error)


def _prepare(layout: Layout) -> tuple[backend.Raw, ExtensionRegistry | None]:
    """An empty message with the schema's names, and the extensions it may meet."""
    if layout.traits & Trait.HIDDEN_METHOD:
        raise ValueError(
            f"{layout.full_name} has no JSON or text form: protobuf cannot convert a"
            f" message with a field named any of {', '.join(FORMAT_METHODS)}"
        )
    open_ended = layout.traits & (Trait.ANY | Trait.EXTENSIONS)
    registry = layout.file.load_pool() if open_ended else None
    return backend.class_for(layout.descriptor())(), registry


def _named(message: Message) -> backend.Raw:
    named, _ = _prepare(message._layout)
    # Through the class, because a field of the same name hides the method.
    merge = type(named).MergeFromString
    try:
        try:
            merge(named, message.toByteArray())
        except UnicodeDecodeError:
            # Pure Python cannot hold a string that is not UTF-8.
            named = type(named)()
            merge(named, _in_unicode(message).toByteArray())
    except (backend.DecodeError, UnicodeDecodeError) as error:
        # Too deep, or an unknown field has an extension's number but not its form.
        parsing.parse(type(message), message.toByteArray(), None)
        raise ValueError(f"cannot print {message._layout.full_name}: {error}") from None
    return named


def _in_unicode(message: Message) -> Message:
    """The message with each string as its getter gives it."""
    builder = message.toBuilder()
    for field in message._layout.present(message):
        if field.type is STRING:
            field.set_reflected(builder, field.reflect(message))
        for index, child in field.children(message):
            field.replace(builder, index, _in_unicode(child))
    repaired: Message = builder.buildPartial()
    return repaired


def _parse(
    cls: type[M],
    text: str | bytes,
    read: Callable[[str, backend.Raw], None],
    failure: type[Exception],
) -> M:
    if not isinstance(text, (str, bytes)):
        raise TypeError(f"expected str or bytes, got {type(text).__qualname__}")
    named, registry = _prepare(cls._layout)
    try:
        source = text if isinstance(text, str) else text.decode()
        read(source.removeprefix("\ufeff"), named)
    except (failure, ValueError, RecursionError) as error:
        cause = limits.TOO_DEEP if "recursion" in str(error).lower() else error
        raise InvalidProtocolBufferException(
            f"cannot parse {cls._layout.full_name}: {cause}"
        ) from None
    return parsing.complete(parsing.parse(cls, backend.serialize(named), registry))
