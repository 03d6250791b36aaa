"""Old classes hold data from a newer schema. `google.protobuf` is the newer reader."""

import re
import tracemalloc
import types

import pytest
from google.protobuf import message_factory, text_format

from tests.support.bindings import generate_text

# What stands between «» is only in the newer schema, and between ‹› only in the older.
SCHEMAS = {
    "two.proto": """
        syntax = "proto2";
        enum Kind { A = 0; B = 1; «C = 2;» }
        message Pair { optional string key = 1; optional Kind value = 2; }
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
          ‹map<string, Kind> listed = 17;› «repeated Pair listed = 17;»
          ‹repeated Pair mapped = 18;› «map<string, Kind> mapped = 18;»
          ‹optional› «repeated» int32 count = 19;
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


def test_versions_of_a_message_each_drop_their_own_unknown_entries(old, newer):
    def entries(*keys):
        text = " ".join(f'kind_of {{ key: "{key}" value: C }}' for key in keys)
        return old.UnknownFieldSet.parseFrom(newer.write(text))

    first = old.Two.Part.newBuilder().setUnknownFields(entries("a"))
    second = first.clone().mergeUnknownFields(entries("y"))
    first.mergeUnknownFields(entries("x"))
    assert first.removeKindOf("y").removeKindOf("a").getUnknownFields() == entries("x")
    assert second.removeKindOf("y").getUnknownFields() == entries("a")


def test_an_edit_of_a_map_does_not_parse_its_unknown_entries(old, newer, monkeypatch):
    keys = [f"{n:03}" for n in range(300)]
    text = " ".join(f'kind_of {{ key: "{key}" value: C }}' for key in keys)
    unknown = old.UnknownFieldSet.parseFrom(newer.write(text))
    builder = old.Two.Part.newBuilder().setUnknownFields(unknown)
    with monkeypatch.context() as patch:
        patch.setattr(f"{old.__name__}._runtime.binary.records.parse_records", None)
        builder.putAllKindOf(dict.fromkeys(keys[:-1], 1))
    assert newer.read(builder.build()) == text.replace("C", "B", 299)


def test_an_edit_keeps_no_copy_of_unknown_fields_of_other_numbers(old, newer):
    data = newer.write(f'weights: "{"w" * 100_000}"')
    part = old.Two.Part.parseFrom(data)
    tracemalloc.start()
    versions = [part.replace(name="a") for _ in range(20)]
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < len(data)
    assert bytes(versions[0]) == newer.write('name: "a"') + data
    assert versions[0] == old.Two.Part.parseFrom(bytes(versions[0])) != part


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
def test_an_unrecognized_value_that_is_passed_on_keeps_its_number(
    old, newer, name, text
):
    source = old.Three.Order.parseFrom(newer.write(text, "Order"))
    value = {name: getattr(source, name)}
    assert newer.read(old.Three.Order(**value)) == text
    assert newer.read(source.replace(**value)) == text


def found(package, *arguments):
    return [tuple(each) for each in package.unknowns(*arguments)]


NEWER_PART = """
    name: "top" kind: C kinds: [B, C] size: [1, 2] code: 7 note: "n" ranks: [4, 5]
    parts { name: "fine" } parts { parts { note: "deep" } }
    named { key: "k" value { weights: "w" } } Lid { a: 1 }
"""


def test_unknowns_names_what_an_older_class_cannot_read(old, new, newer):
    Two = new.Two
    part = Two.Part.parseFrom(newer.write(NEWER_PART + 'kind_of { key: "x" value: C }'))
    assert found(new, part, old.Two.Part) == [
        ("kind", Two.Kind.C),
        ("kinds[1]", Two.Kind.C),
        ("kind_of['x']", Two.Kind.C),
        ("parts[1].parts[0].note", "deep"),
        ("named['k'].weights", b"w"),
        ("size", [1, 2]),
        ("code", 7),
        ("note", "n"),
        ("ranks", [4, 5]),
        ("lid", Two.Part.Lid(a=1)),
    ]
    assert found(new, part) == found(new, part.toBuilder(), Two.Part) == []


def test_without_a_class_it_gives_numbers_and_what_was_on_the_wire(old, new, newer):
    part = old.Two.Part.parseFrom(newer.write(NEWER_PART))
    assert found(old, part) == [
        ("parts[1].parts[0].13", b"deep"),
        ("named['k'].15", b"w"),
        ("2", 2),
        ("3", 2),
        ("10", b"\1\2"),
        ("11", 7),
        ("13", b"n"),
        ("14", 4),
        ("14", 5),
        ("16", b"\x08\1"),
    ]
    assert found(old, part, new.Two.Part) == []


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ('listed { key: "k" value: B } mapped { key: "k" value: B } count: 1', []),
        ('listed { key: "k" value: C }', ["listed[0].value"]),
        ('mapped { key: "k" value: C }', ["mapped['k'].value"]),
        ("count: [1, 2]", ["count"]),
    ],
)
def test_a_field_of_another_shape_is_found_if_the_older_class_loses_data(
    old, new, newer, text, paths
):
    data = newer.write(text)
    part = new.Two.Part.parseFrom(data)
    assert [each.path for each in new.unknowns(part, old.Two.Part)] == paths
    older = message_factory.GetMessageClass(old.Two.Part.getDescriptor())
    google = older.FromString(data)
    google.DiscardUnknownFields()
    assert (google.SerializeToString() != data) == bool(paths)


def test_what_neither_class_knows_is_found(old, new):
    part = old.Two.Part.parseFrom(b"\x6a\1n\xa0\x38\7")
    assert found(old, part, new.Two.Part) == [("900", 7)]
    broken = old.Two.Part.parseFrom(b"\x52\1\x80")
    assert found(old, broken, new.Two.Part) == [("10", b"\x80")]


def test_an_open_enum_s_newer_values_are_found(old, new, newer):
    text = 'history: [PAID, LOST] by_shop { key: "s" value: LOST } former { status: 2 }'
    data, paths = newer.write(text, "Order"), ["history[1]", "by_shop['s']"]
    expected = [(path, 2) for path in (*paths, "former.status")]
    assert found(old, old.Three.Order.parseFrom(data)) == expected
    assert found(new, new.Three.Order.parseFrom(data), old.Three.Order) == expected


def test_extensions_are_searched(old, new):
    Two = new.Two
    part = Two.Part.newBuilder().setExtension(Two.twin, Two.Part(note="n")).build()
    assert found(new, part, old.Two.Part) == [("(twin).note", "n")]
    bag = Two.Bag.newBuilder().setExtension(Two.Coin.in_, Two.Coin(worth=1)).build()
    none = new.ExtensionRegistry.getEmptyRegistry()
    assert found(new, Two.Bag.parseFrom(bytes(bag), none)) == [("9", b"\x08\1")]


def test_unknowns_refuses_another_type_at_once(old, new):
    with pytest.raises(TypeError, match="Part.*Order"):
        new.unknowns(new.Two.Part(), old.Three.Order)
    with pytest.raises(TypeError, match="generated message class"):
        new.unknowns(new.Two.Part(), old.Two.Part())


def test_without_unknowns_drops_what_google_s_discards(old, newer):
    Two, data = old.Two, newer.write(NEWER_PART)
    google = message_factory.GetMessageClass(Two.Part.getDescriptor()).FromString(data)
    google.DiscardUnknownFields()
    part = Two.Part.parseFrom(data)
    clean = old.without_unknowns(part)
    assert bytes(clean) == google.SerializeToString()
    assert clean.parts[0] is part.parts[0]
    assert old.without_unknowns(clean) is clean
    twins = [Two.Part.newBuilder().setExtension(Two.twin, m) for m in (part, clean)]
    assert old.without_unknowns(twins[0].build()) == twins[1].build()
    with pytest.raises(TypeError, match="build"):
        old.without_unknowns(twins[0])
