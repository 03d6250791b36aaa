"""Brings targets with any number of output folders onto one site."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..model.names import Namespace
from ..model.nodes import Package
from ..model.schema import is_dotted_name
from ..model.types import TypeRef
from ..sources.discovery import common_folders
from ..targets import Target


class Imports:
    """How a program imports each module of the site."""

    PLACEHOLDER = "your_package"

    def __init__(
        self, targets: Sequence[Target], package: str | None, of_bindings: bool
    ) -> None:
        """`of_bindings`: the targets' outputs are packages, and not the site itself."""
        prefixes = _prefixes(targets)
        if package is not None and not is_dotted_name(package):
            raise InputError(f"--package: Python cannot import '{package}'")
        if package is not None and len(prefixes) > 1:
            raise InputError("--package is one name, but there are several outputs")
        self._packages = {}
        self._externs: set[str] = set()
        for output, prefix in prefixes.items():
            is_known = of_bindings and is_dotted_name(output.name)
            own = output.name if is_known else self.PLACEHOLDER
            self._packages[prefix] = package or own

    def with_externs(self, package: Package) -> Package:
        """The package with the externs' modules too, so that their types have pages."""
        own = {module.name for module in package.modules}
        added = [module for module in package.borrowed if module.name not in own]
        self._externs = {module.name for module in added}
        return replace(package, modules=(*added, *package.modules))

    def suggest(self, packages: Mapping[str, str]) -> None:
        """The package that stands for each of those folders, unless one is known."""
        if self._packages == {"": self.PLACEHOLDER}:
            self._packages |= packages

    def package(self, module: str = "") -> str:
        """That of a module, or else the first."""
        first = next(iter(self._packages.values()))
        return self._packages.get(module.partition(".")[0], first)

    def line(self, ref: TypeRef, spelt: str = "") -> str:
        """For a module, or for a class under the name that `spelt` starts with."""
        path = ref.module.split(".")
        if ref.module not in self._externs:
            path[: path[0] in self._packages] = [self.package(ref.module)]
        name = ref.name.partition(".")[0] or path.pop()
        alias = spelt.partition(".")[0] or name
        return f"from {'.'.join(path)} import {name}" + f" as {alias}" * (alias != name)


def in_one_package(targets: Sequence[Target]) -> list[Target]:
    """Several outputs may repeat a module's name, so each becomes a subpackage."""
    names = _prefixes(targets)
    return [
        replace(t, subpackage=f"{names[t.output.resolve()]}.{t.subpackage}".strip("."))
        for t in targets
    ]


def _prefixes(targets: Sequence[Target]) -> dict[Path, str]:
    outputs = dict.fromkeys((target.output.resolve() for target in targets), "")
    if len(outputs) == 1:
        return outputs
    names = Namespace().claim_all({each: _name(each, outputs) for each in outputs})
    return {each: names[each] for each in outputs}


def _name(output: Path, outputs: Collection[Path]) -> str:
    namesakes = [each for each in outputs if each.name == output.name]
    above = filter(output.is_relative_to, common_folders(namesakes))
    parts = output.relative_to(next(above)).parts
    return "_".join(parts) or output.name or "package"
