"""`putXBuilderIfAbsent`, which behaves as in protobuf-java 4."""

import pytest


def test_it_adds_an_empty_entry_or_edits_the_one_that_is_there(Box):
    parsed = Box.parseFrom(bytes(Box(shelves={"old": Box(count=1)})))
    builder = parsed.toBuilder()
    builder.putShelvesBuilderIfAbsent("new")
    old = builder.putShelvesBuilderIfAbsent("old").setLabel("a")
    assert builder.putShelvesBuilderIfAbsent("old") is old
    expected = Box(shelves={"new": Box(), "old": Box(count=1, label="a")})
    assert builder.getShelvesCount() == 2 and builder.shelves == expected.shelves
    assert bytes(builder.build()) == bytes(expected)
    assert parsed.shelves == {"old": Box(count=1)}


def test_the_child_stays_live_at_any_depth_and_spares_what_was_read(Box):
    top = Box.newBuilder()
    middle = top.getInnerBuilder().putShelvesBuilderIfAbsent("a")
    leaf = middle.putShelvesBuilderIfAbsent("b").addBoxesBuilder()
    seen = []
    for count in range(3):
        leaf.setCount(count)
        seen += top.build().inner.shelves["a"].shelves, middle.getShelvesMap()
        middle.putShelves(str(count), Box())
    assert [each["b"].boxes[0].count for each in seen] == [0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize(
    "detach",
    [
        lambda builder, Box: builder.putShelves("a", Box(count=1)),
        lambda builder, Box: builder.mergeFrom(Box(shelves={"a": Box(count=1)})),
        lambda builder, Box: builder.removeShelves("a"),
        lambda builder, Box: builder.clearShelves(),
        lambda builder, Box: builder.clear(),
    ],
)
def test_replacing_or_removing_the_entry_detaches_the_child(Box, detach):
    builder = Box.newBuilder()
    child = builder.putShelvesBuilderIfAbsent("a").setLabel("early")
    detach(builder, Box)
    child.setLabel("lost")
    assert builder.build().shelves in ({}, {"a": Box(count=1)})


def test_a_wrong_key_changes_nothing(Box):
    builder = Box.newBuilder()
    with pytest.raises(TypeError, match="shelves"):
        builder.putShelvesBuilderIfAbsent(1)
    assert builder.build() == Box()
    assert not hasattr(builder, "putNotesBuilderIfAbsent")


def test_required_fields_and_depth_are_checked_through_it(package, Box):
    order = package.Two.Order.newBuilder().setId(1)
    order.putNamedBuilderIfAbsent("a")
    with pytest.raises(package.UninitializedMessageException):
        order.build()
    top = builder = Box.newBuilder()
    for _ in range(50):
        builder = builder.putShelvesBuilderIfAbsent("a")
    assert Box.parseFrom(bytes(top.build())) == top.build()
    with pytest.raises(package.LimitExceededError):
        builder.putShelvesBuilderIfAbsent("a")
        bytes(top.build())  # On pure Python, only writing finds it.


def test_versions_that_add_different_keys_each_list_their_own_entries(Box):
    notes = Box.getDescriptor().fields_by_name["notes"]

    def keys(source):
        indexes = range(source.getRepeatedFieldCount(notes))
        return "".join(source.getRepeatedField(notes, at).getKey() for at in indexes)

    first = Box(notes={"a": "", "b": ""})
    assert keys(first) == "ab"
    left, right = (first.toBuilder().putNotes(key, "") for key in "xy")
    assert [keys(each) for each in (first, left, right)] == ["ab", "abx", "aby"]
    assert keys(left.removeNotes("a").putNotes("a", "").putNotes("b", "!")) == "bxa"
