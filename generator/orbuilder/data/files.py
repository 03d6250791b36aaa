"""Finds a generated class by its name, and opens a file as a message of it."""

from __future__ import annotations

import importlib.util
import mmap
import os
import pkgutil
import sys
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..runtime_files import core_digest


class FileType(NamedTuple):
    """A generated class, and the runtime that it runs on."""

    cls: Any
    runtime: Any
    package: str

    def read(self, path: Path, *, external_data: bool) -> Any:
        """The file's message. Its large values stay on disk until they are used."""
        is_model = self.cls._layout.full_name == "onnx.ModelProto"
        if not (is_model and importlib.util.find_spec(f"{self.package}._onnx_opsets")):
            return self._parse(path)
        helpers = importlib.import_module(f"{self.package}.helpers")
        try:
            return helpers.load(
                path, self.cls, mapped=True, external_data=external_data
            )
        except (ValueError, self.runtime.InvalidProtocolBufferException) as error:
            raise InputError(error) from None

    def _parse(self, path: Path) -> Any:
        from ..runtime.onnx.files import formats  # Slow to import.

        try:
            if formats.is_text(path):
                return formats.parse_text(path.read_bytes(), path, self.cls)
            return self._parse_binary(path)
        except self.runtime.InvalidProtocolBufferException as error:
            raise InputError(f"{path}: {error}") from None
        except ValueError as error:
            raise InputError(error) from None

    def _parse_binary(self, path: Path) -> Any:
        with path.open("rb") as file:
            data: Any = file
            # Neither a pipe nor an empty file can be mapped.
            if os.fstat(file.fileno()).st_size and path.is_file():
                mapped = self.runtime.buffers.MappedFile
                data = mapped(file.fileno(), 0, access=mmap.ACCESS_READ)
            return self.cls.parseFrom(data)


def file_type(name: str) -> FileType:
    """Imports as `python -m` does, with the working folder first."""
    if "." not in name:
        raise InputError(
            f"--type {name}: name the class in full, such as"
            " onnx_builders.OnnxMl.TensorProto"
        )
    sys.path.insert(0, folder := os.getcwd())
    try:
        cls = pkgutil.resolve_name(name)
    except Exception as error:  # Importing a user's module can raise anything.
        raise InputError(f"--type {name}: {error}") from None
    finally:
        sys.path.remove(folder)
    is_message = hasattr(cls, "newBuilder") and hasattr(cls, "_layout")
    package = cls.__module__ if is_message and isinstance(cls, type) else ""
    while package := package.rpartition(".")[0]:
        if runtime := sys.modules.get(f"{package}._runtime"):
            contents = sys.modules.get(f"{package}._runtime.contents")
            if getattr(contents, "RUNTIME", "") != core_digest():
                raise InputError(
                    f"another version of orbuilder generated {package}; regenerate it"
                )
            return FileType(cls, runtime, package)
    raise InputError(
        f"--type {name}: that is not a generated message class, as pkg.Shop.Order is"
    )
