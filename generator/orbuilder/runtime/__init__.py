"""The code that generated bindings run on. It needs only `protobuf`.

Every generated package carries a copy. The names here are the ones that templates and
`rpc` use.
"""

from datetime import datetime, timedelta
from enum import nonmember

from .packages import share

if share(__name__):
    from .api.builder import Builder
    from .api.editing import (
        differences,
        outline,
        replaced,
        transform,
        unknowns,
        walk,
        without_unknowns,
    )
    from .api.extensions import (
        ExtendableBuilder,
        ExtendableOrBuilder,
        Extension,
        RepeatedExtension,
    )
    from .api.externs import extern_module
    from .api.file import File
    from .api.folders import importer
    from .api.message import Message
    from .api.options import getOption
    from .api.reader import MessageOrBuilder
    from .api.well_known import (
        AnyMessage,
        DurationMessage,
        FieldMaskMessage,
        StructMessage,
        TimestampMessage,
        WrapperMessage,
    )
    from .backend import FileDescriptor
    from .containers import ImmutableList
    from .errors import (
        InvalidProtocolBufferException,
        LimitExceededError,
        UninitializedMessageException,
    )
    from .fields.maps import EnumMapField, MapField
    from .fields.messages import (
        MessageField,
        MessageType,
        RepeatedMessageField,
        message,
    )
    from .fields.repeated import (
        RepeatedEnumField,
        RepeatedScalarField,
        RepeatedStringField,
    )
    from .fields.singular import BytesField, EnumField, Oneof, ScalarField, StringField
    from .hints import ABSENT, Buffer, Strings, deprecated
    from .ops import conversion
    from .ops.comparison import Difference
    from .ops.report import Differences
    from .ops.unknowns import Unknown
    from .parser import Parser
    from .registry import ExtensionRegistry, ExtensionRegistryLite
    from .schema.enums import UNRECOGNIZED, OneofCase, ProtocolMessageEnum
    from .schema.values import (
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
    from .unknown import UnknownFieldSet

__all__ = [
    "ABSENT",
    "AnyMessage",
    "BOOL",
    "BYTES",
    "Buffer",
    "Builder",
    "BytesField",
    "DOUBLE",
    "Difference",
    "Differences",
    "DurationMessage",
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
    "FieldMaskMessage",
    "File",
    "FileDescriptor",
    "INT32",
    "INT64",
    "ImmutableList",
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
    "StructMessage",
    "TimestampMessage",
    "UINT32",
    "UINT64",
    "UNRECOGNIZED",
    "UTF8_STRING",
    "UninitializedMessageException",
    "Unknown",
    "UnknownFieldSet",
    "WrapperMessage",
    "datetime",
    "conversion",
    "deprecated",
    "differences",
    "extern_module",
    "getOption",
    "importer",
    "message",
    "nonmember",
    "outline",
    "replaced",
    "timedelta",
    "transform",
    "unknowns",
    "walk",
    "without_unknowns",
]
