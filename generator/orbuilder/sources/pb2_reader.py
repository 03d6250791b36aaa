"""The process that imports `_pb2` modules, and writes their descriptor set."""

from __future__ import annotations

import importlib
import json
import sys
from collections.abc import Iterator, Sequence
from importlib.resources import files as package_files
from importlib.resources.abc import Traversable
from pathlib import Path
from types import ModuleType

from google.protobuf.descriptor import FileDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from ..errors import InputError
from .exclusion import Exclusion, is_excluded

_SUFFIX = "_pb2.py"


def _descriptor_set(names: Sequence[str], exclude: Sequence[Exclusion]) -> bytes:
    pending = [each for name in names for each in _descriptors(name, exclude)]
    pending = [each for each in pending if not is_excluded(each.name, exclude)]
    if not pending:
        raise InputError(f"--pb2 {', '.join(names)}: every schema is excluded")
    found = {}
    for file in pending:
        if file.name not in found:
            found[file.name] = file.serialized_pb
            pending += file.dependencies
    result = FileDescriptorSet()
    for data in found.values():
        result.file.add().MergeFromString(data)
    return result.SerializeToString()


def _descriptors(name: str, exclude: Sequence[Exclusion]) -> Iterator[FileDescriptor]:
    module = _imported(name, name)
    if not hasattr(module, "__path__"):
        if not isinstance(file := getattr(module, "DESCRIPTOR", None), FileDescriptor):
            raise InputError(f"--pb2 {name}: protoc did not generate that module")
        yield file
        return
    inside = sorted(set(_modules_in(package_files(module), name)))
    if not inside:
        raise InputError(f"--pb2 {name}: that package has no _pb2 module")
    for each in inside:
        # By its own name too, so that one which cannot be imported can be left out.
        if not is_excluded(each.replace(".", "/")[:-4] + ".proto", exclude):
            file = getattr(_imported(each, name), "DESCRIPTOR", None)
            if isinstance(file, FileDescriptor):
                yield file


def _modules_in(folder: Traversable, package: str) -> Iterator[str]:
    """Unlike `pkgutil`, this imports nothing, and enters folders without `__init__`."""
    for each in folder.iterdir():
        if each.name.endswith(_SUFFIX) and each.name.count(".") == 1:
            yield f"{package}.{each.name.removesuffix('.py')}"
        elif "." not in each.name and each.is_dir():
            yield from _modules_in(each, f"{package}.{each.name}")


def _imported(module: str, named: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except (Exception, SystemExit) as error:
        absent = error.name if isinstance(error, ModuleNotFoundError) else None
        if "" in named.split(".") or f"{named}.".startswith(f"{absent}."):
            raise InputError(
                f"--pb2 {named}: no such module; install it beside orbuilder, and give"
                " the name that programs import it by"
            ) from None
        advice = "\nTo leave it out, use --exclude." * (module != named)
        raise InputError(
            f"--pb2 {named}: importing {module} raised"
            f" {type(error).__name__}: {error}{advice}"
        ) from None


def _main(job: str) -> None:
    names, patterns, home, output, complaint = json.loads(job)
    sys.path.insert(0, home)
    try:
        data = _descriptor_set(names, [Exclusion(each, None) for each in patterns])
        Path(output).write_bytes(data)
    except InputError as error:
        Path(complaint).write_text(str(error), "utf-8", "backslashreplace")


if __name__ == "__main__":
    _main(sys.argv[1])
