"""Finds what a package uses of its externs, which may have changed since it was made.

A type is known by its full name. So it is found after it has moved to another file, or
to an extern of its extern, and after its module has had to take another name.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import Any

from .. import backend, packages
from ..schema import files
from .folders import files_of
from .schema_file import SchemaFile, taken, with_imports

Use = tuple[str, str, str, Mapping[str, int]]
"""A type's full name, its name in its module, what it has to be, and some numbers.

It has to be a `message`, an `enum` or an `open enum`. A `stub` is a message that only
the stubs of an extern's service take. The numbers are those of the extensions that are
declared for a message, or of the values of an enum that are defaults.
"""


def extern_module(
    user: str, extern: str, name: str, file_name: str, pool: str, *uses: Use
) -> ModuleType:
    """The module that has those types, or a stand-in if they are now elsewhere."""
    package = packages.package_of(user)
    contents = packages.contents_of(package)
    if extern not in contents.EXTERNS:  # It was an extern's extern, and may not be now.
        packages.require_extern(package, extern, contents.RUNTIME)
        contents.EXTERNS.append(extern)
    module = packages.imported(f"{extern}.{name}")
    file = getattr(module, "_FILE", None) or next(
        (each for each in _around(extern, None, pool) if each.proto.name == file_name),
        None,
    )
    around = functools.partial(_around, extern, file, pool)
    theirs = taken.setdefault(sys.modules[package], {})
    theirs |= dict.fromkeys([file] if file else [])
    members: dict[str, object] = {"_FILE": file}
    refusals = {}
    for use in uses:
        full_name, path, need, _ = use
        home = next((each for each in around() if full_name in each.types), None)
        outer = path.partition(".")[0]
        if problem := _problem(use, home):
            refusals[outer] = refusal(package, f"uses {full_name}", extern, problem)
            if need != "stub":
                raise refusals[outer]
        elif home:
            theirs[home] = None
            members[outer] = home.types[full_name.rsplit(".", path.count("."))[0]]
    if module and not refusals and members.items() <= vars(module).items():
        return module
    return _stand_in(f"{extern}.{name}", members, refusals)


def refusal(package: str, does: str, extern: str, problem: str) -> ImportError:
    return ImportError(
        f"{package} {does} of {extern}, {problem}; install the version of {extern} that"
        f" it was generated with, or regenerate {package}"
    )


def require_free_number(file: SchemaFile, slot: Any) -> None:
    """Refuse an extension whose number a file among the imports has since taken."""
    for other in with_imports([file])[1:]:
        for name, extension in other.extensions.items():
            rival = extension._field
            if rival.owner is slot.owner and rival.number == slot.number:
                raise refusal(
                    file.package.__name__,
                    f"declares {slot.full_name} as extension {slot.number} of"
                    f" {slot.owner.full_name}",
                    other.package.__name__,
                    f"where {name} has now taken that number",
                )


def later_copy(package: ModuleType, file: SchemaFile) -> SchemaFile | None:
    """An extern's copy of the file that has more in it, or None.

    An extern can start to import a file that the package, or another extern, has too.
    Each keeps its own classes, but a pool holds one descriptor for them all.
    """
    for copy in _copies(package).get(file.proto.name, ()):
        if copy is not file and files.lacking(copy.proto, file.proto):
            if not files.lacking(file.proto, copy.proto):
                return copy
    return None


@functools.cache
def _copies(package: ModuleType) -> dict[str, list[SchemaFile]]:
    found: dict[str, list[SchemaFile]] = {}
    for file in with_imports(taken.get(package, ())):
        found.setdefault(file.proto.name, []).append(file)
    return found


def add_to_pool(package: ModuleType, pool: Any, file: SchemaFile) -> Any:
    """The file's descriptor, or that of the copy of it that the pool has already."""
    try:
        found = pool.FindFileByName(file.proto.name)
    except KeyError:
        data = files.importing(file.proto, file.imports).SerializeToString()
        try:
            found = pool.AddSerializedFile(data)
        except (AssertionError, TypeError) as error:
            raise _misfit(package, file, str(error)) from None
    else:
        if missing := lacking_in(found, file.proto):
            raise _misfit(package, file, f"its copies disagree on {missing}")
    return found


def lacking_in(pooled: backend.FileDescriptor, proto: Any) -> str | None:
    return files.lacking(proto, backend.file_proto.FromString(pooled.serialized_pb))


def _misfit(package: ModuleType, file: SchemaFile, why: str) -> ImportError:
    return ImportError(
        f"{file.proto.name} clashes with a file of an extern of {package.__name__}"
        f" ({why}); regenerate {file.package.__name__}"
    )


def _around(extern: str, file: SchemaFile | None, pool: str) -> Iterator[SchemaFile]:
    """Where a type of that file may be, with the files that need importing last."""
    if file is not None:
        yield file
        yield from with_imports([file])
        pool = file.pool_key
    yield from files_of(extern, [pool])
    for each in packages.externs_of(extern):
        yield from files_of(each, [])


def _problem(use: Use, home: SchemaFile | None) -> str | None:
    full_name, path, need, numbers = use
    if home is None:
        return "which has gone"
    cls: Any = home.types[full_name]
    is_enum = issubclass(cls, int)
    if is_enum != need.endswith("enum"):
        return f"which is now {'an enum' if is_enum else 'a message'}"
    if cls.__qualname__.split(".")[1:] != path.split(".")[1:]:
        return f"which is now named {cls.__qualname__}"
    if need == "open enum" and cls.getDescriptor().is_closed:
        return "which is now a closed enum"
    for name, number in numbers.items():
        now = cls.getDescriptor()
        if is_enum and (name, number) not in ((v.name, v.number) for v in now.values):
            return f"which no longer has the value {name} = {number}"
        if not (is_enum or any(number in range(*r) for r in now.extension_ranges)):
            return f"which no longer leaves the number {number} to the extension {name}"
    return None


def _stand_in(
    name: str, members: Mapping[str, Any], refusals: Mapping[str, ImportError]
) -> ModuleType:
    def find(member: str) -> Any:
        if member in refusals:
            raise refusals[member]
        if member in members:
            return members[member]
        if cls := members.get(member.removesuffix("OrBuilder")):
            return getattr(packages.imported(cls.__module__), member)
        file = members["_FILE"]
        return getattr(file and packages.imported(file.module), member)

    module = ModuleType(name)
    vars(module)["__getattr__"] = find
    return module
