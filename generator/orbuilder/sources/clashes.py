"""Finds the types that several files define, which protoc would refuse together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from google.protobuf.descriptor_pb2 import FileDescriptorProto


def doubled_types(
    files: Sequence[FileDescriptorProto], is_variant: Callable[[str], bool]
) -> Iterator[str]:
    """A warning for each set of such files, unless all are variants by design."""
    owners = defaultdict(list)
    for file in files:
        for group in (file.message_type, file.enum_type, file.service):
            for each in group:
                owners[f"{file.package}.{each.name}".lstrip(".")].append(file.name)
    shared = defaultdict(list)
    for name, listed in owners.items():
        if len(listed) > 1 and not all(map(is_variant, listed)):
            shared[tuple(sorted(listed))].append(name)
    for (*others, last), names in sorted(shared.items()):
        first, *rest = sorted(names)
        more = f" and {len(rest)} more" if rest else ""
        yield (
            f"{', '.join(others)} and {last} each define {first}{more};"
            " each module gets its own class, and no schema can import both"
        )
