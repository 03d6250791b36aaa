"""From schemas to the text of a package: what the command line and the plugin share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from .model.build import build_package
from .model.schema import Schema
from .onnx.helper_files import helper_files
from .render.bindings import BindingsRenderer


def render_bindings(
    schemas: Sequence[Schema],
    templates: Path | None = None,
    progress: Callable[[str], None] = lambda path: None,
    grpc: bool = False,
) -> dict[str, str]:
    """Each file's text, without its stamp, by its path in the package."""
    package = build_package(schemas)
    renderer = BindingsRenderer(templates)
    helpers = helper_files(package, renderer)
    extra = ("helpers",) if helpers else ()
    return renderer.files(package, extra, progress, grpc) | helpers
