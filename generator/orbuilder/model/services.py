"""Builds the model of a file's services, with the names that grpc-java gives."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from .comments import Path
from .names import Namespace, method_name
from .nodes import Method, Service
from .symbols import Scope

_RESERVED = (
    *"_Answer _AsyncStream _Blocking _Call _Future _In _Method _Options _Out".split(),
    *"_Requests _Response _Responses _Sending _Stream".split(),
    *"_grpc _t _unimplemented _writer".split(),
)
"""The private names that a template may give a service's module.

Never change these: a name that is added or dropped renames a method of some schema.
"""

_FUNCTIONS = ("addToServer", "newBlockingStub", "newStub")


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
        methods = tuple(_methods(scope, comments, table))
        space = Namespace([*_RESERVED, *_FUNCTIONS])
        blocking_stub, stub, base = (
            space.claim(proto.name + suffix)
            for suffix in ("BlockingStub", "Stub", "ImplBase")
        )
        yield Service(
            name=proto.name,
            full_name=full_name,
            module=modules[proto.name],
            blocking_stub=blocking_stub,
            stub=stub,
            base=base,
            methods=methods,
            members=frozenset(space.taken | scope.space.taken),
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
