"""The JSON verdicts, against `buf breaking` and google.protobuf's JSON parser."""

from pathlib import Path

import pytest
from google.protobuf.json_format import MessageToDict, ParseDict, ParseError

from tests.diff.cases import CASES, RETYPINGS, SAMPLES, TENTH, module_of
from tests.diff.oracles import buf_complaints, message_class, pool_of
from tests.diff.support import diff
from tests.support.bindings import write_files


def survives(message, reader):
    """Whether `reader` takes the message's JSON, in both spellings, and repeats it."""
    for spelling in ({}, {"preserving_proto_field_name": True}):
        written = MessageToDict(message, **spelling)
        try:
            read = ParseDict(written, reader(), ignore_unknown_fields=True)
        except (ParseError, KeyError, TypeError):
            return False
        if MessageToDict(read, **spelling) != written:
            return False
    return True


def json_values(field, depth):
    """Some values of a field, as JSON has them."""
    kind = field.message_type
    if kind and kind.GetOptions().map_entry:
        key, value = (json_values(each, depth) for each in kind.fields)
        return [{str(key[0]): each} for each in value]
    if kind:
        found = json_objects(kind, depth - 1) if depth else [{}]
    elif field.enum_type:
        found = [value.name for value in field.enum_type.values]
    elif field.cpp_type == field.CPPTYPE_STRING:
        found = ["text"]
    else:
        found = [True if field.type == field.TYPE_BOOL else 7]
    return [[each] for each in found] if field.is_repeated else found


def json_objects(kind, depth=2):
    """One for each value of each field, and one with all that can be set together."""
    fields = {field.name: field for field in kind.fields}
    fields |= {f"[{e.full_name}]": e for e in kind.file.pool.FindAllExtensions(kind)}
    values = {key: json_values(field, depth) for key, field in fields.items()}
    together = {field.containing_oneof or key: key for key, field in fields.items()}
    singles = [{key: each} for key in fields for each in values[key]]
    return [*singles, {key: values[key][-1] for key in together.values()}]


def all_survive(writer, reader):
    samples = json_objects(writer.DESCRIPTOR)
    return all(survives(ParseDict(each, writer()), reader) for each in samples)


def flagged(table, *verdicts):
    return {
        case
        for case in CASES
        for change in table.changes[module_of(case)]
        if any(change[f"breaks_{verdict}"] for verdict in verdicts)
    }


@pytest.fixture(scope="module")
def flagged_by_buf(table):
    complaints = buf_complaints(table.old.parent, "WIRE_JSON")
    return {Path(each["path"]).stem for each in complaints}


# What is removed and cannot come back under its name is meant to be lost.
RETIRED = {
    "remove_and_reserve_name",
    "remove_and_reserve_both",
    "remove_and_reserve_value_name",
    "remove_extension",
}


def test_json_survives_every_change_that_we_pass(table, classes):
    passed = set(CASES) - flagged(table, "json")
    assert {case for case in passed if not all_survive(*classes(case))} == RETIRED


def test_every_break_that_buf_misses_loses_json(table, classes, flagged_by_buf):
    ours = flagged(table, "json") - flagged_by_buf
    assert ours == {
        "add_first_alias",
        "extend_another",
        "field_replaces_extension",
        "other_field_replaces_extension",
        "take_removed_json_name",
    }
    assert not any(all_survive(*classes(case)) for case in ours)


def test_buf_sees_no_other_break_than_these(table, flagged_by_buf):
    """Its rules cover both formats. The first test shows that these keep their JSON."""
    ours = flagged(table, "wire", "json")
    assert flagged_by_buf - ours == {
        "dissolve_own_oneof",
        "into_oneof_with_new",
        "into_own_oneof",
        "rename_oneof",
        "same_names_and_numbers",
        "same_recursive_layout",
        "stop_checking_utf8",
    }
    only_wire = ours - flagged_by_buf - flagged(table, "json")
    assert only_wire == {"check_utf8", "check_utf8_of_keys", "renumber_extension"}


def test_every_other_break_has_a_cause_that_a_round_trip_cannot_show(table, classes):
    unseen = {case for case in flagged(table, "json") if all_survive(*classes(case))}
    assert unseen == {
        # A name is free for reuse, or is reused.
        *"drop_reserved_name free_reserved_name remove_alias".split(),
        "use_reserved_value_name",
        # A field that is absent reads differently, or is refused.
        *"add_default drop_default enum_default new_first_value".split(),
        *"add_required become_optional become_required stricter_layout".split(),
        "swap_first_value",
        # Old readers refuse two members of their oneof.
        *"out_of_oneof split_oneof".split(),
        # The text is the same, but is read as another type.
        *"keep_text_default retype_map_key".split(),
        # The samples are small and declared. The next test has larger ones.
        *"close_enum other_inner_layout".split(),
    }


@pytest.mark.filterwarnings("ignore:Bool value")
def test_a_new_type_breaks_json_exactly_when_a_value_changes(retypings):
    folder = retypings.folder
    old, new = (message_class(pool_of(folder / side), "M") for side in ("old", "new"))

    def is_kept(name, value):
        message = old(**{name: value})
        if not survives(message, new):
            return False
        # Digits or base64 in a string look the same, and mean something else.
        read = getattr(ParseDict(MessageToDict(message), new()), name)
        is_same_kind = isinstance(value, bool) == isinstance(read, bool)
        return read == value and is_same_kind

    assert MessageToDict(old(float_double=TENTH)) == {"floatDouble": 0.1}
    assert MessageToDict(new(float_double=TENTH)) == {"floatDouble": TENTH}
    samples = SAMPLES | {"double": [1.5, 2.0**24 + 1]}
    assert {n for n, change in retypings.changes.items() if change["breaks_json"]} == {
        name
        for name, (source, _) in RETYPINGS.items()
        if not all(is_kept(name, value) for value in samples[source])
    }


def test_buf_differs_on_new_types_only_over_a_change_of_sign(retypings):
    names = list(RETYPINGS)
    complaints = buf_complaints(retypings.folder, "WIRE_JSON")
    theirs = {names[each["start_line"] - 1] for each in complaints}
    changes = retypings.changes.items()
    ours = {name for name, c in changes if c["breaks_wire"] or c["breaks_json"]}
    assert theirs <= ours
    assert ours - theirs == set(
        "int32_uint32 uint32_int32 int64_uint64 uint64_int64 fixed32_sfixed32"
        " sfixed32_fixed32 fixed64_sfixed64 sfixed64_fixed64".split()
    )


SPECIAL = {
    "wrap": ("int32", "Int32Value", 7),
    "unwrap": ("StringValue", "string", "text"),
    "widen_wrapper": ("FloatValue", "DoubleValue", TENTH),
    "lengthen_wrapper": ("Int32Value", "Int64Value", 7),
    "own_wrapper": ("Int32Value", "Boxed", 7),
    "own_time": ("Timestamp", "Moment", "2020-01-02T00:00:00Z"),
    "adopt_time": ("Moment", "Timestamp", {"seconds": "7"}),
    "other_time": ("Timestamp", "Duration", "2020-01-02T00:00:00Z"),
    "fill_empty": ("Empty", "Moment", {}),
    "widen_keys": ("map<int32, bool>", "map<int64, bool>", {"-7": True}),
    "narrow_keys": ("map<int64, bool>", "map<int32, bool>", {str(2**40): True}),
}


def test_well_known_types_and_map_keys_are_judged_by_their_own_forms(tmp_path):
    head = 'syntax = "proto3"; package google.protobuf.test;'
    for name in ("duration", "empty", "timestamp", "wrappers"):
        head += f'import "google/protobuf/{name}.proto";'
    head += "message Boxed { int32 value = 1; }"
    head += "message Moment { int64 seconds = 1; int32 nanos = 2; }"
    for at, side in enumerate(("old", "new")):
        listed = enumerate(SPECIAL.items(), 1)
        fields = "".join(f"{row[at]} {name} = {n};" for n, (name, row) in listed)
        write_files(tmp_path / side, {"m.proto": f"{head} message M {{ {fields} }}"})
    old, new = (
        message_class(pool_of(tmp_path / side), "google.protobuf.test.M")
        for side in ("old", "new")
    )
    changes = diff(tmp_path / "old", tmp_path / "new")
    ours = {c["name"].rpartition(".")[2] for c in changes if c["breaks_json"]}

    def is_kept(given):
        message = ParseDict(given, old())
        if not survives(message, new):
            return False
        return MessageToDict(ParseDict(given, new())) == MessageToDict(message)

    assert ours == {n for n, row in SPECIAL.items() if not is_kept({n: row[2]})}
    assert len(ours) == 7
