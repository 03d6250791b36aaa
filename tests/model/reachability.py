"""Uses every declaration of a schema, and holds the results to `google.protobuf`.

The model only says what a member is called. What must exist, and each value, comes
from protoc's descriptors.
"""

import pickle

from google.protobuf.message import Message as GoogleMessage

from tests.model import oracle
from tests.support.rebuild import is_map


def check_every_declaration(generated, subpackage=""):
    Reach(generated, subpackage).check()


class Reach:
    def __init__(self, generated, subpackage):
        self.generated = generated
        self.files = generated.files[subpackage]
        self.pool = oracle.pool_of(self.files)
        self.modules = {m.file: m for m in generated.modules(subpackage)}
        self.nodes = {
            node.full_name: node
            for m in self.modules.values()
            for node in (*m.all_messages(), *m.all_enums(), *m.all_extensions())
        }
        self.registry = generated.load("_runtime").ExtensionRegistry()

    def check(self):
        for file in self.files:
            module = self.generated.load(self.modules[file.name].name)
            assert module.getDescriptor().name == file.name
            module.registerAllExtensions(self.registry)
        for file in self.files:
            found = self.pool.FindFileByName(file.name)
            self.check_scope(found, found.message_types_by_name)

    def check_scope(self, scope, messages):
        for enum in scope.enum_types_by_name.values():
            self.check_enum(enum)
        for extension in scope.extensions_by_name.values():
            self.check_extension(extension)
        for message in messages.values():
            if not message.GetOptions().map_entry:
                self.check_message(message)
                self.check_scope(message, message.nested_types_by_name)

    def find(self, descriptor):
        return self.generated.resolve(self.nodes[descriptor.full_name].ref)

    def check_enum(self, descriptor):
        cls = self.find(descriptor)
        assert cls.getDescriptor().full_name == descriptor.full_name
        nodes = self.nodes[descriptor.full_name].values
        for value, node in zip(descriptor.values, nodes, strict=True):
            member = getattr(cls, node.member)
            assert member is cls.forNumber(value.number)
            assert member.getNumber() == getattr(cls, node.constant) == value.number

    def check_message(self, descriptor):
        cls, node = self.find(descriptor), self.nodes[descriptor.full_name]
        assert cls.getDescriptor().full_name == descriptor.full_name
        assert issubclass(cls, self.generated.resolve(node.reader))
        assert issubclass(cls.Builder, self.generated.resolve(node.reader))
        fields = {field.number: field for field in node.fields}
        whole = oracle.smallest(descriptor)
        for field in descriptor.fields:
            assert getattr(cls, fields[field.number].constant) == field.number
            self.check_unset(cls, field, fields[field.number])
            self.check_field(cls, field, fields)
            oracle.fill(whole, field)
        parsed = cls.parseFrom(whole.SerializeToString())
        assert _reading(parsed.toBuilder().build(), whole) == whole
        assert pickle.loads(pickle.dumps(parsed)) == parsed
        assert repr(parsed).startswith(cls.__qualname__)

    def check_unset(self, cls, field, node):
        empty = cls.getDefaultInstance()
        assert bool(_accessor(empty, node, "has")) == field.has_presence
        if not field.is_repeated and not field.message_type:
            expected = self.ours(field.default_value, field)
            # By repr, so that NaN equals itself and -0.0 is not 0.0.
            assert repr(getattr(empty, node.attribute)) == repr(expected)

    def check_field(self, cls, field, nodes):
        node, owner = nodes[field.number], field.containing_type
        expected = oracle.smallest(owner)
        builder = cls.parseFrom(expected.SerializeToString()).toBuilder()
        oracle.fill(expected, field)
        keywords = {
            nodes[each.number].attribute: self.value_of(expected, each)
            for each in owner.fields
            if each is field or each.is_required
        }
        value = keywords[node.attribute]
        if is_map(field):
            _accessor(builder, node, "put")(*next(iter(value.items())))
        elif field.is_repeated:
            _accessor(builder, node, "add")(*value)
        else:
            _accessor(builder, node, "set", "set_or_build")(value)
        parsed = cls.parseFrom(expected.SerializeToString())
        for message in builder.build(), cls(**keywords):
            assert _reading(message, expected) == expected
            assert message == parsed
        for reader in builder, builder.build(), cls(**keywords), parsed:
            assert getattr(reader, node.attribute) == value
            assert _accessor(reader, node, node.getter)() == value
        for oneof in self.nodes[owner.full_name].oneofs:
            case = _accessor(parsed, oneof, "get_case")()
            is_set = expected.WhichOneof(oneof.name) is not None
            assert case.getNumber() == (field.number if is_set else 0)
            for reader in parsed, builder, cls(**keywords):
                pair = getattr(reader, oneof.attribute)
                assert pair == ((node.attribute, value) if is_set else None)
        _accessor(builder, node, "clear")()
        expected.ClearField(field.name)
        assert _reading(builder.buildPartial(), expected) == expected

    def check_extension(self, field):
        cls, extension = self.find(field.containing_type), self.find(field)
        expected = oracle.smallest(field.containing_type)
        builder = cls.parseFrom(expected.SerializeToString()).toBuilder()
        oracle.fill(expected, field)
        value = self.value_of(expected, field)
        built = builder.setExtension(extension, value).build()
        assert _reading(built, expected) == expected
        parsed = cls.parseFrom(expected.SerializeToString(), self.registry)
        assert parsed.getExtension(extension) == value

    def value_of(self, message, field):
        value = oracle.read(message, field)
        if is_map(field):
            item = field.message_type.fields_by_name["value"]
            return {key: self.ours(value[key], item) for key in value}
        if field.is_repeated:
            return [self.ours(each, field) for each in value]
        return self.ours(value, field)

    def ours(self, value, field):
        if isinstance(value, GoogleMessage):
            return self.find(field.message_type).parseFrom(value.SerializeToString())
        if field.enum_type:
            return self.find(field.enum_type).forNumber(value)
        return value


def _accessor(target, node, *operations):
    names = [a.name for a in node.readers + node.writers if a.operation in operations]
    return getattr(target, names[0]) if names else None


def _reading(message, like):
    return type(like).FromString(message.toByteArray())
