"""Compares the descriptors of files that were compiled at different times.

The generator asks the same of its externs as a program does, so it uses this too.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Protocol


class Importing(Protocol):
    """A file's descriptor, and the files that it imports."""

    @property
    def proto(self) -> Any: ...

    @property
    def imports(self) -> Sequence[Importing]: ...


def scopes(file: Any) -> Iterator[tuple[str, Any]]:
    """The file and each message in it, with what the names inside it start with."""
    found = [(f"{file.package}.".lstrip("."), file)]
    for prefix, scope in found:
        messages = file.message_type if scope is file else scope.nested_type
        found += [(f"{prefix}{each.name}.", each) for each in messages]
        yield prefix, scope


def declared_types(file: Any) -> set[tuple[str, str]]:
    """Each as its kind and its full name."""
    found = set()
    for prefix, scope in scopes(file):
        found |= {("enum", prefix + each.name) for each in scope.enum_type}
        if scope is not file:
            found.add(("message", prefix[:-1]))
    return found


def unseen_types(file: Any, imports: Sequence[Importing]) -> list[tuple[str, str]]:
    """The types that the file names, and that neither it nor those imports offer."""
    named = set()
    for _, field in _fields(file):
        kind = "enum" if field.type == field.TYPE_ENUM else "message"
        named |= {(kind, field.type_name[1:]), ("message", field.extendee[1:])}
    for method in (each for service in file.service for each in service.method):
        named |= {("message", n[1:]) for n in (method.input_type, method.output_type)}
    named -= declared_types(file)
    visible = list(imports)
    for each in visible:
        named -= declared_types(each.proto)
        public = _public(each.proto)
        visible += [
            other
            for other in (each.imports if public else ())
            if other.proto.name in public and other not in visible
        ]
    return sorted(each for each in named if each[1])


def importing(file: Any, imports: Sequence[Importing]) -> Any:
    """The descriptor, or a copy of it, with those files as its imports."""
    names = list(dict.fromkeys(each.proto.name for each in imports))
    if names == list(file.dependency):
        return file
    public, copy = _public(file), type(file)()
    copy.CopyFrom(file)
    copy.dependency[:] = names
    copy.public_dependency[:] = [at for at, name in enumerate(names) if name in public]
    copy.ClearField("weak_dependency")
    return copy


def lacking(file: Any, other: Any) -> str | None:
    """A declaration that keeps `other` from standing for this version of their file."""
    missing = _declarations(file) - _declarations(other)
    return min((each[1] for each in missing), default=None)


def _declarations(file: Any) -> set[tuple[Any, ...]]:
    found: set[tuple[Any, ...]] = {*declared_types(file)}
    if file.name.startswith("google/protobuf/"):
        return found  # Each compiler has its own copy, and they differ harmlessly.
    for name, f in _fields(file):
        found.add(("field", name, f.number, f.label, f.type, f.type_name, f.extendee))
    for prefix, scope in scopes(file):
        values = (value for enum in scope.enum_type for value in enum.value)
        found |= {("value", prefix + value.name, value.number) for value in values}
    for service in file.service:
        for m in service.method:
            sides = m.input_type, m.client_streaming, m.output_type, m.server_streaming
            found.add(("method", f"{service.name}.{m.name}", *sides))
    return found


def _fields(file: Any) -> Iterator[tuple[str, Any]]:
    for prefix, scope in scopes(file):
        for field in (*scope.extension, *getattr(scope, "field", ())):
            yield prefix + field.name, field


def _public(file: Any) -> set[str]:
    return {file.dependency[at] for at in file.public_dependency}
