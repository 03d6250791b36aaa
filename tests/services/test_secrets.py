"""A field marked `debug_redact` reaches neither a status text nor a server's log."""

import asyncio
import logging
from types import SimpleNamespace

import grpc
import pytest

from tests.services.servers import asyncio_channel, blocking_channel
from tests.support.bindings import generate, write_files

SCHEMA = """syntax = "proto2";
message Part { required int32 n = 1; }
message Key {
  optional int32 pin = 1 [debug_redact = true];
  map<string, Part> vault = 2 [debug_redact = true];
}
service Door { rpc Open(stream Key) returns (Key); }"""


def test_no_failure_of_a_call_tells_a_secret(tmp_path, caplog):
    protos = write_files(tmp_path / "protos", {"lock.proto": SCHEMA})
    package = generate(tmp_path, protos, "--grpc")
    module, Key = package.DoorGrpc, package.Lock.Key
    side, key = SimpleNamespace(add=module.addToServer), Key(pin=987654321)
    partial = Key.parser().parsePartialFrom(b"\x12\x0d\x0a\x09987654321\x12\x00")
    status = module.errorStatus(grpc.StatusCode.ABORTED, "no", partial)

    def raising(error):
        raise error

    cases = [
        (key, lambda key: raising(ValueError(f"bad {key} {key!r} {status!r}"))),
        (key, lambda key: key.replace(pin=str(key.pin))),
        (key, lambda key: key.toBuilder()),
        (key, lambda key: partial),
        (key.toBuilder(), None),
        (partial, None),
    ]

    async def run(impl, request):
        async with asyncio_channel(side, impl) as channel:
            await module.newStub(channel).open([request])

    caplog.set_level(logging.DEBUG)
    texts = []
    for request, answer in cases:
        handler = {"open": lambda _, keys, context, answer=answer: answer(*keys)}
        impl = type("Door", (module.DoorImplBase,), handler)()
        with pytest.raises(grpc.RpcError) as blocking:
            with blocking_channel(side, impl) as channel:
                module.newBlockingStub(channel).open(iter([request]))
        with pytest.raises(grpc.RpcError) as waiting:
            asyncio.run(run(impl, request))
        texts += str(blocking.value), str(waiting.value)
    assert "pin: [REDACTED]" in texts[0] and "pin: [REDACTED]" in caplog.text
    assert [
        line
        for t in (*texts, caplog.text)
        for line in t.split("\n")
        if "987654321" in line
    ] == []
