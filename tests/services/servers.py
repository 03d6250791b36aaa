"""Servers on loopback, and channels to them."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

DIRECT = [("grpc.enable_http_proxy", 0)]


def implemented(side, *methods):
    """The service's methods after those given are left as they are."""
    return type("Echo", (side.base,), dict(zip(side.names, methods, strict=False)))()


@contextlib.contextmanager
def serving(prepare):
    """The address of a blocking server, once `prepare` has been called with it."""
    server = grpc.server(ThreadPoolExecutor(4))
    prepare(server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        server.stop(None).wait()


@contextlib.asynccontextmanager
async def serving_asyncio(prepare):
    server = grpc.aio.server()
    prepare(server)
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        await server.stop(None)


@contextlib.contextmanager
def blocking_channel(side, impl):
    with serving(lambda server: side.add(impl, server)) as address:
        with grpc.insecure_channel(address, DIRECT) as channel:
            yield channel


@contextlib.asynccontextmanager
async def asyncio_channel(side, impl):
    async with serving_asyncio(lambda server: side.add(impl, server)) as address:
        async with grpc.aio.insecure_channel(address, DIRECT) as channel:
            yield channel


@contextlib.contextmanager
def fails(code, details=""):
    with pytest.raises(grpc.RpcError) as caught:
        yield caught
    assert caught.value.code() == code
    assert details in caught.value.details()
