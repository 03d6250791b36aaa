"""One `.proto` file of a generated package, and the files that it imports."""

from __future__ import annotations

import functools
import importlib
import sys
from collections.abc import Container, Iterable, Sequence
from types import ModuleType
from typing import Any, Final

from .. import backend, packages
from ..registry import ExtensionRegistry
from ..schema import files

_EDITION_2024: Final = 1001

taken: Final[dict[ModuleType, dict[SchemaFile, None]]] = {}
"""By package, the files of its externs that it imports or has types from."""


class SchemaFile:
    def __init__(
        self,
        module: str,
        pool: str,
        imports: Sequence[SchemaFile | str | None],
        data: bytes,
    ) -> None:
        """An import is None if an extern no longer has it. One that supplies no type,
        but only options, is the name of its module, which few programs need to load.
        """
        self.module, self.pool_key, self.data = module, pool, data
        self.package = sys.modules[packages.package_of(module)]
        self.types: dict[str, type] = {}
        self.extensions: dict[str, Any] = {}
        self._given = imports
        self._imports: list[SchemaFile] | None = None

    @functools.cached_property
    def proto(self) -> Any:
        """The descriptor as it was generated, for comparing with other packages'."""
        return backend.file_proto.FromString(self.data)

    @property
    def imports(self) -> Sequence[SchemaFile]:
        """With the files that the types of its externs have moved to."""
        if self._imports is None:
            found = [
                self._file_of(each) if isinstance(each, str) else each
                for each in filter(None, self._given)
            ]
            if theirs := taken.get(self.package):
                for _, name in files.unseen_types(self.proto, found):
                    found.append(next(each for each in theirs if name in each.types))
            self._imports = found
        return self._imports

    def _file_of(self, module: str) -> SchemaFile:
        file: SchemaFile = importlib.import_module(module, self.package.__name__)._FILE
        return file

    @property
    def offers_types(self) -> bool:
        """Whether Java would give its types files of their own."""
        proto = self.proto
        return bool(proto.options.java_multiple_files or proto.edition >= _EDITION_2024)

    def register(self, registry: ExtensionRegistry) -> None:
        if not isinstance(registry, ExtensionRegistry):
            raise TypeError(f"expected this package's ExtensionRegistry: {registry!r}")
        for extension in self.extensions.values():
            registry.add(extension)


def with_imports(
    starts: Iterable[SchemaFile], without: Container[SchemaFile] = ()
) -> list[SchemaFile]:
    """The files, and then all that they import, the nearest first."""
    found = [each for each in dict.fromkeys(starts) if each not in without]
    seen = set(found)
    for file in found:
        for each in file.imports:
            if each not in seen and each not in without:
                seen.add(each)
                found.append(each)
    return found
