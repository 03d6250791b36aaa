"""A message that cannot be written or read fails its call, of whatever kind."""

import asyncio
import contextlib

import grpc
import pytest
from grpc import StatusCode

from tests.services.servers import (
    DIRECT,
    asyncio_channel,
    blocking_channel,
    fails,
    implemented,
    serving,
)

DAMAGED = b"\x0a\x7f"
KINDS = {
    "sayBack": ("SayBack", "unary_unary"),
    "repeat": ("Repeat", "unary_stream"),
    "countUp": ("count_up", "stream_unary"),
    "chat": ("Chat", "stream_stream"),
}


@contextlib.contextmanager
def answering(answer):
    """A server of plain bytes, and a list of the requests that reached it."""
    seen = []

    def handler(kind):
        def handle(given, context):
            seen.extend(given if kind.startswith("stream") else [given])
            return iter([answer]) if kind.endswith("stream") else answer

        return getattr(grpc, f"{kind}_rpc_method_handler")(handle)

    handlers = {name: handler(kind) for name, kind in KINDS.values()}
    service = grpc.method_handlers_generic_handler("talk.Echo", handlers)
    with serving(lambda server: server.add_generic_rpc_handlers([service])) as address:
        yield address, seen


def start(stub, name, request):
    streams = KINDS[name][1].startswith("stream")
    return getattr(stub, name)(iter([request]) if streams else request, timeout=20)


def good(ours, name):
    return ours.Count(n=1) if name == "repeat" else ours.Word(text="a")


async def passed_on(self, continuation, details, request):
    return await continuation(details, request)


async def awaited(self, continuation, details, request):
    return await (await continuation(details, request))


def interceptors(unary=passed_on):
    return [
        type(
            "Interceptor",
            (getattr(grpc.aio, kind.title().replace("_", "") + "ClientInterceptor"),),
            {f"intercept_{kind}": unary if kind == "unary_unary" else passed_on},
        )()
        for _, kind in KINDS.values()
    ]


def with_asyncio(ours, address, use, interceptors=None):
    async def run():
        options = {"options": DIRECT, "interceptors": interceptors}
        async with grpc.aio.insecure_channel(address, **options) as channel:
            await asyncio.wait_for(use(ours.asyncio(channel)), 20)

    asyncio.run(run())


def check_call_fails(style, ours, address, name, request, details):
    if style == "blocking":
        with grpc.insecure_channel(address, DIRECT) as channel:
            with fails(StatusCode.INTERNAL):
                list(start(ours.blocking(channel), name, request))
        return

    async def use(stub):
        call = start(stub, name, request)
        with fails(StatusCode.INTERNAL, details):
            await (anext(aiter(call)) if name in ("repeat", "chat") else call)
        assert await call.code() == StatusCode.INTERNAL
        assert details in await call.details()
        assert call.done() and not call.cancelled()

    chain = {"intercepted": interceptors(), "awaited": interceptors(awaited)}
    with_asyncio(ours, address, use, chain.get(style))


STYLES = ["blocking", "asyncio", "intercepted", "awaited"]


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("style", STYLES)
def test_a_request_of_the_wrong_type_is_not_sent(ours, style, name):
    with answering(b"") as (address, seen):
        builder = good(ours, name).toBuilder()
        check_call_fails(style, ours, address, name, builder, "Builder")
    assert seen == []


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("style", STYLES)
def test_a_damaged_response_fails_the_call(ours, style, name):
    with answering(DAMAGED) as (address, _):
        check_call_fails(style, ours, address, name, good(ours, name), "cannot be read")


def test_write_and_read_raise_the_error_with_its_cause(package, ours):
    async def use(stub):
        for call in stub.countUp(), stub.chat():
            with fails(StatusCode.INTERNAL) as caught:
                await call.write(None)
            assert isinstance(caught.value.__cause__, TypeError)
            with fails(StatusCode.INTERNAL):
                await call.done_writing()
        assert seen == []
        with fails(StatusCode.INTERNAL) as caught:
            await stub.repeat(ours.Count()).read()
        assert type(caught.value.__cause__) is package.InvalidProtocolBufferException
        # The failure of one call is not that of the next.
        assert await stub.import_(ours.Word()).code() == StatusCode.UNIMPLEMENTED

    with answering(DAMAGED) as (address, seen):
        with_asyncio(ours, address, use)


def test_a_wrong_request_from_an_interceptor_is_not_sent(ours):
    async def spoil(self, continuation, details, request):
        return await (await continuation(details, request.toBuilder()))

    async def use(stub):
        with fails(StatusCode.INTERNAL, "Builder"):
            await stub.sayBack(ours.Word())

    with answering(b"") as (address, seen):
        with_asyncio(ours, address, use, interceptors(spoil))
    assert seen == []


def mirror(ours, style, wrong):
    """An implementation that reads its requests, and answers with a builder if told."""
    word, count = (
        cls.newBuilder() if wrong else cls() for cls in (ours.Word, ours.Count)
    )
    if style != "async def":
        return implemented(
            ours,
            lambda self, request, context: word,
            lambda self, request, context: (word for _ in [request]),
            lambda self, requests, context: [*requests, count][-1],
            lambda self, requests, context: (word for _ in requests),
        )

    async def say_back(self, request, context):
        return word

    async def repeat(self, request, context):
        yield word

    async def count_up(self, requests, context):
        return [*[each async for each in requests], count][-1]

    async def chat(self, requests, context):
        async for _ in requests:
            yield word

    return implemented(ours, say_back, repeat, count_up, chat)


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("fault", ["damaged request", "wrong response"])
@pytest.mark.parametrize("style", ["blocking", "def", "async def"])
def test_a_server_fails_the_call_too(ours, style, fault, name):
    impl = mirror(ours, style, fault == "wrong response")
    method, kind = KINDS[name]

    def send(channel):
        data = DAMAGED if fault == "damaged request" else b""
        request = iter([data]) if kind.startswith("stream") else data
        return getattr(channel, kind)(f"/talk.Echo/{method}")(request, timeout=5)

    async def run():
        async with asyncio_channel(ours, impl) as channel:
            call = send(channel)
            await (anext(aiter(call), None) if kind.endswith("stream") else call)

    with pytest.raises(grpc.RpcError) as caught:
        if style == "blocking":
            with blocking_channel(ours, impl) as channel:
                list(send(channel))
        else:
            asyncio.run(run())
    assert caught.value.code() in (StatusCode.INTERNAL, StatusCode.UNKNOWN)


@pytest.mark.parametrize("style", ["blocking", "def", "async def"])
def test_a_handler_does_not_take_a_damaged_stream_for_a_complete_one(ours, style):
    stored = []

    def count_up(self, requests, context):
        stored.append(list(requests))
        return ours.Count()

    async def count_up_asyncio(self, requests, context):
        return count_up(self, [each async for each in requests], context)

    handler = count_up_asyncio if style == "async def" else count_up
    impl = type("Echo", (ours.base,), {"countUp": handler})()

    def send(channel):
        method = channel.stream_unary("/talk.Echo/count_up")
        return method(iter([b"", DAMAGED]), timeout=5)

    async def run():
        async with asyncio_channel(ours, impl) as channel:
            await send(channel)

    with pytest.raises(grpc.RpcError):
        if style == "blocking":
            with blocking_channel(ours, impl) as channel:
                send(channel)
        else:
            asyncio.run(run())
    assert stored == []
