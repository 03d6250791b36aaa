"""Seeded messages of any type, as source that makes them and source that reads them."""

import importlib
import keyword
import pkgutil
import random
import re
import subprocess
import sys

from google.protobuf import descriptor_pb2, message_factory

COUNT, DEPTH, FIELDS, ITEMS = 200, 3, 10, 3
WORDS = "north order zone café retry alpha 7f3a9c eu-west-1 /v1/items 東京".split()
TIMES = ("google.protobuf.Timestamp", "google.protobuf.Duration")


def bindings(descriptor, folder):
    """Our class for each full name, generated from the type's own descriptors."""
    files = {}

    def add(file):
        for each in file.dependencies:
            add(each)
        files.setdefault(
            file.name, descriptor_pb2.FileDescriptorProto.FromString(file.serialized_pb)
        )

    add(descriptor.file)
    with open(f"{folder}/set.binpb", "wb") as file:
        file.write(
            descriptor_pb2.FileDescriptorSet(file=files.values()).SerializeToString()
        )
    name = "timed_" + descriptor.name.lower()
    subprocess.run(
        [sys.executable, "-m", "orbuilder", "generate", "set.binpb", "-o", name],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    sys.path.insert(0, folder)
    package, classes = importlib.import_module(name), {}

    def collect(owner):
        for member in (
            getattr(owner, key)
            for key in getattr(owner, "__all__", None) or list(vars(owner))
        ):
            if isinstance(member, type) and issubclass(member, package.Message):
                if (
                    classes.setdefault(member.getDescriptor().full_name, member)
                    is member
                    and member is not owner
                ):
                    collect(member)

    for module in pkgutil.walk_packages(package.__path__, f"{name}."):
        if "._" not in module.name and not module.ispkg:
            collect(importlib.import_module(module.name))
    return classes


def shape(descriptor, rng, depth=DEPTH):
    """The fields that the samples set, each with the shape of its message or None."""
    if descriptor.full_name in TIMES:
        return [(field, None) for field in descriptor.fields]
    chosen, oneofs = [], set()
    for field in rng.sample(list(descriptor.fields), len(descriptor.fields)):
        child = field.message_type
        if child and child.GetOptions().map_entry:
            child = child.fields_by_name["value"].message_type
        special = (
            child
            and child.full_name.startswith("google.protobuf.")
            and child.full_name not in TIMES
        )
        if (
            special
            or keyword.iskeyword(field.name)
            or field.containing_oneof in oneofs
            or (child and not depth)
        ):
            continue
        if len(chosen) < FIELDS - 2 * (DEPTH - depth):
            oneofs |= {field.containing_oneof} - {None}
            chosen.append((field, child and shape(child, rng, depth - 1)))
    return chosen


def is_map(field):
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


def stem(field):
    return re.sub(
        r"(?:^|_+|(?<=\d))([a-z]?)", lambda found: found[1].upper(), field.name
    )


def _verb(field):
    return "putAll" if is_map(field) else "addAll" if field.is_repeated else "set"


def expression(descriptor, fields, rng, setters=False):
    """The source that makes one sample. With keywords, it suits both libraries."""

    def value(field, child):
        if field.message_type:
            return expression(field.message_type, child, rng, setters)
        if field.enum_type:
            return repr(rng.choice(field.enum_type.values).number)
        if field.type in (field.TYPE_STRING, field.TYPE_BYTES):
            text = "-".join(
                rng.choices(WORDS, weights=[9, 9, 9, 1, 9, 9, 9, 9, 9, 1], k=2)
            )
            return repr(text if field.type == field.TYPE_STRING else rng.randbytes(16))
        if field.cpp_type in (field.CPPTYPE_FLOAT, field.CPPTYPE_DOUBLE):
            return repr(rng.randrange(1, 4000) / 8)
        return (
            "True"
            if field.cpp_type == field.CPPTYPE_BOOL
            else repr(rng.randrange(1, 10**6))
        )

    def argument(field, child):
        if is_map(field):
            key, item = field.message_type.fields
            return (
                "{"
                + ", ".join(
                    f"{value(key, None)}: {value(item, child)}" for _ in range(ITEMS)
                )
                + "}"
            )
        return (
            f"[{', '.join(value(field, child) for _ in range(ITEMS))}]"
            if field.is_repeated
            else value(field, child)
        )

    name = descriptor.full_name.replace(".", "_")
    if not setters:
        return f"{name}({', '.join(f'{f.name}={argument(f, c)}' for f, c in fields)})"
    calls = (f".{_verb(f)}{stem(f)}({argument(f, c)})" for f, c in fields)
    return f"{name}.newBuilder(){''.join(calls)}.build()"


def reader(fields, name="m", indent="    "):
    """The lines that read each field once. The code is the same for both libraries."""
    for field, child in fields:
        inner, source = name + "m", f"{name}.{field.name}"
        if field.is_repeated:
            yield f"{indent}for {inner} in {source}{'.values()' * is_map(field)}:"
            yield f"{indent}    total += 1"
            yield from reader(child or (), inner, indent + "    ")
        elif child is not None:
            yield f"{indent}{inner} = {source}"
            yield from reader(child, inner, indent)
        else:
            yield f"{indent}total += 1 if {source} else 0"


class Samples:
    """`count` messages of the type `module:Class`. Code is generated into `folder`."""

    def __init__(self, reference, folder, count=COUNT):
        self.Theirs, self.folder, self.count = (
            pkgutil.resolve_name(reference),
            folder,
            count,
        )
        self.descriptor = descriptor = self.Theirs.DESCRIPTOR
        self.classes, self.fields = bindings(descriptor, folder), shape(
            descriptor, random.Random(1)
        )
        self.Ours = self.classes[descriptor.full_name]
        self.label = next(
            (
                f
                for f in descriptor.fields
                if f.type == f.TYPE_STRING and not (f.is_repeated or f.containing_oneof)
            ),
            None,
        )
        self.outer, self.inner = next(
            (
                (f, g)
                for f, child in self.fields
                if child and not is_map(f)
                for g, _ in child
                if g.type == g.TYPE_STRING and not g.is_repeated
            ),
            (None, None),
        )
        if not (self.label and self.inner):
            sys.exit(
                f"the jobs edit a string of the message and one of a child, and the"
                f" samples of {descriptor.full_name} lack one"
            )
        self.fields += [(self.label, None)] * ((self.label, None) not in self.fields)
        pool = descriptor.file.pool
        self.their_make = self.maker(
            lambda name: message_factory.GetMessageClass(
                pool.FindMessageTypeByName(name)
            )
        )
        self.messages = self.their_make()
        self.data = [m.SerializeToString() for m in self.messages]

    def maker(self, class_of, setters=False):
        values = random.Random(2)
        source = ", ".join(
            expression(self.descriptor, self.fields, values, setters)
            for _ in range(self.count)
        )
        return eval(
            f"lambda: [{source}]",
            {name.replace(".", "_"): class_of(name) for name in self.classes},
        )


def compiled_reader(lines):
    exec(
        "def read(m):\n    total = 0\n" + "\n".join(lines) + "\n    return total",
        scope := {},
    )
    return scope["read"]


def in_microseconds(message):
    """Cuts a `_pb2` message's times to what Python's own can hold, and returns it."""
    if message.DESCRIPTOR.full_name in TIMES:
        message.nanos -= message.nanos % 1000
    for field, value in message.ListFields():
        held = (
            value.values() if is_map(field) else value if field.is_repeated else [value]
        )
        for each in held:
            if hasattr(each, "ListFields"):
                in_microseconds(each)
    return message
