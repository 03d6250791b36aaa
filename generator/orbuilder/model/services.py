"""Builds the model of a file's services, with the names that grpc-java gives."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from .comments import Path
from .names import Namespace, method_name
from .nodes import Method, Service
from .symbols import Scope

_RESERVED = ("_grpc", "_t")
"""What the lines of a stub's class use, so that no method may hide it."""


def services_of(
    file: Scope,
    modules: Mapping[str, str],
    comments: Mapping[Path, str],
    table: Mapping[str, Scope],
) -> Iterator[Service]:
    """`modules` has the name of each service's module, by the service's name."""
    for proto, path in file.members("service"):
        full_name = file.qualify(proto.name)
        scope = Scope(
            proto, full_name, path, file.ref, file.features, Namespace(_RESERVED)
        )
        yield Service(
            name=proto.name,
            full_name=full_name,
            module=modules[proto.name],
            methods=tuple(_methods(scope, comments, table)),
            comment=comments.get(path, ""),
            declaration=f"service {full_name}",
            deprecation=_deprecation(proto),
        )


def _methods(
    service: Scope, comments: Mapping[Path, str], table: Mapping[str, Scope]
) -> Iterator[Method]:
    attributes = service.space.claim_all(
        {method.name: method_name(method.name) for method in service.proto.method}
    )
    for proto, path in service.members("method"):
        request, response = table[proto.input_type[1:]], table[proto.output_type[1:]]
        takes = "stream " * proto.client_streaming + request.full_name
        gives = "stream " * proto.server_streaming + response.full_name
        yield Method(
            name=proto.name,
            full_name=service.qualify(proto.name),
            attribute=attributes[proto.name],
            request=request.ref,
            request_name=request.full_name,
            response=response.ref,
            response_name=response.full_name,
            client_streaming=proto.client_streaming,
            server_streaming=proto.server_streaming,
            comment=comments.get(path, ""),
            declaration=f"rpc {proto.name}({takes}) returns ({gives});",
            deprecation=_deprecation(proto),
        )


def _deprecation(proto: Any) -> str:
    return "Deprecated in the schema." if proto.options.deprecated else ""
