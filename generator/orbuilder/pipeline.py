"""From schemas to the text of a package: what the command line and the plugin share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from .errors import InputError
from .model.build import outline_package
from .model.schema import Schema
from .onnx.helper_files import PROTO_PACKAGE, helper_files
from .output.lists import with_attributes
from .render.bindings import BindingsRenderer
from .render.renderer import Existing, Progress, with_headers


def render_bindings(
    schemas: Sequence[Schema],
    templates: Path | None = None,
    progress: Progress = lambda number, total, path: None,
    grpc: bool = False,
    existing: Existing = lambda path: None,
    is_whole: bool = True,
) -> dict[str, str]:
    """Each file's text, without its stamp, by its path in the package.

    `is_whole` is false if other calls may add to the package, as buf's do.
    """
    package, blueprints = outline_package(schemas)
    has_stubs = grpc and any(module.services for module in package.borrowed)
    if is_whole and package.externs and not (package.modules or has_stubs):
        externs = " and ".join(name for name, used in package.externs.items() if used)
        raise InputError(f"nothing to generate: every file is in {externs} already")
    renderer = BindingsRenderer(templates)
    # The helpers follow from the messages of ONNX's modules, and the others' names.
    modules = tuple(
        blueprints[each.name].finished() if each.package == PROTO_PACKAGE else each
        for each in package.modules
    )
    helpers = helper_files(replace(package, modules=modules), renderer, schemas)
    extra = ("helpers",) if helpers else ()
    files = renderer.files(package, blueprints, extra, grpc, existing, progress)
    return with_attributes(files | with_headers(helpers))
