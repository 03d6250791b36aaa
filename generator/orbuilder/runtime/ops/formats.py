# mypy: disable-error-code="import-untyped, import-not-found"
"""JSON and text format, through a back-end message that has the schema's names."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from .. import backend, limits
from ..binary import encoding
from ..binary.records import records_of
from ..errors import InvalidProtocolBufferException
from ..registry import ExtensionRegistry
from ..schema.layout import FORMAT_METHODS, Trait
from ..schema.values import STRING
from ..state import State, layout_of, parts
from . import parsing

M = TypeVar("M", bound=State)

_OPEN_ENDED = Trait.ANY | Trait.EXTENSIONS

# The converters, and our checks on their input, are imported on use: most programs
# need none of them.


def to_dict(message: State, style: tuple[bool, ...], types: Iterable[Any]) -> Any:
    """The JSON document. `style` has the options of `toDict`, in its order."""
    from google.protobuf import json_format

    if style[3]:
        raise NotImplementedError("native=True")
    options: dict[str, Any] = {
        "preserving_proto_field_name": style[0],
        "use_integers_for_enums": style[1],
        "always_print_fields_with_no_presence": style[2],
    }
    layout = layout_of(message)
    # For a string that is not UTF-8, protobuf would write the repr of its bytes.
    named = _named(_in_unicode(message))
    finder = _finder(named, types)
    try:
        document = json_format.MessageToDict(named, descriptor_pool=finder, **options)
    except (json_format.Error, backend.DecodeError, TypeError) as error:
        hint = "; pass its class in types=[...]" if "by type_url" in str(error) else ""
        raise ValueError(
            f"cannot write {layout.full_name} as JSON: {error}{hint}"
        ) from None
    # Otherwise the order of a map's keys would differ from run to run.
    return _sorted(document) if layout.traits & (Trait.MAP | _OPEN_ENDED) else document


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    return list(map(_sorted, value)) if isinstance(value, list) else value


def to_json(
    message: State, style: tuple[bool, ...], types: Iterable[Any], indent: int | None
) -> str:
    import json

    return json.dumps(to_dict(message, style, types), indent=indent, ensure_ascii=False)


def to_text(message: State, *, unknown_fields: bool) -> str:
    from google.protobuf import text_format

    named = _named(message)
    show = functools.partial(
        text_format.MessageToString,
        named,
        as_utf8=True,
        print_unknown_fields=unknown_fields,
    )
    try:
        return str(show(descriptor_pool=_finder(named)))
    except (backend.DecodeError, UnicodeDecodeError):
        # An Any holds corrupt bytes. With no type to look up, they print as bytes.
        return str(show(descriptor_pool=backend.new_pool()))


def from_json(
    cls: type[M], text: str | bytes, ignore_unknown: bool, types: Iterable[Any]
) -> M:
    from . import json_input

    _require_text(text)
    return _from_document(
        cls, lambda: json_input.load(_decoded(text)), ignore_unknown, types
    )


def from_dict(
    cls: type[M], document: Any, ignore_unknown: bool, types: Iterable[Any]
) -> M:
    return _from_document(cls, lambda: document, ignore_unknown, types)


def _from_document(
    cls: type[M], load: Callable[[], Any], ignore_unknown: bool, types: Iterable[Any]
) -> M:
    from google.protobuf import json_format

    from .json_input import Checker

    def read(named: backend.Raw, finder: Any) -> None:
        checker, descriptor = Checker(finder, ignore_unknown), type(named).DESCRIPTOR
        document = checker.message(load(), descriptor, descriptor.name)
        try:
            json_format.ParseDict(
                document, named, ignore_unknown, finder, limits.MAX_DEPTH + 1
            )
        except Exception as error:  # As in json_format.Parse: it raises many kinds.
            raise ValueError(error) from None

    return _parse(cls, read, types)


def from_text(cls: type[M], text: str | bytes, ignore_unknown: bool) -> M:
    from . import text_input

    def read(named: backend.Raw, finder: Any) -> None:
        text_input.parse(_decoded(text), named, finder, ignore_unknown)

    _require_text(text)
    return _parse(cls, read, ())


def _finder(named: backend.Raw, types: Iterable[Any] = ()) -> Any:
    from .any_types import TypeFinder

    return TypeFinder(type(named).DESCRIPTOR.file.pool, types)


def _prepare(
    message: State, open_ended: bool
) -> tuple[backend.Raw, ExtensionRegistry | None]:
    """An empty message with the schema's names, and the extensions it may meet."""
    layout = layout_of(message)
    if layout.traits & Trait.HIDDEN_METHOD:
        raise ValueError(
            f"{layout.full_name} has no JSON or text form: protobuf cannot convert a"
            f" message with a field named any of {', '.join(FORMAT_METHODS)}"
        )
    if not open_ended:
        return backend.class_for(layout.descriptor())(), None
    pool, registry = layout.file.widest_pool(message)
    return backend.class_for(pool.FindMessageTypeByName(layout.full_name))(), registry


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
    named, _ = _prepare(message, _names_types(message))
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


def _require_text(text: object) -> None:
    if not isinstance(text, (str, bytes)):
        raise TypeError(f"expected str or bytes, got {type(text).__qualname__}")


def _decoded(text: str | bytes) -> str:
    return (text if isinstance(text, str) else text.decode()).removeprefix("\ufeff")


def _parse(
    cls: type[M], read: Callable[[backend.Raw, Any], None], types: Iterable[Any]
) -> M:
    layout = layout_of(cls)
    named, registry = _prepare(layout.default, bool(layout.traits & _OPEN_ENDED))
    finder = _finder(named, types)
    try:
        read(named, finder)
        finder.sort_maps(named)
    except (ArithmeticError, ValueError, RecursionError, backend.EncodeError) as error:
        overflowed = RecursionError in map(type, (error, error.__cause__))
        deep = overflowed or "recursion depth" in str(error)
        cause = limits.TOO_DEEP if deep else str(error)
        if len(cause) > 900:  # It quotes a name or a value, which may be of any length.
            cause = f"{cause[:600]} ... {cause[-200:]}"
        raise InvalidProtocolBufferException(
            f"cannot parse {layout.full_name}: {cause}"
        ) from None
    return parsing.complete(parsing.parse(cls, backend.serialize(named), registry))
