"""Reads a generated package as text. Nothing in it is imported or run."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.message import DecodeError

from ..errors import InputError
from ..model.schema import is_dotted_name
from ..model.uses import alias_of
from ..runtime.schema.files import Entry, is_generated
from ..runtime_files import CONTENTS, core_digest, core_files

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
    """`files` has the text of each Python file, by its path in the package."""

    def __init__(self, name: str, files: Mapping[str, str]) -> None:
        self.name, self._files = name, files
        with self._reading(CONTENTS) as text:
            values = _literals(text)
            if values.get("RUNTIME") != core_digest():
                raise InputError(
                    f"--extern {name}: another version of orbuilder generated it;"
                    f" regenerate {name} with this version"
                )
            self.externs: dict[str, dict[str, str]] = {e: {} for e in values["EXTERNS"]}
            """By extern, the pool of each module that it imports from there."""
        for path, ours in () if self.externs else core_files().items():
            if not files.get(path, "").endswith(ours):
                raise self.damaged(path)
        with self._reading(_INDEX) as text:
            listed = sorted(Entry.of(e).module for e in _literals(text)["MODULES"])
        # These names go into paths, and into the code that we write.
        if not all(map(is_dotted_name, listed)):
            raise self.damaged(_INDEX)
        self.modules = {module: self._provided(module) for module in listed}
        self._add_unlisted()
        for module in self.modules if self.externs else ():
            self._add_uses(module)

    def _add_unlisted(self) -> None:
        """buf leaves modules out of the index, and protoc leaves outdated ones."""
        known = {(each.subpackage, each.file) for each in self.modules.values()}
        for path in sorted(self._files):
            module = path.removesuffix(".py").replace("/", ".")
            if module in self.modules or path.startswith("_runtime/"):
                continue
            text = self._files[path]
            if is_dotted_name(module) and is_generated(path, text) and _FILE in text:
                found = self._provided(module)
                if (found.subpackage, found.file) not in known:
                    self.modules[module] = found

    def _add_uses(self, module: str) -> None:
        with self._reading(f"_runtime/uses/{alias_of(module)}.py") as text:
            for call in ast.walk(ast.parse(text)):
                if isinstance(call, ast.Call):
                    extern, name, _, pool = map(ast.literal_eval, call.args[1:5])
                    self.externs.setdefault(extern, {})[name] = pool

    def _provided(self, module: str) -> Provided:
        path = PurePosixPath(module.replace(".", "/") + ".py")
        with self._reading(str(path)) as text:
            # One statement only: a module can have tens of thousands of lines.
            start = text.rindex(_FILE) + len(_FILE)
            call: Any = ast.parse("f" + text[start : text.index("\n)", start) + 2])
            pool, data = map(ast.literal_eval, call.body[0].value.args[1::2])
            descriptor = FileDescriptorProto.FromString(data)
            stubs = (path.with_name(f"{s.name}Grpc.py") for s in descriptor.service)
            has_stubs = all(str(each) in self._files for each in stubs)
        return Provided(self, module, pool, descriptor, has_stubs)

    @contextlib.contextmanager
    def _reading(self, path: str) -> Iterator[str]:
        try:
            yield self._files.get(path, "")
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
