import pickle

import pytest

from onnx_builders._runtime.backend import NATIVE
from tests.support.wire import group, record, varint


def nested(depth, field=3):
    """Linear in the depth, unlike wrapping the bytes again and again."""
    headers, size = [], 0
    for _ in range(depth):
        headers.append(varint(field << 3 | 2) + varint(size))
        size += len(headers[-1])
    return b"".join(reversed(headers))


def test_a_hundred_levels_parse_build_compare_and_print(Box):
    built = Box()
    for _ in range(100):
        built = Box(inner=built)
    parsed = Box.parseFrom(nested(100))
    assert bytes(built) == nested(100)
    assert built == parsed and hash(built) == hash(parsed)
    assert Box.parseJson(built.toJson()) == Box.parseText(str(built)) == built
    assert built.toBuilder().mergeFrom(parsed).build() == built


@pytest.mark.parametrize("depth", [101, 150, 60_000])
def test_deeper_input_is_refused_with_the_limit(package, Box, depth):
    groups = b"\xa3\x06" * depth + b"\xa4\x06" * depth
    for parse, source in [
        (Box.parseFrom, nested(depth)),
        (Box.parseFrom, groups),
        (Box.parseJson, '{"inner":' * depth + "{}" + "}" * depth),
        (Box.parseText, "inner {" * depth + "}" * depth),
    ]:
        with pytest.raises(
            package.InvalidProtocolBufferException, match="limit of 100"
        ):
            parse(source)


def test_groups_and_extensions_count_as_levels(package, Box, registry):
    data = b""
    for _ in range(51):
        data = group(10, record(2, data))
    with pytest.raises(package.InvalidProtocolBufferException, match="limit of 100"):
        Box.parseFrom(data)
    Host = package.Two.Host
    assert bytes(Host.parseFrom(nested(100, 102), registry)) == nested(100, 102)
    with pytest.raises(package.InvalidProtocolBufferException, match="limit of 100"):
        Host.parseFrom(nested(5000, 102), registry)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda Box, box: Box(inner=box),
        lambda Box, box: Box.newBuilder().addBoxes(box).build(),
        lambda Box, box: Box(shelves={"k": box}),
    ],
)
def test_building_deeper_is_refused_with_the_limit(package, Box, wrap):
    box = Box()
    with pytest.raises(package.LimitExceededError, match="limit of 100"):
        for _ in range(102):
            deeper = wrap(Box, box)
            if not NATIVE:  # There, maps within maps are checked when they are written.
                bytes(deeper)
            box = deeper
    assert Box.parseFrom(bytes(box)) == box


def test_a_very_deep_chain_of_builders_raises_and_is_freed(package, Box):
    top = builder = Box.newBuilder()
    for _ in range(60_000):
        builder = builder.getInnerBuilder()
    for call in (top.build, top.clone, top.getInner, top.toJson, top.toString):
        with pytest.raises(package.LimitExceededError, match="limit of 100"):
            call()
    assert len(repr(top)) < 200


def test_removing_a_deep_child_makes_room_again(Box):
    box = Box()
    for _ in range(300):
        box = Box(inner=box).toBuilder().clearInner().build()
    assert box == Box()


WAYS_DOWN = {
    "child": (1, lambda Box, box: Box(inner=box)),
    "item": (1, lambda Box, box: Box(boxes=[box])),
    "item of a long list": (1, lambda Box, box: Box(boxes=[Box()] * 200 + [box])),
    "group": (2, lambda Box, box: Box(lid=Box.Lid(box=box))),
    "map": (2, lambda Box, box: Box(shelves={"k": box})),
    "edit": (1, lambda Box, box: Box(label="a").replace(inner=box)),
}


@pytest.mark.parametrize(("levels", "wrap"), WAYS_DOWN.values(), ids=WAYS_DOWN)
@pytest.mark.parametrize(
    "more", [b"", record(1, bytes(70_000))], ids=["small", "large"]
)
def test_parsed_levels_count_so_nothing_is_written_that_cannot_be_read(
    package, Box, levels, wrap, more
):
    fits = wrap(Box, Box.parseFrom(nested(100 - levels) + more))
    assert Box.parseFrom(bytes(fits)) == fits
    try:
        data = bytes(wrap(Box, Box.parseFrom(nested(101 - levels) + more)))
    except package.LimitExceededError as error:
        assert "limit of 100" in str(error)
    else:
        # Older pure Python starts its count anew in a map.
        assert not NATIVE and Box.parseFrom(data).shelves


def test_a_very_deep_chain_over_a_large_value_raises(package, Box):
    box = Box(data=bytes(70_000))
    for _ in range(5000):
        box = Box(inner=box)
    for call in (bytes, hash, str, pickle.dumps, Box.toJson):
        with pytest.raises(package.LimitExceededError, match="limit of 100"):
            call(box)
