"""Builds the model of one file, settling the names of all its members."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from google.protobuf.descriptor_pb2 import FeatureSet, FieldDescriptorProto

from . import accessors, names, reserved
from .comments import Path
from .declarations import declaration, spelled_type
from .nodes import Accessor, Enum, EnumValue, Extension, Field, Message, Oneof, Shape
from .shapes import map_entry, shape_of
from .summaries import summary
from .symbols import Scope, bases_of
from .types import ANY, TypeRef, runtime


class MemberBuilder:
    def __init__(
        self, syntax: str, comments: Mapping[Path, str], table: Mapping[str, Scope]
    ) -> None:
        self._syntax = syntax
        self._comments = comments
        self._table = table

    def _scopes(self, parent: Scope, attribute: str) -> list[Scope]:
        declared = parent.members(attribute)
        return [self._table[parent.qualify(proto.name)] for proto, _ in declared]

    def enums(self, parent: Scope) -> tuple[Enum, ...]:
        return tuple(map(self._enum, self._scopes(parent, "enum_type")))

    def messages(self, parent: Scope) -> tuple[Message, ...]:
        scopes = self._scopes(parent, "nested_type")
        return tuple(self._message(s, s.reader) for s in scopes if s.reader)

    def _enum(self, scope: Scope) -> Enum:
        space = names.EnumNamespace(
            scope.ref.simple_name, reserved.in_enum("ProtocolMessageEnum")
        )
        declared = [value.name for value in scope.proto.value]
        members = space.claim_names(declared)
        constants = space.claim_names(declared, "{}_VALUE")
        values = (
            EnumValue(
                value.name,
                value.number,
                members[value.name],
                constants[value.name],
                self._comments.get(path, ""),
                f"{value.name} = {value.number}"
                + (" [deprecated = true];" if value.options.deprecated else ";"),
                deprecation_of(value),
            )
            for value, path in scope.members("value")
        )
        is_open = scope.features.enum_type == FeatureSet.OPEN
        return Enum(
            scope.full_name,
            scope.ref,
            tuple(values),
            space.claim("UNRECOGNIZED") if is_open else "",
            self._comments.get(scope.path, ""),
            f"enum {scope.full_name}",
            deprecation_of(scope.proto),
            # Unlike a message's, an enum's ranges include their ends.
            tuple(range(r.start, r.end + 1) for r in scope.proto.reserved_range),
        )

    def _message(self, scope: Scope, reader: TypeRef) -> Message:
        proto = scope.proto
        # proto3's `optional` hides behind a oneof of its own, which is not a real one.
        real = {f.oneof_index for f in proto.field if _in_oneof(f)}
        oneofs = [
            each for at, each in enumerate(scope.members("oneof_decl")) if at in real
        ]
        cases = scope.space.claim_all(
            {oneof.name: names.camel_case(oneof.name) + "Case" for oneof, _ in oneofs}
        )
        fields, stems = self._fields(scope, cases)
        extensions = self.extensions(scope)
        fields = _with_entry_builders(fields, scope.space)
        replace_name = scope.space.claim("replace")
        # Unlike a field's, a oneof's property hides no inherited member.
        rest = names.Namespace(scope.space.taken | reserved.YIELDING)
        properties = rest.claim_names(cases)
        return Message(
            full_name=scope.full_name,
            ref=scope.ref,
            builder=scope.ref.child("Builder"),
            reader=reader,
            bases=bases_of(proto, scope.full_name, scope.ref),
            fields=fields,
            oneofs=tuple(
                self._oneof(
                    scope,
                    oneof.name,
                    path,
                    cases[oneof.name],
                    stems[oneof.name],
                    properties[oneof.name],
                    fields,
                )
                for oneof, path in oneofs
            ),
            messages=self.messages(scope),
            enums=self.enums(scope),
            extensions=extensions,
            extendable=bool(proto.extension_range),
            message_set=proto.options.message_set_wire_format,
            reserved_numbers=tuple(range(r.start, r.end) for r in proto.reserved_range),
            replace=replace_name,
            members=frozenset(scope.space.taken).union(properties.values()),
            comment=self._comments.get(scope.path, ""),
            declaration=f"message {scope.full_name}",
            deprecation=deprecation_of(proto),
        )

    def _shape(self, scope: Scope, field: FieldDescriptorProto) -> Shape:
        features = scope.features
        if field.HasField("oneof_index"):
            features = features.within(scope.proto.oneof_decl[field.oneof_index])
        return shape_of(field, features.within(field), self._table)

    def _fields(
        self, scope: Scope, oneofs: Iterable[str]
    ) -> tuple[tuple[Field, ...], dict[str, str]]:
        """The fields, and the stems of fields and oneofs alike."""
        space, protos = scope.space, scope.proto.field
        shapes = {field.name: self._shape(scope, field) for field in protos}
        this = scope.ref.child("Builder")
        surfaces = {name: accessors.surface(s, this) for name, s in shapes.items()}
        oneof_patterns = [each.name for each in accessors.oneof_accessors(ANY, ANY)]
        stems = names.settle_stems(
            space,
            [names.Claimant(0, o, names.camel_case(o), oneof_patterns) for o in oneofs]
            + [_claimant(scope, f, shapes[f.name], surfaces[f.name]) for f in protos],
        )
        constants = space.claim_all({f.name: _constant(f) for f in protos})
        attributes = space.claim_names(shapes)
        views = space.claim_all(
            {
                name: accessors.VIEW_ACCESSOR.format(stems[name])
                for name, surface in surfaces.items()
                if any(a.name == accessors.VIEW_ACCESSOR for a in surface.readers)
            }
        )
        fields = []
        for field, path in scope.members("field"):
            name, surface, why = field.name, surfaces[field.name], deprecation_of(field)
            naming = name, shapes[name], stems[name], why
            oneof = (
                scope.proto.oneof_decl[field.oneof_index] if _in_oneof(field) else None
            )
            fields.append(
                Field(
                    name=name,
                    full_name=scope.qualify(name),
                    number=field.number,
                    json_name=field.json_name,
                    shape=shapes[name],
                    kind=surface.kind,
                    oneof=oneof.name if oneof else "",
                    attribute=attributes[name],
                    attribute_type=surface.attribute_type,
                    keyword_type=surface.keyword_type,
                    constant=constants[name],
                    getter=surface.getter,
                    readers=_named(surface.readers, *naming, views.get(name)),
                    writers=_named(surface.writers, *naming),
                    comment=self._comments.get(path, ""),
                    declaration=self._declaration(field),
                    deprecation=why,
                )
            )
        return tuple(fields), stems

    def _declaration(self, field: FieldDescriptorProto) -> str:
        entry = map_entry(field, self._table)
        if entry is None:
            return declaration(field, self._syntax)
        pair = ", ".join(map(spelled_type, entry.proto.field))
        return declaration(field, self._syntax, f"map<{pair}>")

    def _oneof(
        self,
        scope: Scope,
        name: str,
        path: Path,
        class_name: str,
        stem: str,
        attribute: str,
        fields: Iterable[Field],
    ) -> Oneof:
        own = tuple(field for field in fields if field.oneof == name)
        space = names.EnumNamespace(class_name, reserved.in_enum("OneofCase"))
        members = space.claim_all({field.name: field.name.upper() for field in own})
        not_set = space.claim(names.camel_case(name).upper() + "_NOT_SET")
        values = [
            EnumValue(f.name, f.number, members[f.name], deprecation=f.deprecation)
            for f in own
        ]
        cases = Enum(
            scope.qualify(name),
            scope.ref.child(class_name),
            (*values, EnumValue(not_set, 0, not_set)),
            comment="Which field of the oneof is set.",
            declaration=f"oneof {name}",
        )
        reader, writer = accessors.oneof_accessors(
            cases.ref, scope.ref.child("Builder")
        )
        return Oneof(
            name,
            cases.full_name,
            cases,
            own,
            attribute,
            accessors.oneof_type(own),
            _named([reader], name, None, stem),
            _named([writer], name, None, stem),
            self._comments.get(path, ""),
            cases.declaration,
        )

    def extensions(self, scope: Scope) -> tuple[Extension, ...]:
        protos = scope.proto.extension
        attributes = scope.space.claim_all(
            {f.name: names.extension_name(self._java_name(scope, f)) for f in protos}
        )
        constants = scope.space.claim_all({f.name: _constant(f) for f in protos})
        extensions = []
        for field, path in scope.members("extension"):
            shape = self._shape(scope, field)
            extendee = self._table[field.extendee[1:]]
            generic = "RepeatedExtension" if shape.repeated else "Extension"
            extensions.append(
                Extension(
                    name=field.name,
                    full_name=scope.qualify(field.name),
                    number=field.number,
                    shape=shape,
                    kind=accessors.surface(shape, ANY).kind,
                    extendee=extendee.ref,
                    extendee_name=extendee.full_name,
                    ref=scope.ref.child(attributes[field.name]),
                    type=runtime(generic, extendee.ref, shape.type.given),
                    constant=constants[field.name],
                    comment=self._comments.get(path, ""),
                    declaration=f"extend {extendee.full_name}"
                    f" {{ {self._declaration(field)} }}",
                    deprecation=deprecation_of(field),
                )
            )
        return tuple(extensions)

    def _java_name(self, scope: Scope, field: FieldDescriptorProto) -> str:
        return _java_name(scope, field, self._shape(scope, field))


def _java_name(scope: Scope, field: FieldDescriptorProto, shape: Shape) -> str:
    """A group goes by its type's name, of which the field's is the lower case."""
    simple = shape.type.full_name.rpartition(".")[2]
    beside = shape.type.full_name == scope.qualify(simple)
    is_group = shape.type.name == "group" and beside and simple.lower() == field.name
    return simple if is_group else field.name


def _claimant(
    scope: Scope, field: FieldDescriptorProto, shape: Shape, surface: accessors.Surface
) -> names.Claimant:
    patterns = {each.name for each in surface.readers + surface.writers}
    if shape.repeated:
        # Java numbers a map beside its `_list` twin too, though no method clashes.
        patterns.add("get{}List")
    stem = names.field_stem(_java_name(scope, field, shape))
    patterns -= {accessors.VIEW_ACCESSOR, accessors.ENTRY_BUILDER}
    return names.Claimant(field.number, field.name, stem, patterns)


def _with_entry_builders(
    fields: tuple[Field, ...], space: names.Namespace
) -> tuple[Field, ...]:
    """The fields, with a free name for each `putXBuilderIfAbsent`."""
    wanted = {
        (field.name, at): each.name
        for field in fields
        for at, each in enumerate(field.writers)
        if each.operation == "put_builder_if_absent"
    }
    by_name = {field.name: field for field in fields}
    for (name, at), settled in space.claim_all(wanted).items():
        writers = list(by_name[name].writers)
        writers[at] = writers[at]._replace(name=settled)
        by_name[name] = replace(by_name[name], writers=tuple(writers))
    return tuple(by_name.values())


def _named(
    patterns: Iterable[Accessor],
    name: str,
    shape: Shape | None,
    stem: str,
    deprecation: str = "",
    view: str | None = None,
) -> tuple[Accessor, ...]:
    """The accessors of the field or oneof `name`, with their names and summaries."""
    return tuple(
        Accessor(
            (
                view
                if view and each.name == accessors.VIEW_ACCESSOR
                else each.name.format(stem)
            ),
            each.operation,
            each.signature,
            each.overloads,
            deprecation or each.deprecation,
            summary(each, name, shape),
        )
        for each in patterns
    )


def _in_oneof(field: FieldDescriptorProto) -> bool:
    return field.HasField("oneof_index") and not field.proto3_optional


def _constant(field: FieldDescriptorProto) -> str:
    return f"{field.name.upper()}_FIELD_NUMBER"


def deprecation_of(proto: Any) -> str:
    return "Deprecated in the schema." if proto.options.deprecated else ""
