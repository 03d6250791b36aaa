"""Errors with details, which grpcio-status carries as a `google.rpc.Status`."""

from __future__ import annotations

import contextlib
import functools
import inspect
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any, NoReturn, TypeAlias, TypeVar

from .. import conversion
from .grpcio import add_on, grpc

T = TypeVar("T")

Handler: TypeAlias = Callable[..., Any]


@grpc.Status.register
class ErrorStatus(Exception):
    """Ends the call with this status when a handler raises it."""

    def __init__(self, code: Any, details: str, trailing_metadata: Any) -> None:
        super().__init__(code, details, trailing_metadata)
        self.code, self.details, self.trailing_metadata = self.args

    def __str__(self) -> str:
        return f"{self.code.name}: {self.details}"

    def __repr__(self) -> str:
        # The metadata is the details' encoding, with any secret that they hold.
        return f"<ErrorStatus {self}>"


def error_status(code: Any, message: str, *details: object) -> ErrorStatus:
    """A failure with details, for a handler to raise.

    `code` is a `grpc.StatusCode`. Each detail is a message, generated or from a `_pb2`
    module. It needs the package grpcio-status.
    """
    rpc_status = add_on("grpc_status.rpc_status", "grpcio-status", "errorStatus")
    status_pb2 = add_on("google.rpc.status_pb2", "grpcio-status", "errorStatus")
    if not isinstance(code, grpc.StatusCode):
        raise TypeError(f"expected a grpc.StatusCode, got {code!r}")
    if code is grpc.StatusCode.OK:
        raise ValueError("an error's code cannot be OK")
    status = status_pb2.Status(code=code.value[0], message=message)
    for detail in details:
        status.details.add(**conversion.packed(detail))
    return ErrorStatus(code, message, rpc_status.to_status(status).trailing_metadata)


def error_details(error: object, cls: type[T]) -> list[T]:
    """The details of one class that came with a `grpc.RpcError`, if any did.

    It needs the package grpcio-status.
    """
    rpc_status = add_on("grpc_status.rpc_status", "grpcio-status", "errorDetails")
    if not isinstance(error, grpc.RpcError):
        raise TypeError(f"expected a grpc.RpcError, got {type(error).__qualname__}")
    binding, status = conversion.of_class(cls), rpc_status.from_call(error)
    return [
        binding.read(detail.value)
        for detail in (() if status is None else status.details)
        if binding.is_named_by(detail.type_url)
    ]


def reporting(handler: Handler, *, streams: bool, is_asyncio: bool) -> Handler:
    """A handler of the same kind, whose call ends with the status that it raises."""

    async def coroutine(request: object, context: Any) -> object:
        try:
            return await handler(request, context)
        except ErrorStatus as status:
            return await context.abort(*status.args)

    async def generator(request: object, context: Any) -> AsyncIterator[object]:
        try:
            async with contextlib.aclosing(handler(request, context)) as responses:
                async for response in responses:
                    yield response
        except ErrorStatus as status:
            await context.abort(*status.args)

    def function(request: object, context: Any, *rest: object) -> object:
        try:
            result = handler(
                request, _Context(context) if is_asyncio else context, *rest
            )
        except ErrorStatus as status:
            end(context, status)
            return iter(()) if streams else None
        return relay(result, context) if streams and result is not None else result

    def relay(responses: Iterator[object], context: Any) -> Iterator[object]:
        try:
            yield from responses
        except ErrorStatus as status:
            end(context, status)

    def end(context: Any, status: ErrorStatus) -> None:
        context.set_trailing_metadata(status.trailing_metadata)
        if not is_asyncio:
            context.abort(status.code, status.details)
        # An asyncio server may be running this on its loop, where `abort` would hang.
        context.set_code(status.code)
        context.set_details(status.details)

    # grpcio reads options, such as a thread pool, from a handler's attributes.
    like = functools.wraps(handler, assigned=())
    if is_asyncio and inspect.iscoroutinefunction(handler):
        return like(coroutine)
    if is_asyncio and inspect.isasyncgenfunction(handler):
        return like(generator)
    return like(function)


class _Context:
    """What an asyncio server gives a plain `def`, with the method that it lacks."""

    def __init__(self, context: object) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_context"), name)

    def abort_with_status(self, status: Any) -> NoReturn:
        raise ErrorStatus(status.code, status.details, status.trailing_metadata)
