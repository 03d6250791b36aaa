"""Seeded random programs over the generated API, run on our bindings and recorded."""

import re
from random import Random

from google.protobuf.descriptor import FieldDescriptor as Field

from tests.java import calls, recording, samples
from tests.java.recording import NULL, Value
from tests.support.rebuild import is_map, is_repeated

_LARGEST = 1200
"""Bytes in a builder, past which it is cleared: merging one into itself doubles it."""

_ITEM = 1
"""The number under which a MessageSet has all its extensions."""


class Program:
    def __init__(self, schema, seed):
        self.schema = schema
        self.random = Random(seed)
        self.recorder = recording.Recorder(schema.package)
        self.call = self.recorder.call
        self.made = []
        """The calls that were chosen, each with whether it succeeded."""
        self._fields = {}
        self._builders = []
        self._roots = {}
        self._messages = []

    def run(self, length, watched=True):
        """Make `length` calls, comparing the bytes after each or only at the end."""
        cls = recording.class_of(self.random.choice(self.schema.roots))
        if self.random.random() < 0.5:
            self.keep(self.call(cls, "newBuilder"))
        else:
            self.keep(self.call(self.parsed(cls), "toBuilder"))
        while len(self.made) < length:
            self._step(watched)
        # Nothing that happened since may have changed a built message.
        for message in self._messages:
            self.call(self.call(message, "toBuilder"), "buildPartial")
        for builder in self._builders:
            self.call(builder, "buildPartial")
        return self

    def fields_of(self, descriptor):
        """A few fields of each type, so that one program's calls meet each other."""
        if descriptor not in self._fields:
            fields = self.schema.fields_of(descriptor)
            few = self.random.sample(fields, min(len(fields), 3))
            # These are few, and have the most accessors.
            rich = [f for f in fields if _holds_open_enums(f)]
            few += self.random.sample(rich, min(len(rich), 1))
            rivals = [f.containing_oneof.fields for f in few if f.containing_oneof]
            few += [self.random.choice(members) for members in rivals]
            self._fields[descriptor] = few
        return self._fields[descriptor]

    def keep(self, value, root=None):
        """Hold on to a builder or message, for later steps to use."""
        package = self.schema.package
        if isinstance(value.python, package.Message):
            self._messages.append(value)
        elif isinstance(value.python, package.Builder):
            if id(value.python) not in self._roots:
                self._roots[id(value.python)] = root or value
                self._builders.append(value)
        return value

    def encoding(self, like):
        merged = isinstance(like, self.schema.package.Builder)
        encoder = samples.Encoder(self.random, self.fields_of, for_merging=merged)
        return encoder.message(like.getDescriptor())

    def parsed(self, cls):
        parser = self.call(cls, "parser")
        data = recording.byte_string(self.encoding(cls.python))
        registry = [self.schema.registry()] if self.random.random() < 0.7 else []
        message = self.call(parser, "parsePartialFrom", data, *registry)
        return message or self.call(cls, "getDefaultInstance")

    def message(self, descriptor):
        cls = self.schema.class_of(descriptor)
        held = [each for each in self._messages if type(each.python) is cls.python]
        if held and self.random.random() < 0.5:
            return self.random.choice(held)
        if self.random.random() < 0.4:
            return self.call(self.builder(descriptor), "buildPartial")
        return self.keep(self.parsed(cls))

    def builder(self, descriptor, receiver=None):
        cls = self.schema.class_of(descriptor)
        held = [b for b in self._builders if type(b.python) is cls.python.Builder]
        if receiver is not None:
            # Deliberate: Java 3.21 makes a cycle of a builder that is added to itself.
            held = [each for each in held if not self._may_contain(each, receiver)]
        if held and self.random.random() < 0.8:
            return self.random.choice(held)
        return self.keep(self.call(cls, "newBuilder"))

    def _may_contain(self, outer, inner):
        """A builder is made after those around it, and has the same root."""
        related = self._roots[id(outer.python)] is self._roots[id(inner.python)]
        return related and self._builders.index(outer) <= self._builders.index(inner)

    def _step(self, watched):
        random = self.random
        if self._messages and random.random() < 0.12:
            target = random.choice(self._messages)
        else:
            recent = self._builders[-4:] if random.random() < 0.5 else self._builders
            target = random.choice([self._builders[0], *recent])
        root = self._roots.get(id(target.python))
        table, stem, field, target = self._subject(target)
        pattern, *kinds = chosen = random.choice(table)
        method = pattern.format(stem)
        if not hasattr(target.python, method) or _is_set_aside(target, method, field):
            return
        arguments = Arguments(self, target, field)
        values = [getattr(arguments, kind)() for kind in kinds]
        result = self.call(target, method, *values, field=field)
        self.made.append((chosen, result is not None))
        # Java may answer an OrBuilder getter with either kind, and reflection on an
        # extension with a DynamicMessage.
        dynamic = field is not None and field.is_extension and "Field" in method
        if result is not None and "OrBuilder" not in method and not dynamic:
            is_child = method.startswith(("get", "add"))
            self.keep(result, root if is_child else None)
        if root is not None:
            self._read_between_edits()
        if root is not None and (watched or method == "mergeFrom"):
            self._compare_bytes(root, target)

    def _read_between_edits(self):
        """Read whole fields of some builder, since what is kept could go stale."""
        builder = self.random.choice([self._builders[0], *self._builders[-3:]])
        for field in self.fields_of(builder.python.getDescriptorForType()):
            if not field.is_extension and self.random.random() < 0.4:
                form = "Map" if is_map(field) else "List" if is_repeated(field) else ""
                self.call(builder, f"get{self.schema.stem(field)}{form}", field=field)

    def _compare_bytes(self, root, target):
        for builder in (root, target):
            if isinstance(builder.python, self.schema.package.Builder):
                self.call(builder, "buildPartial")
                if len(self.recorder.steps[-1].outcome) > 2 * _LARGEST:
                    self.call(builder, "clear")
            if root.python is target.python:
                break

    def _subject(self, target):
        """What to call on: the whole target, or one of its fields, oneofs or enums."""
        random = self.random
        fields = self.fields_of(target.python.getDescriptorForType())
        if not fields or random.random() < 0.25:
            return calls.WHOLE, "", None, target
        field = random.choice(fields)
        if field.containing_oneof and random.random() < 0.15:
            return calls.ONEOF, _camel_case(field.containing_oneof), field, target
        if field.enum_type and random.random() < 0.1:
            return calls.ENUM, "", field, Arguments(self, target, field).member()
        if field.is_extension:
            table = calls.REPEATED_EXTENSION if is_repeated(field) else calls.EXTENSION
            return table, "", field, target
        table = calls.SINGULAR
        if is_map(field):
            table = calls.MAP
        elif is_repeated(field):
            table = calls.REPEATED_MESSAGE if field.message_type else calls.REPEATED
        return table, self.schema.stem(field), field, target


def _holds_open_enums(field):
    item = field.message_type.fields[1] if is_map(field) else field
    return is_repeated(field) and item.enum_type and not item.enum_type.is_closed


def _is_set_aside(target, method, field):
    """Calls that the table of deliberate differences covers."""
    if "UnknownFields" in method:
        return samples.is_message_set(target.python.getDescriptorForType())
    if method == "getField" and field.is_extension and field.message_type:
        return is_repeated(field) and not target.python.getRepeatedFieldCount(field)
    # An edit here drops the unknown values under its field's number, and in Java not.
    if method.startswith("merge") and _holds_stale_values(target.python):
        return True
    if field is None or not hasattr(target.python, "build"):
        return False
    unknown = target.python.getUnknownFields()
    others = field.containing_oneof.fields if field.containing_oneof else []
    if any(unknown.hasField(other.number) for other in others):
        return not method.startswith(("get", "has")) or method.endswith("Builder")
    edits = ("set", "clear", "put", "remove") + ("add",) * is_map(field)
    number = _ITEM if samples.is_message_set(field.containing_type) else field.number
    return method.startswith(edits) and unknown.hasField(number)


def _holds_stale_values(message):
    """Whether it has, at any depth, unknown values that a merge could overwrite."""
    if message.getUnknownFields().asMap().keys() - samples.UNDECLARED_FIELDS:
        return True
    return any(
        _holds_stale_values(value)
        for field, value in message.getAllFields().items()
        if field.message_type and not is_repeated(field)
    )


def _camel_case(oneof):
    words = re.findall("[0-9]+|[A-Za-z]+", oneof.name)
    return "".join(word[0].upper() + word[1:] for word in words)


class Arguments:
    """Draws the arguments of one call. Now and then, one of them is wrong."""

    def __init__(self, program, target, field):
        self._program = program
        self._schema = program.schema
        self._random = program.random
        self._target = target
        self._field = field
        self._bad_index = False
        self._item = field.message_type.fields[1] if field and is_map(field) else field

    def _sometimes(self, odds):
        return self._random.random() < odds

    def _some(self, draw):
        count = 40 if self._sometimes(0.03) and self._is_number() else 4
        # Deliberate: to Java, an extension that is set to an empty list is present.
        least = int(self._field.is_extension)
        return [draw() for _ in range(self._random.randrange(least, count))]

    def _is_number(self):
        return self._item.cpp_type not in (Field.CPPTYPE_MESSAGE, Field.CPPTYPE_STRING)

    # One value.

    def _scalar(self, field):
        value = samples.scalar(self._random, field)
        wide = (Field.CPPTYPE_INT64, Field.CPPTYPE_UINT64, Field.CPPTYPE_DOUBLE)
        bits = 64 if field.cpp_type in wide else 32
        match value:
            case bool():
                return recording.boolean(value)
            case int():
                return recording.integer(value, bits)
            case float():
                return recording.real(1e39 if self._sometimes(0.05) else value, bits)
            case str():
                return recording.string(value)
        return recording.byte_string(value)

    def _valid(self):
        item = self._item
        if item.message_type is not None:
            return self._program.message(item.message_type)
        if item.enum_type is not None:
            name = self._random.choice(item.enum_type.values).name
            return recording.constant(self._schema.class_of(item.enum_type), name)
        return self._scalar(item)

    def value(self):
        if self._item.enum_type is not None:
            return self.member()
        return self._valid()

    def fallback(self):
        """Java's compiler would round a float before the call."""
        is_float = self._item.type == Field.TYPE_FLOAT
        return recording.real(0.5, 32) if is_float else self.value()

    def settable(self):
        item = self._item
        if item.message_type is not None and self._sometimes(0.6):
            return self._program.builder(item.message_type, self._target)
        return NULL if not self._is_number() and self._sometimes(0.1) else self.value()

    def reflected(self):
        if not self._bad_index and self._sometimes(0.04):
            is_text = self._item.type == Field.TYPE_STRING
            return recording.boolean(True) if is_text else recording.string("wrong")
        return self._valid() if self._item.enum_type is None else self.enum_value()

    def utf8(self):
        return recording.byte_string(samples.maybe_utf8(self._random))

    # Enums.

    def member(self):
        cls = self._schema.class_of(self._item.enum_type)
        if hasattr(cls.python, "UNRECOGNIZED") and self._sometimes(0.1):
            return recording.constant(cls, "UNRECOGNIZED")
        return self._valid()

    def number(self):
        return recording.integer(samples.enum_number(self._random, self._item))

    def enum_value(self):
        value = self._random.choice(self._item.enum_type.values)
        return self._schema.enum_value(value)

    def name(self):
        names = [value.name for value in self._item.enum_type.values]
        return recording.string(self._random.choice([*names, "UNRECOGNIZED", "OTHER"]))

    # Lists and maps.

    def index(self):
        count = self._target.python.getRepeatedFieldCount(self._field)
        if count and self._sometimes(0.75):
            return recording.integer(self._random.randrange(count))
        self._bad_index = True
        return recording.integer(self._random.choice((-1, -1, count, count + 1)))

    def values(self):
        return recording.list_of(self._some(self.value))

    def numbers(self):
        return recording.list_of(self._some(self.number))

    def reflected_list(self):
        return recording.list_of(self._some(self.reflected))

    def key(self):
        return self._scalar(self._field.message_type.fields[0])

    def _pairs(self, draw):
        keys = dict(self._some(self.key))
        return [(Value(*key), draw()) for key in keys.items()]

    def pairs(self):
        return recording.map_of(self._pairs(self.value))

    def number_pairs(self):
        return recording.map_of(self._pairs(self.number))

    def _entry(self, key, value):
        call = self._program.call
        builder = call(self._target, "newBuilderForField", self.field())
        call(builder, "setKey", key)
        call(builder, "setValue", value)
        return call(builder, "buildPartial")

    def _entry_value(self):
        item = self._item
        return self._valid() if item.enum_type is None else self._scalar(item)

    def new_entry(self):
        """Deliberate: Java's reflection lists a key as often as it is added."""
        key = self.key()
        self._program.call(self._target, "remove" + self._schema.stem(self._field), key)
        return self._entry(key, self._entry_value())

    def entries(self):
        pairs = self._pairs(self._entry_value)
        return recording.list_of([self._entry(*pair) for pair in pairs])

    # Descriptors.

    def field(self):
        return self._schema.field(self._field)

    def oneof(self):
        return self._schema.oneof(self._field.containing_oneof)

    def extension(self):
        return self._schema.extension(self._field)

    def registry(self):
        return self._schema.registry()

    # Whole messages.

    def twin(self):
        return self._program.message(self._target.python.getDescriptorForType())

    def reparsed(self):
        call, message = self._program.call, self._target
        if isinstance(message.python, self._schema.package.Builder):
            message = call(message, "buildPartial")
        data = recording.byte_string(message.python.toByteArray())
        parser = call(message, "getParserForType")
        return call(parser, "parsePartialFrom", data, self.registry()) or message

    def _bytes(self):
        data = self._program.encoding(self._target.python)
        return data[:-1] if self._sometimes(0.06) else data

    def encoded(self):
        forms = (recording.byte_string, recording.byte_array, recording.stream)
        return self._random.choice(forms)(self._bytes())

    def delimited(self):
        data = self._bytes()
        framed = b"" if self._sometimes(0.1) else samples.varint(len(data)) + data
        return recording.stream(framed)

    def padded(self):
        self._inner = self._bytes()
        return recording.byte_array(b"\xff" + self._inner + b"\xff")

    def one(self):
        return recording.integer(1)

    def inner_length(self):
        return recording.integer(len(self._inner))

    def unknown(self):
        data = b"" if self._sometimes(0.2) else samples.unknown_records(self._random)
        fields = self._schema.package.UnknownFieldSet.parseFrom(data)
        return Value("u" + data.hex(), fields)
