# mypy: disable-error-code="import-untyped, import-not-found"
"""Text format, by `text_format` on a back-end message that has the schema's names."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping
from typing import Any

from google.protobuf import text_format

from ... import backend
from ...binary.records import without_unknown
from ...registry import ExtensionRegistry
from ...schema.layout import Layout
from ...state import State, layout_of
from ..copying import extensions_in
from ..veils import ANY
from .lookup import Lookup, without_keys
from .text_types import MARK, Types, can_expand
from .text_walk import Walk

_MARKED = re.compile(rf"^( *\w+){MARK}(?=[: ])", re.MULTILINE)


def write(message: State, data: bytes, unknown_fields: bool, redact: bool) -> str:
    """`data` is the message's encoding."""
    layout = layout_of(message)
    extended = layout.has_extensions and bool(
        extensions_in(message) or without_unknown(layout, data) is None
    )
    types: Any = Types(Lookup(message), layout.descriptor(), extended)
    show = functools.partial(
        text_format.MessageToString,
        types.root.cls.FromString(data),
        as_utf8=True,
        print_unknown_fields=unknown_fields,
        message_formatter=types.before_printing if types.root.holds_any else None,
    )
    try:
        text = str(show(descriptor_pool=types))
    except (backend.DecodeError, UnicodeDecodeError, TypeError):
        # An Any holds corrupt bytes. With no type to look up, they print as bytes.
        text = str(show(descriptor_pool=backend.new_pool()))
    met = [types.root, *types.found.values()]
    if any(each.is_marked for each in met):
        text = _MARKED.sub(r"\1", text)
    has_bytes_of_any = types.root.holds_any and 'value: "' in text
    if redact and (has_bytes_of_any or any(each.has_secrets for each in met)):
        return Walk(text, types, ignore_unknown=True).redacted()
    return text


def read(
    layout: Layout, text: str, ignore_unknown: bool
) -> tuple[bytes, ExtensionRegistry | None]:
    """The encoding, and the extensions that it may have."""
    lookup = Lookup(layout.default)
    types: Any = Types(
        lookup, layout.descriptor(), layout.has_extensions and "[" in text
    )
    walk, message = Walk(text, types, ignore_unknown), types.root.cls()
    try:
        # The walk notes the unknown fields that are faults.
        text_format.Parse(
            walk.text(), message, allow_unknown_field=True, descriptor_pool=types
        )
    except backend.EncodeError as error:  # An Any's content lacks a required field.
        raise ValueError(without_keys(str(error)).replace(MARK, "")) from None
    except (text_format.ParseError, ValueError) as error:
        raise ValueError(walk.complaint(error)) from None
    if walk.fault:
        raise ValueError(walk.complaint(None))
    if types.found:
        _sort_maps(message, types)
    return backend.serialize(message), lookup.registry


def _sort_maps(message: backend.Raw, types: Types, depth: int = 0) -> None:
    """Encode each parsed `Any` as `pack` does: the back end shuffles its maps."""
    if message.DESCRIPTOR.full_name == ANY:
        # Text can spell an Any as its two fields, with any content.
        url = message.type_url
        if can_expand(url, depth) and (content := types.content(url)):
            try:
                inner = content.cls.FromString(message.value)
            except (backend.DecodeError, UnicodeDecodeError):
                return
            _sort_maps(inner, types, depth + 1)
            message.value = backend.serialize(inner)
        return
    for field, value in message.ListFields():
        if isinstance(value, backend.GoogleMessage):
            _sort_maps(value, types, depth + 1)
        elif field.message_type is not None:
            for item in value.values() if isinstance(value, Mapping) else value:
                if isinstance(item, backend.GoogleMessage):
                    _sort_maps(item, types, depth + 1)
