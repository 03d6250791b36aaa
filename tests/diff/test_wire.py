"""The wire verdicts, against `buf breaking` and against google.protobuf's parser."""

from pathlib import Path

import pytest
from google.protobuf.message import DecodeError

from orbuilder.onnx.releases import BUNDLED
from tests.diff.cases import CASES, RETYPINGS, SAMPLES, module_of
from tests.diff.oracles import buf_complaints, message_class, pool_of
from tests.diff.support import diff, verdict
from tests.support.bindings import write_files


def plain(value):
    """A value without names, and without the differences between Python's types."""
    if hasattr(value, "ListFields"):
        return {field.number: plain(each) for field, each in value.ListFields()}
    if isinstance(value, (str, bytes, int, float)):
        return value.encode() if isinstance(value, str) else value
    if hasattr(value, "keys"):
        return [{1: plain(key), 2: plain(value[key])} for key in sorted(value)]
    return list(map(plain, value))


def survives(data, writer, reader):
    """Whether `reader` finds in the data all that `writer` does."""
    written = writer.FromString(data)
    assert written.ListFields()
    try:
        return plain(reader.FromString(data)) == plain(written)
    except DecodeError:
        return False


ONE, TWO = b"\x08\x01", b"\x10\x02"
NESTED = b"\x0a\x02" + ONE
ENTRY = b"\x0a\x05\x0a\x01k\x10\x01"

# buf sees no break, but the new schema loses or refuses this old data.
LOST = {
    "renumber_and_reserve": ONE,
    "take_removed_number": TWO,
    "check_utf8": b"\x0a\x01\xff",
    "check_utf8_of_keys": b"\x0a\x05\x0a\x01\xff\x10\x01",
    "close_enum": b"\x08\x07",
    "renumber_extension": b"\x50\x01",
    "extend_another": b"\x50\x01",
    "other_field_replaces_extension": b"\x50\x01",
}
# buf sees no break, but this old data now reads as another field or value.
MISREAD = {"swap_numbers": ONE, "swap_values": ONE, "swap_first_value": ONE}
# buf sees a break, but data with every old field set reads the same in both.
KEPT = {
    "drop_reserved_name": ONE,
    "into_own_oneof": ONE + TWO,
    "into_oneof_with_new": ONE,
    "dissolve_own_oneof": ONE,
    "rename_oneof": ONE + TWO,
    "rename_map": ENTRY,
    "map_to_pairs": ENTRY,
    "same_layout": NESTED,
    "same_recursive_layout": b"\x0a\x06" + ONE + b"\x12\x02" + ONE,
    "larger_enum": ONE,
    "free_reserved_name": ONE,
    "use_reserved_value_name": b"\x08\x00",
    "same_names_and_numbers": NESTED,
}


def test_buf_agrees_except_where_parsing_shows_otherwise(table):
    theirs = {
        Path(each["path"]).stem for each in buf_complaints(table.old.parent, "WIRE")
    }
    ours = {
        case for case in CASES if "wire" in verdict(*table.changes[module_of(case)])
    }
    assert ours - theirs == {*LOST, *MISREAD}
    assert theirs - ours == {*KEPT}


@pytest.mark.parametrize("case", LOST)
def test_data_is_lost_where_only_we_see_a_break(classes, case):
    assert not survives(LOST[case], *classes(case))


@pytest.mark.parametrize("case", MISREAD)
def test_data_is_misread_where_only_we_see_a_break(classes, case):
    old, new = (str(each.FromString(MISREAD[case])) for each in classes(case))
    assert old and new and old != new


@pytest.mark.parametrize("case", KEPT)
def test_data_is_kept_where_only_buf_sees_a_break(classes, case):
    assert survives(KEPT[case], *classes(case))


def flagged(retypings):
    return {name for name, change in retypings.changes.items() if change["breaks_wire"]}


def test_a_new_type_breaks_the_wire_exactly_when_a_value_is_lost(retypings):
    folder, ours = retypings.folder, flagged(retypings)
    old, new = (message_class(pool_of(folder / side), "M") for side in ("old", "new"))

    def reads_the_same(name, value):
        message = old(**{name: value})
        data = message.SerializeToString()
        if isinstance(value, dict) and RETYPINGS[name][1] == "bytes":
            inner = getattr(message, name)
            return inner.FromString(getattr(new.FromString(data), name)) == inner
        return survives(data, old, new)

    assert ours == {
        name
        for name, (source, _) in RETYPINGS.items()
        if not all(reads_the_same(name, value) for value in SAMPLES[source])
    }


def test_buf_differs_on_new_types_only_in_these(retypings):
    folder, ours = retypings.folder, flagged(retypings)
    names = list(RETYPINGS)
    theirs = {names[each["start_line"] - 1] for each in buf_complaints(folder, "WIRE")}
    assert ours - theirs == set(
        "int32_bool int32_uint32 int32_uint64 int64_bool int64_int32 int64_uint32"
        " int64_uint64 uint32_bool uint32_int32 uint64_bool uint64_int32 uint64_int64"
        " uint64_uint32 sint64_sint32 fixed32_sfixed32 sfixed32_fixed32"
        " fixed64_sfixed64 sfixed64_fixed64".split()
    )
    assert theirs - ours == set(
        "open_int32 open_int64 closed_int32 closed_int64 closed_uint32 closed_uint64"
        " closed_open int32_open bool_open bool_closed inner_bytes".split()
    )


def test_onnx_enums_became_int32_without_the_break_that_buf_sees(tmp_path):
    for side, version in (("old", "1.2.1"), ("new", "1.24.0")):
        text = (BUNDLED / version / "onnx" / "onnx-ml.proto").read_bytes()
        write_files(tmp_path / side, {"onnx-ml.proto": text})
    theirs = [each["message"] for each in buf_complaints(tmp_path, "WIRE")]
    assert len(theirs) == 3
    assert all('changed type from "enum" to "int32"' in each for each in theirs)
    changes = diff(tmp_path / "old", tmp_path / "new")
    assert {each["name"] for each in changes if each["breaks_wire"]} == {
        "onnx.Version.IR_VERSION",
        "onnx.Version.IR_VERSION_2017_11_3",
    }
    old, new = (
        message_class(pool_of(tmp_path / side), "onnx.TensorProto")
        for side in ("old", "new")
    )
    for number in old.DataType.values():
        assert survives(old(data_type=number).SerializeToString(), old, new)
