# mypy: disable-error-code="import-untyped"
"""grpcio and its add-ons, which a type checker may or may not have stubs for."""

import importlib
from typing import Any

import grpc as _grpc

grpc: Any = _grpc


def add_on(module: str, distribution: str, user: str) -> Any:
    """A module that only the function `user` needs."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{user} needs the package {distribution}; install it", name=error.name
        ) from error
