"""A list that was edited in a few places has only so many differences."""

import pickle
import random
import tracemalloc

import pytest

from onnx_builders import OnnxMl as Onnx
from onnx_builders import differences, unknowns
from onnx_builders.v1_0 import Onnx as Old

HOLDERS = {
    "ints": lambda items: Onnx.AttributeProto(ints=items),
    "floats": lambda items: Onnx.AttributeProto(floats=items),
    "bytes": lambda items: Onnx.AttributeProto(strings=[b"%d" % n for n in items]),
    "strings": lambda items: Onnx.NodeProto(input=list(map(str, items))),
    "messages": lambda items: Onnx.GraphProto(
        node=[Onnx.NodeProto(name=str(n)) for n in items]
    ),
}


def count(old, new, kind="ints"):
    sides = (HOLDERS[kind](each) for each in (old, new))
    return len(list(differences(*(type(m).parseFrom(bytes(m)) for m in sides))))


def edit_distance(old, new):
    row = range(len(new) + 1)
    for at, was in enumerate(old, 1):
        above, row = row, [at]
        for other, now in enumerate(new):
            row.append(
                min(row[-1] + 1, above[other + 1] + 1, above[other] + (was != now))
            )
    return row[-1]


@pytest.mark.parametrize("kind", HOLDERS)
@pytest.mark.parametrize("period", [1, 7, 1000])
def test_an_item_that_moved_or_was_added_at_each_end_is_two(kind, period):
    items = [n % period for n in range(1000)]
    assert count([-1, *items], [*items, -1], kind) == 2
    assert count(items, [-1, *items, -2], kind) == 2
    assert count([-1, *items, -2], items, kind) == 2


def test_the_differences_of_short_lists_are_the_fewest_and_lead_to_the_new_list():
    rng = random.Random(0)
    for _ in range(500):
        span = range(rng.choice([2, 4, 50]))
        old, new = (rng.choices(span, k=rng.randrange(12)) for _ in range(2))
        found = list(differences(HOLDERS["ints"](old), HOLDERS["ints"](new)))
        assert len(found) == edit_distance(old, new), (old, new)
        leaves = [(int(path[5:-1]), was, now) for path, was, now in found]
        changed = {at: now for at, was, now in leaves if was is not None}
        made = [changed.get(at, item) for at, item in enumerate(old)]
        made = [item for item in made if item is not None]
        for at, was, now in leaves:
            if was is None:
                made.insert(at, now)
        assert made == new


@pytest.mark.parametrize("values", [4, 2**40])
def test_many_edits_and_moved_blocks_in_a_long_list(values):
    rng = random.Random(1)
    old = [rng.randrange(values) for _ in range(30_000)]
    new = list(old)
    for _ in range(200):
        new.insert(rng.randrange(len(new)), new.pop(rng.randrange(len(new))))
    assert count(old, new) <= 400
    assert count(old, old[1000:] + old[:1000]) <= 2000


def test_numbers_that_all_changed_are_compared_where_they_stand():
    rng = random.Random(2)
    old, new = (rng.choices(range(3000), k=3000) for _ in range(2))
    found = differences(HOLDERS["ints"](old), HOLDERS["ints"](new))
    pairs = [pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]]
    assert [each[1:] for each in found] == pairs


def test_edits_among_equal_messages_are_not_taken_for_moves():
    assert count([0] * 50, [0] * 10 + [1] + [0] * 20 + [2] + [0] * 18, "messages") == 2


def test_a_removed_number_takes_no_more_memory_than_a_changed_one():
    numbers = list(map(float, range(50_000)))

    def peak(other):
        sides = [Onnx.TensorProto(float_data=each) for each in (numbers, other)]
        sides = [Onnx.TensorProto.parseFrom(bytes(each)) for each in sides]
        tracemalloc.start()
        (found,) = differences(*sides)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert found[:2] == ("float_data[9]", 9.0)
        return most

    head, tail = numbers[:9], numbers[10:]
    assert peak(head + tail) < 1.2 * peak([*head, -1.0, *tail])


def test_a_large_item_that_moved_is_two_differences():
    blocks = [bytes([n]) * 70_000 for n in range(5)]
    sides = (Onnx.AttributeProto(strings=b) for b in (blocks, [*blocks[1:], blocks[0]]))
    found = differences(*(Onnx.AttributeProto.parseFrom(bytes(m)) for m in sides))
    assert [each.path for each in found] == ["strings[0]", "strings[4]"]


@pytest.mark.parametrize("protocol", [0, 2, pickle.HIGHEST_PROTOCOL])
def test_a_leaf_with_large_bytes_pickles(protocol):
    data = bytes(Onnx.TensorProto(raw_data=b"a" * 70_000))
    tensor = Onnx.TensorProto.parseFrom(data)
    stray = Old.TensorProto.parseFrom(b"\xfa\x07" + data[1:])
    leaves = [*differences(tensor, Onnx.TensorProto()), *unknowns(stray)]
    leaves += differences(stray, Old.TensorProto())
    copies = pickle.loads(pickle.dumps(leaves, protocol))
    assert copies == leaves and list(map(repr, copies)) == list(map(repr, leaves))
    assert copies[0].old == copies[1].value == b"a" * 70_000
