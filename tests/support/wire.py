"""Writes wire format by hand, from the encoding's specification."""

from google.protobuf import message_factory


def varint(value, padding=0):
    groups = []
    while value or not groups:
        groups.append(value & 127)
        value >>= 7
    groups += [0] * padding
    return bytes([group | 128 for group in groups[:-1]] + groups[-1:])


def number(field, value):
    return varint(field << 3) + varint(value % 2**64)


def record(field, body):
    return varint(field << 3 | 2) + varint(len(body)) + body


def group(field, body):
    return varint(field << 3 | 3) + body + varint(field << 3 | 4)


def google_class(cls):
    """The plain `google.protobuf` class for the same descriptor."""
    return message_factory.GetMessageClass(cls.getDescriptor())
