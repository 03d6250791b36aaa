"""Makes an asyncio call fail when a message cannot be written or read.

grpcio's blocking calls do that themselves. Its asyncio calls catch the exception, and
go on with an empty request, or with `None` for the response.
"""

from __future__ import annotations

import asyncio
import weakref
from collections.abc import Awaitable, Callable, Generator
from typing import Any, Generic, TypeVar

from .grpcio import grpc
from .sendable import Sendable

In = TypeVar("In")
Out = TypeVar("Out")
T = TypeVar("T")


class Guard:
    """Watches the serializer and the deserializer of one call."""

    def __init__(self) -> None:
        self.error: Any = None
        # Weak, because grpcio cancels a call as soon as nobody holds it.
        self.call: Callable[[], Any] = lambda: None

    def around(self, convert: Callable[[Any], T], fault: str) -> Callable[[Any], T]:
        def guarded(value: Any) -> T:
            try:
                return convert(value)
            except Exception as cause:
                none = grpc.aio.Metadata()
                code, details = grpc.StatusCode.INTERNAL, f"{fault}: {cause}"
                self.error = grpc.aio.AioRpcError(code, none, none, details)
                self.error.__cause__ = cause
                if (call := self.call()) is not None:
                    call.cancel()
                # This is no `Exception`, so grpcio lets it through and sends nothing.
                raise asyncio.CancelledError from None

        return guarded

    async def outcome(self, step: Callable[[], Awaitable[T]]) -> T:
        """What a step of the call gives, unless the call has failed by its end."""
        try:
            result = await step()
        except (asyncio.CancelledError, Exception):
            if self.error is None:
                raise
        else:
            if self.error is None:
                return result
        raise self.error


class Call:
    """grpcio's call, except that a bad message ends it with INTERNAL."""

    def __init__(self, call: Any, guard: Guard) -> None:
        self._call, self._guard = call, guard
        guard.call = weakref.ref(call)

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_call"), name)

    def __repr__(self) -> str:
        return repr(self._guard.error or self._call)

    def cancelled(self) -> bool:
        return self._guard.error is None and bool(self._call.cancelled())

    def add_done_callback(self, callback: Callable[[Any], object]) -> None:
        self._call.add_done_callback(lambda _: callback(self))

    async def code(self) -> Any:
        code = await self._call.code()
        return self._guard.error.code() if self._guard.error else code

    async def details(self) -> str:
        details: str = await self._call.details()
        return self._guard.error.details() if self._guard.error else details

    async def wait_for_connection(self) -> None:
        await self._guard.outcome(self._call.wait_for_connection)


class _Sending(Call, Generic[In]):
    async def write(self, request: Sendable[In]) -> None:
        await self._guard.outcome(lambda: self._call.write(request))

    async def done_writing(self) -> None:
        await self._guard.outcome(self._call.done_writing)


class _Answered(Call, Generic[Out]):
    def __await__(self) -> Generator[Any, None, Out]:
        return self._answer().__await__()

    async def _answer(self) -> Out:
        # As a method, this keeps the call alive for as long as it is awaited.
        answer: Out = await self._guard.outcome(lambda: self._call)
        return answer


class _Receiving(Call, Generic[Out]):
    def __aiter__(self) -> _Receiving[Out]:
        return self

    async def __anext__(self) -> Out:
        response: Out = await self._guard.outcome(aiter(self._call).__anext__)
        return response

    async def read(self) -> Out | Any:
        """The next response, or `grpc.aio.EOF` after the last."""
        return await self._guard.outcome(self._call.read)


class UnaryUnaryCall(_Answered[Out]): ...


class UnaryStreamCall(_Receiving[Out]): ...


class StreamUnaryCall(_Sending[In], _Answered[Out], Generic[In, Out]): ...


class StreamStreamCall(_Sending[In], _Receiving[Out], Generic[In, Out]): ...


BY_KIND: dict[str, type[Call]] = {
    "unary_unary": UnaryUnaryCall,
    "unary_stream": UnaryStreamCall,
    "stream_unary": StreamUnaryCall,
    "stream_stream": StreamStreamCall,
}

for _class in BY_KIND.values():
    getattr(grpc.aio, _class.__name__).register(_class)
