"""The classes that `text_format` works on.

It calls methods of a message that a field of the same name would hide. So a type that
can hold such a field is stood in for by a copy, in which the field's name has a mark.
"""

from __future__ import annotations

import functools
from typing import Any, Final, NamedTuple

from ... import backend
from ...schema.files import scopes
from ..veils import fields_within, is_secret
from .lookup import ANY, Lookup, class_of

MARK: Final = "__hides_a_method"
_METHODS: Final = frozenset([*dir(backend.GoogleMessage), "Extensions"])


class TextType(NamedTuple):
    cls: Any
    is_marked: bool
    has_secrets: bool
    holds_any: bool


class Types:
    """The types of one conversion. It stands in for `text_format`'s descriptor pool."""

    def __init__(self, lookup: Lookup, root: Any, extended: bool) -> None:
        self._lookup = lookup
        self.root = _survey(lookup.extended(root) if extended else root, extended)
        self.found: dict[str, TextType] = {}

    def content(self, url: str) -> TextType | None:
        if url not in self.found and (descriptor := self._lookup.content(url)):
            self.found[url] = _survey(descriptor, True)
        return self.found.get(url)

    def FindMessageTypeByName(self, name: str) -> Any:
        if (found := self.content(name)) is None:
            raise KeyError(name)
        return found.cls.DESCRIPTOR


@functools.cache
def _survey(descriptor: Any, extended: bool) -> TextType:
    """`extended` says that the pool now has all of its extensions."""
    fields = fields_within(descriptor)
    if is_marked := any(field.name in _METHODS for field in fields):
        pool, added = backend.new_pool(), set[str]()
        for field in fields:
            _add_marked(pool, field.file, added)
        descriptor = pool.FindMessageTypeByName(descriptor.full_name)
    cls = (class_of if extended else backend.class_for)(descriptor)
    holds_any = any(field.containing_type.full_name == ANY for field in fields)
    return TextType(cls, is_marked, any(map(is_secret, fields)), holds_any)


def _add_marked(pool: Any, file: Any, added: set[str]) -> None:
    if file.name not in added:
        added.add(file.name)
        for imported in file.dependencies:
            _add_marked(pool, imported, added)
        proto = backend.file_proto.FromString(file.serialized_pb)
        for _, scope in scopes(proto):
            for field in getattr(scope, "field", ()):
                field.name += MARK * (field.name in _METHODS)
        pool.AddSerializedFile(proto.SerializeToString())
