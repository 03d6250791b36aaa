"""gRPC calls on loopback and field masks, beside grpcio's stubs and `FieldMask`."""

import asyncio
import contextlib
import functools
import time

import grpc
from google.protobuf import field_mask_pb2

from tests.benchmark.measuring import best_times, require_agreement
from tests.benchmark.results import Row
from tests.services import servers
from tests.support.bindings import generate, import_package, write_files

_SCHEMA = """syntax = "proto3"; package timed;
import "google/protobuf/field_mask.proto";
message Item { string key = 1; int64 count = 2; }
message Cart { string name = 1; int64 id = 2; Item first = 3; repeated Item items = 4; }
service Till { rpc Echo(Cart) returns (Cart); }"""
_PATHS = ["name", "first.count", "items"]
_CALLS = 20


def services(space):
    folder = write_files(space.folder / "services", {"timed_till.proto": _SCHEMA})
    package = generate(folder, folder / "timed_till.proto", "--grpc")
    outputs = f"--python_out={folder}", f"--grpc_python_out={folder}"
    space.python("-m", "grpc_tools.protoc", "-I", folder, *outputs, "timed_till.proto")
    Plain = import_package(folder / "timed_till_pb2").Cart
    stubs = import_package(folder / "timed_till_pb2_grpc")
    mask = package.google.protobuf.FieldMaskProto.FieldMask(paths=_PATHS)
    their_mask = field_mask_pb2.FieldMask(paths=_PATHS)

    def their_merge(source, destination=None):
        merged = Plain()
        if destination is not None:
            merged.CopyFrom(destination)
        their_mask.MergeMessage(source, merged)
        return merged

    with contextlib.ExitStack() as stack:
        run = stack.enter_context(asyncio.Runner()).get_loop().run_until_complete
        ours = _echoes(stack, run, package.TillGrpc, "echo")
        theirs = _echoes(stack, run, stubs, "Echo")
        jobs = {
            "A blocking call": (ours[0], theirs[0]),
            "An asyncio call": (ours[1], theirs[1]),
            "Trim by a mask": (mask.trim, their_merge),
            "Merge by a mask": (
                lambda m: mask.merge(m, m),
                lambda m: their_merge(m, m),
            ),
        }
        for count in 5, 500:
            items = [{"key": f"key{n}", "count": n} for n in range(count)]
            data = Plain(
                name="a", id=1, first=items[1], items=items
            ).SerializeToString()
            for title, (our_job, their_job) in jobs.items():
                calls = {
                    "orbuilder": functools.partial(
                        _repeat, data, package.TimedTill.Cart.parseFrom, our_job, bytes
                    ),
                    "protobuf": functools.partial(
                        _repeat,
                        data,
                        Plain.FromString,
                        their_job,
                        Plain.SerializeToString,
                    ),
                }
                require_agreement(title, {name: call() for name, call in calls.items()})
                mine, other = best_times(
                    calls, space.runs, clock=time.process_time
                ).values()
                yield Row("services", title, f"{count} items", mine / other, limit=2)


def _repeat(data, parse, job, write):
    return [write(job(parse(data))) for _ in range(_CALLS)]


def _echoes(stack, run, module, name):
    """A blocking call and an asyncio call, each to a server of its own kind."""
    is_ours = hasattr(module, "addToServer")
    add = module.addToServer if is_ours else module.add_TillServicer_to_server
    base = module.TillImplBase if is_ours else module.TillServicer

    def serving(handler):
        return functools.partial(add, type("Till", (base,), {name: handler})())

    async def echo(self, request, context):
        return request

    async def connect():
        address = await opened.enter_async_context(
            servers.serving_asyncio(serving(echo))
        )
        channel = grpc.aio.insecure_channel(address, servers.DIRECT)
        return getattr(module.TillStub(await opened.enter_async_context(channel)), name)

    async def call(request):
        return await waiting(request)

    address = stack.enter_context(
        servers.serving(serving(lambda _, request, c: request))
    )
    channel = stack.enter_context(grpc.insecure_channel(address, servers.DIRECT))
    blocking = (module.TillBlockingStub if is_ours else module.TillStub)(channel)
    opened = contextlib.AsyncExitStack()
    stack.callback(lambda: run(opened.aclose()))
    waiting = run(connect())
    return getattr(blocking, name), lambda request: run(call(request))
