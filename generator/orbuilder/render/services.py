"""Spells a service's methods as the module of its stubs must write them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..model.names import Namespace
from ..model.nodes import Module, Service
from .spelling import Spelling

# Only users' copies of an earlier template print these three tables, and define the
# types in them. The two places are for the request's and the response's types.
_BLOCKING = {
    "unary_unary": "_Blocking[{}, {}]",
    "unary_stream": "_Method[{}, _Stream[{}]]",
    "stream_unary": "_Blocking[_t.Iterator[{}], {}]",
    "stream_stream": "_Method[_t.Iterator[{}], _Stream[{}]]",
}
_ASYNCIO = {
    "unary_unary": "_Method[{}, _Answer[{}]]",
    "unary_stream": "_Method[{}, _AsyncStream[{}]]",
    "stream_unary": "_Sending[{}, _Answer[{}]]",
    "stream_stream": "_Sending[{}, _AsyncStream[{}]]",
}
_HANDLERS = {
    "unary_unary": ("request: {}", "_Response[{}]"),
    "unary_stream": ("request: {}", "_Responses[{}]"),
    "stream_unary": ("requests: _Requests[{}]", "_Response[{}]"),
    "stream_stream": ("requests: _Requests[{}]", "_Responses[{}]"),
}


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
        "stubs": [
            (service.blocking_stub, "and waits", "_grpc.Channel", _BLOCKING),
            (service.stub, "under asyncio", "_grpc.aio.Channel", _ASYNCIO),
        ],
        "handlers": _HANDLERS,
    }
