import random

from google.protobuf.descriptor_pb2 import FileDescriptorProto
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from orbuilder.errors import InputError
from orbuilder.model.build import build_package
from orbuilder.targets import schema_of
from tests.model import awkward, linting
from tests.model.generating import Generated, compile_text
from tests.model.reachability import check_every_declaration


def compile_drawn(scratch, texts):
    try:
        return compile_text(scratch, texts)
    except InputError as error:
        # protoc refuses two enum values that are alike without the enum's name.
        assume("strip out the enum name prefix" not in str(error))
        raise


def test_drawn_schemas_are_reachable_typed_and_formatted(tmp_path):
    drawn = {}

    @settings(max_examples=4)
    @given(awkward.schemas())
    def check(texts):
        files = compile_drawn(tmp_path, texts)
        generated = Generated(tmp_path, {"": files})
        check_every_declaration(generated)
        linting.check_black_changes_nothing(generated.folder)
        drawn[f"drawn{len(drawn)}"] = files

    check()
    assert linting.mypy_errors(Generated(tmp_path, drawn).folder) == []


@settings(max_examples=15)
@given(awkward.schemas(), st.integers())
def test_names_do_not_depend_on_the_order_of_declarations(
    tmp_path_factory, texts, seed
):
    files = compile_drawn(tmp_path_factory.mktemp("order"), texts)
    expected = names_in(files)
    chance = random.Random(seed)
    for _ in range(5):
        assert names_in(shuffled(files, chance)) == expected


def shuffled(files, chance):
    def shuffle(declarations):
        declarations.sort(key=lambda _: chance.random())

    copies = [FileDescriptorProto.FromString(f.SerializeToString()) for f in files]
    shuffle(copies)
    for file in copies:
        shuffle(file.dependency)
        shuffle(file.message_type)
        messages = list(file.message_type)
        for message in messages:
            if not message.options.map_entry:
                shuffle(message.field)
                shuffle(message.nested_type)
                messages += message.nested_type
        for scope in file, *messages:
            shuffle(scope.extension)
            shuffle(scope.enum_type)
            for enum in scope.enum_type:
                shuffle(enum.value)
    return copies


def names_in(files):
    """Every public name, by the declaration that it belongs to."""
    names = {}
    for module in build_package([schema_of(files)]).modules:
        names[module.file] = module.name
        enums = list(module.all_enums())
        for message in module.all_messages():
            names[message.full_name] = message.ref, message.reader
            for member in (*message.fields, *message.oneofs):
                accessors = member.readers + member.writers
                names[member.full_name, "methods"] = [a.name for a in accessors]
                names[member.full_name, "property"] = member.attribute
            for field in message.fields:
                names[field.full_name] = field.attribute, field.constant
            enums += (oneof.cases for oneof in message.oneofs)
        for enum in enums:
            values = {v.name: (v.member, v.constant) for v in enum.values}
            names[enum.full_name] = enum.ref, enum.unrecognized, values
        for extension in module.all_extensions():
            names[extension.full_name] = extension.ref, extension.constant
    return names
