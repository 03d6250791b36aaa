"""Describes a service: the handler that a server writes, and the call of a client."""

from __future__ import annotations

import functools
from collections.abc import Iterator

from ..model import types
from ..model.names import Namespace
from ..model.nodes import Method, Module, Service
from ..model.types import TypeRef
from ..render.renderer import Renderer
from ..render.services import service_context
from .background import SourceModule
from .entries import Argument, Call, Entry, Group, Member, last_name
from .source_modules import source_entry


def service_entry(module: Module, service: Service, ref: TypeRef) -> Entry:
    return Entry(
        ref,
        "service",
        service.full_name,
        service.declaration,
        service.comment,
        service.deprecation,
        groups=tuple(map(_rpc, service.methods)),
        members=tuple(_functions(module, service)),
    )


def bound_names(service: Service) -> dict[TypeRef, str]:
    """What its handlers call each message, so that all their imports fit one file."""
    refs = {ref for each in service.methods for ref in (each.request, each.response)}
    outer = {ref: ref._replace(name=ref.name.partition(".")[0]) for ref in refs}
    taken = Namespace(["AsyncIterator", "Iterator", "grpc", last_name(service.module)])
    names = taken.claim_all({each: each.name for each in sorted(outer.values())})
    return {ref: ref.name.replace(o.name, names[o], 1) for ref, o in outer.items()}


_renderer = functools.cache(Renderer)


def _functions(module: Module, service: Service) -> Iterator[Member]:
    """Those of its module of stubs, read from the code that `--grpc` writes."""
    path = service.module.replace(".", "/") + ".py"
    text = _renderer().render("grpc.py.j2", path, service_context(module, service))
    stubs = source_entry(SourceModule(service.module, {path: text}, {}, module.name))
    # With the module's name, since an rpc may have that of a function.
    classes = {
        service.blocking_stub: "Calls the service, and waits.",
        service.stub: "Calls the service, under asyncio.",
        service.base: "The base of a server's implementation.",
    }
    listed = (Member(name, "class", comment=text) for name, text in classes.items())
    for member in (*listed, *stubs.members):
        yield member._replace(name=f"{last_name(service.module)}.{member.name}")


def _rpc(method: Method) -> Group:
    request, response = _sides(method, "Iterator")
    calls = (
        _handler(method, "def ", "Iterator", "grpc"),
        _handler(method, "async def ", "AsyncIterator", "grpc.aio"),
        Call((request, Argument("/"), Argument("**options")), response, "stub."),
    )
    return Group(
        method.name,
        f"rpc-{method.name}",
        (Member(method.attribute, "rpc", calls),),
        method.declaration,
        method.comment,
        method.deprecation,
        full_name=method.full_name,
    )


def _handler(method: Method, keyword: str, stream: str, library: str) -> Call:
    """As an override is written, so that it can be copied."""
    request, response = _sides(method, stream)
    context = Argument("context", types.builtin(f"{library}.ServicerContext"))
    return Call((Argument("self"), request, context), response, keyword)


def _sides(method: Method, stream: str) -> tuple[Argument, TypeRef]:
    request = Argument("request", method.request)
    if method.client_streaming:
        request = Argument("requests", types.typing(stream, method.request))
    if method.server_streaming:
        return request, types.typing(stream, method.response)
    return request, method.response
