"""Decides which extern supplies each schema file, and holds the two to each other."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from ..errors import InputError
from ..model.embedding import embedded
from ..model.schema import ExternModule, Schema
from .finding import Finder
from .reading import GeneratedPackage, Provided


class Externs:
    """The named packages, and after them those that they were generated with."""

    def __init__(self, names: Iterable[str], finder: Finder) -> None:
        found = [finder.find(name) for name in dict.fromkeys(names)]
        self.named = tuple(dict.fromkeys(package.name for package, _ in found))
        self._packages: dict[str, GeneratedPackage] = {}
        for package, _ in found:
            self._packages[package.name] = package
            for name, used in package.externs.items():
                try:
                    other, _ = finder.find(name)
                except InputError as error:
                    raise InputError(f"{package.name} has {error}") from None
                _require_current(package, other, used.items())
                if (other, "") not in found:
                    found.append((other, ""))
        self._offers: dict[str, list[Sequence[Provided]]] = defaultdict(list)
        for package, part in found:
            for file, modules in _offers(package, part).items():
                self._offers[file].append(modules)

    def closure(self, names: Iterable[str]) -> dict[str, Provided]:
        """Of those files, each that is provided, with all that it imports."""
        pending = sorted(set(names) & set(self._offers))
        taken = {name: self._choice(name) for name in pending}
        for name in pending:
            for needed in taken[name].descriptor.dependency:
                theirs = self._import_of(taken[name], needed)
                if needed not in taken:
                    taken[needed] = theirs
                    pending.append(needed)
                elif taken[needed].digest != theirs.digest:
                    first, second = map(_place, (taken[needed], theirs))
                    raise InputError(
                        f"{first} and {second} are from different versions of {needed};"
                        " regenerate their packages from one version"
                    )
        return taken

    def descriptors(self, names: Iterable[str]) -> list[FileDescriptorProto]:
        return [each.descriptor for each in self.closure(names).values()]

    def applied(self, schema: Schema, notify: Callable[[str], None]) -> Schema:
        """The schema, with each file that an extern provides left to that extern."""
        files = {file.name: file for file in schema.files}
        own = [file for file in schema.files if file.name not in self._offers]
        direct = {name for file in own for name in file.dependency}
        # What only an extern's file imports comes from wherever that extern has it.
        indirect = {n for f in schema.files for n in f.dependency} - direct
        taken = self.closure(files.keys() - indirect)
        for name, provided in taken.items():
            if not _is_same(files.setdefault(name, provided.descriptor), provided):
                _require_stand_in(files[name], provided)
                files[name] = provided.descriptor
            rivals = {m[0].package.name for m in self._offers.get(name, ())}
            if name in direct and rivals - {provided.package.name}:
                notify(
                    f"{' and '.join(sorted(rivals))} each have their own {name};"
                    f" fields here hold the types of {_place(provided)}"
                )
        modules = {
            name: ExternModule(p.package.name, p.module, p.digest, p.has_stubs)
            for name, p in taken.items()
        }
        return replace(
            schema, files=list(files.values()), externs=modules, lenders=self.named
        )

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

    def _import_of(self, provided: Provided, file: str) -> Provided:
        """The module that an extern's module really imports for that file."""
        package = provided.package
        own = [
            m for m in package.modules.values() if m.subpackage == provided.subpackage
        ]
        theirs = [
            self._packages[name].modules[module]
            for name, used in package.externs.items()
            for module in used
        ]
        for each in (*own, *theirs):
            if each.file == file:
                return each
        raise package.damaged(f"module for {file}")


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


def _require_current(
    package: GeneratedPackage, extern: GeneratedPackage, used: Iterable[tuple[str, str]]
) -> None:
    for module, digest in used:
        if module not in extern.modules or extern.modules[module].digest != digest:
            raise InputError(
                f"{extern.name}.{module} has changed or gone since {package.name} was"
                f" generated with --extern {extern.name};"
                f" regenerate {package.name} first"
            )


def _is_same(compiled: FileDescriptorProto, provided: Provided) -> bool:
    return bool(
        FileDescriptorProto.FromString(embedded(compiled)) == provided.descriptor
    )


def _require_stand_in(compiled: FileDescriptorProto, provided: Provided) -> None:
    """Each compiler has its own copy of Google's files, and they differ harmlessly."""
    ours, theirs = (
        {m.name for m in file.message_type} | {e.name for e in file.enum_type}
        for file in (compiled, provided.descriptor)
    )
    if not (compiled.name.startswith("google/protobuf/") and ours <= theirs):
        raise InputError(
            f"{compiled.name} differs from the one that {_place(provided)} was"
            f" generated from; regenerate {provided.package.name} from this one, or"
            " leave this one out of the sources and import folders"
        )


def _place(provided: Provided) -> str:
    return f"{provided.package.name}.{provided.module}"
