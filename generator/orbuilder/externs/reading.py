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
from ..render.runtime_copy import CONTENTS, VERSION_FILE, core_digest, core_files
from ..runtime.version import VERSION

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
    pool: str
    descriptor: FileDescriptorProto
    has_stubs: bool

    @property
    def file(self) -> str:
        return self.descriptor.name

    @property
    def subpackage(self) -> str:
        return self.pool.partition("#")[0]


class GeneratedPackage:
    """One from any version of orbuilder that numbers its runtime."""

    def __init__(self, name: str, read: Read) -> None:
        self.name, self._read, self.version = name, read, 0
        with self._reading(VERSION_FILE) as text:
            self.version = int(_literals(text).get("VERSION", 0))
        if not self.version:
            raise self.outdated()
        with self._reading(CONTENTS) as text:
            values = _literals(text)
            self.runtime: str = values["RUNTIME"]
            self.externs: Mapping[str, Mapping[str, str]] = {
                extern: dict(used) for extern, used in values["EXTERNS"].items()
            }
        if self.runtime == core_digest() and not self.externs:
            for path, ours in excused(core_files()).items():
                if read(path) != ours:
                    raise self.damaged(path)
        with self._reading(_INDEX) as text:
            pools = {
                module.removeprefix("."): pool
                for pool, modules in _literals(text)["POOLS"].items()
                for module in modules
            }
        # These names go into paths, and into the code that we write.
        if not all(map(is_dotted_name, pools)):
            raise self.damaged(_INDEX)
        self.modules = {m: self._provided(m, pool) for m, pool in pools.items()}

    def _provided(self, module: str, pool: str) -> Provided:
        path = PurePosixPath(module.replace(".", "/") + ".py")
        with self._reading(str(path)) as text:
            # One statement only: a module can have tens of thousands of lines.
            start = text.rindex(_FILE) + len(_FILE)
            call: Any = ast.parse("f" + text[start : text.index("\n)", start) + 2])
            data = ast.literal_eval(call.body[0].value.args[-1])
            descriptor = FileDescriptorProto.FromString(data)
            stubs = (path.with_name(f"{s.name}Grpc.py") for s in descriptor.service)
            has_stubs = all(self._read(str(each)) for each in stubs)
        return Provided(self, module, pool, descriptor, has_stubs)

    @contextlib.contextmanager
    def _reading(self, path: str) -> Iterator[str]:
        try:
            yield self._read(path) or ""
        except _MALFORMED:
            raise self.damaged(path) from None

    def outdated(self) -> InputError:
        return InputError(
            f"--extern {self.name}: an earlier version of orbuilder generated it, so"
            f" its runtime is too old; regenerate {self.name} with this version"
        )

    def damaged(self, path: str) -> InputError:
        if self.version > VERSION:
            return InputError(
                f"--extern {self.name}: a later version of orbuilder generated it, and"
                f" this one cannot read its {path}; upgrade orbuilder"
            )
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
