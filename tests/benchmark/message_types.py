"""The jobs of `message_jobs` on three real types, each in a process of its own."""

import json
import operator
import sys
import tempfile

from tests.benchmark import message_jobs, message_peer
from tests.benchmark.message_samples import COUNT, Samples
from tests.benchmark.results import Row
from tests.benchmark.wheels import OPENTELEMETRY, XDS, unpacked

_TYPES = {
    "opentelemetry.proto.trace.v1.trace_pb2:Span": OPENTELEMETRY,
    "google.api.metric_pb2:MetricDescriptor": XDS,
    "envoy.config.route.v3.route_components_pb2:VirtualHost": XDS,
}

_STAND_IN = """syntax = "proto3"; package timed;
import "google/protobuf/timestamp.proto";
message Part { oneof kind { string text = 1; } repeated int64 sizes = 2; }
message Parcel {
  enum Speed { NORMAL = 0; EXPRESS = 1; }
  string name = 1;
  Speed speed = 2;
  repeated Part parts = 3;
  map<string, bytes> seals = 4;
  google.protobuf.Timestamp sent = 5;
}"""


def _types(space):
    """Each type, and the folder that holds its module. A tiny run downloads nothing."""
    if space.sizes.real:
        return {name: unpacked(space, wheel) for name, wheel in _TYPES.items()}
    (space.folder / "parcel.proto").write_text(_STAND_IN)
    space.python("-m", "grpc_tools.protoc", "-I.", "--python_out=.", "parcel.proto")
    return {"parcel_pb2:Parcel": space.folder}


def messages(space):
    count = COUNT if space.sizes.real else 3
    for reference, folder in _types(space).items():
        arguments = reference, count, min(space.runs, 5)
        printed = space.python("-m", __name__, *arguments, path=[folder])
        ours, peers = json.loads(printed)
        for job, ratio in ours.items():
            yield Row(
                "messages",
                job[0].upper() + job[1:].replace("_pb2", "`_pb2`"),
                reference.partition(":")[2],
                ratio,
                limit=message_jobs.AT_MOST.get(job, 2),
                peer=peers.get(job),
            )


def _measure(reference, count, runs):
    """Our ratios, then protobuf-py's, whose objects would weigh on our collections."""

    def ratio(side, theirs):
        return operator.truediv(*message_jobs.timed(side, theirs, int(runs)))

    with tempfile.TemporaryDirectory(prefix="benchmark-") as folder:
        samples = Samples(reference, folder, int(count))
        jobs = message_jobs.jobs(samples)
        ours = {job: ratio(*sides) for job, sides in jobs.items()}
        peers = message_peer.sides(samples).items()
        return ours, {job: ratio(side, jobs[job][1]) for job, side in peers}


if __name__ == "__main__":
    print(json.dumps(_measure(*sys.argv[1:])))
