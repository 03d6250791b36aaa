"""What the model is built from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from google.protobuf.descriptor_pb2 import FileDescriptorProto


@dataclass(frozen=True)
class Schema:
    """Compiled files, with all that they import, and where their modules go."""

    files: Sequence[FileDescriptorProto]
    subpackage: str = ""
    folders: Mapping[str, str] = field(default_factory=dict)
    """The folder for a file's module, where that is not the file's own."""
