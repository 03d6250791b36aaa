"""The classes that `text_format` works on.

It calls methods of a message that a field of the same name would hide. So a type that
can hold such a field is stood in for by a copy, in which the field's name has a mark.
"""

from __future__ import annotations

import functools
import re
from typing import Any, Final, NamedTuple

from ... import backend, limits
from ...schema.files import scopes
from ..veils import ANY, fields_within, is_secret
from .lookup import Lookup, class_of

MARK: Final = "__hides_a_method"
_METHODS: Final = frozenset([*dir(backend.GoogleMessage), "Extensions"])
_TYPE_URL: Final = re.compile(
    r"(?!/)(?:[\w.~!$&()*+,;=/-]|%[0-9a-fA-F]{2})+/[\w.]+", re.ASCII
)
"""One that text can give between brackets."""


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
        self._stays_bytes = False

    def content(self, url: str) -> TextType | None:
        if url not in self.found and (descriptor := self._lookup.content(url)):
            self.found[url] = _survey(descriptor, True)
        return self.found.get(url)

    def before_printing(self, message: backend.Raw, indent: int, _: bool) -> None:
        """A `message_formatter`, since the pool is told only the end of a URL."""
        if message.DESCRIPTOR.full_name == ANY:
            self._stays_bytes = not can_expand(message.type_url, indent // 2)

    def FindMessageTypeByName(self, name: str) -> Any:
        if self._stays_bytes or (found := self.content(name)) is None:
            raise KeyError(name)
        return found.cls.DESCRIPTOR


def can_expand(url: str, depth: int) -> bool:
    """Whether text may show the content of an `Any`, and not just its bytes."""
    return depth < limits.MAX_DEPTH and bool(_TYPE_URL.fullmatch(url))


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
