"""Takes out the options that a schema declares to be for compilers alone.

protoc does so in a descriptor set. It gives a plugin its imports as they are.
"""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Any

from google.protobuf import descriptor_pb2, message_factory
from google.protobuf.descriptor_pb2 import FieldOptions, FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import Message

from .embedding import embedded


def without_source_options(
    files: Sequence[FileDescriptorProto],
) -> list[FileDescriptorProto]:
    """Each of `files` must come after those that it imports."""
    # Custom options can be read only with the schemas that declare them.
    pool: Any = DescriptorPool()
    if any(file.name == descriptor_pb2.DESCRIPTOR.name for file in files):
        for file in files:
            pool.AddSerializedFile(embedded(file))
        message_factory.GetMessageClassesForFiles([f.name for f in files], pool)
    else:
        pool.AddSerializedFile(descriptor_pb2.DESCRIPTOR.serialized_pb)
    copies = list(map(copy.deepcopy, files))
    declarations: list[Any] = list(copies)
    for declaration in declarations:
        for field, value in declaration.ListFields():
            if field.name == "options":
                _strip_options(declaration, pool)
            elif field.message_type and not isinstance(value, Message):
                declarations += value
    return copies


def _strip_options(declaration: Any, pool: Any) -> None:
    kind = pool.FindMessageTypeByName(declaration.options.DESCRIPTOR.full_name)
    reader = message_factory.GetMessageClass(kind)
    options = reader.FromString(declaration.options.SerializeToString())
    if _strip(options):
        declaration.ClearField("options")
        # One at a time, in protoc's order: upb would write extensions in another.
        fields = sorted((f for f, _ in options.ListFields()), key=lambda f: f.number)
        for field in fields:
            alone = copy.deepcopy(options)
            for other in set(fields) - {field}:
                _clear(alone, other)
            declaration.options.MergeFromString(alone.SerializeToString())


def _strip(message: Any) -> bool:
    """Whether there was anything to take out."""
    changed = False
    for field, value in message.ListFields():
        kind = field.message_type
        if field.GetOptions().retention == FieldOptions.RETENTION_SOURCE:
            _clear(message, field)
            changed = True
        elif isinstance(value, Message):
            changed |= _strip(value)
        elif kind is not None:
            items = value.values() if kind.GetOptions().map_entry else value
            changed |= any([_strip(i) for i in items if isinstance(i, Message)])
    return changed


def _clear(message: Any, field: Any) -> None:
    if field.is_extension:
        message.ClearExtension(field)
    else:
        message.ClearField(field.name)
