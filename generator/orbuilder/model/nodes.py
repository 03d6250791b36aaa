"""The model's data. Bindings, the reference site and `diff` are all made from it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from .types import Signature, TypeRef


@dataclass(frozen=True)
class Comments:
    """The comments around one declaration, without their marks."""

    leading: str = ""
    trailing: str = ""
    detached: tuple[str, ...] = ()
    """The blocks above it that a blank line sets apart, such as headings."""
    statements: tuple[tuple[str, Comments], ...] = ()
    """Each commented line of it that declares nothing, such as `reserved 5;`."""

    @property
    def text(self) -> str:
        """What is said of the declaration itself. This is each node's `comment`."""
        return "\n\n".join(filter(None, [self.leading, self.trailing]))


class Accessor(NamedTuple):
    """A generated method. It passes its arguments to `operation` of its field."""

    name: str
    operation: str
    signature: Signature
    overloads: tuple[Signature, ...] = ()
    deprecation: str = ""
    summary: str = ""
    """What it does, in one line."""

    @property
    def signatures(self) -> tuple[Signature, ...]:
        """The ways in which users may call it."""
        return self.overloads or (self.signature,)

    @property
    def written_overloads(self) -> tuple[Signature, ...]:
        """None if they only spell out that the last parameter may be left out."""
        return self.overloads if self.signatures[0].parameters else ()


@dataclass(frozen=True)
class ValueType:
    """The type of a field's value, of each item, or of a map's keys or values."""

    name: str
    """A scalar's name in the schema, or `enum`, `message` or `group`."""
    given: TypeRef
    """What getters give."""
    taken: TypeRef
    """What setters take."""
    full_name: str = ""
    builder: TypeRef | None = None
    reader: TypeRef | None = None
    closed: bool = False
    """An enum that sends undeclared numbers to the unknown fields."""
    verified: bool = False
    """A string that must be UTF-8."""


@dataclass(frozen=True)
class Shape:
    """All that decides a field's behaviour and its form on the wire."""

    type: ValueType
    key_type: ValueType | None = None
    repeated: bool = False
    """True of maps too."""
    packed: bool = False
    required: bool = False
    implicit: bool = False
    """Singular, without presence."""
    default: str | None = None
    """As the descriptor spells it, except that an enum's is its number."""
    redacted: bool = False
    """Marked `debug_redact`: text for people leaves its value out."""


@dataclass(frozen=True)
class Field:
    name: str
    full_name: str
    number: int
    json_name: str
    shape: Shape
    kind: str
    """The runtime class that implements it."""
    oneof: str
    attribute: str
    """The name of its property and its constructor keyword."""
    attribute_type: TypeRef
    keyword_type: TypeRef
    constant: str
    getter: str
    """The operation behind the property."""
    readers: tuple[Accessor, ...]
    writers: tuple[Accessor, ...]
    comment: str
    declaration: str
    deprecation: str

    @property
    def is_kept(self) -> bool:
        """Whether a message keeps what the property gives: a list, map or child."""
        return self.shape.repeated or self.shape.type.builder is not None

    @property
    def plain_reader(self) -> Accessor:
        """The getter that gives what the property gives."""
        return next(each for each in self.readers if each.operation == self.getter)


@dataclass(frozen=True)
class EnumValue:
    name: str
    number: int
    member: str
    constant: str = ""
    comment: str = ""
    declaration: str = ""
    deprecation: str = ""


@dataclass(frozen=True)
class Enum:
    full_name: str
    ref: TypeRef
    values: tuple[EnumValue, ...]
    unrecognized: str = ""
    """The name of the catch-all member, if the enum is open."""
    comment: str = ""
    declaration: str = ""
    deprecation: str = ""
    reserved_numbers: tuple[range, ...] = ()


@dataclass(frozen=True)
class Oneof:
    name: str
    full_name: str
    cases: Enum
    fields: tuple[Field, ...]
    attribute: str
    """The name of its property, which yields to every other name of the message."""
    attribute_type: TypeRef
    readers: tuple[Accessor, ...]
    writers: tuple[Accessor, ...]
    comment: str
    declaration: str
    deprecation: str = ""


@dataclass(frozen=True)
class Extension:
    name: str
    full_name: str
    number: int
    shape: Shape
    kind: str
    extendee: TypeRef
    extendee_name: str
    ref: TypeRef
    """Where the extension object lives."""
    type: TypeRef
    constant: str
    comment: str
    declaration: str
    deprecation: str


@dataclass(frozen=True)
class Message:
    full_name: str
    ref: TypeRef
    builder: TypeRef
    reader: TypeRef
    """Its `OrBuilder`."""
    bases: tuple[TypeRef, TypeRef, TypeRef]
    """The runtime bases of the reader, the message and the builder."""
    fields: tuple[Field, ...]
    oneofs: tuple[Oneof, ...]
    messages: tuple[Message, ...]
    enums: tuple[Enum, ...]
    extensions: tuple[Extension, ...]
    extendable: bool
    message_set: bool
    reserved_numbers: tuple[range, ...]
    replace: str
    """The name of its `replace` method, which yields to the schema's own."""
    members: frozenset[str]
    """Every name in its three classes, inherited ones too."""
    comment: str
    declaration: str
    deprecation: str

    def nested(self) -> Iterator[Message]:
        """The messages in it at any depth, each after its parent."""
        for message in self.messages:
            yield message
            yield from message.nested()


@dataclass(frozen=True)
class Method:
    name: str
    full_name: str
    attribute: str
    """Its name on the stubs and on the service's base class."""
    request: TypeRef
    request_name: str
    response: TypeRef
    response_name: str
    client_streaming: bool
    server_streaming: bool
    comment: str
    declaration: str
    deprecation: str

    @property
    def kind(self) -> str:
        """As grpcio names it: `unary_stream` takes one request and gives a stream."""
        sides = (self.client_streaming, self.server_streaming)
        return "_".join("stream" if streams else "unary" for streams in sides)


@dataclass(frozen=True)
class Service:
    name: str
    full_name: str
    module: str
    """The module that holds its stubs, in a package that is generated with them."""
    blocking_stub: str
    stub: str
    base: str
    """These three name the classes in that module."""
    methods: tuple[Method, ...]
    members: frozenset[str]
    """Every name in that module and its classes."""
    comment: str
    declaration: str
    deprecation: str


@dataclass(frozen=True)
class Module:
    name: str
    """Dotted, and relative to the generated package: `v1_0.Onnx`."""
    file: str
    package: str
    syntax: str
    """`proto2`, `proto3`, or an edition such as `2023`."""
    comment: str
    pool: str
    descriptor: bytes
    imports: tuple[str, ...]
    """The modules of the files that it imports."""
    references: tuple[str, ...]
    """Those, and the modules whose types it reaches through public imports."""
    messages: tuple[Message, ...]
    enums: tuple[Enum, ...]
    extensions: tuple[Extension, ...]
    members: frozenset[str]
    services: tuple[Service, ...] = ()
    deprecation: str = ""
    header: tuple[str, ...] = ()
    """The file's own comments, such as a licence, but for `comment` on `package`."""
    comments: Mapping[str, Comments] = field(default_factory=dict, hash=False)
    """Of each declaration that has any, by full name; `shop.Size.SMALL` for a value."""
    unnested: tuple[TypeRef, ...] = ()
    """The types that Java would give files of their own, as `java_multiple_files`."""
    externs: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The package of each of its `references` that is an extern's."""

    def all_messages(self) -> Iterator[Message]:
        """Nested ones too, each after its parent."""
        for message in self.messages:
            yield message
            yield from message.nested()

    def all_enums(self) -> Iterator[Enum]:
        yield from self.enums
        for message in self.all_messages():
            yield from message.enums

    def all_extensions(self) -> Iterator[Extension]:
        yield from self.extensions
        for message in self.all_messages():
            yield from message.extensions


@dataclass(frozen=True)
class Package:
    modules: tuple[Module, ...]
    """Each comes after those that it imports."""
    exports: tuple[tuple[str, str], ...]
    """Each runtime class that the package offers, and the name it offers it under."""
    shortcuts: tuple[TypeRef, ...] = ()
    """The types that the folder of their module offers too, under the same names."""
    borrowed: tuple[Module, ...] = ()
    """The modules that it imports from its externs, with the services left to it."""
    externs: Mapping[str, Mapping[str, str]] = field(default_factory=dict, hash=False)
    """By extern, the pool of each of those modules."""
    forwarded: Mapping[str, str] = field(default_factory=dict, hash=False)
    """By its name here, the full name of each extern's module that it offers too."""
    forwarded_stubs: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The same for the modules of services, if it is generated with stubs."""
    lenders: tuple[str, ...] = ()
    """The externs that it was given, as against those that they have."""

    @property
    def lender(self) -> str | None:
        """The extern whose runtime it runs on, unless it has its own."""
        return next(iter(self.externs), None)
