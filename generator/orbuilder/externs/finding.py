"""Finds a generated package by the name that programs import it under."""

from __future__ import annotations

import contextlib
import importlib
import sys
import zipfile
from collections.abc import Callable, Iterator, Mapping
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..model.schema import is_dotted_name
from .reading import GeneratedPackage

Outputs = Mapping[Path, Callable[[], Mapping[str, str]]]
"""By its resolved folder, how to get the files of each package that this run writes."""

_MARK = "_runtime/__init__.py"


class Finder:
    """Finds the externs of the package that goes to `output`."""

    def __init__(self, output: Path | None = None, run: Outputs | None = None) -> None:
        self._output = output and output.resolve()
        self._run = run or {}
        self._found: dict[str, GeneratedPackage] = {}

    def find(self, name: str) -> tuple[GeneratedPackage, str]:
        """The package, and the rest of the name if that goes on to a subpackage."""
        folder, root = self.locate(name)
        if folder == self._output:
            raise InputError(
                f"--extern {name}: that is the package being generated, and no package"
                " can be its own extern"
            )
        if root not in self._found:
            run = self._run.get(folder)
            files = run() if run else dict(_python_files(_opened(folder)))
            self._found[root] = GeneratedPackage(root, files)
        return self._found[root], name[len(root) + 1 :]

    def locate(self, name: str) -> tuple[Path, str]:
        """The folder and the name of the package that `name` is, or is a part of."""
        if not is_dotted_name(name):
            raise InputError(
                f"--extern {name!r}: give the name that programs import the package by,"
                " such as onnx_builders or app.builders"
            )
        parts = tuple(name.split("."))
        roots = [parts[:end] for end in range(len(parts), 0, -1)]
        others = [folder for folder in self._run if folder != self._output]
        for root in roots:
            for folder in (each for each in others if each.parts[-len(root) :] == root):
                return folder, ".".join(root)
        foreign = []
        for start, given in self._starts(parts):
            for root in (each for each in roots if len(each) >= given):
                folder = start.joinpath(*root[given:]).resolve()
                if (_opened(folder) / _MARK).is_file() or folder == self._output:
                    return folder, ".".join(root)
            foreign.append(start.joinpath(*parts[given:]))
        for folder in (each for each in foreign if _opened(each).exists()):
            raise InputError(f"--extern {name}: orbuilder did not generate {folder}")
        raise InputError(
            f"--extern {name}: no such package; generate or install it first, or add"
            " the folder that holds it to PYTHONPATH"
        )

    def _starts(self, parts: tuple[str, ...]) -> Iterator[tuple[Path, int]]:
        """Folders, the likeliest first, and how many of the parts each stands for."""
        yield Path.cwd() / parts[0], 1
        importlib.invalidate_caches()
        # An editable install can give any package of a namespace a folder of its own.
        for given in range(1, len(parts) + 1):
            yield from ((each, given) for each in _installed(".".join(parts[:given])))
        for folder in self._output.parents if self._output else ():
            yield folder / parts[0], 1


def _installed(name: str) -> Iterator[Path]:
    """Unlike `importlib.util.find_spec`, this does not run the packages above it."""
    for finder in sys.meta_path:
        # A finder looks for the parent of a namespace package among the imported.
        with contextlib.suppress(KeyError):
            spec = finder.find_spec(name, [] if "." in name else None)
            yield from map(Path, spec and spec.submodule_search_locations or ())


def _python_files(folder: Traversable, prefix: str = "") -> Iterator[tuple[str, str]]:
    for each in folder.iterdir():
        if each.name.endswith(".py") and each.is_file():
            text = each.read_bytes().decode("utf-8-sig", "replace")
            yield prefix + each.name, text.replace("\r\n", "\n")
        elif each.name.isidentifier() and (each / "__init__.py").is_file():
            yield from _python_files(each, f"{prefix}{each.name}/")


def _opened(folder: Path) -> Any:
    """The folder, or what reads like one if its path leads into a zip file."""
    for archive in filter(Path.is_file, folder.parents):
        if zipfile.is_zipfile(archive):
            return zipfile.Path(archive) / folder.relative_to(archive).as_posix() / ""
    return folder
