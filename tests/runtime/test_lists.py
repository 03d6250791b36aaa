"""A repeated field reads as one kind of list, at any length and in any state."""

import copy
import json
import pickle
import random
import struct

import numpy as np
import pytest

from onnx_builders import OnnxProto3
from tests.support.bindings import shrink_limits
from tests.support.wire import google_class, record

LENGTHS = [0, 3, 40, 300, 65_536, 65_537]


def sources(Box, items):
    built = Box(sizes=items)
    parsed = Box.parseFrom(bytes(built))
    edited = parsed.toBuilder().addSizes(0).build().toBuilder().clearSizes()
    grown = Box.parseFrom(bytes(Box(sizes=items[:-1]))).toBuilder()
    return built, parsed, edited.addAllSizes(items), grown.addAllSizes(items[-1:])


@pytest.mark.parametrize("count", LENGTHS)
def test_a_list_has_the_operators_of_a_list_and_of_its_tuple(Box, count):
    items = list(range(count))
    for source in sources(Box, items):
        sizes = source.sizes
        assert sizes == items == sizes and sizes == tuple(items) == sizes
        assert sizes + [9] == items + [9] and [9] + sizes == [9] + items
        assert sizes + (9,) == (*items, 9) and (9,) + sizes == (9, *items)
        assert sizes[:2] + [9] == items[:2] + [9] and sizes[::-1] == tuple(items[::-1])
        assert sizes * 2 == items * 2 and sizes < sizes + [0] and sizes >= tuple(items)
        assert {sizes: 1}[tuple(items)] == {sizes[:1]: 1}[tuple(items[:1])] == 1
        assert sorted(sizes) == sizes.copy() == copy.deepcopy(sizes) == items
        assert pickle.loads(pickle.dumps(sizes)) == items and len(repr(sizes)) < 200
        assert np.array_equal(np.asarray(sizes), items)
        if count <= 65_536:
            assert isinstance(sizes, list) and json.dumps(sizes) == json.dumps(items)


@pytest.mark.parametrize("count", [2, 70_000])
def test_a_list_picks_rows_of_an_array_as_the_back_ends_list_does(Box, count):
    table, box = np.arange(12).reshape(3, 4), Box(sizes=[0, 2] * (count // 2))
    plain = google_class(Box).FromString(bytes(box))
    assert np.array_equal(table[box.sizes], table[list(plain.sizes)])


def test_no_method_or_operator_changes_a_list(Box):
    box = Box.parseFrom(bytes(Box(tags=["b", "a"])))
    for name in "append clear extend insert pop remove reverse sort".split():
        with pytest.raises(AttributeError, match="Builder"):
            getattr(box.tags, name)
    with pytest.raises(TypeError, match="Builder"):
        del box.tags[0]
    tags = box.tags
    tags += ["c"]
    tags = box.tags
    tags *= 2
    mine = same = ["z"]
    mine += box.tags
    assert box.tags == ["b", "a"] and same is mine and mine == ["z", "b", "a"]


@pytest.mark.parametrize("count", [1, 300])
def test_an_edit_leaves_the_bits_of_the_other_floats_alone(Note, count):
    signalling = struct.pack("<I", 0x7F800001)
    data = record(11, signalling * count + bytes(4))
    if signalling not in google_class(Note).FromString(data).SerializeToString():
        signalling = bytes(Note.parseFrom(record(11, signalling)))[2:]  # Pure Python.
    builder = Note.parseFrom(data).toBuilder().addSamples(1).setSamples(count, 2)
    builder = builder.build().toBuilder().mergeFrom(Note(samples=[3]))
    expected = signalling * count + struct.pack("<3f", 2, 1, 3)
    assert bytes(builder.build()) == record(11, expected)


def test_add_all_takes_builders_and_a_list_of_them_prints_briefly(Box):
    builder = Box.newBuilder().addAllBoxes([Box.newBuilder().setLabel("a")] * 5000)
    assert builder.getBoxes(4999).label == "a"
    assert len(repr(builder.getBoxesBuilderList())) < 2000


def test_versions_share_the_items_that_did_not_change(Box):
    first = Box.parseFrom(bytes(Box(boxes=[Box(serial=n) for n in range(1000)])))
    second = first.toBuilder().removeBoxes(500).build()
    assert second.getBoxes(999 - 1) is first.getBoxes(999) is first.boxes[999]
    assert first.boxes is first.getBoxesList() and second.boxes[0] is first.boxes[0]


class Twins:
    """Edits a builder and a message of the back end alike."""

    def __init__(self, Box, rng):
        self.Box, self.rng = Box, rng
        start = Box(boxes=map(self.box, range(rng.choice([0, 5, 40]))), sizes=range(9))
        self.builder = Box.parseFrom(bytes(start)).toBuilder()
        self.plain = google_class(Box).FromString(bytes(start))
        self.children = {}
        self.seen = []

    def box(self, serial):
        return self.Box(serial=serial)

    def step(self, n):
        builder, plain, rng = self.builder, self.plain, self.rng
        at = rng.randrange(len(plain.boxes) + 1)
        kind = rng.randrange(9) if at < len(plain.boxes) else 0
        if kind <= 1:
            builder.addBoxes(at, self.box(n))
            plain.boxes.insert(at, type(plain)(serial=n))
        elif kind == 2:
            builder.removeBoxes(at)
            del plain.boxes[at]
        elif kind == 3:
            builder.setBoxes(at, self.box(n))
            plain.boxes[at].CopyFrom(type(plain)(serial=n))
        elif kind <= 5:
            listed = rng.random() < 0.3 and builder.getBoxesBuilderList()
            child = listed[at] if listed else builder.getBoxesBuilder(at)
            self.children[plain.boxes[at].serial] = child.getInnerBuilder()
            plain.boxes[at].inner.SetInParent()
        elif kind == 6:
            for box in plain.boxes:
                if box.serial in self.children and rng.random() < 0.5:
                    self.children[box.serial].addSizes(n)
                    box.inner.sizes.append(n)
        elif kind == 7:
            builder.setSizes(n % 9, n).addSizes(n)
            plain.sizes[n % 9] = n
            plain.sizes.append(n)
        elif rng.random() < 0.3:
            self.builder, self.children = builder.build().toBuilder(), {}

    def read(self):
        expected = [box.SerializeToString() for box in self.plain.boxes]
        source = self.builder.build() if self.rng.random() < 0.3 else self.builder
        assert [bytes(box) for box in source.boxes] == expected
        assert source.sizes == list(self.plain.sizes)
        if self.rng.random() < 0.2:
            self.seen.append((source.boxes, expected))
            assert bytes(self.builder.build()) == self.plain.SerializeToString()


@pytest.mark.parametrize("seed", range(20))
def test_edits_and_reads_in_any_order_agree_with_the_back_end(
    package, Box, monkeypatch, seed
):
    shrink_limits(package, monkeypatch, 2**16)
    twins = Twins(Box, random.Random(seed))
    for n in range(100, 220):
        twins.step(n)
        if twins.rng.random() < 0.6:
            twins.read()
    assert twins.seen
    for boxes, expected in twins.seen:
        assert [bytes(box) for box in boxes] == expected


def test_a_map_that_is_held_stays_as_it_was_between_puts(Note):
    builder, held = Note.newBuilder(), []
    for n in range(20):
        builder.putScores(str(n), builder.scores.get(str(n - 1), 0) + 1)
        held.append(
            [builder.scores, builder.build().scores, iter(builder.scores)][n % 3]
        )
    assert [len(list(each)) for each in held] == list(range(1, 21))
    assert builder.scores["19"] == 20


@pytest.mark.parametrize("count", [3, 70_000])
def test_numpy_treats_a_list_as_it_treats_a_plain_one(Note, count):
    samples = Note.parseFrom(bytes(Note(samples=[0.5] * count))).samples
    assert np.asarray(samples).dtype == np.asarray([0.5]).dtype
    assert samples * np.int64(2) == [0.5] * count * np.int64(2)


def test_only_a_very_long_list_of_numbers_is_lazy():
    node = OnnxProto3.NodeProto(input=["a"] * 70_000)
    for source in node, node.parseFrom(bytes(node)), node.toBuilder():
        assert json.loads(json.dumps(source.input)) == ["a"] * 70_000
