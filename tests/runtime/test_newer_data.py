"""Old classes hold data from a newer schema. `google.protobuf` is the newer reader."""

import re
import types

import pytest
from google.protobuf import message_factory, text_format

from tests.support.bindings import generate_text

# What stands between «» is only in the newer schema, and between ‹› only in the older.
SCHEMAS = {
    "two.proto": """
        syntax = "proto2";
        enum Kind { A = 0; B = 1; «C = 2;» }
        message Part {
          optional string name = 1;
          optional Kind kind = 2;
          repeated Kind kinds = 3;
          map<string, Kind> kind_of = 4;
          oneof choice { Kind chosen = 5; string other = 6; Part nested = 7; }
          repeated Part parts = 8;
          map<string, Part> named = 9;
          ‹optional int32 size = 10;› «repeated int32 size = 10 [packed = true];»
          ‹optional string code = 11;› «optional int32 code = 11;»
          optional bytes data = 12;
          «optional string note = 13; repeated int32 ranks = 14;
          optional bytes weights = 15;
          optional group Lid = 16 { optional int32 a = 1; }»
          extensions 100 to 199;
        }
        extend Part { optional string label = 100; optional Part twin = 101; }
        message Bag { option message_set_wire_format = true; extensions 4 to max; }
        message Coin { optional int32 worth = 1; extend Bag { optional Coin in = 9; } }
    """,
    "three.proto": """
        syntax = "proto3";
        enum Status { OPEN = 0; PAID = 1; «LOST = 2;» }
        message Order {
          Status status = 1;
          repeated Status history = 2;
          map<string, Status> by_shop = 3;
          Order former = 4;
        }
    """,
}


def release(scratch, left_out):
    files = {
        name: re.sub("[«»‹›]", "", re.sub(left_out, "", text, flags=re.DOTALL))
        for name, text in SCHEMAS.items()
    }
    return generate_text(scratch, files)


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return release(tmp_path_factory.mktemp("old"), "«.*?»")


@pytest.fixture(scope="module")
def new(tmp_path_factory):
    return release(tmp_path_factory.mktemp("new"), "‹.*?›")


@pytest.fixture(scope="module")
def newer(new):
    """Writes text as a newer program's bytes, and reads bytes as it would."""

    def google(name):
        module = new.Three if name == "Order" else new.Two
        return message_factory.GetMessageClass(getattr(module, name).getDescriptor())

    def write(text, name="Part"):
        return text_format.Parse(text, google(name)()).SerializeToString()

    def read(message):
        parsed = google(type(message).__name__).FromString(bytes(message))
        return text_format.MessageToString(parsed, as_one_line=True)

    return types.SimpleNamespace(write=write, read=read)


def field(message, name):
    return message.getDescriptorForType().fields_by_name[name]


STALE_C = 'kind_of { key: "x" value: C } kind_of { key: "y" value: C }'

EDITS = [
    ("kind: C", lambda b: b.setKind(1), "kind: B"),
    ("kind: C", lambda b: b.clearKind(), ""),
    ("kind: C", lambda b: b.setField(field(b, "kind"), 1), "kind: B"),
    ("kind: C", lambda b: b.clearField(field(b, "kind")), ""),
    ("kind: C", lambda b: b.build().replace(kind=1).toBuilder(), "kind: B"),
    ("kind: C", lambda b: b.build().replace(kind=None).toBuilder(), ""),
    ("kind: C", lambda b: b.mergeFrom(b.clone().setKind(1).build()), "kind: B"),
    ("kind: C", lambda b: b.mergeFrom(b"\x10\1"), "kind: B"),
    ("kind: C", lambda b: b.setName("a"), 'name: "a" kind: C'),
    ('kind: C note: "n"', lambda b: b.setKind(1), 'kind: B note: "n"'),
    ("kinds: [B, C]", lambda b: b.clearKinds(), ""),
    ("kinds: [C]", lambda b: b.build().replace(kinds=[1]).toBuilder(), "kinds: B"),
    ("kinds: [C]", lambda b: b.setField(field(b, "kinds"), [1]), "kinds: B"),
    ("kinds: [C]", lambda b: b.addKinds(1), "kinds: B kinds: C"),
    ("size: [1, 2]", lambda b: b.setSize(3), "size: 3"),
    ("code: 7", lambda b: b.setCode("x"), ""),
    ("code: 7", lambda b: b.setCode("é"), ""),
    ("code: 7", lambda b: b.build().replace(code="x").toBuilder(), ""),
    (
        "parts { kind: C }",
        lambda b: b.getPartsBuilder(0).setKind(1) and b,
        "parts { kind: B }",
    ),
    (
        "parts { code: 7 }",
        lambda b: b.getPartsBuilderList()[0].setCode("x") and b,
        "parts { }",
    ),
    ("chosen: C", lambda b: b.setOther("a"), 'other: "a"'),
    ("chosen: C", lambda b: b.getNestedBuilder() and b, "nested { }"),
    ("chosen: C", lambda b: b.clearChoice(), ""),
    ("chosen: C", lambda b: b.build().replace(other="a").toBuilder(), 'other: "a"'),
    (STALE_C, lambda b: b.clearKindOf(), ""),
    (STALE_C, lambda b: b.removeKindOf("x"), 'kind_of { key: "y" value: C }'),
    (STALE_C, lambda b: b.putKindOf("x", 1), STALE_C.replace("C", "B", 1)),
]


def arrivals(cls, data):
    """The ways in which unknown values get into a builder."""
    parsed = cls.parseFrom(data)
    yield parsed.toBuilder()
    yield cls.newBuilder().setData(b"").mergeFrom(data).clearData()
    yield parsed.toBuilder().setUnknownFields(parsed.getUnknownFields())


@pytest.mark.parametrize(("text", "edit", "expected"), EDITS)
def test_a_newer_reader_sees_an_edit_by_old_classes(old, newer, text, edit, expected):
    if "chosen" in text or "kind_of" in text:
        # Pure Python's parser mishandles an undeclared number in a oneof or a map.
        unknown = old.UnknownFieldSet.parseFrom(newer.write(text))
        builders = [old.Two.Part.newBuilder().setUnknownFields(unknown)]
    else:
        builders = arrivals(old.Two.Part, newer.write(text))
    for builder in builders:
        before = builder.build()
        data = bytes(before)
        assert newer.read(edit(builder).build()) == expected
        assert bytes(before) == data


def test_a_refused_edit_drops_nothing(old, newer):
    builder = old.Two.Part.parseFrom(newer.write("kind: C kinds: C")).toBuilder()
    with pytest.raises(ValueError):
        builder.setKind(9)
    with pytest.raises(ValueError):
        builder.setField(field(builder, "kinds"), [9])
    assert newer.read(builder.build()) == "kind: C kinds: C"


def test_unknown_values_that_arrive_after_an_edit_stay(old, newer):
    builder = old.Two.Part.newBuilder().setKind(1).mergeFrom(newer.write("kind: C"))
    assert newer.read(builder.build()) == "kind: C"


def test_parsing_keeps_what_shares_a_number_with_a_value_that_it_cuts_out(old):
    stray = b"\x60\7"
    data = bytes(old.Two.Part(data=b"x" * 100_000)) + stray
    assert bytes(old.Two.Part.parseFrom(data)) == data


def test_an_extension_replaces_what_was_parsed_without_its_registry(old, newer):
    Two = old.Two
    part = Two.Part.parseFrom(newer.write('[label]: "old"'))
    descriptor, fresh = Two.label.getDescriptor(), Two.Part.newBuilder()
    for builder in (
        part.toBuilder().setExtension(Two.label, "new"),
        part.toBuilder().setField(descriptor, "new"),
        part.toBuilder().mergeFrom(fresh.setExtension(Two.label, "new").build()),
    ):
        assert newer.read(builder.build()) == '[label]: "new"'
    assert not bytes(part.toBuilder().clearExtension(Two.label).build())


def test_so_does_the_item_of_a_message_set(old):
    Bag, Coin = old.Two.Bag, old.Two.Coin
    first = Bag.newBuilder().setExtension(Coin.in_, Coin(worth=1)).build()
    second = Bag.parseFrom(bytes(first)).toBuilder().setExtension(Coin.in_, Coin())
    assert second.build() == Bag.newBuilder().setExtension(Coin.in_, Coin()).build()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("status", "status: LOST"),
        ("history", "history: PAID history: LOST"),
        ("by_shop", 'by_shop { key: "s" value: LOST }'),
    ],
)
def test_refusing_unrecognized_shows_a_call_that_keeps_the_number(
    old, newer, name, text
):
    source = old.Three.Order.parseFrom(newer.write(text, "Order"))
    with pytest.raises(ValueError, match="UNRECOGNIZED") as refusal:
        source.replace(**{name: getattr(source, name)})
    call = re.search(r"builder\..*\(\)\)", str(refusal.value))[0]
    builder = old.Three.Order.newBuilder()
    assert (
        newer.read(eval(call, {"builder": builder, "source": source}).build()) == text
    )
