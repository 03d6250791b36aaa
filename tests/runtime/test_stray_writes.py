"""`heapq` writes to any list. That may change the list that it was given, no other."""

import heapq

import pytest

from tests.support.wire import google_class

MAKERS = {
    "default": lambda Box, **fields: Box.getDefaultInstance(),
    "unset child": lambda Box, **fields: Box.parseFrom(b"").inner,
    "constructed": lambda Box, **fields: Box(**fields),
    "parsed": lambda Box, **fields: Box.parseFrom(bytes(Box(**fields))),
    "builder": lambda Box, **fields: Box.parseFrom(bytes(Box(**fields))).toBuilder(),
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
@pytest.mark.parametrize("count", [0, 2, 300])
def test_a_write_reaches_no_other_list_and_no_encoding(Box, make, count):
    written, other = (make(Box, tags=["b"] * count) for _ in range(2))
    tags = list(other.tags)
    heapq.heappush(written.tags, "a")
    assert other.tags == tags and written.sizes == written.boxes == Box().tags == []
    message = written.build() if isinstance(written, Box.Builder) else written
    assert google_class(Box).FromString(bytes(message)).tags == tags
    assert message.toBuilder().addTags("c").build().tags == [*tags, "c"]


@pytest.mark.parametrize("make", ["constructed", "parsed", "builder"])
def test_a_push_onto_a_long_list_reaches_no_other_version(Box, make):
    written = MAKERS[make](Box, tags=["b"] * 300)
    message = written.build() if make == "builder" else written
    first, second = (message.replace(label=label) for label in "12")
    for each in written, first:
        heapq.heappush(each.tags, "a")
    assert second.tags == ["b"] * 300


def test_a_message_that_is_pushed_onto_a_list_joins_no_later_version(Box):
    box = Box.parseFrom(bytes(Box(label="a")))
    heapq.heappush(box.boxes, Box(label="stray"))
    assert box.toBuilder().addBoxes(Box()).build().boxes == [Box()]
