"""What a message keeps, what it lets go of, and what it need not do twice."""

import gc
import pickle
import subprocess
import sys
import weakref
from pathlib import Path

import pytest

from tests.support.bindings import generate_text
from tests.support.wire import number, record

WAYS_TO_ADD = [
    lambda Box, part: Box(inner=part),
    lambda Box, part: Box(boxes=[part]),
    lambda Box, part: Box(shelves={"k": part}),
    lambda Box, part: Box.newBuilder().addBoxes(part).build(),
    lambda Box, part: Box.newBuilder().mergeFrom(part).build(),
    lambda Box, part: Box(label="a").toBuilder().mergeFrom(part).build(),
    lambda Box, part: Box(inner=part.toBuilder().putNotes("k", "v").build()),
    lambda Box, part: Box(inner=part.toBuilder().addSizes(1).removeBoxes(0).build()),
]


@pytest.mark.parametrize("add", WAYS_TO_ADD)
def test_a_small_part_in_another_message_holds_nothing_of_its_source(package, Box, add):
    small = Box(sizes=range(200), boxes=[Box(), Box(label="x")], inner=Box())
    whole = Box.parseFrom(bytes(Box(boxes=[small], sizes=range(100_000))))
    root = package._runtime.state.parts(whole)[0]
    kept = add(Box, whole.boxes[0])
    assert kept == add(Box, small)
    reached, pending = set(), [kept]
    while pending:
        value = pending.pop()
        assert value is not root
        if id(value) not in reached and not issubclass(type(value), type):
            reached.add(id(value))
            pending += gc.get_referents(value)


def test_a_builder_and_its_children_are_freed_without_the_collector(Box):
    gc.disable()
    try:
        builder = Box(boxes=[Box()] * 200).toBuilder()
        builder.getBoxesBuilder(3).getInnerBuilder().setLabel("a")
        first = builder.build()
        builder.getBoxesBuilderList()[4].setLabel("b")
        references = weakref.ref(first), weakref.ref(builder)
        del first
        assert builder.build() and references[0]() is None
        del builder
        assert references[1]() is None
    finally:
        gc.enable()


def test_messages_that_differ_anywhere_hash_apart(Box, Note):
    def one_hot(at):
        return [0] * at + [1] + [0] * (9000 - at)

    places = range(1100, 9000, 160)
    for make in (
        lambda at: Box(sizes=one_hot(at)),
        lambda at: Note(samples=one_hot(at)),
        lambda at: Box(data=bytes(70_000) + bytes(one_hot(at)) + bytes(70_000)),
        lambda at: Box.parseFrom(number(99, at)),
        lambda at: Box.parseFrom(record(3, number(99, at))),
    ):
        messages = [make(at) for at in places]
        assert len(set(map(hash, messages))) == len(places)
        assert hash(messages[0]) == hash(messages[0].parseFrom(bytes(messages[0])))


def test_equal_messages_hash_alike_whatever_their_bytes(Box):
    for left, right in [
        (number(98, 1) + number(99, 2), number(99, 2) + number(98, 1)),
        (b"\x4d\x01\x00\xc0\x7f", b"\x4d\x02\x00\xc0\xff"),
        (record(4, record(1, b"\xff")), record(4, record(1, "\ufffd".encode()))),
    ]:
        assert len({Box.parseFrom(left), Box.parseFrom(right)}) == 1


def test_a_required_field_that_goes_missing_below_is_noticed_again(package):
    Order = package.Two.Order
    parsed = Order.parseFrom(bytes(Order(id=1, items=[Order(id=2)] * 300)))
    builder = parsed.toBuilder().addItems(Order(id=3))
    builder.build()
    builder.getItemsBuilder(200).clearId()
    assert builder.findInitializationErrors() == ["items[200].id"]
    builder.getItemsBuilder(200).setId(4)
    assert builder.build().getItems(200).id == 4


def test_an_extension_and_a_registry_reach_another_process(package, registry):
    Host, retries = package.Two.Host, package.Guests.retries
    script = """if True:
        import pickle, sys
        Host, retries, registry = pickle.load(sys.stdin.buffer)
        print(Host.parseFrom(b"\\xa0\\x06\\x07", registry).getExtension(retries))
    """
    result = subprocess.run(
        [sys.executable, "-c", script],
        cwd=Path(package.__file__).parents[1],
        input=pickle.dumps((Host, retries, registry.getUnmodifiable())),
        stdout=subprocess.PIPE,
        check=True,
    )
    assert int(result.stdout) == 7 and pickle.loads(pickle.dumps(retries)) is retries


def test_a_thousand_messages_that_refer_to_each_other_work(tmp_path):
    lines = (
        f"message M{n} {{ optional M{(n + 1) % 1000} a = 1; }}" for n in range(1000)
    )
    text = 'syntax = "proto2";' + "\n".join(lines)
    first = generate_text(tmp_path, {"web.proto": text}).Web.M0
    message = first.parseFrom(b"\x0a\x00")
    assert message.hasA() and first.parseJson(message.toJson()) == message


def test_printing_imports_other_modules_only_to_name_a_type(tmp_path):
    head = 'syntax = "proto2"; import "google/protobuf/any.proto";'
    note = "message Note { optional google.protobuf.Any more = 1; extensions 9; }"
    files = {"a.proto": head + note, "b.proto": 'syntax = "proto2"; message Other {}'}
    package = generate_text(tmp_path, files)
    assert str(package.A.Note()) == "" and package.A.Note().toJson() == "{}"
    assert f"{package.__name__}.B" not in sys.modules
    packed = package.A.Note.parseFrom(record(1, record(1, b"x/Other")))
    assert "[x/Other]" in str(packed)


def test_a_value_that_is_removed_is_freed(Box):
    item = Box(label="item")
    builder = Box(boxes=[Box()] * 300 + [item]).toBuilder()
    parent = Box.parseFrom(bytes(Box(boxes=[Box()] * 300))).toBuilder()
    inner = Box(label="inner")
    parent.getBoxesBuilderList()[5].setInner(inner)
    later = parent.build().toBuilder()
    later.getBoxesBuilder(5).clearInner()
    kept = builder.removeBoxes(300).build(), later.build()
    references = weakref.ref(item), weakref.ref(inner)
    del item, inner, builder, parent, later
    assert [each() for each in references] == [None, None]
    assert [len(each.boxes) for each in kept] == [300, 300]


def test_a_required_field_that_is_missing_in_a_map_is_noticed_after_builds(package):
    Order = package.Two.Order
    builder = Order(id=1, named={"a": Order(id=2)}).toBuilder()
    builder.putNamed("b", Order(id=3)).build()
    partial = builder.putNamed("a", Order.getDefaultInstance()).buildPartial()
    assert builder.findInitializationErrors() == ["named[0].value.id"]
    assert not partial.replace(id=5).isInitialized()
    assert builder.removeNamed("a").build() == Order(id=1, named={"b": Order(id=3)})
