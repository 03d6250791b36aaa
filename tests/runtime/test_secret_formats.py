"""What JSON and text do with a field that is marked `debug_redact`."""

import pytest
from google.protobuf import message_factory

from tests.support.bindings import generate_text
from tests.support.wire import number

DOOR = """syntax = "proto2";
import "google/protobuf/any.proto";
import "google/protobuf/timestamp.proto";
message Key {
  optional string pin = 1 [debug_redact = true];
  optional int32 code = 2 [debug_redact = true];
  map<string, int32> tries = 3 [debug_redact = true];
  optional Key spare = 4 [debug_redact = true];
  optional google.protobuf.Timestamp cut = 5 [debug_redact = true];
  optional string label = 6;
  optional int32 size = 7;
  enum Metal { BRASS = 0; }
  optional Metal metal = 8 [debug_redact = true];
}
message Ring { repeated Key keys = 1; extensions 2; }
message Bag { repeated google.protobuf.Any things = 1; }
message Lock {
  required int32 size = 1;
  map<string, Lock> by = 2 [debug_redact = true];
}
extend Ring { optional string word = 2 [debug_redact = true]; }"""
KEY = 'pin: "4711" tries { key: "4711" } spare { label: "4711" } label: "pin: 1"'
SHOWN = ["pin: [REDACTED]", "tries: [REDACTED]", "spare: [REDACTED]", 'label: "pin: 1"']


@pytest.fixture(scope="module")
def doors(tmp_path_factory):
    return generate_text(tmp_path_factory.mktemp("doors"), {"door.proto": DOOR})


def test_str_hides_what_text_and_json_keep(doors):
    ring = doors.Door.Ring.parseText(f'keys {{ {KEY} }} [word]: "4711"')
    lines = ["keys {", *(f"  {line}" for line in SHOWN), "}", "[word]: [REDACTED]"]
    assert str(ring).splitlines() == str(ring.toBuilder()).splitlines() == lines
    assert ring.toText().count("4711") == ring.toJson().count("4711") == 4


def test_str_hides_a_newer_value_of_a_secret_enum(doors):
    key = doors.Door.Key.parseFrom(number(8, 4711) + number(9, 1))
    assert str(key) == "8: [REDACTED]\n9: 1\n"


def test_str_hides_a_secret_in_an_any_whether_or_not_it_is_expanded(doors):
    Any, Bag = doors.google.protobuf.AnyProto.Any, doors.Door.Bag
    packed = Any.pack(doors.Door.Key.parseText(KEY))
    assert [
        line.strip() for line in str(Bag(things=[packed])).splitlines()[2:6]
    ] == SHOWN
    unknown, corrupt = packed.replace(type_url="x/New"), packed.replace(value=b"\xff")
    for things in [unknown], [packed, corrupt], [Any(value=packed.value)]:
        bag = Bag(things=things)
        assert "4711" in bag.toText() and "4711" not in str(bag)


@pytest.mark.parametrize(
    "key",
    [
        '{"pin": 4711}',
        '{"pin": "4711\\ud800"}',
        '{"code": "x4711"}',
        '{"code": 4711471147114711}',
        '{"tries": {"4711": "x"}}',
        '{"tries": {"4711": 1, "4711": 2}}',
        '{"spare": {"size": "x4711"}}',
        '{"spare": {"4711": 1}}',
        '{"cut": "4711"}',
        '[{"pin": "4711"}]',
        '{"size": {"pin": "4711"}}',
        '{"pin": "4711" "size"}',
        r'"{\"pin\": \"4711\"}"',
    ],
)
def test_an_error_in_json_shows_no_secret(doors, key):
    with pytest.raises(doors.InvalidProtocolBufferException) as caught:
        doors.Door.Ring.parseJson(f'{{"keys": [{key}]}}')
    assert "4711" not in str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        "keys { pin: 4711 }",
        'keys { pin: "4711',
        'keys { pin: "a"x4711" }',
        "keys { code: 1 x4711 }",
        "keys { code:\n x4711 }",
        'keys { pin: "4711" size: x }',
        'keys { size: } pin: "4711" }',
        "keys { spare {\n size: x4711\n } }",
        "keys { spare {\n x4711: 1\n } }",
        "[word]: 4711",
        """keys { size: 'x pin: "4711" }""",
    ],
)
def test_an_error_in_text_shows_no_secret(doors, text):
    with pytest.raises(doors.InvalidProtocolBufferException) as caught:
        doors.Door.Ring.parseText(text)
    assert "4711" not in str(caught.value)


@pytest.mark.parametrize("url", ['a]"#/Key', "a b/Key", "é/Key", "x/Key] {}\n[x/Key"])
def test_an_any_whose_url_text_cannot_spell_stays_bytes(doors, url):
    packed = doors.google.protobuf.AnyProto.Any.pack(doors.Door.Key(pin="4711"))
    bag = doors.Door.Bag(things=[packed.replace(type_url=url)])
    assert "4711" not in str(bag) and doors.Door.Bag.parseText(bag.toText()) == bag


def test_a_whole_document_of_the_wrong_kind_is_not_quoted(doors):
    key = doors.Door.Key(pin="4711")
    theirs = message_factory.GetMessageClass(key.getDescriptor())(pin="4711")
    for document in key.toJson(), {"keys": f"[{key.toJson()}]"}, {"keys": [theirs]}:
        with pytest.raises(doors.InvalidProtocolBufferException) as caught:
            doors.Door.Ring.parseDict(document)
        assert "4711" not in str(caught.value)


@pytest.mark.parametrize(
    "method, source",
    [
        ("parseDict", {"things": [{"@type": "x/Lock", "by": {"{4711}": {}}}]}),
        ("parseText", 'things { [a.b.c/Lock] { by { key: "{4711}" value {} }\n} }'),
    ],
)
def test_a_missing_field_in_an_any_is_named_without_the_keys(doors, method, source):
    with pytest.raises(doors.InvalidProtocolBufferException, match="size") as caught:
        getattr(doors.Door.Bag, method)(source)
    assert "4711" not in str(caught.value)


def test_str_opens_only_so_many_of_a_chain_of_anys(doors):
    Any = doors.google.protobuf.AnyProto.Any
    packed = Any.pack(doors.Door.Key(pin="4711"))
    for _ in range(500):
        packed = Any.pack(packed)
    assert str(packed).count("{") == 100 and Any.parseText(packed.toText()) == packed


def test_other_values_are_still_shown_and_a_secret_s_place_is_named(doors):
    Key, Invalid = doors.Door.Key, doors.InvalidProtocolBufferException
    with pytest.raises(Invalid, match="2:7 .*wrong"):
        Key.parseText('pin: "4711"\nsize: wrong')
    with pytest.raises(Invalid, match=r"at Key.code, got \[REDACTED\]"):
        Key.parseDict({"code": "x"})


def test_a_secret_that_has_no_json_form_is_not_shown(doors):
    cut = doors.google.protobuf.TimestampProto.Timestamp(nanos=-4711)
    with pytest.raises(ValueError, match=r"\[REDACTED\] of Key.cut"):
        doors.Door.Key(cut=cut).toJson()
