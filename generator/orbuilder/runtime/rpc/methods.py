# mypy: disable-error-code="import-untyped"
"""The methods that a stub's class declares, and how a stub gets callable ones.

A declaration stays on the class, where type checkers and `mock.create_autospec` read
its signatures. On a stub, the method that `connect` made hides it.
"""

from __future__ import annotations

from collections.abc import AsyncIterable, Iterable, Iterator
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    Generic,
    NoReturn,
    Protocol,
    TypeAlias,
    TypedDict,
    TypeVar,
    Unpack,
)

from .. import deprecated
from . import aio_calls
from .grpcio import grpc
from .sendable import Sendable, writer

if TYPE_CHECKING:
    import grpc as typed

In = TypeVar("In")
Out = TypeVar("Out")
Declared = TypeVar("Declared")
Given = TypeVar("Given", covariant=True)

_Requests: TypeAlias = Iterable[Sendable[In]] | AsyncIterable[Sendable[In]]


class Options(TypedDict, total=False):
    timeout: float | None
    metadata: Iterable[tuple[str, str | bytes]] | typed.aio.Metadata | None
    credentials: typed.CallCredentials | None
    wait_for_ready: bool | None
    compression: typed.Compression | None


class Call(Protocol):
    """It has `cancel`, `code`, `trailing_metadata` and the rest of a call's members."""

    def __getattr__(self, name: str) -> Any: ...


class Future(Call, Protocol[Given]):
    def result(self, timeout: float | None = None) -> Given: ...


class Stream(Call, Iterator[Given], Protocol[Given]): ...


class Method(Generic[In, Out]):
    kind: ClassVar[str]
    """The name of the channel's method that makes this kind of call."""

    def __init__(self, name: str, request: type[In], response: type[Out]) -> None:
        self.name = name
        self.request: Any = request
        self.response: Any = response
        self.write_request, self.write_response = writer(request), writer(response)

    def on(self, channel: Any, service: str) -> Any:
        """The callable that a stub has for this method."""

        def multi_callable(write: Any, read: Any) -> Any:
            return getattr(channel, self.kind)(
                f"/{service}/{self.name}",
                request_serializer=write,
                response_deserializer=read,
                _registered_method=True,  # Otherwise, metrics name the method "other".
            )

        if not isinstance(channel, grpc.aio.Channel):
            return multi_callable(self.write_request, self.response.parseFrom)

        def start(*arguments: Any, **options: Any) -> aio_calls.Call:
            guard = aio_calls.Guard()
            call = multi_callable(
                guard.around(self.write_request, "The request cannot be sent"),
                guard.around(self.response.parseFrom, "The response cannot be read"),
            )(*arguments, **options)
            return aio_calls.BY_KIND[self.kind](call, guard)

        return start

    def _unconnected(self) -> NoReturn:
        raise TypeError(f"call {self.name} on a stub that was made with a channel")


def declared_by(stub: type) -> dict[str, Method[Any, Any]]:
    """The methods of a stub's class, by their names in Python."""
    members = (member for cls in stub.__mro__ for member in vars(cls).items())
    return {name: value for name, value in members if isinstance(value, Method)}


def connect(stub: object, channel: Any, service: str) -> None:
    for attribute, method in declared_by(type(stub)).items():
        setattr(stub, attribute, method.on(channel, service))


if TYPE_CHECKING:

    class Deprecated(Generic[Declared]):
        """A method whose every use a type checker flags."""

        def __init__(self, method: Declared) -> None: ...

        @deprecated("This rpc is deprecated in the schema.")
        def __get__(self, stub: object, owner: type | None = None) -> Declared: ...

else:

    def Deprecated(method):
        return method


class UnaryUnary(Method[In, Out]):
    kind = "unary_unary"

    def __call__(self, request: Sendable[In], **options: Unpack[Options]) -> Out:
        self._unconnected()

    def with_call(
        self, request: Sendable[In], **options: Unpack[Options]
    ) -> tuple[Out, Call]:
        self._unconnected()

    def future(self, request: Sendable[In], **options: Unpack[Options]) -> Future[Out]:
        self._unconnected()


class UnaryStream(Method[In, Out]):
    kind = "unary_stream"

    def __call__(
        self, request: Sendable[In], **options: Unpack[Options]
    ) -> Stream[Out]:
        self._unconnected()


class StreamUnary(Method[In, Out]):
    kind = "stream_unary"

    def __call__(
        self, request_iterator: Iterator[Sendable[In]], **options: Unpack[Options]
    ) -> Out:
        self._unconnected()

    def with_call(
        self, request_iterator: Iterator[Sendable[In]], **options: Unpack[Options]
    ) -> tuple[Out, Call]:
        self._unconnected()

    def future(
        self, request_iterator: Iterator[Sendable[In]], **options: Unpack[Options]
    ) -> Future[Out]:
        self._unconnected()


class StreamStream(Method[In, Out]):
    kind = "stream_stream"

    def __call__(
        self, request_iterator: Iterator[Sendable[In]], **options: Unpack[Options]
    ) -> Stream[Out]:
        self._unconnected()


class AioUnaryUnary(Method[In, Out]):
    kind = "unary_unary"

    def __call__(
        self, request: Sendable[In], **options: Unpack[Options]
    ) -> aio_calls.UnaryUnaryCall[Out]:
        self._unconnected()

    if not TYPE_CHECKING:

        def __get__(self, stub, owner):
            # Only the mock of an `async def` can be awaited.
            async def method(request, **options):
                self._unconnected()

            return method


class AioUnaryStream(Method[In, Out]):
    kind = "unary_stream"

    def __call__(
        self, request: Sendable[In], **options: Unpack[Options]
    ) -> aio_calls.UnaryStreamCall[Out]:
        self._unconnected()


class AioStreamUnary(Method[In, Out]):
    kind = "stream_unary"

    def __call__(
        self,
        request_iterator: _Requests[In] | None = None,
        **options: Unpack[Options],
    ) -> aio_calls.StreamUnaryCall[In, Out]:
        """Without `request_iterator`, the call takes requests through its `write`."""
        self._unconnected()

    if not TYPE_CHECKING:

        def __get__(self, stub, owner):
            async def method(request_iterator=None, **options):
                self._unconnected()

            return method


class AioStreamStream(Method[In, Out]):
    kind = "stream_stream"

    def __call__(
        self,
        request_iterator: _Requests[In] | None = None,
        **options: Unpack[Options],
    ) -> aio_calls.StreamStreamCall[In, Out]:
        """Without `request_iterator`, the call takes requests through its `write`."""
        self._unconnected()
