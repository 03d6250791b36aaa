"""What a package needs of its externs, which is all that it holds them to."""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from google.protobuf.descriptor_pb2 import FeatureSet, FileDescriptorProto

from ..runtime.schema.files import scopes
from .blueprints import Blueprint
from .nodes import Package, Service
from .types import EXTERN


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
    package: Package, blueprints: Mapping[str, Blueprint], with_stubs: bool
) -> dict[str, list[UsedModule]]:
    """For each of the package's modules that imports some of an extern's, those."""
    files = {module.name: module.file for module in package.borrowed}
    homes = {
        key: UsedModule(alias_of(key), extern, name, files[key], pool, [])
        for extern, modules in package.externs.items()
        for name, pool in modules.items()
        for key in [f"{EXTERN}{extern}.{name}"]
    }

    def used(
        imported: Iterable[str], types: Iterable[tuple[str, UsedType]]
    ) -> list[UsedModule]:
        by_home: dict[str, dict[str, UsedType]] = {key: {} for key in imported}
        for home, each in types:
            by_home.setdefault(home, {})[each.full_name] = each
        return sorted(
            homes[key]._replace(types=sorted(named.values()))
            for key, named in by_home.items()
            if key in homes
        )

    found = {
        module.name: used(module.references, _types(blueprints[module.name]))
        for module in package.modules
        if module.externs
    }
    for module in (*package.modules, *package.borrowed) if with_stubs else ():
        for service in module.services:
            found[service.module] = used([module.name], _method_types(service, "stub"))
    return {user: modules for user, modules in found.items() if modules}


def _types(blueprint: Blueprint) -> Iterator[tuple[str, UsedType]]:
    """Each that a module names and does not declare, after its own module's name."""
    extensions: dict[str, dict[str, int]] = defaultdict(dict)
    for prefix, scope in scopes(FileDescriptorProto.FromString(blueprint.types.file)):
        for each in scope.extension:
            extensions[each.extendee[1:]][prefix + each.name] = each.number
    for service in blueprint.outline.services:
        yield from _method_types(service, "message")
    for used in blueprint.types.imported:
        need, numbers = "message", extensions[used.full_name]
        if used.reader is None:
            need = "open enum" if used.enum_type == FeatureSet.OPEN else "enum"
            numbers = dict(used.defaults)
        numbers = dict(sorted(numbers.items()))
        yield used.ref.module, UsedType(used.full_name, used.ref.name, need, numbers)


def _method_types(service: Service, need: str) -> Iterator[tuple[str, UsedType]]:
    for m in service.methods:
        for ref, name in (m.request, m.request_name), (m.response, m.response_name):
            yield ref.module, UsedType(name, ref.name, need, {})
