"""Shows that what the random programs set aside is really different in Java.

Each program ends with the call that differs, and returns both outcomes in tokens.
"""

import re

import pytest

from tests.java import recording
from tests.java.recording import (
    byte_string,
    class_of,
    constant,
    integer,
    list_of,
    module_of,
    real,
    string,
)
from tests.java.schema import Schema

CASES = []


def case(program):
    CASES.append(program)
    return program


def parse(call, cls, data, *registry):
    return call(class_of(cls), "parseFrom", byte_string(bytes.fromhex(data)), *registry)


def new(call, cls):
    return call(class_of(cls), "newBuilder")


@case
def unknown_fields_are_written_as_they_arrived(call, two, three, schema):
    parse(call, two.Empty, "10010801")
    return "m10010801", "m08011001"


@case
def clearing_a_field_drops_unknown_values_of_its_number(call, two, three, schema):
    builder = call(parse(call, two.Leaf, "0d01000000"), "toBuilder")
    call(builder, "clearId")
    call(builder, "build")
    return "m", "m0d01000000"


@case
def map_order_does_not_depend_on_insertion(call, two, three, schema):
    maps = two.Maps(to_int32={1: 1, 2: 2})
    ours = maps.toByteArray().hex()
    swapped = ours[12:] + ours[:12]
    parse(call, two.Maps, swapped)
    return f"m{ours}", f"m{swapped}"


@case
def a_oneof_member_starts_empty_after_a_switch(call, two, three, schema):
    builder = new(call, two.Choice)
    call(call(builder, "getAsLeafBuilder"), "setId", integer(1))
    call(builder, "setAsInt32", integer(2))
    call(builder, "getAsLeafBuilder")
    return "m", "m0801"


@case
def a_failed_merge_changes_nothing(call, two, three, schema):
    builder = new(call, two.Leaf)
    call(builder, "mergeFrom", byte_string(b"\x08\x01\x12"))
    call(builder, "getId")
    return "i0", "i1"


@case
def reflection_lists_a_map_key_once(call, two, three, schema):
    builder = new(call, two.Maps)
    field = schema.field(two.Maps.getDescriptor().fields_by_name["to_int32"])
    entry = call(call(builder, "newBuilderForField", field), "build")
    call(builder, "addRepeatedField", field, entry)
    call(builder, "addRepeatedField", field, entry)
    call(builder, "getRepeatedFieldCount", field)
    return "i1", "i2"


@case
def an_empty_extension_list_is_absent(call, two, three, schema):
    builder = new(call, two.Extended)
    call(builder, "setExtension", constant(module_of(two), "extPacked"), list_of([]))
    call(builder, "build")
    return "m", "me20c00"


@case
def an_extension_keeps_bytes_that_are_not_utf8(call, two, three, schema):
    parse(call, two.Extended, "920101ff", schema.registry())
    return "m920101ff", "m920103efbfbd"


@case
def an_extension_is_known_without_a_registry(call, two, three, schema):
    message = parse(call, two.Extended, "5007")
    call(message, "getExtension", constant(module_of(two), "extInt32"))
    return "i7", "i-?[0-68-9][0-9]*"


@case
def a_map_keeps_a_key_that_is_not_utf8(call, two, three, schema):
    parse(call, two.Maps, "a201050a01ff1200")
    return "ma201050a01ff1200", "!invalid"


@case
def an_unrecognized_value_has_its_number(call, two, three, schema):
    builder = new(call, three.Explicit)
    call(builder, "setMaybeOpenValue", integer(77))
    call(call(builder, "getMaybeOpen"), "getNumber")
    return "i77", "!argument"


@case
def a_message_set_keeps_unknown_fields(call, two, three, schema):
    parse(call, two.Bag, "a03807")
    return "ma03807", "m"


@case
def a_copy_keeps_minus_zero(call, two, three, schema):
    builder = new(call, three.Tree)
    call(builder, "setWeight", real(-0.0, 64))
    call(builder, "clone")
    return "m290000000000000080", "m"


@case
def a_default_keeps_minus_zero(call, two, three, schema):
    call(new(call, two.Fragile), "getMinusZero")
    return "d8000000000000000", "d0000000000000000"


@case
def a_copy_keeps_an_undeclared_number_in_an_optional(call, two, three, schema):
    builder = new(call, three.Explicit)
    call(builder, "setMaybeOpenValue", integer(77))
    call(builder, "clone")
    return "m80014d", "!argument"


@case
def a_partial_message_in_a_map_is_written(call, two, three, schema):
    builder = new(call, two.Fragile)
    partial = call(class_of(two.Strict), "getDefaultInstance")
    call(builder, "putById", integer(1), partial)
    call(builder, "buildPartial")
    return "m0a0408011200", "UninitializedMessageException"


@case
def a_nested_change_is_never_missed(call, two, three, schema):
    root = new(call, three.Tree)
    choice = call(root, "getChoiceBuilder")
    call(call(choice, "getAsLeafBuilder"), "setId", integer(1))
    call(choice, "setAsString", string("a"))
    call(root, "build")
    call(choice, "setAsLeaf", call(class_of(three.Leaf), "getDefaultInstance"))
    call(root, "build")
    return "m32023a00", "m3203220161"


@pytest.fixture(scope="module")
def outcomes(java, every_kind):
    """For each case, what it expects and the steps up to the first difference."""
    two, three = every_kind.Kinds2, every_kind.Kinds3
    schema = Schema(every_kind, two, three)
    expected, programs = {}, {}
    for program in CASES:
        recorder = recording.Recorder(every_kind, strict=True)
        expected[program] = program(recorder.call, two, three, schema)
        programs[program] = recorder.steps
    found = recording.differences(java, programs, "--strict")
    return {each: (expected[each], programs[each], found.get(each)) for each in CASES}


@pytest.mark.parametrize("program", CASES)
def test_unlike_in_java(outcomes, program):
    (ours, theirs), steps, difference = outcomes[program]
    assert steps[-1].outcome == ours
    assert len(difference) == len(steps) + 1
    assert re.search(rf"[ .]{theirs}(:|$)", difference[-1])
