import array
import math
import struct

import numpy as np
import pytest

from onnx_builders import OnnxMl
from tests.support.wire import number, record


def test_proto2_keeps_bad_utf8_and_reads_it_with_replacements(Box):
    data = record(1, b"a\xff") + record(6, b"ok") + record(6, b"\xfe")
    box = Box.parseFrom(data)
    assert (box.label, box.getLabelBytes()) == ("a\ufffd", b"a\xff")
    assert (box.tags, box.getTagsBytes(1)) == (["ok", "\ufffd"], b"\xfe")
    built = Box.newBuilder().setLabelBytes(b"a\xff").addTags("ok").addTagsBytes(b"\xfe")
    assert bytes(built.build()) == bytes(box) == data
    assert bytes(box.toBuilder().addTags("x").build()) == data + record(6, b"x")


def test_proto3_refuses_bad_utf8(package, Note):
    with pytest.raises(package.InvalidProtocolBufferException):
        Note.parseFrom(record(1, b"\xff"))
    with pytest.raises(ValueError, match="three.Note.text.*UTF-8"):
        Note.newBuilder().setTextBytes(b"\xff")


def test_a_closed_enum_sends_an_undeclared_number_to_unknown_fields(package, Box):
    box = Box.parseFrom(number(7, 9) + number(8, 2) + number(8, 5))
    assert not box.hasShade() and box.shade is package.Two.Shade.DARK
    assert box.shades == [package.Two.Shade.LIGHT]
    edited = Box.parseFrom(bytes(box.toBuilder().addShades(2).setLabel("a").build()))
    assert edited.getUnknownFields().getField(7).getVarintList() == [9]
    assert edited.getUnknownFields().getField(8).getVarintList() == [5]


def test_an_open_enum_keeps_an_undeclared_number(package, Note):
    note = Note.parseFrom(number(5, -7))
    assert note.mood == package.Three.Mood.UNRECOGNIZED
    assert note.getMoodValue() == -7
    assert note == Note.newBuilder().setMoodValue(-7).build()
    assert note.mood.getNumber() == -7
    assert bytes(Note.newBuilder().setMood(note.mood).build()) == number(5, -7)


def test_an_ordinal_is_the_place_in_the_declaration():
    kind = OnnxMl.AttributeProto.AttributeType
    assert (kind.FLOATS.ordinal(), kind.FLOATS.getNumber(), kind.FLOATS_VALUE) == (
        8,
        6,
        6,
    )
    assert kind.forNumber(6) is kind.valueOf("FLOATS") is kind.values()[8]
    assert kind.forNumber(99) is None


@pytest.mark.parametrize("value", [0.1, 1e39, -1e39, 1e-50, -0.0, 3, math.nan])
def test_a_float_reads_the_same_before_and_after_a_round_trip(Note, value):
    note = Note(weight=value, samples=[value])
    again = Note.parseFrom(bytes(note))
    with np.errstate(over="ignore"):
        expected = float(np.float32(value)).hex()
    assert note.weight.hex() == again.weight.hex() == again.samples[0].hex() == expected
    assert note == again and hash(note) == hash(again)


def test_negative_zero_differs_from_zero_and_is_written(Note):
    assert Note(weight=-0.0) != Note(weight=0.0) == Note()
    assert bytes(Note(weight=0.0)) == b""
    assert bytes(Note(weight=-0.0)) == b"\x35" + struct.pack("<f", -0.0)


def test_nans_of_different_bits_are_equal(Note):
    first, second = (Note.parseFrom(b"\x35" + bytes([n, 0, 192, 127])) for n in (0, 1))
    assert first == second and hash(first) == hash(second)


@pytest.mark.parametrize(
    "method, value, error",
    [
        ("setRatio", True, TypeError),
        ("setRatio", "1", TypeError),
        ("setRatio", 10**400, ValueError),
        ("setOpen", 2, TypeError),
        ("setCount", 1.0, TypeError),
        ("setCount", True, TypeError),
        ("setCount", 2**31, ValueError),
        ("setSerial", -1, ValueError),
        ("setLabel", b"x", TypeError),
        ("setLabel", None, TypeError),
        ("setLabel", "\ud800", ValueError),
        ("setData", "x", TypeError),
        ("setData", 5, TypeError),
        ("setShade", "DARK", TypeError),
        ("setShade", 9, ValueError),
        ("setShade", OnnxMl.TensorProto.DataType.UINT8, TypeError),
        ("setInner", OnnxMl.NodeProto(), TypeError),
        ("addAllTags", "abc", TypeError),
        ("addAllTags", ["a", 1], TypeError),
        ("addAllSizes", b"ab", TypeError),
        ("addAllSizes", np.ones((2, 2), int), TypeError),
        ("addAllSizes", 3, TypeError),
        ("putAllNotes", {"a": "b", "c": 1}, TypeError),
    ],
    ids=lambda value: type(value).__name__ if type(value) is not str else ascii(value),
)
def test_a_wrong_argument_names_the_field_and_changes_nothing(
    Box, method, value, error
):
    before = Box(label="kept", tags=["kept"], raw=b"kept")
    builder = before.toBuilder()
    with pytest.raises(error, match=r"two\.Box\.\w+: expected .*, got "):
        getattr(builder, method)(value)
    assert bytes(builder.build()) == bytes(before)


def test_numpy_values_become_plain_ones(Box):
    box = Box(
        count=np.int16(3),
        ratio=np.float32(0.5),
        open=np.True_,
        sizes=np.arange(3),
        tags=np.array(["a"]),
        data=np.array([[1, 2], [3, 4]], "u1").T,
    )
    read = box.count, box.ratio, box.open, box.sizes[2], box.tags[0], box.data
    assert read == (3, 0.5, True, 2, "a", b"\1\3\2\4")
    assert list(map(type, read)) == [int, float, bool, int, str, bytes]


@pytest.mark.parametrize(
    "buffer", [bytearray, memoryview, lambda b: array.array("H", b)]
)
def test_any_buffer_is_taken_as_bytes(Box, buffer):
    assert Box(data=buffer(b"abcd")).data == b"abcd"
    assert Box.parseFrom(buffer(record(2, b"abcd"))).data == b"abcd"


def test_unsigned_values_are_true_values(Box):
    assert Box.parseFrom(number(18, 2**64 - 1)).serial == 2**64 - 1


def test_a_cleared_field_reads_as_its_default(Box):
    parsed = Box.parseFrom(record(16, b"other"))
    assert parsed.toBuilder().clearGreeting().greeting == Box().greeting == 'héllo "x"'


def test_editions_features_decide_the_encoding(package):
    Sample = package.NewestProto.Sample
    sample = Sample(
        explicit=0, implicit=0, packed=[1, 2], expanded=[1, 2], delimited=Sample()
    )
    assert bytes(sample) == bytes.fromhex("0800 1a020102 2001 2002 2b2c")
    assert Sample.parseText(str(sample)) == sample
    assert not hasattr(sample, "hasImplicit")
    assert Sample.parseFrom(record(6, b"\xff")).getLaxBytes() == b"\xff"
    assert Sample.parseFrom(number(8, 2)).getUnknownFields().hasField(8)
    with pytest.raises(package.InvalidProtocolBufferException):
        Sample.parseFrom(record(7, b"\xff"))


def test_names_that_break_the_back_ends_own_classes_round_trip(package):
    Awkward = package.Two.Awkward
    names = ("CopyFrom", "Clear", "SerializeToString", "MergeFromString")
    message = Awkward(a=1, a_=2, **{name: name for name in names})
    again = Awkward.parseFrom(bytes(message)).toBuilder().setClear("Clear").build()
    assert (again.a, again.a_, again.CopyFrom) == (1, 2, "CopyFrom")
    assert again == message
    assert Awkward.parseJson(message.toJson()) == message
    assert Awkward.parseText(str(message)) == message
