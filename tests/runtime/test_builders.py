import pytest

from tests.support.wire import group, number, record


def test_asking_for_a_child_builder_makes_the_field_present(Box):
    builder = Box.newBuilder()
    builder.getInnerBuilder()
    assert bytes(builder.build()) == record(3, b"")


def test_a_child_stays_live_after_builds_merges_and_shifts(Box):
    builder = Box.newBuilder()
    inner, item = builder.getInnerBuilder(), builder.addBoxesBuilder()
    first = builder.build()
    builder.mergeInner(Box(count=1)).mergeFrom(Box(inner=Box(tags=["a"])))
    builder.mergeFrom(record(3, record(6, b"b"))).addBoxes(0, Box(label="front"))
    inner.setLabel("inner")
    item.setLabel("item")
    assert builder.build() == Box(
        inner=Box(label="inner", count=1, tags=["a", "b"]),
        boxes=[Box(label="front"), Box(label="item")],
    )
    assert first == Box(inner=Box(), boxes=[Box()])


@pytest.mark.parametrize(
    "detach",
    [
        lambda b, empty: b.clear(),
        lambda b, empty: b.clearInner().clearBoxes(),
        lambda b, empty: b.setInner(empty).setBoxes(0, empty),
        lambda b, empty: b.clearInner().removeBoxes(0),
    ],
)
def test_clearing_setting_or_removing_detaches_the_child(Box, detach):
    builder = Box.parseFrom(record(4, b"")).toBuilder()
    children = builder.getInnerBuilder(), builder.getBoxesBuilder(0)
    before = detach(builder, Box()).build()
    for child in children:
        child.setLabel("lost")
    assert builder.build() == before


def test_clearing_a_middle_builder_reaches_the_top(Box):
    top = Box.newBuilder()
    middle = top.getInnerBuilder()
    middle.getInnerBuilder().setLabel("deep")
    top.build()
    middle.clear()
    assert top.build() == Box(inner=Box())


def test_setting_or_adding_a_builder_takes_a_snapshot(Box):
    child = Box.newBuilder().setLabel("then")
    builder = Box.newBuilder().setInner(child).addBoxes(child)
    child.setLabel("now")
    assert builder.inner.label == builder.getBoxes(0).label == "then"


def test_a_builder_can_be_set_into_itself(Box):
    builder = Box.newBuilder().setLabel("a")
    assert builder.setInner(builder).build() == Box(label="a", inner=Box(label="a"))


def test_a_oneof_starts_empty_after_a_switch(Box):
    builder = Box.newBuilder()
    builder.getWrappedBuilder().setLabel("old")
    assert builder.setCount(1).getContentCase() is Box.ContentCase.COUNT
    assert builder.getWrappedBuilder().build() == Box()
    assert builder.clearContent().getContentCase() is Box.ContentCase.CONTENT_NOT_SET


def test_the_constructor_refuses_two_members_of_a_oneof(Box):
    with pytest.raises(ValueError, match="oneof"):
        Box(raw=b"", count=1)


@pytest.mark.parametrize("size", [1, 100])
def test_lists_and_maps_are_snapshots(Box, size):
    builder = Box.newBuilder().addAllTags(["a"] * size).putNotes("k", "v")
    child = builder.addBoxesBuilder()
    tags, boxes, notes = builder.tags, builder.boxes, builder.notes
    builder.addTags("b").setTags(0, "c").addBoxes(Box()).putNotes("k", "w")
    child.setLabel("later")
    assert tags == ["a"] * size == list(tags) and tags == ("a",) * size
    assert tags[:1] == ["a"] and tags != ["b"] * size
    assert boxes == [Box()] and notes == {"k": "v"}


@pytest.mark.parametrize("index", [-1, 2])
def test_an_index_never_wraps_or_clamps(Box, index):
    builder = Box.parseFrom(bytes(Box(tags=["a"], boxes=[Box()]))).toBuilder()
    for call in (
        lambda: builder.getTags(index),
        lambda: builder.setTags(index, "x"),
        lambda: builder.addBoxes(index, Box()),
        lambda: builder.addBoxesBuilder(index),
        lambda: builder.getBoxesBuilder(index),
        lambda: builder.removeBoxes(index),
    ):
        with pytest.raises(IndexError):
            call()
    assert builder.build() == Box(tags=["a"], boxes=[Box()])


def test_reading_a_missing_key_inserts_nothing(Box):
    data = bytes(Box(shelves={"a": Box()}))
    box = Box.parseFrom(data)
    for read in (box.shelves.__getitem__, box.getShelvesOrThrow):
        with pytest.raises(KeyError):
            read("b")
    assert box.getShelvesOrDefault("b", None) is None and 5 not in box.shelves
    assert not box.containsShelves("b") and bytes(box) == data


def test_map_accessors_edit_a_parsed_map(package, Note):
    Mood = package.Three.Mood
    parsed = Note.parseFrom(bytes(Note(scores={"a": 1, "b": 2})))
    builder = parsed.toBuilder().removeScores("a").putScores("c", 3)
    builder.getMutableScores()["d"] = 4
    note = Note.parseFrom(
        bytes(builder.putMoodsValue(1, 9).putMoods(2, Mood.GLAD).build())
    )
    assert note.scores == {"b": 2, "c": 3, "d": 4} and parsed.scores == {"a": 1, "b": 2}
    assert note.moods == {1: Mood.UNRECOGNIZED, 2: Mood.GLAD}
    assert note.getMoodsValueMap() == {1: 9, 2: 1}


def test_merged_bytes_overwrite_with_an_explicit_zero(Note):
    builder = Note(text="a", reply=Note(mood=1, text="b")).toBuilder()
    builder.mergeFrom(record(1, b"") + record(3, number(5, 0)))
    assert builder.build() == Note(reply=Note(text="b"))


def test_a_failed_merge_changes_nothing(package, Box):
    builder = Box(label="kept").toBuilder()
    with pytest.raises(package.InvalidProtocolBufferException):
        builder.mergeFrom(record(1, b"new") + b"\x12\x05a")
    assert builder.build() == Box(label="kept")


def test_required_fields_are_checked_where_java_checks_them(package):
    Order = package.Two.Order
    empty = Order.newBuilder().buildPartial()
    builder = Order.newBuilder().setParent(empty).addItems(empty).putNamed("k", empty)
    paths = ["id", "parent.id", "items[0].id", "named[0].value.id"]
    assert builder.findInitializationErrors() == paths
    for call in (builder.build, Order, lambda: Order.newBuilder().setParent(builder)):
        with pytest.raises(package.UninitializedMessageException):
            call()
    data = bytes(builder.setId(1).buildPartial())
    with pytest.raises(package.InvalidProtocolBufferException, match="parent.id"):
        Order.parseFrom(data)
    assert Order.parser().parsePartialFrom(data).findInitializationErrors() == paths[1:]


@pytest.mark.parametrize("count", [512, 513, 1024, 1300])
def test_a_long_list_is_written_whole_and_in_order(Box, count):
    blobs = [b"%d" % at for at in range(count)]
    blobs[-2] = bytes(2**16)
    box = Box(label="a", boxes=[Box(data=blob) for blob in blobs], count=1)
    items = b"".join(record(4, record(2, blob)) for blob in blobs)
    assert bytes(box) == record(1, b"a") + items + number(13, 1)


def test_a_long_list_of_groups_in_an_extension_is_written_in_order(package):
    Guests, days = package.Guests, range(1300)
    host = package.Two.Host.newBuilder().setHigh(1)
    host.setExtension(Guests.visit, [Guests.Visit(day=day) for day in days])
    visits = b"".join(group(105, number(1, day)) for day in days)
    assert bytes(host.build()) == visits + number(200, 1)


@pytest.mark.parametrize("count", [3, 600])
def test_one_builder_added_again_and_again_is_copied_each_time(Box, count):
    top, item = Box.newBuilder(), Box.newBuilder()
    for at in range(count):
        top.addBoxes(item.setSerial(at))
    first = top.build()
    top.addBoxes(item.clear()).getBoxesBuilder(1).setSerial(7)
    edited = first.toBuilder().setBoxes(1, Box(serial=7)).addBoxes(item).build()
    assert bytes(first) == b"".join(record(4, number(18, at)) for at in range(count))
    assert first == Box.parseFrom(bytes(first)) and first.boxes[-1].serial == count - 1
    assert top.build() == edited == Box.parseFrom(bytes(edited)) != first


def test_a_builder_added_to_itself_is_added_as_it_was(Box):
    builder = Box.newBuilder().setSerial(1)
    inner = record(4, number(18, 1)) + number(18, 1)
    expected = record(4, number(18, 1)) + record(4, inner) + number(18, 1)
    assert bytes(builder.addBoxes(builder).addBoxes(builder).build()) == expected
