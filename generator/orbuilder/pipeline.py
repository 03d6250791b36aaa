"""From schemas to the text of a package: what the command line and the plugin share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from .errors import InputError
from .model.build import build_package
from .model.schema import Schema
from .onnx.helper_files import helper_files
from .render.bindings import BindingsRenderer
from .render.linting import excused


def render_bindings(
    schemas: Sequence[Schema],
    templates: Path | None = None,
    progress: Callable[[str], None] = lambda path: None,
    grpc: bool = False,
) -> dict[str, str]:
    """Each file's text, without its stamp, by its path in the package."""
    package = build_package(schemas)
    has_stubs = grpc and any(module.services for module in package.borrowed)
    if package.externs and not (package.modules or has_stubs):
        externs = " and ".join(name for name, used in package.externs.items() if used)
        raise InputError(f"nothing to generate: every file is in {externs} already")
    renderer = BindingsRenderer(templates)
    helpers = helper_files(package, renderer)
    extra = ("helpers",) if helpers else ()
    return excused(renderer.files(package, extra, progress, grpc) | helpers)
