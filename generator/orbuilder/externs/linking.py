"""Finds what an extern's files import today, as its modules will when they run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ..errors import InputError
from ..runtime.schema import files
from .reading import GeneratedPackage, Provided


@dataclass(frozen=True, eq=False)
class Linked:
    """A provided file, whose `proto` names just the files in `imports`."""

    provided: Provided
    proto: FileDescriptorProto
    imports: tuple[Linked, ...]


class Linker:
    """`packages` has each package by its name, and all of their externs."""

    def __init__(self, packages: Mapping[str, GeneratedPackage]) -> None:
        self._packages = packages
        self._linked: dict[Provided, Linked] = {}
        self._reaches: dict[tuple[str, str], dict[str, Provided]] = {}

    def linked(self, provided: Provided) -> Linked:
        if provided not in self._linked:
            self._linked[provided] = self._link(provided)
        return self._linked[provided]

    def _link(self, provided: Provided) -> Linked:
        package, proto = provided.package, provided.descriptor
        reach = self._reach(package, provided.subpackage)
        imports = [self.linked(reach[n]) for n in proto.dependency if n in reach]
        if package.externs:
            for wanted in files.unseen_types(proto, imports):
                imports.append(self.linked(_home(wanted, package, reach)))
        elif gone := set(proto.dependency) - reach.keys():
            raise package.damaged(f"module for {min(gone)}")
        return Linked(provided, files.importing(proto, imports), tuple(imports))

    def _reach(self, package: GeneratedPackage, subpackage: str) -> dict[str, Provided]:
        """By file, the module that one in that part of the package would import."""
        if (package.name, subpackage) not in self._reaches:
            ranked = [m for m in package.modules.values() if m.subpackage == subpackage]
            for name, used in package.externs.items():
                modules = self._packages[name].modules
                ranked += (modules[each] for each in used if each in modules)
            for name, used in package.externs.items():
                parts = {pool.partition("#")[0] for pool in used.values()}
                for part in sorted(parts or {""}):
                    ranked += self._reach(self._packages[name], part).values()
            reach = {each.file: each for each in reversed(ranked)}
            self._reaches[package.name, subpackage] = dict(reversed(reach.items()))
        return self._reaches[package.name, subpackage]


def _home(
    wanted: tuple[str, str], user: GeneratedPackage, reach: Mapping[str, Provided]
) -> Provided:
    for each in reach.values():
        if each.package is not user and wanted in files.declared_types(each.descriptor):
            return each
    raise InputError(
        f"{user.name} uses the {' '.join(wanted)}, which is no longer in"
        f" {' or '.join(user.externs)}; regenerate {user.name} first"
    )
