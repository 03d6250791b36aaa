"""What the model is built from."""

import keyword
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from google.protobuf.descriptor_pb2 import FileDescriptorProto


class ExternModule(NamedTuple):
    """A module of another generated package, which stands for a file of ours."""

    package: str
    module: str
    pool: str
    has_stubs: bool


@dataclass(frozen=True)
class Schema:
    """Compiled files, with all that they import, and where their modules go."""

    files: Sequence[FileDescriptorProto]
    subpackage: str = ""
    folders: Mapping[str, str] = field(default_factory=dict)
    """The folder for a file's module, where that is not the file's own."""
    externs: Mapping[str, ExternModule] = field(default_factory=dict)
    """By name, the files whose modules here are only aliases."""
    lenders: tuple[str, ...] = ()
    """The packages that were named as externs, whether or not a file is from them."""
    release: str | None = None
    """The number of the release that the files are from, if they were named as one."""


def is_dotted_name(name: str) -> bool:
    """Whether an import statement can spell it."""
    return all(p.isidentifier() and not keyword.iskeyword(p) for p in name.split("."))
