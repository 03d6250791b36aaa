# mypy: disable-error-code="import-untyped, import-not-found"
"""JSON and text format, through a back-end message that has the schema's names."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, TypeVar

from .. import backend, limits
from ..binary import encoding
from ..binary.records import records_of
from ..errors import InvalidProtocolBufferException
from ..registry import ExtensionRegistry
from ..schema.layout import FORMAT_METHODS, Layout, Trait
from ..schema.values import STRING
from ..state import State, layout_of, parts
from . import parsing

M = TypeVar("M", bound=State)

_OPEN_ENDED = Trait.ANY | Trait.EXTENSIONS

# protobuf's two format modules are imported on use: most programs need neither.


def to_json(message: State, indent: int | None, proto_names: bool) -> str:
    from google.protobuf import json_format

    layout = layout_of(message)
    options: dict[str, Any] = {
        "indent": indent,
        "preserving_proto_field_name": proto_names,
        # Otherwise the order of a map's keys would differ from run to run.
        "sort_keys": bool(layout.traits & (Trait.MAP | Trait.ANY | Trait.EXTENSIONS)),
        "descriptor_pool": layout.file.pool(),
        "ensure_ascii": False,
    }
    # For a string that is not UTF-8, protobuf would write the repr of its bytes.
    named = _named(_in_unicode(message))
    try:
        return str(json_format.MessageToJson(named, **options))
    except (json_format.Error, backend.DecodeError, TypeError) as error:
        raise ValueError(f"cannot write {layout.full_name} as JSON: {error}") from None


def to_text(message: State, *, unknown_fields: bool) -> str:
    from google.protobuf import text_format

    show = functools.partial(
        text_format.MessageToString,
        _named(message),
        as_utf8=True,
        print_unknown_fields=unknown_fields,
    )
    try:
        return str(show(descriptor_pool=layout_of(message).file.pool()))
    except (backend.DecodeError, UnicodeDecodeError):
        # An Any holds corrupt bytes. With no type to look up, they print as bytes.
        return str(show(descriptor_pool=backend.new_pool()))


def from_json(cls: type[M], text: str | bytes, ignore_unknown: bool) -> M:
    from google.protobuf import json_format

    def read(source: str, named: backend.Raw) -> None:
        # The back end would read `[]` or `""` as an object with no members.
        has_own_form = layout_of(cls).full_name.startswith("google.protobuf.")
        if not (has_own_form or source.lstrip().startswith("{")):
            raise ValueError("expected a JSON object")
        pool = layout_of(cls).file.pool()
        json_format.Parse(source, named, ignore_unknown, pool, limits.MAX_DEPTH + 1)

    return _parse(cls, text, read, json_format.Error)


def from_text(cls: type[M], text: str | bytes) -> M:
    from google.protobuf import text_format

    def read(source: str, named: backend.Raw) -> None:
        text_format.Parse(source, named, descriptor_pool=layout_of(cls).file.pool())

    return _parse(cls, text, read, text_format.Error)


def _prepare(
    layout: Layout, open_ended: bool
) -> tuple[backend.Raw, ExtensionRegistry | None]:
    """An empty message with the schema's names, and the extensions it may meet."""
    if layout.traits & Trait.HIDDEN_METHOD:
        raise ValueError(
            f"{layout.full_name} has no JSON or text form: protobuf cannot convert a"
            f" message with a field named any of {', '.join(FORMAT_METHODS)}"
        )
    registry = layout.file.load_pool() if open_ended else None
    return backend.class_for(layout.descriptor())(), registry


def _names_types(message: State) -> bool:
    """Whether printing it looks up a type or an extension, in any module."""
    layout = layout_of(message)
    if not layout.traits & _OPEN_ENDED:
        return False
    fields = layout.present(message)
    if layout.extendable:
        if records_of(message) or any(field.extension for field in fields):
            return True
    elif layout.full_name == "google.protobuf.Any":
        return bool(fields)
    return any(_names_types(child) for f in fields for _, child in f.children(message))


def _named(message: State) -> backend.Raw:
    named, _ = _prepare(layout_of(message), _names_types(message))
    data = encoding.encode_checked(message).join()
    # Through the class, because a field of the same name hides the method.
    merge = type(named).MergeFromString
    try:
        try:
            merge(named, data)
        except UnicodeDecodeError:
            # Pure Python cannot hold a string that is not UTF-8.
            named = type(named)()
            merge(named, encoding.encode(_in_unicode(message)).join())
    except (backend.DecodeError, UnicodeDecodeError) as error:
        # Too deep, or an unknown field has an extension's number but not its form.
        parsing.parse(type(message), data, None)
        raise ValueError(
            f"cannot print {layout_of(message).full_name}: {error}"
        ) from None
    return named


def _in_unicode(message: State) -> State:
    """The message with each string as its getter gives it."""
    builder = layout_of(message).builder(message)
    for field in layout_of(message).present(message) if parts(message)[1] else ():
        if field.type is STRING and not field.is_parsed(message):
            field.set_reflected(builder, field.reflect(message))
        for index, child in () if field.is_parsed(message) else field.children(message):
            if (repaired := _in_unicode(child)) is not child:
                field.replace(builder, index, repaired)
    result: State = builder.buildPartial()
    return result


def _parse(
    cls: type[M],
    text: str | bytes,
    read: Callable[[str, backend.Raw], None],
    failure: type[Exception],
) -> M:
    if not isinstance(text, (str, bytes)):
        raise TypeError(f"expected str or bytes, got {type(text).__qualname__}")
    named, registry = _prepare(
        layout_of(cls), bool(layout_of(cls).traits & _OPEN_ENDED)
    )
    try:
        source = text if isinstance(text, str) else text.decode()
        read(source.removeprefix("\ufeff"), named)
    except (failure, ValueError, RecursionError) as error:
        cause = limits.TOO_DEEP if "recursion" in str(error).lower() else error
        raise InvalidProtocolBufferException(
            f"cannot parse {layout_of(cls).full_name}: {cause}"
        ) from None
    return parsing.complete(parsing.parse(cls, backend.serialize(named), registry))
