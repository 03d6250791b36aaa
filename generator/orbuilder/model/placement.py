"""Decides which module each file becomes, and which descriptor pool it joins."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from google.protobuf.descriptor_pb2 import EDITION_2024, FileDescriptorProto

from . import reserved
from .names import Namespace, camel_case
from .nodes import Module
from .types import TypeRef

Folder = tuple[str, ...]
Key = tuple[str, ...]
"""A subpackage and a file, and for the module of a service, its name."""
Wishes = Mapping[Key, tuple[Folder, str]]
"""The folder and the name that each module wants."""


class _FolderNamespace(Namespace):
    """Names that also differ on a disk that ignores case."""

    def __init__(self) -> None:
        super().__init__()
        self._folded: set[str] = set()

    def is_free(self, name: str) -> bool:
        return super().is_free(name) and name.lower() not in self._folded

    def take(self, name: str) -> None:
        self._folded.add(name.lower())


def outer_class_name(file: FileDescriptorProto) -> str:
    if file.options.java_outer_classname:
        return str(file.options.java_outer_classname)
    name = camel_case(file.name.rpartition("/")[2].removesuffix(".proto")) or "Schema"
    if file.edition >= EDITION_2024:
        return name + "Proto"
    declared = {service.name for service in file.service} | set(_type_names(file))
    return name + "OuterClass" if name in declared else name


def _type_names(scope: Any) -> Iterator[str]:
    yield from (enum.name for enum in scope.enum_type)
    is_file = isinstance(scope, FileDescriptorProto)
    for message in scope.message_type if is_file else scope.nested_type:
        yield message.name
        yield from _type_names(message)


def module_names(*ranks: Wishes, aliases: Wishes) -> dict[Key, str]:
    """A dotted, importable name for each module, given its folder and its own name.

    Every part is an identifier, so no name in a schema can lead out of the package.
    The aliases, and the folders that only they need, take the names that are left.
    """
    tiers = _Tier(ranks), _Tier([aliases])
    prefixes: dict[Folder, str] = {(): ""}
    settled = {}
    for folder in sorted({f for tier in tiers for f in (*tier.files, *tier.folders)}):
        # `Garden.py` can lie beside `garden/` on any disk, but not beside `Garden/`.
        folders, modules = _FolderNamespace(), _FolderNamespace()
        folders.taken |= reserved.PACKAGE
        modules.taken |= reserved.PACKAGE
        if not folder:
            folders.take("_runtime")
            modules.take("_index")
        for tier in tiers:
            parts = {p for p in tier.folders[folder] if (*folder, p) not in prefixes}
            for part, name in folders.claim_names(parts).items():
                prefixes[(*folder, part)] = f"{prefixes[folder]}{name}."
                modules.taken.add(name)
            for claims in tier.files[folder]:
                for key, name in modules.claim_all(claims).items():
                    settled[key] = prefixes[folder] + name
                    folders.taken.add(name)
    return settled


class _Tier:
    """By folder, what some ranks want in it: modules for each rank, and folders."""

    def __init__(self, ranks: Sequence[Wishes]) -> None:
        self.files: dict[Folder, list[dict[Key, str]]]
        self.files = defaultdict(lambda: [{} for _ in ranks])
        self.folders: dict[Folder, set[str]] = defaultdict(set)
        for rank, wanted in enumerate(ranks):
            for key, (folder, name) in wanted.items():
                self.files[folder][rank][key] = name
                for depth, part in enumerate(folder):
                    self.folders[folder[:depth]].add(part)


def shortcuts(modules: Sequence[Module], exports: Iterable[str]) -> tuple[TypeRef, ...]:
    """The unnested types whose names nothing else in their folder has or wants."""
    taken: set[Folder] = {(name,) for name in exports}
    for module in modules:
        for name in (module.name, *(service.module for service in module.services)):
            parts = tuple(name.split("."))
            taken.update(parts[: end + 1] for end in range(len(parts)))
    wishes = defaultdict(list)
    for module in modules:
        for ref in module.unnested:
            wishes[(*module.name.split(".")[:-1], ref.name)].append(ref)
    return tuple(
        refs[0]
        for path, refs in sorted(wishes.items())
        if len(refs) == 1 and path not in taken and path[-1] not in reserved.PACKAGE
    )


def in_import_order(files: Sequence[FileDescriptorProto]) -> list[FileDescriptorProto]:
    """By name, except that each comes after the files it imports."""
    by_name = {file.name: file for file in files}
    ordered: dict[str, FileDescriptorProto] = {}
    pending = sorted(by_name, reverse=True)
    while pending:
        file = by_name[pending[-1]]
        waiting = [name for name in file.dependency if name not in ordered]
        if waiting:
            pending += reversed(waiting)
        else:
            ordered[pending.pop()] = file
    return list(ordered.values())


def pool_numbers(files: Sequence[FileDescriptorProto]) -> dict[str, int]:
    """The first pool in which each file, with all that it imports, meets no clash."""
    by_name = {file.name: file for file in files}
    pools: list[tuple[set[str], dict[object, str]]] = []
    numbers = {}
    for file in files:
        for number, (members, symbols) in enumerate([*pools, (set(), {})]):
            joining = _missing(file.name, members, by_name)
            added = {s: owner for n in joining for s, owner in _symbols(by_name[n])}
            if all(symbols.get(s, owner) == owner for s, owner in added.items()):
                if number == len(pools):
                    pools.append((members, symbols))
                members |= joining
                symbols |= added
                numbers[file.name] = number
                break
    return numbers


def _missing(
    name: str, members: set[str], by_name: Mapping[str, FileDescriptorProto]
) -> set[str]:
    found, pending = set(), [name]
    while pending:
        name = pending.pop()
        if name not in members and name not in found:
            found.add(name)
            pending += by_name[name].dependency
    return found


def _symbols(file: FileDescriptorProto) -> Iterator[tuple[object, str]]:
    """What the file takes in a pool, and for whom. Files share their packages."""
    parts = file.package.split(".") if file.package else []
    for end in range(len(parts)):
        yield tuple(parts[: end + 1]), ""
    values = [value for enum in file.enum_type for value in enum.value]
    declared: Any = (file.message_type, file.enum_type, file.service, file.extension)
    for group in (*declared, values):
        for each in group:
            yield (*parts, each.name), file.name
    scopes: list[Any] = [file, *file.message_type]
    for scope in scopes:
        scopes += getattr(scope, "nested_type", ())
        for extension in scope.extension:
            yield (extension.extendee, extension.number), file.name
