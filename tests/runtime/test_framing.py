"""Fuzzes our framing code against the back end, which is given the same bytes whole."""

import collections
import random

import pytest
from google.protobuf.internal import api_implementation
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

from tests.support.rebuild import is_map, is_repeated, rebuilt
from tests.support.wire import google_class, group, number, record, varint

UPB = api_implementation.Type() == "upb"
CASES = 4000 if UPB else 600


def random_message(rng, nests, depth=0):
    """Records in any order: repeated, split, padded, unknown or of a wrong type."""
    data = b""
    for _ in range(rng.randrange(6)):
        field = rng.choice([1, 2, 2, 3, 3, 4, 4, 4, 5, 7, 8, 10, 11, 12, 13, 99, 300])
        kind = rng.random()
        if kind < 0.12:
            data += number(field, rng.choice([0, 2, 5, -1]))
        elif (kind < 0.15 or field == 10) and depth < 3:
            data += group(field, random_message(rng, nests, depth + 1))
        else:
            if field in nests and depth < 3:
                body = random_message(rng, nests, depth + 1)
            else:
                body = b"" if field in nests else b"x" * rng.choice([0, 1, 3, 127, 130])
            tag, size = (rng.choice([0] * 60 + [1, 3, 4, 8]) for _ in range(2))
            data += varint(field << 3 | 2, tag) + varint(len(body), size) + body
    return data


def damaged(rng, data):
    at = rng.randrange(len(data) + 1)
    byte = bytes([rng.choice([0, 1, 4, 0x7F, 0x80, 0xFF, rng.randrange(256)])])
    head, tail = data[:at], data[at:]
    return rng.choice(
        [head, head + byte + tail, head + byte + tail[1:], head + tail[1:]]
    )


def groups_are_closed(message):
    """Pure Python misses an unclosed group, which then swallows a later record."""
    longer = message.FromString(message.SerializeToString() + number(2000, 0))
    children = [
        child
        for field, value in message.ListFields()
        if field.message_type
        for child in (value.values() if is_map(field) else listed(field, value))
        if hasattr(child, "ListFields")
    ]
    numbers = [each.field_number for each in UnknownFieldSet(longer)]
    return 2000 in numbers and all(map(groups_are_closed, children))


def listed(field, value):
    return value if is_repeated(field) else [value]


def parsed_by_google(plain, data):
    """The canonical bytes, or None if the input is refused."""
    message = plain()
    try:
        if message.MergeFromString(data) == len(data) and (
            UPB or groups_are_closed(message)
        ):
            return message.SerializeToString(deterministic=True)
    except DecodeError:
        pass
    return None


def test_a_group_whose_last_value_looks_like_its_end_is_refused(package, Box):
    unclosed = varint(9 << 3 | 3) + number(1, 9 << 3 | 4)
    for data in unclosed, record(3, unclosed):
        with pytest.raises(package.InvalidProtocolBufferException):
            Box.parseFrom(data)


def shadows_a_field(message):
    """Whether a setter would drop an unknown value, which `rebuilt` encodes anew."""
    fields = message.getAllFields()
    oneofs = filter(None, (field.containing_oneof for field in fields))
    cleared = [*fields, *(member for oneof in oneofs for member in oneof.fields)]
    if any(message.getUnknownFields().hasField(field.number) for field in cleared):
        return True
    lists = (v if is_repeated(f) else [v] for f, v in fields.items() if f.message_type)
    return any(shadows_a_field(child) for children in lists for child in children)


@pytest.mark.parametrize("large_size", [1, 4, 129])
@pytest.mark.parametrize("name, nests", [("Box", {3, 4, 12}), ("Note", {3, 4})])
def test_both_accept_and_refuse_the_same_inputs_with_equal_results(
    request, package, limits, monkeypatch, name, nests, large_size
):
    cls = request.getfixturevalue(name)
    plain, rng = google_class(cls), random.Random(large_size)
    outcomes, parts = collections.Counter(), package._runtime.state.parts
    for _ in range(CASES):
        data = random_message(rng, nests)
        data = damaged(rng, data) if rng.random() < 0.4 else data
        try:
            expected = parsed_by_google(plain, data)
        except UnicodeDecodeError:
            continue  # Pure Python refuses bad UTF-8 in proto2, where we follow Java.
        monkeypatch.setattr(limits, "large_size", large_size)
        if expected is None:
            outcomes["refused"] += 1
            with pytest.raises(package.InvalidProtocolBufferException):
                cls.parseFrom(data)
            continue
        message = cls.parseFrom(data)
        outcomes["shared" if parts(message)[1] else "whole"] += 1
        assert bytes(message) == expected, data.hex()
        assert message.getSerializedSize() == len(expected)
        copy = rebuilt(message, in_place=True)
        assert bytes(copy) == expected or shadows_a_field(message), data.hex()
        monkeypatch.setattr(limits, "large_size", 2**31)
        whole = cls.parseFrom(data)
        assert whole == message == copy and hash(whole) == hash(message) == hash(copy)
    assert min(outcomes[kind] for kind in ("refused", "shared", "whole")) > CASES / 50


@pytest.mark.parametrize("seed", range(40))
def test_a_large_value_is_found_among_records_of_every_length(package, Box, seed):
    rng = random.Random(seed)
    sizes = rng.choices([0, 1, 127, 128, 300, 16_383, 16_384, 65_535, 65_536], k=12)
    data = b"".join(record(5, bytes([at]) * size) for at, size in enumerate(sizes))
    box = Box.parseFrom(data)
    assert box.blobs == list(google_class(Box).FromString(data).blobs)
    assert bytes(box.toBuilder().setOpen(True).build()) == data + number(19, 1)
    assert bool(package._runtime.state.parts(box)[1]) == (65_536 in sizes)
    with pytest.raises(package.InvalidProtocolBufferException):
        Box.parseFrom(data[:-1])
