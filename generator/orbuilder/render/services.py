"""Spells a service's methods as the module of its stubs must write them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..model.names import Namespace
from ..model.nodes import Method, Module, Service
from . import literals
from .spelling import Spelling


def service_context(module: Module, service: Service) -> dict[str, Any]:
    used = {ref.module for m in service.methods for ref in (m.request, m.response)}
    # A method may be named like the import, and would hide it in its class.
    rpc = Namespace(service.members).claim("_rpc")
    # It declares no type, and refers to those of its own file as to any others.
    stubs = replace(
        module,
        name=service.module,
        references=tuple(sorted({module.name, *used})),
        messages=(),
        enums=(),
        extensions=(),
        members=service.members | {rpc},
    )
    py = Spelling(stubs)
    return {
        "service": service,
        "py": py,
        "rpc": rpc,
        "home": py.module(module.name),
        "docstring": _docstring,
    }


def _docstring(node: Service | Method) -> str:
    return literals.docstring(node.comment, node.declaration, node.deprecation)
