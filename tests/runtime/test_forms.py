"""A message behaves the same whether it was made, parsed or edited."""

import contextlib
import copy
import gc
import json
import math
import pickle
import sqlite3
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.bindings import shrink_limits
from tests.support.wire import google_class, number, record

TEXT = st.sampled_from(["", "a", "é", "\ufffd"])
FLAT = {
    "label": TEXT,
    "data": st.sampled_from([(b"", 1), (b"\xff\x7f", 1), (b"\0", 70_000)]).map(
        lambda each: each[0] * each[1]
    ),
    "tags": st.lists(TEXT, max_size=2),
    "ratio": st.sampled_from([0.0, -0.0, 1.5, math.nan]),
    "sizes": st.sampled_from([[], [-1], list(range(200))]),
    "count": st.integers(0, 1),
    "notes": st.dictionaries(TEXT, TEXT, max_size=2),
}
FIELDS = st.recursive(
    st.fixed_dictionaries({}, optional=FLAT),
    lambda inner: st.fixed_dictionaries(
        {},
        optional={
            "label": TEXT,
            "inner": inner,
            "boxes": st.lists(inner, max_size=2),
            "shelves": st.dictionaries(TEXT, inner, max_size=2),
        },
    ),
    max_leaves=5,
)


def made(Box, fields, finish):
    arguments = dict(fields)
    if "inner" in fields:
        arguments["inner"] = made(Box, fields["inner"], finish)
    if "boxes" in fields:
        arguments["boxes"] = [made(Box, each, finish) for each in fields["boxes"]]
    if "shelves" in fields:
        items = fields["shelves"].items()
        arguments["shelves"] = {key: made(Box, each, finish) for key, each in items}
    return finish(**arguments)


def forms(Box, fields):
    def by_setters(**arguments):
        builder = Box.newBuilder()
        for name, value in arguments.items():
            verb = {list: "addAll", dict: "putAll"}.get(type(value), "set")
            getattr(builder, verb + name.title())(value)
        return builder.build()

    def by_edits(**arguments):
        return Box.parseFrom(number(18, 1)).replace(serial=None, **arguments)

    found = [made(Box, fields, finish) for finish in (Box, by_setters, by_edits)]
    return [*found, Box.parseFrom(bytes(found[0])), copy.deepcopy(found[2])]


@settings(max_examples=120)
@given(FIELDS, FIELDS)
def test_every_form_writes_compares_hashes_and_merges_alike(Box, first, second):
    Google = google_class(Box)
    plain = [made(Google, fields, Google) for fields in (first, second)]
    data = [each.SerializeToString(deterministic=True) for each in plain]
    lefts, rights = forms(Box, first), forms(Box, second)
    assert {bytes(each) for each in lefts} == {data[0]}
    assert len({hash(each) for each in lefts}) == len(set(lefts)) == 1
    plain[0].MergeFrom(plain[1])
    merged = plain[0].SerializeToString(deterministic=True)
    for left, right in zip(lefts, rights[1:] + rights[:1], strict=True):
        assert (left == right) == (data[0] == data[1])
        assert bytes(left.toBuilder().mergeFrom(right).build()) == merged


def test_a_small_message_is_only_the_back_end_s(package, Box):
    builder = Box.newBuilder().addTags("a").putNotes("k", "v")
    builder.addBoxesBuilder().getInnerBuilder().setRatio(1)
    messages = [built := builder.build(), Box(inner=built, boxes=[built])]
    if package._runtime.backend.NATIVE:  # Pure Python is slow at maps within maps.
        builder.putShelvesBuilderIfAbsent("k").setCount(0)
        messages += builder.build(), Box(shelves={"k": built})
    for message in messages:
        assert package._runtime.state.parts(message)[1] == {}


def test_what_is_large_is_shared_and_so_doubling_stays_cheap(Box):
    box = Box(label="leaf")
    for _ in range(90):
        box = Box(boxes=[child := box, box])
    assert box.boxes[0] is box.boxes[1] is child


def test_nans_of_any_bits_are_equal_at_any_depth(Box, Note):
    for nan in b"\1\0\xc0\x7f", b"\0\0\xc0\xff", b"\xff\xff\xff\xff":
        parsed = Note.parseFrom(record(4, record(11, bytes(4) + nan)))
        assert len({parsed, Note(thread=[Note(samples=[0, math.nan])])}) == 1
    wide = Note.parseFrom(b"\x39" + struct.pack("<Q", 0xFFF0_0000_0000_0001))
    assert len({wide, Note(exact=math.nan)}) == 1


@pytest.mark.parametrize("large_size", [1, 2**16])
def test_a_map_keeps_keys_and_values_that_are_not_utf8(
    package, Box, monkeypatch, large_size
):
    shrink_limits(package, monkeypatch, large_size)
    entries = [(b"ok", b"\xff"), (b"caf\xe8", b"a"), (b"caf\xe9", b"b")]
    notes = b"".join(record(17, record(1, k) + record(2, v)) for k, v in entries)
    data = record(3, record(14, record(1, b"\xff") + record(2, notes)))
    box = Box.parseFrom(data)
    shelf = box.inner.shelves["\udcff"]
    assert sorted(shelf.notes) == ["caf\udce8", "caf\udce9", "ok"]
    assert (shelf.notes["ok"], shelf.getNotesOrThrow("caf\udce9")) == ("\ufffd", "b")
    assert bytes(box) == data and len({box, pickle.loads(pickle.dumps(box))}) == 1
    assert bytes(Box(inner=Box(shelves=box.inner.shelves))) == data
    fewer = shelf.toBuilder().removeNotes("caf\udce8").removeNotes("ok").build()
    assert bytes(fewer) == record(17, record(1, b"caf\xe9") + record(2, b"b"))
    assert json.loads(fewer.toJson()) == {"notes": {"caf\ufffd": "b"}}
    assert "caf" in str(fewer) and "caf" in repr(fewer).encode().decode()
    mixed = shelf.toBuilder().removeNotes("caf\udce8").build()
    assert '"caf\ufffd"' in str(mixed) and '"ok"' in mixed.toText()
    for key in "\ud800", "\udcc3\udca9":
        with pytest.raises(ValueError, match="surrogates"):
            Box(notes={key: ""})


def test_an_unrecognized_value_is_its_real_number_everywhere(package, Note):
    Mood = package.Three.Mood
    mood, other = (Note.parseFrom(number(5, n)).mood for n in (9, 10))
    assert (json.dumps(mood), int(mood), f"{mood}", mood.value) == ("9", 9, "9", 9)
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        assert database.execute("select ?", [mood]).fetchone() == (9,)
    assert isinstance(mood, Mood) and mood.name == "UNRECOGNIZED"
    assert Mood.UNRECOGNIZED == mood == 9 and mood in {Mood.UNRECOGNIZED}
    assert mood != other and mood != Mood.CALM and not mood != Mood.UNRECOGNIZED
    assert mood.equals(Mood.UNRECOGNIZED) and mood.compareTo(Mood.GLAD) == 1
    for same in Mood(mood), pickle.loads(pickle.dumps(mood)), copy.deepcopy(mood):
        assert bytes(Note(mood=same)) == number(5, 9)
    assert list(Mood) == [Mood.CALM, Mood.GLAD] == Mood.values()[:-1]
    assert Mood.values()[-1] is Mood.UNRECOGNIZED and Mood.forNumber(9) is None
    with pytest.raises(ValueError, match="real number"):
        Note(mood=Mood.UNRECOGNIZED)


def reachable(value):
    found, pending = {}, [value]
    while pending:
        value = pending.pop()
        if id(value) not in found and not issubclass(type(value), type):
            found[id(value)] = value
            pending += gc.get_referents(value)
    return found


@pytest.mark.parametrize("inside", [{"label": "a"}, {"data": bytes(70_000)}])
def test_a_deep_copy_of_a_part_holds_nothing_of_the_whole(package, Box, inside):
    data = bytes(Box(boxes=[Box(**inside)], sizes=range(50_000), far=bytes(10**6)))
    whole = Box.parseFrom(data)
    root = package._runtime.state.parts(whole)[0]
    for part in whole.boxes[0], whole.boxes[0].replace(serial=1):
        kept = copy.deepcopy(part)
        assert kept == part and id(root) in reachable(part)
        assert not {id(root), id(data)} & reachable(kept).keys()
        assert kept.getDataView().obj is not data
    assert copy.deepcopy(whole).getFarView().obj is data


def test_a_long_string_is_shared(Box):
    text = "x" * 70_000
    built = Box.newBuilder().setLabel(text).addTags(text).putNotes("k", text).build()
    for box in built, Box(label=text, tags=[text], notes={"k": text}):
        assert box.label is box.tags[0] is box.notes["k"] is text
    with pytest.raises(ValueError, match="surrogates"):
        Box(label=text + "\ud800")


def test_a_map_in_a_base_is_looked_up_as_a_dict_is(Box, Note):
    note = Note(scores={"b": 2, "a": 1}, moods={1: 1})
    for key in "a", "z", b"a", 1, 1.0, True, 2**70, None, "\ud800":
        fresh = Note.parseFrom(bytes(note))
        assert fresh.scores.get(key) == {"a": 1, "b": 2}.get(key)
        assert (key in fresh.moods, fresh.moods.get(key)) == (key == 1, {1: 1}.get(key))
        assert bytes(fresh) == bytes(note) and list(fresh.scores) == ["a", "b"]
    box = Box(shelves={"k": Box(), "l": Box()})
    assert box.getShelvesOrThrow("k") is next(iter(box.shelves.values()))


def test_a_deep_copy_and_a_pickle_keep_unknown_fields_that_would_not_parse(package):
    none = package.ExtensionRegistry.getEmptyRegistry()
    host = package.Two.Host.parseFrom(record(102, b"\xff"), none)
    assert pickle.loads(pickle.dumps(host)) == copy.deepcopy(host) == host
    for data in record(3, b"\xff"), number(18, 1):
        unknown = package.UnknownFieldSet.parseFrom(data)
        box = package.Two.Box.newBuilder().setUnknownFields(unknown).build()
        assert copy.deepcopy(box) == box


def test_an_extension_far_down_is_read_and_printed(package):
    host = package.Two.Host.newBuilder().setExtension(package.Guests.retries, 7).build()
    for _ in range(90):
        host = package.Two.Host(child=host)
    assert host.parseFrom(bytes(host)) == host.parseText(host.toText()) == host


def test_one_more_unknown_field_makes_a_difference_on_either_side(Box):
    once, twice = (Box.parseFrom(record(3, number(99, 1) * n)) for n in (1, 2))
    assert once != twice and twice != once


def test_versions_of_a_made_message_share_its_children(Box):
    box = Box(data=bytes(70_000), inner=Box(label="a"), boxes=[Box()])
    later = box.replace(serial=1)
    assert later.inner is box.inner and later.boxes[0] is box.boxes[0]


@settings(max_examples=60)
@given(st.lists(st.tuples(st.sampled_from("abcd"), st.integers(0, 4)), max_size=8))
def test_edits_of_a_parsed_map_are_written_as_the_back_end_writes_them(Box, steps):
    start = Box(shelves={"a": Box(label="x"), "b": Box()}, notes={"a": "1", "b": "2"})
    plain, builder = google_class(Box).FromString(bytes(start)), start.toBuilder()
    for key, kind in steps:
        if kind == 0:
            builder.removeShelves(key).removeNotes(key)
            for items in plain.shelves, plain.notes:
                if key in items:
                    del items[key]
        elif kind == 1:
            builder.putShelves(key, Box(count=1)).putNotes(key, "new")
            plain.shelves[key].CopyFrom(type(plain)(count=1))
            plain.notes[key] = "new"
        elif kind == 2:
            builder.putShelvesBuilderIfAbsent(key).setData(bytes(70_000))
            plain.shelves[key].data = bytes(70_000)
        elif kind == 3:
            builder = builder.build().toBuilder()
        assert bytes(builder.build()) == plain.SerializeToString(deterministic=True)
        assert builder.notes == dict(plain.notes)
