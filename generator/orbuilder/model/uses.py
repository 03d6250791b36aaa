"""What a package needs of its externs, which is all that it holds them to."""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from google.protobuf.descriptor_pb2 import FeatureSet, FileDescriptorProto

from ..runtime.schema.files import scopes
from .drafts import Draft
from .nodes import Module, Package
from .types import EXTERN, TypeRef


class UsedType(NamedTuple):
    full_name: str
    name: str
    """Dotted, within its module."""
    need: str
    """`message`, `enum` or `open enum`, or `stub` if only stubs take the message."""
    numbers: Mapping[str, int]
    """Of the extensions declared for it, or of its values that are defaults."""


class UsedModule(NamedTuple):
    alias: str
    extern: str
    name: str
    file: str
    pool: str
    types: list[UsedType]


def alias_of(module: str) -> str:
    """The identifier that stands for an extern's module. No two have the same."""
    parts = module.removeprefix(EXTERN).split(".")
    alias = "__".join(parts)
    if alias.split("__") == parts:
        return alias
    return f"{alias}_{zlib.crc32(module.encode())}"


def used_modules(
    package: Package, drafts: Mapping[str, Draft], with_stubs: bool
) -> list[UsedModule]:
    """Those that the package's own modules import, by name."""
    types: dict[str, dict[str, UsedType]] = defaultdict(dict)
    imported = {name for module in package.modules for name in module.references}
    for module in package.borrowed if with_stubs else ():
        imported |= {module.name} if module.services else set()
        for ref, full_name in _method_types(module):
            types[ref.module][full_name] = UsedType(full_name, ref.name, "stub", {})
    for module in package.modules:
        for home, used in _types(drafts[module.name]) if module.externs else ():
            known = types[home].get(used.full_name, used)
            numbers = dict(sorted({**known.numbers, **used.numbers}.items()))
            types[home][used.full_name] = used._replace(numbers=numbers)
    imported.update(types)
    files = {module.name: module.file for module in package.borrowed}
    return sorted(
        UsedModule(
            alias_of(key), extern, name, files[key], pool, sorted(types[key].values())
        )
        for extern, modules in package.externs.items()
        for name, pool in modules.items()
        if (key := f"{EXTERN}{extern}.{name}") in imported
    )


def _types(draft: Draft) -> Iterator[tuple[str, UsedType]]:
    """Each that a module names and does not declare, after its own module's name."""
    extensions: dict[str, dict[str, int]] = defaultdict(dict)
    for prefix, scope in scopes(FileDescriptorProto.FromString(draft.types.file)):
        for each in scope.extension:
            extensions[each.extendee[1:]][prefix + each.name] = each.number
    for ref, full_name in _method_types(draft.outline):
        yield ref.module, UsedType(full_name, ref.name, "message", {})
    for used in draft.types.imported:
        need, numbers = "message", extensions[used.full_name]
        if used.reader is None:
            need = "open enum" if used.enum_type == FeatureSet.OPEN else "enum"
            numbers = dict(used.defaults)
        yield used.ref.module, UsedType(used.full_name, used.ref.name, need, numbers)


def _method_types(module: Module) -> Iterator[tuple[TypeRef, str]]:
    for method in (each for service in module.services for each in service.methods):
        yield method.request, method.request_name
        yield method.response, method.response_name
