"""What the reference site says about ONNX beyond what is in its schemas."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..model.nodes import Module, Package
from ..onnx import releases
from ..onnx.subpackages import subpackages
from ..site.background import Background
from ..site.scope import Imports
from ..targets import Target
from .helpers import SHIPPED, helpers_of, lead, synonyms
from .history import distinct_releases, history

_ALL = "all"
_PARTS = {
    "onnx": "Models, with their graphs, nodes, attributes, tensors and types",
    "onnx-operators": "Sets of operators, which no model file holds",
    "onnx-data": "Sequences, maps and optional values, as data outside a model",
}


def wants_all(wanted: Sequence[str]) -> bool:
    return _ALL in wanted and not releases.is_folder_of_onnx(_ALL, Path())


def all_releases(wanted: Sequence[str]) -> list[str]:
    """With `all` as one release for each distinct schema."""
    return [*distinct_releases(), *(each for each in wanted if each != _ALL)]


def in_flavors_at_hand(targets: Sequence[Target]) -> Iterator[Target]:
    """Of the flavours that were asked for, those that each bundled release has.

    By default that is ONNX-ML alone: it has every type, in a quarter of the pages.
    """
    for target in targets:
        version = releases.bundled_version(target.onnx or "")
        if version is None:
            yield target
            continue
        valid = releases.bundled()[version].flavors
        if flavors := tuple(f for f in target.flavors or ["ml"] if f in valid):
            yield replace(target, flavors=flavors)


def background(
    package: Package, targets: Sequence[Target], templates: Path | None, is_all: bool
) -> Background:
    """With `is_all`, a release stands for the later ones with the same schema too."""
    ours = [
        module
        for module in package.modules
        if module.package == "onnx" and releases.is_schema_name(module.file)
    ]
    ml = {module.name for module in ours if _is_ml(module.file)}
    flavors = {m.name: "ml" if ml & {m.name, *m.references} else "proto2" for m in ours}
    histories = {flavor: history(flavor) for flavor in set(flavors.values())}
    titles = {t.subpackage: _title(t.onnx, is_all) for t in targets if t.onnx}
    helpers = helpers_of(package, ours, templates)
    return Background(
        releases={
            module.name: title
            for module in ours
            if (title := titles.get(module.name.rpartition(".")[0]))
        },
        purposes={module.name: _purpose(module) for module in ours},
        histories={name: histories[flavor] for name, flavor in flavors.items()},
        source_modules=(helpers,) if helpers else (),
        lead=lead(helpers.beside, ours) if helpers else None,
        synonyms=synonyms(helpers.beside) if helpers else {},
        packages=dict(_packages(targets, is_all)),
    )


def _packages(targets: Sequence[Target], is_all: bool) -> Iterator[tuple[str, str]]:
    """A program uses one release, so a site of all shows the imports of each alone."""
    for target in targets:
        version = releases.bundled_version(target.onnx or "")
        if version and not target.sources and (is_all or len(targets) == 1):
            *_, newest = distinct_releases().items()
            yield target.subpackage, (
                SHIPPED if version in newest else Imports.PLACEHOLDER
            )


def _title(release: str, is_all: bool) -> str:
    version = releases.bundled_version(release)
    if version is None:
        try:
            (name,) = subpackages([release])
        except InputError:
            return ""  # A copy of ONNX need not say which it is.
        return "ONNX " + name.removeprefix("v").replace("_", ".")
    last = distinct_releases().get(version, version) if is_all else version
    return f"ONNX {version}" + (f" to {last}" if last != version else "")


def _is_ml(file: str) -> bool:
    return "-ml." in file.rpartition("/")[2]


def _purpose(module: Module) -> str:
    part = re.sub(r".*/|(-ml)?\.proto3?$", "", module.file)
    flavor = ", in the ONNX-ML flavour" if _is_ml(module.file) else ""
    zero = " As proto3, it does not tell a zero from a field that is not set."
    return f"{_PARTS[part]}{flavor}.{zero if module.syntax == 'proto3' else ''}"
