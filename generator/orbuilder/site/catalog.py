"""Describes a module and its classes as entries."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from ..model import types
from ..model.names import Namespace
from ..model.nodes import (
    Accessor,
    Comments,
    Enum,
    Extension,
    Field,
    Message,
    Module,
    Oneof,
)
from ..model.summaries import ONEOF_PROPERTY
from ..model.types import INT, NONE, TypeRef, union
from .background import Event
from .entries import Ancestor, Argument, Call, Entry, Group, Member
from .introspection import ancestors, runtime_method
from .services import service_entry

_MODULE_FUNCTIONS = (
    Member(
        "getDescriptor",
        "function",
        (Call((), types.runtime("FileDescriptor")),),
        comment="The descriptor of the schema file.",
    ),
    Member(
        "registerAllExtensions",
        "function",
        (Call((Argument("registry", types.runtime("ExtensionRegistry")),), NONE),),
        comment="Add every extension that the schema file declares to `registry`.",
    ),
)


def entries_of(module: Module, history: Mapping[str, tuple[Event, ...]]) -> list[Entry]:
    """The module's own comes first, and the others by name."""

    def completed(group: Group) -> Group:
        members = group.members
        if not group.full_name:
            return group
        if group.deprecation:
            members = tuple(m._replace(in_deprecated_group=True) for m in members)
        around = module.comments.get(group.full_name, Comments())
        events = history.get(group.full_name, ())
        return group._replace(members=members, around=around, history=events)

    entries = list(_entries(module))
    present = {entry.full_name for entry in entries}
    present.update(group.full_name for entry in entries for group in entry.groups)
    gone = defaultdict(list)
    for full_name, events in history.items():
        if events[-1].verb == "Removed" and full_name not in present:
            owner, _, name = full_name.rpartition(".")
            gone[owner].append((name, events[-1]))
    entries = [
        replace(
            entry,
            groups=tuple(map(completed, entry.groups)),
            gone=tuple(gone[entry.full_name]),
            around=module.comments.get(entry.full_name, Comments()),
            history=history.get(entry.full_name, ()),
        )
        for entry in entries
    ]
    return sorted(entries, key=lambda entry: entry.ref.name)


def _entries(module: Module) -> Iterator[Entry]:
    yield Entry(
        types.module(module.name),
        "module",
        comment=module.comment,
        groups=tuple(map(_extension, module.extensions)),
        members=_MODULE_FUNCTIONS,
    )
    for enum in module.all_enums():
        yield _enum(enum, types.runtime("ProtocolMessageEnum"), enum.full_name)
    for message in module.all_messages():
        yield from _classes(message)
        for oneof in message.oneofs:
            yield _enum(oneof.cases, types.runtime("OneofCase"), message.full_name)
    # A service is no class, so a class that is only Python's may have its name.
    names = Namespace(module.members).claim_names(s.name for s in module.services)
    for service in module.services:
        ref = types.module(module.name).child(names[service.name])
        yield service_entry(module, service, ref)


def _classes(message: Message) -> Iterator[Entry]:
    reader_base, message_base, builder_base = message.bases
    holders: list[Field | Oneof] = [*message.fields, *message.oneofs]
    default = runtime_method("MessageOrBuilder", "getDefaultInstanceForType")
    shared = (default._replace(calls=(Call((), message.ref),)),)
    reader = Entry(
        message.reader,
        "interface",
        message.full_name,
        message.declaration,
        message.comment,
        message.deprecation,
        bases=(reader_base,),
        ancestors=ancestors(message.reader, [reader_base], shared),
        family=(message.ref, message.builder, message.reader),
        groups=tuple(map(_group, holders)),
        members=shared,
    )
    own = (*_message_methods(message), *shared)
    yield replace(
        reader,
        ref=message.ref,
        kind="message",
        bases=(message.reader, message_base),
        ancestors=(
            Ancestor(message.reader),
            *ancestors(message.ref, [reader_base, message_base], own),
        ),
        groups=(
            *(_group(field, [_number(field)]) for field in message.fields),
            *map(_group, message.oneofs),
            *map(_extension, message.extensions),
        ),
        members=own,
    )
    yield replace(
        reader,
        ref=message.builder,
        kind="builder",
        bases=(message.reader, builder_base),
        ancestors=(
            Ancestor(message.reader),
            *ancestors(message.builder, [reader_base, builder_base], shared),
        ),
        groups=tuple(_group(each, _methods(each.writers, each)) for each in holders),
    )
    yield reader


def _message_methods(message: Message) -> tuple[Member, ...]:
    keywords = [
        Argument(field.attribute, union(field.keyword_type, NONE), "None")
        for field in message.fields
    ]
    changes = [keyword._replace(default="...") for keyword in keywords]
    prototype = Argument("prototype", union(message.ref, NONE), "None")
    narrowed = (Call((), message.builder),)
    return (
        Member(
            "__init__",
            "constructor",
            (Call((Argument("*"), *keywords) if keywords else (), NONE),),
            comment="A message with these fields. None is unset.",
        ),
        Member(
            message.replace,
            "method",
            (Call((Argument("*"), *changes) if changes else (), message.ref),),
            comment="A copy with these fields changed. None clears one.",
        ),
        Member(
            "newBuilder",
            "classmethod",
            (Call((prototype,), message.builder),),
            comment="A builder, empty or like `prototype`.",
        ),
        runtime_method("Message", "newBuilderForType")._replace(calls=narrowed),
        runtime_method("Message", "toBuilder")._replace(calls=narrowed),
    )


def _group(holder: Field | Oneof, extra: Iterable[Member] = ()) -> Group:
    """Its readers, which all three classes have, and then `extra`."""
    members = [*_methods(holder.readers, holder), *extra]
    if isinstance(holder, Oneof):
        anchor, oneof = f"oneof-{holder.name}", ""
        comment = ONEOF_PROPERTY
    else:
        anchor, oneof = f"field-{holder.name}", holder.oneof
        comment = f"The same as `{holder.plain_reader.name}()`."
    attribute = Member(
        holder.attribute, "property", type=holder.attribute_type, comment=comment
    )
    members.insert(0, attribute)
    return Group(
        holder.name,
        anchor,
        tuple(members),
        holder.declaration,
        holder.comment,
        holder.deprecation,
        oneof,
        holder.full_name,
    )


def _methods(accessors: Iterable[Accessor], holder: Field | Oneof) -> Iterator[Member]:
    for accessor in accessors:
        mark = (Argument("/"),) if accessor.overloads else ()
        calls = []
        for parameters, returns in accessor.written_overloads or [accessor.signature]:
            arguments = tuple(
                Argument(name, ref, "..." if optional else "")
                for name, ref, optional in parameters
            )
            calls.append(Call(arguments and arguments + mark, returns))
        # The group already says so if the whole field is deprecated.
        reason = "" if holder.deprecation else accessor.deprecation
        yield Member(
            accessor.name,
            "method",
            tuple(calls),
            comment=accessor.summary.removesuffix(f" {reason}"),
            deprecation=reason,
        )


def _number(field: Field | Extension) -> Member:
    return Member(field.constant, "constant", type=INT, value=str(field.number))


def _extension(extension: Extension) -> Group:
    handle = Member(extension.ref.simple_name, "constant", type=extension.type)
    return Group(
        extension.name,
        f"extension-{extension.name}",
        (handle, _number(extension)),
        extension.declaration,
        extension.comment,
        extension.deprecation,
        full_name=extension.full_name,
    )


def _enum(enum: Enum, base: TypeRef, scope: str) -> Entry:
    """`scope` is the full name of what declares its values, or a oneof's fields."""
    groups = [
        Group(
            value.member,
            f"value-{value.member}",
            tuple(
                Member(name, "constant", value=str(value.number))
                for name in filter(None, (value.member, value.constant))
            ),
            value.declaration,
            value.comment,
            value.deprecation,
            full_name=f"{scope}.{value.name}",
        )
        for value in enum.values
    ]
    if name := enum.unrecognized:
        comment = "Stands for any number that the schema does not declare."
        member = Member(name, "constant")
        groups.append(Group(name, f"value-{name}", (member,), comment=comment))
    return Entry(
        enum.ref,
        "enum",
        enum.full_name,
        enum.declaration,
        enum.comment,
        enum.deprecation,
        bases=(base,),
        ancestors=ancestors(enum.ref, [base]),
        groups=tuple(groups),
    )
