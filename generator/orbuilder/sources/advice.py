"""Says which option would supply the imports that protoc could not find."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from .imports import root_of


def for_missing(imports: Mapping[str, Path]) -> str:
    """`imports` has each name, with a file that imports it."""
    lines: dict[str, str] = {}
    for name, importer in imports.items():
        for where, option in _suppliers(name, importer):
            lines.setdefault(option, f"{name} is {where}: add {option}")
            break
    usual = "To add a folder to those searched for imports, use -I."
    return "\n".join(lines.values()) or usual


def _suppliers(name: str, importer: Path) -> Iterator[tuple[str, str]]:
    """The likeliest first."""
    if root := root_of(name, importer.parents):
        yield "outside the schema's project", _include(root)
    installed = [Path(os.path.abspath(each)) for each in sys.path]
    if root := root_of(name, installed) or root_of(name, _inner_roots(name)):
        yield "in an installed package", _include(root)
    module = name.removesuffix(".proto").replace("-", "_") + "_pb2"
    if root_of(module + ".py", installed):
        yield "in an installed package", f"--pb2 {module.replace('/', '.')}"


def _inner_roots(name: str) -> Iterator[Path]:
    """Some wheels keep their schemas in a folder of their own, such as `include/`."""
    from importlib.metadata import distributions  # Slow to import.

    # A name without a folder would match unrelated files.
    for each in distributions() if "/" in name else ():
        for line in (each.read_text("RECORD") or "").splitlines():
            folder, found, _ = line.partition(f"/{name},")
            if found:
                yield Path(str(each.locate_file(folder)))


def _include(root: Path) -> str:
    return f"-I {shlex.quote(str(root))}"
