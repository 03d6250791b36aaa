"""`heapq` writes to any list. That may change the list that it was given, no other."""

import heapq
import sys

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


@pytest.mark.parametrize("count", [lambda _: 1, lambda _: 2, lambda _: 3, None])
def test_an_interpreter_that_counts_references_otherwise_is_noticed(
    package, monkeypatch, count
):
    chunks = package._runtime.storage.chunks
    monkeypatch.delattr(sys, "getrefcount")
    if count:
        monkeypatch.setattr(sys, "getrefcount", count, raising=False)
    assert not chunks.counts_references()


def test_on_such_an_interpreter_a_list_is_copied_and_never_patched(
    package, Box, monkeypatch
):
    monkeypatch.setattr(package._runtime.storage.chunks, "COUNTS_REFERENCES", False)
    monkeypatch.setattr(sys, "getrefcount", lambda _: 2)
    builder = Box(sizes=range(1000)).toBuilder()
    versions = [builder.setSizes(0, n).sizes for n in range(1, 4)]
    assert [each[0] for each in versions] == [1, 2, 3]
