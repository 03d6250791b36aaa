"""Envoy's API and its imports: a real schema of a company's size."""

import functools
from pathlib import Path

from google.protobuf import any_pb2, descriptor_pb2

from tests.benchmark.schema_jobs import descriptors
from tests.benchmark.wheels import XDS, unpacked
from tests.benchmark.workspace import FULL

_BOOTSTRAP = "envoy/config/bootstrap/v3/bootstrap.proto"
_STAND_IN = "stand/in.proto"


@functools.cache
def descriptor_set(space) -> Path:
    """Its 777 files. A tiny run gets two small ones, and downloads nothing."""
    path = space.folder / "envoy.binpb"
    files = descriptors(unpacked(space, XDS)) if space.sizes == FULL else _stand_in()
    path.write_bytes(files.SerializeToString())
    return path


def entry_point(space):
    """The file of that set that a small program imports."""
    return _BOOTSTRAP if space.sizes == FULL else _STAND_IN


def _stand_in():
    found = descriptor_pb2.FileDescriptorSet()
    any_pb2.DESCRIPTOR.CopyToProto(found.file.add())
    found.file.add(name=_STAND_IN, package="stand").message_type.add(name="Empty")
    return found
