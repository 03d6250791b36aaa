"""Our stubs and those of grpcio-tools call each other, on the test's own server."""

import asyncio
import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from grpc import StatusCode

DIRECT = [("grpc.enable_http_proxy", 0)]
METADATA = (("user", "ann"),)


@pytest.fixture(params=["we call", "we answer"])
def sides(request, ours, theirs):
    """The client's code, and the server's."""
    return (ours, theirs) if request.param == "we call" else (theirs, ours)


def implemented(side, *methods):
    """The last method of the service is left as it is."""
    return type("Echo", (side.base,), dict(zip(side.names, methods, strict=False)))()


def blocking_echo(side):
    def say_back(self, word, context):
        if word.text == "wait":
            ended = threading.Event()
            if context.add_callback(ended.set):
                ended.wait()
        if not word.text:
            context.abort(StatusCode.INVALID_ARGUMENT, "no text")
        context.set_trailing_metadata(context.invocation_metadata())
        return side.Word(text=word.text.upper())

    def repeat(self, count, context):
        return (side.Word(text=str(n)) for n in range(count.n))

    def count_up(self, words, context):
        return side.Count(n=sum(len(word.text) for word in words))

    def chat(self, words, context):
        return (side.Word(text=word.text * 2) for word in words)

    return implemented(side, say_back, repeat, count_up, chat)


def asyncio_echo(side):
    async def say_back(self, word, context):
        if word.text == "wait":
            await asyncio.Event().wait()
        if not word.text:
            await context.abort(StatusCode.INVALID_ARGUMENT, "no text")
        context.set_trailing_metadata(context.invocation_metadata())
        return side.Word(text=word.text.upper())

    async def repeat(self, count, context):
        for n in range(count.n):
            yield side.Word(text=str(n))

    async def count_up(self, words, context):
        return side.Count(n=sum([len(word.text) async for word in words]))

    async def chat(self, words, context):
        async for word in words:
            await context.write(side.Word(text=word.text * 2))

    return implemented(side, say_back, repeat, count_up, chat)


@contextlib.contextmanager
def blocking_channel(side, impl):
    server = grpc.server(ThreadPoolExecutor(2))
    side.add(impl, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        with grpc.insecure_channel(f"127.0.0.1:{port}", DIRECT) as channel:
            yield channel
    finally:
        server.stop(None).wait()


@contextlib.asynccontextmanager
async def asyncio_channel(side, impl):
    server = grpc.aio.server()
    side.add(impl, server)
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    try:
        async with grpc.aio.insecure_channel(f"127.0.0.1:{port}", DIRECT) as channel:
            yield channel
    finally:
        await server.stop(None)


@contextlib.contextmanager
def fails(code, details=""):
    with pytest.raises(grpc.RpcError) as caught:
        yield
    assert caught.value.code() == code
    assert details in caught.value.details()


def test_blocking_calls_of_every_kind(sides):
    client, server = sides
    words = [client.Word(text="a"), client.Word(text="bc")]
    with blocking_channel(server, blocking_echo(server)) as channel:
        stub = client.blocking(channel)
        say, repeat, count, chat, left = (getattr(stub, n) for n in client.names)
        assert say(words[1]) == say.future(words[1]).result() == client.Word(text="BC")
        assert [word.text for word in repeat(client.Count(n=2))] == ["0", "1"]
        assert count(iter(words)) == client.Count(n=3)
        assert [word.text for word in chat(iter(words))] == ["aa", "bcbc"]

        _, call = say.with_call(words[0], metadata=METADATA)
        assert METADATA[0] in call.trailing_metadata()
        with fails(StatusCode.DEADLINE_EXCEEDED):
            say(client.Word(text="wait"), timeout=0.05)
        with fails(StatusCode.INVALID_ARGUMENT, "no text"):
            say(client.Word())
        with fails(StatusCode.UNIMPLEMENTED):
            left(words[0])


def test_asyncio_calls_of_every_kind(sides):
    client, server = sides
    words = [client.Word(text="a"), client.Word(text="bc")]

    async def run():
        async with asyncio_channel(server, asyncio_echo(server)) as channel:
            stub = client.asyncio(channel)
            say, repeat, count, chat, left = (getattr(stub, n) for n in client.names)
            assert await say(words[1]) == client.Word(text="BC")
            assert [w.text async for w in repeat(client.Count(n=2))] == ["0", "1"]
            assert await count(words) == client.Count(n=3)
            assert [word.text async for word in chat(words)] == ["aa", "bcbc"]

            call = say(words[0], metadata=METADATA)
            assert (await call.trailing_metadata())["user"] == "ann"
            with fails(StatusCode.DEADLINE_EXCEEDED):
                await say(client.Word(text="wait"), timeout=0.05)
            with fails(StatusCode.INVALID_ARGUMENT, "no text"):
                await say(client.Word())
            with fails(StatusCode.UNIMPLEMENTED):
                await left(words[0])

    asyncio.run(run())


def test_a_base_class_answers_unimplemented_to_every_kind_of_call(ours):
    def calls(stub):
        yield stub.repeat(ours.Count())
        yield stub.chat(iter([]))

    with blocking_channel(ours, ours.base()) as channel:
        stub = ours.blocking(channel)
        with fails(StatusCode.UNIMPLEMENTED, "talk.Echo/count_up is unimplemented"):
            stub.countUp(iter([]))
        assert {call.code() for call in calls(stub)} == {StatusCode.UNIMPLEMENTED}

    async def run():
        async with asyncio_channel(ours, ours.base()) as channel:
            stub = ours.asyncio(channel)
            every = [stub.sayBack(ours.Word()), stub.countUp([]), *calls(stub)]
            return {await call.code() for call in every}

    assert asyncio.run(run()) == {StatusCode.UNIMPLEMENTED}


def test_a_message_of_the_wrong_type_is_not_sent(ours, caplog):
    with blocking_channel(ours, blocking_echo(ours)) as channel:
        with fails(StatusCode.INTERNAL):
            ours.blocking(channel).sayBack(ours.Count(n=1))
    assert "TalkWords.Word'>, not <class" in caplog.text
