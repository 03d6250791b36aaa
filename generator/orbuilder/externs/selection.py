"""Decides which extern supplies each schema file, and holds the two to each other."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ..errors import InputError
from ..model.embedding import embedded
from ..model.schema import ExternModule, Schema
from ..runtime.schema.files import lacking
from .finding import Finder
from .linking import Linked, Linker
from .reading import GeneratedPackage, Provided


class Externs:
    """The named packages, and after them those that they were generated with."""

    def __init__(self, names: Iterable[str], finder: Finder) -> None:
        found = [finder.find(name) for name in dict.fromkeys(names)]
        self.named = tuple(dict.fromkeys(package.name for package, _ in found))
        self._packages: dict[str, GeneratedPackage] = {}
        for package, _ in found:
            self._packages[package.name] = package
            for name in package.externs:
                try:
                    other, _ = finder.find(name)
                except InputError as error:
                    raise InputError(f"{package.name} has {error}") from None
                if (other, "") not in found:
                    found.append((other, ""))
        self._linker = Linker(self._packages)
        self._offers: dict[str, list[Sequence[Provided]]] = defaultdict(list)
        for package, part in found:
            for file, modules in _offers(package, part).items():
                self._offers[file].append(modules)

    @property
    def files(self) -> frozenset[str]:
        """The import paths of all that they provide."""
        return frozenset(self._offers)

    def closure(self, names: Iterable[str]) -> dict[str, Linked]:
        """Of those files, each that is provided, with all that it imports."""
        wanted = sorted(set(names) & set(self._offers))
        pending = [self._linker.linked(self._choice(name)) for name in wanted]
        taken = {each.proto.name: each for each in pending}
        for each in pending:
            for needed in each.imports:
                known = taken.get(needed.proto.name)
                if known is None or _supersedes(needed, known):
                    taken[needed.proto.name] = needed
                    pending.append(needed)
        return taken

    def descriptors(self, names: Iterable[str]) -> list[FileDescriptorProto]:
        return [each.proto for each in self.closure(names).values()]

    def applied(self, schema: Schema, notify: Callable[[str], None]) -> Schema:
        """The schema, with each file that an extern provides left to that extern."""
        files = {file.name: file for file in schema.files}
        own = [file for file in schema.files if file.name not in self._offers]
        direct = {name for file in own for name in file.dependency}
        # What only an extern's file imports comes from wherever that extern has it.
        indirect = {n for f in schema.files for n in f.dependency} - direct
        taken = self.closure(files.keys() - indirect)
        for name, linked in taken.items():
            _require_stand_in(files.get(name, linked.proto), linked)
            files[name] = _with_comments(linked.proto, files.get(name))
            rivals = {m[0].package.name for m in self._offers.get(name, ())}
            if name in direct and rivals - {linked.provided.package.name}:
                notify(
                    f"{' and '.join(sorted(rivals))} each have their own {name};"
                    f" fields here hold the types of {_place(linked)}"
                )
        modules = {
            name: ExternModule(p.package.name, p.module, p.pool, p.has_stubs)
            for name, p in ((name, each.provided) for name, each in taken.items())
        }
        # An older copy of an extern's file may import what nothing else does.
        needed = [f for n, f in files.items() if n in taken or n not in self._offers]
        return replace(schema, files=needed, externs=modules, lenders=self.named)

    def _choice(self, file: str) -> Provided:
        first, *others = self._offers[file][0]
        if others:
            name = first.package.name
            parts = (f"{name}.{each.subpackage}" for each in (first, *others))
            raise InputError(
                f"--extern {name} has {file} more than once; name one of"
                f" {', '.join(parts)}"
            )
        return first


def _offers(package: GeneratedPackage, part: str) -> dict[str, Sequence[Provided]]:
    """By file, the modules in that part of the package. One at its top has no rival."""
    offers = defaultdict(list)
    for each in package.modules.values():
        if f"{each.module}.".startswith(f"{part}.") or not part:
            offers[each.file].append(each)
    if part and not offers:
        raise InputError(
            f"--extern {package.name}.{part}: {package.name} has no {part}"
        )
    return {
        file: [each for each in modules if each.subpackage == part] or modules
        for file, modules in offers.items()
    }


def _supersedes(other: Linked, known: Linked) -> bool:
    """Whether one extern's copy of a file has all that another's has, and more."""
    if other is known or not lacking(other.proto, known.proto):
        return False
    if missing := lacking(known.proto, other.proto):
        raise InputError(
            f"{_place(known)} and {_place(other)} are from versions of"
            f" {known.proto.name} that disagree on {missing}; regenerate their packages"
            " from one version"
        )
    return True


def _require_stand_in(compiled: FileDescriptorProto, linked: Linked) -> None:
    if compiled != linked.proto and (missing := lacking(compiled, linked.proto)):
        raise InputError(
            f"{compiled.name} differs in {missing} from the one that {_place(linked)}"
            f" was generated from; regenerate {linked.provided.package.name} from this"
            " one, or leave this one out of the sources and import folders"
        )


def _with_comments(
    provided: FileDescriptorProto, compiled: FileDescriptorProto | None
) -> FileDescriptorProto:
    """The compiled file if it is the same, since only that has comments."""
    if compiled and FileDescriptorProto.FromString(embedded(compiled)) == provided:
        return compiled
    return provided


def _place(linked: Linked) -> str:
    return f"{linked.provided.package.name}.{linked.provided.module}"
