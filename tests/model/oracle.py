"""`google.protobuf`'s reading of a schema, and sample messages made with it."""

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.descriptor import FieldDescriptor

from tests.support.rebuild import is_map

_SAMPLES = {
    FieldDescriptor.CPPTYPE_BOOL: lambda field: not field.default_value,
    FieldDescriptor.CPPTYPE_DOUBLE: lambda field: field.number % 1000 + 0.25,
    FieldDescriptor.CPPTYPE_FLOAT: lambda field: field.number % 1000 + 0.5,
    FieldDescriptor.CPPTYPE_INT32: lambda field: -field.number,
    FieldDescriptor.CPPTYPE_INT64: lambda field: -field.number - 2**40,
    FieldDescriptor.CPPTYPE_UINT32: lambda field: field.number + 2**31,
    FieldDescriptor.CPPTYPE_UINT64: lambda field: field.number + 2**63,
    FieldDescriptor.CPPTYPE_ENUM: lambda field: field.enum_type.values[-1].number,
}


def pool_of(files):
    """Fields are renamed by number: `google.protobuf` fails on some of their names."""
    pool = descriptor_pool.DescriptorPool()
    for original in files:
        file = descriptor_pb2.FileDescriptorProto()
        file.CopyFrom(original)
        messages = list(file.message_type)
        for message in messages:
            messages += message.nested_type
            if not message.options.map_entry:
                for field in message.field:
                    field.name = field.json_name = f"numbered{field.number}"
        pool.Add(file)
    return pool


def smallest(descriptor):
    """A message with only its required fields set."""
    message = message_factory.GetMessageClass(descriptor)()
    for field in descriptor.fields:
        if field.is_required:
            fill(message, field)
    return message


def read(message, field):
    if field.is_extension:
        return message.Extensions[field]
    return getattr(message, field.name)


def fill(message, field):
    """Give the field a value that tells it from its siblings."""
    if is_map(field):
        key, value = field.message_type.fields
        if value.message_type:
            read(message, field)[_sample(key)].CopyFrom(_sample(value))
        else:
            read(message, field)[_sample(key)] = _sample(value)
    elif field.is_repeated:
        read(message, field).append(_sample(field))
    elif field.message_type:
        read(message, field).SetInParent()
        read(message, field).MergeFrom(_sample(field))
    elif field.is_extension:
        message.Extensions[field] = _sample(field)
    else:
        setattr(message, field.name, _sample(field))


def _sample(field):
    if field.message_type:
        child = smallest(field.message_type)
        if field.message_type.file.package != "google.protobuf":
            for each in field.message_type.fields:
                if not each.message_type:
                    fill(child, each)
        return child
    if field.type == field.TYPE_STRING:
        return f"é{field.number}"
    if field.type == field.TYPE_BYTES:
        return b"\xff%d" % field.number
    return _SAMPLES[field.cpp_type](field)
