"""Reflection and rich errors, judged by grpcio-reflection and grpcio-status."""

import asyncio
import functools
import sys
from unittest import mock

import grpc
import pytest
from google.protobuf import descriptor_pool, message_factory
from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest
from grpc_reflection.v1alpha.reflection_pb2_grpc import ServerReflectionStub
from grpc_status import rpc_status

from tests.services.servers import (
    DIRECT,
    asyncio_channel,
    blocking_channel,
    fails,
    implemented,
    serving,
    serving_asyncio,
)
from tests.support.bindings import generate, import_package, write_files

REFLECTION = "grpc.reflection.v1alpha.ServerReflection"
BANK = {
    "bank/coin.proto": """syntax = "proto2"; package bank;
        message Coin { extensions 10 to 20; }""",
    "bank/vault.proto": """syntax = "proto2"; package bank; import "bank/coin.proto";
        import "onnx/onnx-ml.proto";
        service Vault { rpc Store(Coin) returns (onnx.TensorProto); }""",
    "bank/mint.proto": """syntax = "proto2"; package bank; import "bank/coin.proto";
        extend Coin { optional int32 year = 12; } message Mint {}""",
}
RETRY = error_details_pb2.RetryInfo(retry_delay={"seconds": 3})


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    """The module of a service from a second package, which borrows its runtime."""
    folder = tmp_path_factory.mktemp("bank")
    protos = write_files(folder / "protos", BANK)
    return generate(folder, protos, "--grpc", "--extern=onnx_builders").bank.VaultGrpc


def ask(channel, **question):
    requests = iter([ServerReflectionRequest(**question)])
    (answer,) = ServerReflectionStub(channel).ServerReflectionInfo(requests)
    return answer


@pytest.mark.parametrize("style", ["blocking", "asyncio"])
def test_a_client_without_the_schemas_finds_and_calls_services(
    package, ours, vault, style
):
    def prepare(server):
        ours.add(implemented(ours, lambda self, word, context: word), server)
        package.EchoGrpc.enableReflection(server, vault)

    def explore(address):
        with grpc.insecure_channel(address, DIRECT) as channel:
            database = ProtoReflectionDescriptorDatabase(channel)
            assert [*database.get_services()] == ["bank.Vault", REFLECTION, "talk.Echo"]
            pool = descriptor_pool.DescriptorPool(database)
            method = pool.FindServiceByName("talk.Echo").methods_by_name["SayBack"]
            Word = message_factory.GetMessageClass(method.input_type)
            say = channel.unary_unary(
                "/talk.Echo/SayBack", Word.SerializeToString, Word.FromString
            )
            assert say(Word(text="hi")).text == "hi"

            # No module that the service imports declares these.
            assert database.FindAllExtensionNumbers("bank.Coin") == [12]
            year = {"containing_type": "bank.Coin", "extension_number": 12}
            answer = ask(channel, file_containing_extension=year)
            assert "bank/mint.proto" in str(answer.file_descriptor_response)
            assert pool.FindMessageTypeByName("bank.Mint")
            assert pool.FindServiceByName(REFLECTION)
            store = pool.FindServiceByName("bank.Vault").methods_by_name["Store"]
            assert "raw_data" in store.output_type.fields_by_name

            # The client above would answer these from the files that it has.
            answer = ask(channel, file_containing_symbol="bank.Vault.Store")
            assert "bank/vault.proto" in str(answer.file_descriptor_response)
            for missing in "Nothing", "bank.Nothing", "bank.Vault.Nothing":
                error = ask(channel, file_containing_symbol=missing).error_response
                assert error.error_code == StatusCode.NOT_FOUND.value[0]

    async def run():
        async with serving_asyncio(prepare) as address:
            await asyncio.to_thread(explore, address)

    if style == "asyncio":
        asyncio.run(run())
    else:
        with serving(prepare) as address:
            explore(address)


def test_reflection_takes_a_pb2_service_by_its_name(vault, project, theirs):
    import_package(project / "talk_pb2")
    with serving(lambda server: vault.enableReflection(server, "talk.Echo")) as address:
        with grpc.insecure_channel(address, DIRECT) as channel:
            database = ProtoReflectionDescriptorDatabase(channel)
            assert "talk.Echo" in database.get_services()
            assert database.FindFileContainingSymbol("talk.Echo").name == "talk.proto"
    with pytest.raises(ValueError, match="give the module itself"):
        vault.enableReflection(mock.Mock(), "bank.Vault")
    with pytest.raises(TypeError, match="module or its full name"):
        vault.enableReflection(mock.Mock(), vault.VaultImplBase)


def test_grpcio_status_reads_the_details_that_we_send(vault, ours, theirs):
    status = vault.errorStatus(
        StatusCode.NOT_FOUND, "café closed", ours.Count(n=2), RETRY
    )
    impl = implemented(ours, lambda _, word, context: context.abort_with_status(status))
    with blocking_channel(ours, impl) as channel:
        with fails(StatusCode.NOT_FOUND, "café closed") as caught:
            theirs.blocking(channel).SayBack(theirs.Word())
    expected = status_pb2.Status(code=5, message="café closed")
    for detail in theirs.Count(n=2), RETRY:
        expected.details.add().Pack(detail)
    assert rpc_status.from_call(caught.value) == expected


def failing(style, Word, fail):
    """A handler for each kind of call. Those of streams answer once, then fail."""

    def unary(self, request, context):
        fail(context)

    def stream(self, request, context):
        yield Word()
        fail(context)

    async def unary_async(self, request, context):
        fail(context)

    async def stream_async(self, request, context):
        yield Word()
        fail(context)

    async def writing(self, request, context):
        await context.write(Word())
        fail(context)

    if style == "async def":
        return unary_async, stream_async, unary_async, writing
    return unary, stream, unary, stream


@pytest.mark.parametrize(
    "style, way",
    [(style, "raise") for style in ("blocking", "def", "async def")]
    + [(style, "abort_with_status") for style in ("blocking", "def")],
)
def test_every_kind_of_handler_fails_with_details(package, ours, style, way, caplog):
    def fail(context):
        status = package.EchoGrpc.errorStatus(StatusCode.ABORTED, "é", ours.Count(n=2))
        if way == "raise":
            raise status
        context.abort_with_status(status)
        pytest.fail("the handler went on")

    handlers = failing(style, ours.Word, fail)

    def call(address, answers):
        with grpc.insecure_channel(address, DIRECT) as channel:
            stub, word = ours.blocking(channel), ours.Word()
            calls = (stub.sayBack, word), (stub.repeat, ours.Count())
            for method, request in (
                *calls,
                (stub.countUp, iter([])),
                (stub.chat, iter([])),
            ):
                received = []
                with fails(StatusCode.ABORTED, "é") as caught:
                    received.extend(method(request, timeout=20))
                details = package.EchoGrpc.errorDetails(caught.value, ours.Count)
                assert details == [ours.Count(n=2)]
                assert len(received) == answers * (method in (stub.repeat, stub.chat))

    async def run(prepare, answers):
        async with serving_asyncio(prepare) as address:
            await asyncio.to_thread(call, address, answers)

    # The handler of a stream may also fail before it has made an iterator.
    for methods, answers in (handlers, 1), ([handlers[0]] * 4, 0):
        prepare = functools.partial(ours.add, implemented(ours, *methods))
        if style == "blocking":
            with serving(prepare) as address:
                call(address, answers)
        else:
            asyncio.run(run(prepare, answers))
    assert caplog.records == []


def test_we_read_the_details_that_grpcio_status_sends(package, ours, theirs):
    status = status_pb2.Status(code=5, message="gone")
    for detail in theirs.Count(n=1), RETRY, theirs.Count(n=2):
        status.details.add().Pack(detail)

    async def say_back(self, word, context):
        await context.abort_with_status(rpc_status.to_status(status))

    async def run():
        async with asyncio_channel(theirs, implemented(theirs, say_back)) as channel:
            with fails(StatusCode.NOT_FOUND) as rich:
                await ours.asyncio(channel).sayBack(ours.Word())
            with fails(StatusCode.UNIMPLEMENTED) as plain:
                await ours.asyncio(channel).import_(ours.Word())
        return rich.value, plain.value

    rich, plain = asyncio.run(run())
    details = package.EchoGrpc.errorDetails
    assert details(rich, ours.Count) == [ours.Count(n=1), ours.Count(n=2)]
    assert details(rich, type(RETRY)) == [RETRY]
    assert details(rich, ours.Word) == details(plain, ours.Count) == []


def test_wrong_arguments_for_an_error_are_refused(package, ours):
    module = package.EchoGrpc
    for call in (
        lambda: module.errorStatus(5, "gone"),
        lambda: module.errorStatus(StatusCode.NOT_FOUND, "", ours.Word.newBuilder()),
        lambda: module.errorDetails(ValueError(), ours.Word),
        lambda: module.errorDetails(grpc.RpcError(), ours.Word()),
    ):
        with pytest.raises(TypeError):
            call()
    with pytest.raises(ValueError):
        module.errorStatus(StatusCode.OK, "fine")


def test_a_missing_add_on_is_named(package, monkeypatch):
    for name in "grpc_status.rpc_status", "grpc_reflection.v1alpha.reflection":
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(ImportError, match="needs the package grpcio-status"):
        package.EchoGrpc.errorStatus(StatusCode.NOT_FOUND, "gone")
    with pytest.raises(ImportError, match="needs the package grpcio-reflection"):
        package.EchoGrpc.enableReflection(mock.Mock())
