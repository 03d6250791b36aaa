"""Finds a generated package by the name that programs import it under."""

from __future__ import annotations

import functools
import importlib.util
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from ..errors import InputError
from ..model.schema import is_dotted_name
from ..output import stamp
from .reading import GeneratedPackage, Read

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
            read: Read = functools.partial(stamp.unstamped, folder)
            if folder in self._run:
                read = self._run[folder]().get
            self._found[root] = GeneratedPackage(root, read)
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
        tops = list(self._tops(parts[0]))
        for top in tops:
            for root in roots:
                folder = top.joinpath(*root[1:]).resolve()
                if (folder / _MARK).is_file() or folder == self._output:
                    return folder, ".".join(root)
        for folder in filter(Path.is_dir, (top.joinpath(*parts[1:]) for top in tops)):
            raise InputError(f"--extern {name}: orbuilder did not generate {folder}")
        raise InputError(
            f"--extern {name}: no such package; generate or install it first, or add"
            " the folder that holds it to PYTHONPATH"
        )

    def _tops(self, name: str) -> Iterator[Path]:
        """Where a top-level package may be, the likeliest first."""
        yield Path.cwd() / name
        importlib.invalidate_caches()
        # For a name without a dot, this imports nothing.
        spec = None if name == "__main__" else importlib.util.find_spec(name)
        yield from map(Path, spec and spec.submodule_search_locations or ())
        yield from (p / name for p in (self._output.parents if self._output else ()))
