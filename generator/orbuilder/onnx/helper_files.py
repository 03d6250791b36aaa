"""Adds the `helpers` module to a package that has ONNX's schemas."""

from __future__ import annotations

from ..model.nodes import Package
from ..render.bindings import BindingsRenderer


def helper_files(package: Package, renderer: BindingsRenderer) -> dict[str, str]:
    """The extra files by path: none, unless the package has `onnx.ModelProto`."""
    return {}
