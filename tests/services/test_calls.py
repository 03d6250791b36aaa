"""Our stubs and those of grpcio-tools call each other, on the test's own server."""

import asyncio
import threading
import weakref
from unittest import mock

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
    serving_asyncio,
)

METADATA = (("user", "ann"),)


@pytest.fixture(params=["we call", "we answer"])
def sides(request, ours, theirs):
    """The client's code, and the server's."""
    return (ours, theirs) if request.param == "we call" else (theirs, ours)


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


def test_an_asyncio_call_behaves_as_grpcio_s_own(sides):
    client, server = sides

    async def run():
        async with asyncio_channel(server, asyncio_echo(server)) as channel:
            stub = client.asyncio(channel)
            say, _, count, chat, _ = (getattr(stub, n) for n in client.names)
            call, ended = chat(), asyncio.Queue()
            call.add_done_callback(ended.put_nowait)
            assert isinstance(call, grpc.aio.StreamStreamCall)
            await call.wait_for_connection()
            await call.write(client.Word(text="a"))
            assert (await call.read()).text == "aa"
            await call.done_writing()
            assert await call.read() is grpc.aio.EOF
            assert await ended.get() is call and await call.code() == StatusCode.OK

            word = client.Word(text="a")
            both = asyncio.gather(say(request=word), count(request_iterator=[word]))
            assert await both == [client.Word(text="A"), client.Count(n=1)]

            call = say(client.Word(text="wait"))
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(call, 0.02)
            assert call.cancelled() and await call.code() == StatusCode.CANCELLED
        with pytest.raises(grpc.aio.UsageError):
            say(word)

    asyncio.run(run())


def test_an_asyncio_call_that_is_dropped_is_let_go_at_once(ours):
    """Some releases of grpcio cancel a call when nobody holds it any more."""

    class Call:
        def __init__(self, *held):
            self.held = held

    channel = mock.MagicMock(spec=grpc.aio.Channel)
    channel.unary_stream = lambda path, **options: lambda request: Call(options)
    call = ours.asyncio(channel).repeat(ours.Count())
    inner = weakref.ref(call._call)
    del call
    assert inner() is None


def test_methods_are_registered_as_grpcio_s_own_stubs_do(ours, theirs):
    def registered(side):
        server = mock.create_autospec(grpc.Server)
        side.add(side.base(), server)
        service, handlers = server.add_registered_method_handlers.call_args.args
        found = [(service, name) for name in handlers]
        for new, kind in (side.blocking, grpc.Channel), (
            side.asyncio,
            grpc.aio.Channel,
        ):
            channel = mock.MagicMock(spec=kind)
            stub = new(channel)
            for name in side.names:
                getattr(stub, name)(None)
            found += [
                (name, arguments[0], options["_registered_method"])
                for name, arguments, options in channel.method_calls
            ]
        return found

    assert registered(ours) == registered(theirs)
    assert len(registered(ours)) == 15


def test_a_service_can_join_a_server_that_has_started(ours):
    async def run(servers):
        async with serving_asyncio(servers.append) as second:
            for server, address in zip(servers, (first, second), strict=True):
                ours.add(blocking_echo(ours), server)
                async with grpc.aio.insecure_channel(address, DIRECT) as channel:
                    assert await ours.asyncio(channel).sayBack(ours.Word(text="a"))

    with serving((servers := []).append) as first:
        asyncio.run(run(servers))


@pytest.mark.parametrize("name", ["SayBack", "say_back"])
def test_a_misspelt_handler_is_named_at_both_ends(ours, name):
    impl = type("Ported", (ours.base,), {name: lambda self, word, context: word})()
    advice = f"rename Ported.{name} to sayBack"
    with pytest.warns(RuntimeWarning, match=advice) as warned:
        with blocking_channel(ours, impl) as channel:
            with fails(StatusCode.UNIMPLEMENTED, advice):
                ours.blocking(channel).sayBack(ours.Word())
    assert [each.filename.endswith("servers.py") for each in warned] == [True]


def test_every_handler_of_a_grpcio_servicer_is_pointed_out(ours, theirs):
    with pytest.warns(RuntimeWarning) as warned:
        ours.add(blocking_echo(theirs), mock.Mock())
    assert tuple(str(each.message).split()[-1] for each in warned) == ours.names


@pytest.mark.filterwarnings("error")
def test_a_class_with_both_spellings_or_a_private_one_gets_no_warning(ours):
    names = "SayBack", "sayBack", "_repeat"
    impl = type("Both", (ours.base,), dict.fromkeys(names, lambda *_: None))()
    ours.add(impl, mock.Mock())


def test_a_mock_can_stand_in_for_an_implementation(ours):
    impl = mock.create_autospec(ours.base, instance=True)
    impl.countUp.side_effect = lambda words, context: ours.Count(n=len([*words]))
    with blocking_channel(ours, impl) as channel:
        assert ours.blocking(channel).countUp(iter([ours.Word()] * 2)).n == 2


def test_a_stub_s_class_can_be_mocked(package, ours):
    word = ours.Word(text="a")
    stub = mock.create_autospec(package.EchoGrpc.EchoBlockingStub, instance=True)
    stub.sayBack.return_value = word
    assert stub.sayBack(ours.Word(), timeout=1) is word
    stub.countUp.future(request_iterator=iter([]))
    assert not hasattr(stub, "SayBack") and not hasattr(stub.repeat, "future")
    with pytest.raises(TypeError):
        stub.sayBack()

    async def run():
        stub = mock.create_autospec(package.EchoGrpc.EchoStub, instance=True)
        stub.sayBack.return_value = stub.countUp.return_value = word
        stub.chat.return_value.__aiter__.return_value = [word]
        assert await stub.sayBack(word) is await stub.countUp([]) is word
        assert [each async for each in stub.chat([])] == [word]
        stub.sayBack.assert_awaited_once_with(word)

    asyncio.run(run())
