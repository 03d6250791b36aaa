"""Reads a generated package as text. Nothing in it is imported or run."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.message import DecodeError

from ..errors import InputError
from ..model.schema import is_dotted_name
from ..render.linting import excused
from ..render.runtime_copy import CONTENTS, core_digest, core_files
from ..runtime.packages import digest

Read = Callable[[str], str | None]
"""A file's text without its stamp, by its path. None if it is missing."""

_INDEX = "_index.py"
_FILE = "\n_FILE = _rt.File"
_MALFORMED = (
    AttributeError,
    DecodeError,
    LookupError,
    SyntaxError,
    TypeError,
    ValueError,
)


@dataclass(frozen=True, eq=False)
class Provided:
    """A schema file that a package has a module for."""

    package: GeneratedPackage
    module: str
    subpackage: str
    descriptor: FileDescriptorProto
    digest: str
    has_stubs: bool

    @property
    def file(self) -> str:
        return self.descriptor.name


class GeneratedPackage:
    """One that this version of orbuilder has generated."""

    def __init__(self, name: str, read: Read) -> None:
        self.name, self._read = name, read
        with self._reading(CONTENTS) as text:
            values = _literals(text)
            if values.get("RUNTIME") != core_digest():
                raise InputError(
                    f"--extern {name}: another version of orbuilder generated it, so"
                    f" its runtime differs; regenerate {name} with this version"
                )
            self.externs: Mapping[str, Mapping[str, str]] = {
                extern: dict(used) for extern, used in values["EXTERNS"].items()
            }
        for path, ours in () if self.externs else excused(core_files()).items():
            if read(path) != ours:
                raise self.damaged(path)
        with self._reading(_INDEX) as text:
            subpackages = {
                module.removeprefix("."): pool.partition("#")[0]
                for pool, modules in _literals(text)["POOLS"].items()
                for module in modules
            }
        # These names go into paths, and into the code that we write.
        if not all(map(is_dotted_name, subpackages)):
            raise self.damaged(_INDEX)
        self.modules = {m: self._provided(m, part) for m, part in subpackages.items()}

    def _provided(self, module: str, subpackage: str) -> Provided:
        path = PurePosixPath(module.replace(".", "/") + ".py")
        with self._reading(str(path)) as text:
            # One statement only: a module can have tens of thousands of lines.
            start = text.rindex(_FILE) + len(_FILE)
            call: Any = ast.parse("f" + text[start : text.index("\n)", start) + 2])
            data = ast.literal_eval(call.body[0].value.args[-1])
            descriptor = FileDescriptorProto.FromString(data)
            stubs = (path.with_name(f"{s.name}Grpc.py") for s in descriptor.service)
            has_stubs = all(self._read(str(each)) for each in stubs)
        return Provided(self, module, subpackage, descriptor, digest(data), has_stubs)

    @contextlib.contextmanager
    def _reading(self, path: str) -> Iterator[str]:
        try:
            yield self._read(path) or ""
        except _MALFORMED:
            raise self.damaged(path) from None

    def damaged(self, path: str) -> InputError:
        return InputError(
            f"--extern {self.name}: its {path} is missing or has been edited;"
            f" regenerate {self.name}"
        )


def _literals(source: str) -> dict[str, Any]:
    statements: list[Any] = ast.parse(source).body
    return {
        (getattr(s, "target", None) or s.targets[0]).id: ast.literal_eval(s.value)
        for s in statements
        if type(s).__name__ in ("Assign", "AnnAssign")
    }
