"""Expected values are those of the ProtoJSON and text format specifications."""

import json
import math

import numpy as np
import pytest
from google import protobuf
from google.protobuf import any_pb2, descriptor_pb2, json_format

from onnx_builders import OnnxMl
from tests.support.bindings import generate_text
from tests.support.wire import google_class

LARGEST = float(np.finfo("f").max)
HOST = "type.googleapis.com"

CUP = """syntax = "proto3";
import "google/protobuf/any.proto";
enum Size { SMALL = 0; LARGE = 1; }
message Mug {
  reserved "handle";
  bytes blob = 1; Size size = 2; float most = 3; double exact = 4; int64 big_id = 5;
  string label = 6; Mug inner = 7; repeated Mug stack = 8; map<int32, bytes> marks = 9;
  repeated Size sizes = 10; google.protobuf.Any more = 11; optional int32 maybe = 12;
}"""


@pytest.fixture(scope="module")
def cups(tmp_path_factory):
    return generate_text(tmp_path_factory.mktemp("cups"), {"cup.proto": CUP})


@pytest.fixture(scope="module")
def Mug(cups):
    return cups.Cup.Mug


def held(name, value):
    return json.dumps({"@type": f"{HOST}/google.protobuf.{name}", "value": value})


MEANINGLESS = {
    "blob": ['"!!!"', '"YQ==YQ=="', '"Y Q"', '"Y"', '"YQ="', '"+_AA"', '"é"', "1"],
    "size": ["1.5", "true", '"0_1"', '" 1"', '"HUGE"', "[]", "4294967296"],
    "most": ["true", '"1_0"', '"inf"', '" 1"', '"1e39"', str(10**39), "3.4028236e38"],
    "exact": ['"1e400"', "1e400", "NaN", '"-nan"', "1e9999999999999999999999"],
    "bigId": ['"1_0"', '"\\t1"', '"١"', "1.0000000000000000001", "1e999999999"],
    "inner": ["[]", '""', '{"big_id": 1, "bigId": 2}', '{"size": 0, "size": 1}'],
    "stack": ["[[]]", "[null]", "{}"],
    "marks": ['{"1": "!!!"}', '{"1": "", "01": ""}', '{"1_0": ""}', '{"1": null}'],
    "sizes": ["[0.5]"],
    "more": [
        '{"@type": "x/Mug", "blob": "!!!"}',
        '{"@type": 1}',
        '{"@type": "x/google.protobuf.Duration"}',
        '{"@type": "x/google.protobuf.Duration", "value": "1s", "other": 1}',
        held("BytesValue", "!!!"),
        held("Duration", "1_0s"),
        held("Duration", "1.5e3s"),
        held("Timestamp", "2020-1-2T3:4:5Z"),
        held("Timestamp", "2020-01-02T03:04:05+99:00"),
        held("Value", math.inf),
        held("FieldMask", []),
    ],
}


@pytest.mark.parametrize(
    ("name", "text"), [(k, each) for k, v in MEANINGLESS.items() for each in v]
)
def test_json_that_means_nothing_is_refused(cups, Mug, name, text):
    with pytest.raises(cups.InvalidProtocolBufferException):
        Mug.parseJson(f'{{"{name}": {text}}}')


def test_a_refusal_names_the_place_and_stays_short(cups, Mug):
    with pytest.raises(cups.InvalidProtocolBufferException) as caught:
        Mug.parseDict({"stack": [{}, {"blob": "!" * 10**6}]})
    assert "base64 at Mug.stack[1].blob" in str(caught.value)
    assert len(str(caught.value)) < 200


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ('{"blob": "-_8"}', {"blob": b"\xfb\xff"}),
        ('{"blob": "+/8="}', {"blob": b"\xfb\xff"}),
        ('{"size": 1.0, "sizes": ["1", "SMALL"]}', {"size": 1, "sizes": [1, 0]}),
        ('{"bigId": 9007199254740993.0}', {"big_id": 2**53 + 1}),
        ('{"big_id": "9.007199254740993e15"}', {"big_id": 2**53 + 1}),
        ('{"most": "-Infinity", "exact": "1e-2"}', {"most": -math.inf, "exact": 0.01}),
        ('{"inner": null, "blob": null, "stack": null}', {}),
    ],
)
def test_every_spelling_that_json_allows_is_read_exactly(Mug, text, fields):
    assert Mug.parseJson(text) == Mug(**fields)


@pytest.mark.parametrize("most", [LARGEST, -LARGEST, 2.0**-149, math.inf])
def test_the_extreme_floats_survive_json_and_text(Mug, most):
    mug = Mug(most=most, stack=[Mug(most=most)])
    assert Mug.parseJson(mug.toJson()) == Mug.parseDict(mug.toDict()) == mug
    assert Mug.parseText(mug.toText()) == mug


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("Duration", "3s"),
        ("Timestamp", "2020-01-02T03:04:05Z"),
        ("FieldMask", "a.bC,d"),
        ("Int64Value", "7"),
        ("Struct", {"a": [None, True, 1.5]}),
    ],
)
def test_an_any_holds_a_well_known_type_that_no_schema_imports(Mug, name, value):
    document = json.loads(held(name, value))
    mug = Mug.parseDict({"more": document})
    assert json.loads(mug.toJson()) == {"more": document}
    plain = json_format.ParseDict(document, any_pb2.Any())
    assert mug.more.value == plain.value
    # protobuf 5.29 takes an empty Struct for a type that it did not find.
    if name != "Struct" or not protobuf.__version__.startswith("5."):
        assert f"[{HOST}/google.protobuf.{name}]" in mug.toText()
    assert Mug.parseText(mug.toText()) == mug


def test_an_any_of_empty_is_read_with_or_without_a_value(cups, Mug):
    url = f"{HOST}/google.protobuf.Empty"
    for document in {"@type": url}, json.loads(held("Empty", {})):
        more = Mug.parseDict({"more": document}).more
        assert (more.type_url, more.value) == (url, b"")
    for value in {"a": 1}, [], "":
        with pytest.raises(cups.InvalidProtocolBufferException):
            Mug.parseDict({"more": json.loads(held("Empty", value))})


def test_an_any_with_a_map_equals_itself_after_a_round_trip(cups, Mug):
    pack = cups.google.protobuf.AnyProto.Any.pack
    inner = Mug(marks=dict.fromkeys(range(1000, 0, -37), b""))
    mug = Mug(stack=[Mug(more=pack(Mug(more=pack(inner))))])
    assert Mug.parseJson(mug.toJson()) == Mug.parseText(mug.toText()) == mug


def test_types_lead_an_any_to_other_packages(cups, Mug):
    node = OnnxMl.NodeProto(op_type="Add")
    mug = Mug(more=cups.google.protobuf.AnyProto.Any.pack(node))
    document = {
        "more": {"@type": "type.googleapis.com/onnx.NodeProto", "opType": "Add"}
    }
    for types in [OnnxMl.NodeProto], [OnnxMl.ModelProto]:
        assert mug.toDict(types=types) == json.loads(mug.toJson(types=types))
        assert mug.toDict(types=types) == document
        assert Mug.parseJson(json.dumps(document), types=types) == mug
    with pytest.raises(ValueError, match=r"onnx.NodeProto.*types=\["):
        mug.toJson()
    with pytest.raises(cups.InvalidProtocolBufferException, match=r"types=\["):
        Mug.parseDict(document)


def test_types_may_be_classes_of_plain_protobuf(Mug):
    types = [descriptor_pb2.FileOptions]
    document = {"more": {"@type": "x/google.protobuf.FileOptions", "goPackage": "a"}}
    assert Mug.parseDict(document, types=types).toDict(types=types) == document


@pytest.mark.parametrize("types", [OnnxMl.NodeProto, [OnnxMl.NodeProto()], [int]])
def test_types_must_be_a_list_of_classes(Mug, types):
    with pytest.raises(TypeError, match="message classes"):
        Mug().toJson(types=types)
    with pytest.raises(TypeError, match="message classes"):
        Mug.parseDict({}, types=types)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("preservingProtoFieldNames", "preserving_proto_field_name"),
        ("printingEnumsAsInts", "use_integers_for_enums"),
        ("alwaysPrintFieldsWithNoPresence", "always_print_fields_with_no_presence"),
    ],
)
def test_each_option_does_what_plain_protobuf_does(Mug, ours, theirs):
    mug = Mug(size=1, big_id=5, stack=[Mug()])
    plain = google_class(Mug).FromString(bytes(mug))
    expected = json_format.MessageToDict(plain, **{theirs: True})
    assert mug.toBuilder().toDict(**{ours: True}) == expected != mug.toDict()
    assert json.loads(mug.toJson(**{ours: True})) == expected
    assert Mug.parseDict(expected) == mug


def test_parse_dict_takes_python_values_and_changes_none(cups, Mug):
    document = {"marks": {1: "YQ"}, "sizes": (1,), "most": np.float32(2), "new": 1}
    before = repr(document)
    mug = Mug.parseDict(document, ignoringUnknownFields=True)
    assert mug == Mug(marks={1: b"a"}, sizes=[1], most=2) and repr(document) == before
    endless = {}
    endless["inner"] = endless
    for bad in document, endless, "{}", {1: 2}, {"label": b"a"}:
        with pytest.raises(cups.InvalidProtocolBufferException):
            Mug.parseDict(bad)


@pytest.mark.parametrize(
    "skipped", ["handle: -1.5,", 'handle: "a" "}"', "handle <a { b: [1] }>;"]
)
def test_text_skips_a_field_with_a_reserved_name(Mug, skipped):
    text = f"stack {{ {skipped} size: LARGE }} more {{ [{HOST}/Mug] {{ {skipped} }} }}"
    mug = Mug.parseText(text)
    assert mug.stack == [Mug(size=1)] and mug.more.unpack(Mug) == Mug()


@pytest.mark.parametrize("text", ["handle: }", "handle {", "handle", "spout: 1", "["])
def test_text_refuses_what_is_malformed_or_unknown(cups, Mug, text):
    with pytest.raises(cups.InvalidProtocolBufferException):
        Mug.parseText(text)


def test_an_error_after_a_skipped_field_has_its_own_line_number(cups, Mug):
    with pytest.raises(cups.InvalidProtocolBufferException, match="Mug: 4:1 "):
        Mug.parseText("handle {\n  a: 1\n}\nspout: 1")


def test_text_has_every_escape_of_its_specification(Mug):
    assert Mug.parseText(r'label: "\?\\?\u005cn" # "\?').label == "?\\?\\n"


def test_an_any_may_hold_a_type_that_has_a_field_named_descriptor(package):
    Any = package.google.protobuf.AnyProto.Any
    document = {"@type": "type.googleapis.com/two.Unprintable"}
    assert Any.parseDict(document) == Any.pack(package.Two.Unprintable())
