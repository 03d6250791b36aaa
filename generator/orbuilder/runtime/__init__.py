"""The code that generated bindings run on. It needs only `protobuf`.

Every generated package carries a copy. The names here are the ones that templates use.
"""

from enum import nonmember

from .backend import FileDescriptor
from .builder import Builder
from .enums import UNRECOGNIZED, OneofCase, ProtocolMessageEnum
from .errors import (
    InvalidProtocolBufferException,
    LimitExceededError,
    UninitializedMessageException,
)
from .extensions import (
    ExtendableBuilder,
    ExtendableOrBuilder,
    Extension,
    RepeatedExtension,
)
from .fields.maps import EnumMapField, MapField
from .fields.messages import MessageField, MessageType, RepeatedMessageField
from .fields.repeated import (
    RepeatedEnumField,
    RepeatedScalarField,
    RepeatedStringField,
    strings,
)
from .fields.singular import BytesField, EnumField, Oneof, ScalarField, StringField
from .file import File
from .hints import ABSENT, Buffer, Strings, deprecated
from .message import Message
from .parser import Parser
from .reader import MessageOrBuilder
from .registry import ExtensionRegistry, ExtensionRegistryLite
from .unknown import UnknownFieldSet
from .values import (
    BOOL,
    BYTES,
    DOUBLE,
    FIXED32,
    FIXED64,
    FLOAT,
    INT32,
    INT64,
    SFIXED32,
    SFIXED64,
    SINT32,
    SINT64,
    STRING,
    UINT32,
    UINT64,
    UTF8_STRING,
    EnumType,
)
from .well_known import AnyMessage

__all__ = [
    "ABSENT",
    "AnyMessage",
    "BOOL",
    "BYTES",
    "Buffer",
    "Builder",
    "BytesField",
    "DOUBLE",
    "EnumField",
    "EnumMapField",
    "EnumType",
    "ExtendableBuilder",
    "ExtendableOrBuilder",
    "Extension",
    "ExtensionRegistry",
    "ExtensionRegistryLite",
    "FIXED32",
    "FIXED64",
    "FLOAT",
    "File",
    "FileDescriptor",
    "INT32",
    "INT64",
    "InvalidProtocolBufferException",
    "LimitExceededError",
    "MapField",
    "Message",
    "MessageField",
    "MessageOrBuilder",
    "MessageType",
    "Oneof",
    "OneofCase",
    "Parser",
    "ProtocolMessageEnum",
    "RepeatedEnumField",
    "RepeatedExtension",
    "RepeatedMessageField",
    "RepeatedScalarField",
    "RepeatedStringField",
    "SFIXED32",
    "SFIXED64",
    "SINT32",
    "SINT64",
    "STRING",
    "ScalarField",
    "StringField",
    "Strings",
    "UINT32",
    "UINT64",
    "UNRECOGNIZED",
    "UTF8_STRING",
    "UninitializedMessageException",
    "UnknownFieldSet",
    "deprecated",
    "nonmember",
    "strings",
]
