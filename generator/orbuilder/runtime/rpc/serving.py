"""Adds an implementation of a service to a server."""

from __future__ import annotations

import functools
import warnings
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Container, Iterator
from typing import Any, NoReturn, Protocol, TypeAlias, TypeVar

from .grpcio import grpc
from .methods import declared_by
from .sendable import Sendable
from .status import reporting

T = TypeVar("T", covariant=True)


class Requests(Iterator[T], AsyncIterable[T], Protocol[T]):
    """An override takes it as the kind of iterator that its server gives."""

    def __anext__(self) -> Awaitable[T]: ...


Response: TypeAlias = Sendable[T] | Awaitable[Sendable[T]]
Responses: TypeAlias = (
    Iterator[Sendable[T]] | AsyncIterator[Sendable[T]] | Awaitable[None]
)


def serve(impl: object, server: Any, service: str, stub: type, base: type) -> None:
    """`stub` declares the service's methods, and `base` has their default handlers."""
    methods, handlers = declared_by(stub), {}
    is_asyncio = isinstance(server, grpc.aio.Server)
    for attribute, method in methods.items():
        if wrong := _misspelling(impl, base, attribute, methods):
            advice = f"rename {type(impl).__name__}.{wrong} to {attribute}"
            warnings.warn(
                f"{service}/{method.name} will answer UNIMPLEMENTED; {advice}",
                RuntimeWarning,
                stacklevel=3,
            )
            handler = _refusal(service, method.name, advice)
        else:
            handler = getattr(impl, attribute)
        read, streams = method.request.parseFrom, method.kind.endswith("stream")
        handler = reporting(handler, streams=streams, is_asyncio=is_asyncio)
        if method.kind.startswith("stream") and not is_asyncio:
            handler, read = _failing_on_damage(handler, read)
        handlers[method.name] = getattr(grpc, f"{method.kind}_rpc_method_handler")(
            handler, read, method.write_response
        )
    # Metrics name only registered methods, but not every server can register them.
    generic = grpc.method_handlers_generic_handler(service, handlers)
    server.add_generic_rpc_handlers([generic])
    server.add_registered_method_handlers(service, handlers)


def unimplemented(context: Any, service: str, method: str, hint: str = "") -> NoReturn:
    details = f"Method {service}/{method} is unimplemented{hint}"
    # Not `abort`: an asyncio server may be running this on its loop, which would hang.
    context.set_code(grpc.StatusCode.UNIMPLEMENTED)
    context.set_details(details)
    raise NotImplementedError(details)


def _failing_on_damage(handler: Any, parse: Any) -> tuple[Any, Any]:
    """The handler and the deserializer for a blocking server's stream of requests.

    If a deserializer raises, grpcio tells the handler that the stream is complete. It
    then sends two statuses, and the server can never stop. So the error travels in the
    request's place, and is raised where the handler asks for that request.
    """

    def read(data: bytes) -> Any:
        try:
            return parse(data)
        except Exception as error:
            return error

    def handle(requests: Any, context: Any, *rest: Any) -> Any:
        def checked(request: Any) -> Any:
            if isinstance(request, Exception):
                details = f"The request cannot be read: {request}"
                context.abort(grpc.StatusCode.INTERNAL, details)
            return request

        return handler(map(checked, requests), context, *rest)

    # grpcio reads options, such as a thread pool, from a handler's attributes.
    return functools.update_wrapper(handle, handler, assigned=()), read


def _refusal(service: str, method: str, advice: str) -> Any:
    hint = f"; on the server, {advice}"
    return lambda request, context: unimplemented(context, service, method, hint)


def _misspelling(
    impl: object, base: type, attribute: str, handlers: Container[str]
) -> str | None:
    """If `impl` does not override a handler, its method that was meant to."""
    found = getattr(impl, attribute, None)
    if found is not None and getattr(found, "__func__", 0) is not vars(base)[attribute]:
        return None
    alike = (name for name in dir(impl) if _folded(name) == _folded(attribute))
    others = (name for name in alike if name not in handlers)
    return next((name for name in others if callable(getattr(impl, name))), None)


def _folded(name: str) -> str:
    """The same for `LetIn`, `letIn` and `let_in`, but not for a private `_let_in`."""
    return (name[0] + name[1:].replace("_", "")).lower()
