from datetime import UTC, datetime, timedelta, timezone

import pytest
from google.protobuf import (
    any_pb2,
    descriptor_pb2,
    duration_pb2,
    field_mask_pb2,
    struct_pb2,
    timestamp_pb2,
    wrappers_pb2,
)

import onnx_builders
from tests.support.bindings import generate_text


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    names = "any descriptor duration field_mask struct timestamp wrappers".split()
    imports = "".join(f'import "google/protobuf/{name}.proto";' for name in names)
    files = {"user.proto": f'syntax = "proto3"; {imports}'}
    return generate_text(tmp_path_factory.mktemp("known"), files).google.protobuf


@pytest.mark.parametrize(
    "moment",
    [
        datetime(2020, 1, 2, 3, 4, 5, 678901, timezone(timedelta(hours=-7))),
        datetime(1969, 12, 31, 23, 59, 59, 1, UTC),
        datetime.min.replace(tzinfo=UTC),
        datetime.max.replace(tzinfo=UTC),
    ],
)
def test_a_timestamp_converts_as_in_plain_protobuf(known, moment):
    plain = timestamp_pb2.Timestamp()
    plain.FromDatetime(moment)
    ours = known.TimestampProto.Timestamp.fromDatetime(moment)
    assert (ours.seconds, ours.nanos) == (plain.seconds, plain.nanos)
    assert ours.toDatetime() == moment and ours.toDatetime().tzinfo is UTC


@pytest.mark.parametrize("micros", [0, 1, -1, -1_500_000, 315 * 10**15 + 1])
def test_a_duration_converts_as_in_plain_protobuf(known, micros):
    span, plain = timedelta(microseconds=micros), duration_pb2.Duration()
    plain.FromTimedelta(span)
    ours = known.DurationProto.Duration.fromTimedelta(span)
    assert (ours.seconds, ours.nanos) == (plain.seconds, plain.nanos)
    assert ours.toTimedelta() == span


def test_what_is_finer_than_a_microsecond_is_dropped(known):
    assert known.TimestampProto.Timestamp(nanos=1999).toDatetime().microsecond == 1
    span = known.DurationProto.Duration(nanos=-1999).toTimedelta()
    assert span == timedelta(microseconds=-1)


def test_a_time_that_is_ambiguous_or_out_of_range_is_refused(known):
    Timestamp, Duration = known.TimestampProto.Timestamp, known.DurationProto.Duration
    east = timezone(timedelta(hours=1))
    for call in (
        lambda: Timestamp.fromDatetime(datetime(2020, 1, 2)),
        lambda: Timestamp.fromDatetime(datetime.min.replace(tzinfo=east)),
        lambda: Duration.fromTimedelta(timedelta.max),
        lambda: Duration.fromTimedelta(timedelta.min),
        Timestamp(seconds=2**62).toDatetime,
        Timestamp(nanos=-1).toDatetime,
        Duration(seconds=2**62).toTimedelta,
        Duration(seconds=1, nanos=-1).toTimedelta,
    ):
        with pytest.raises(ValueError):
            call()
    for convert in Timestamp.fromDatetime, Duration.fromTimedelta:
        with pytest.raises(TypeError):
            convert(5)


def test_a_struct_converts_as_in_plain_protobuf(known):
    Struct, plain = known.StructProto.Struct, struct_pb2.Struct()
    members = {"a": [1, "NaN", None, {}, []], "b": {"c": True}, "": 0.5}
    plain.update(members)
    assert Struct.fromDict(members) == Struct.convertFrom(plain)
    assert Struct.convertFrom(plain).toDict() == members
    for bad in {1: 2}, {"a": b""}, {"a": float("nan")}, {"a": 10**400}:
        with pytest.raises(ValueError):
            Struct.fromDict(bad)
    with pytest.raises(TypeError):
        Struct.fromDict([])


@pytest.mark.parametrize("number", [2**53 + 1, -(2**63) + 1])
def test_a_struct_rounds_an_integer_only_from_json_s_text(known, number):
    Struct = known.StructProto.Struct
    with pytest.raises(ValueError, match=rf"a string.* Struct.id\[0\], got {number}"):
        Struct.fromDict({"id": [number]})
    assert Struct.parseJson(f'{{"id": {number}}}').toDict() == {"id": float(number)}
    assert Struct.fromDict({"id": 2**60}).toDict() == {"id": 2**60}


@pytest.mark.parametrize("name", wrappers_pb2.DESCRIPTOR.message_types_by_name)
def test_each_wrapper_has_of(known, name):
    value = {"BoolValue": True, "BytesValue": b"a", "StringValue": "a"}.get(name, 7)
    cls = getattr(known.WrappersProto, name)
    plain = getattr(wrappers_pb2, name)(value=value)
    assert cls.of(value) == cls.convertFrom(plain)
    with pytest.raises(TypeError):
        cls.of(None)


def test_an_any_takes_its_type_from_an_example(known, Note, Box):
    packed = known.AnyProto.Any.pack(Note(text="hi"))
    assert packed.isSameTypeAs(Note()) and not packed.isSameTypeAs(Box())
    assert packed.unpackSameTypeAs(Note(rank=1)) == Note(text="hi")
    with pytest.raises(Exception, match="holds .*three.Note', not two.Box"):
        packed.unpackSameTypeAs(Box())
    with pytest.raises(TypeError):
        packed.isSameTypeAs(Note)


def test_an_any_holds_a_message_of_plain_protobuf(known, Note):
    Any, Duration = known.AnyProto.Any, duration_pb2.Duration
    plain = any_pb2.Any()
    plain.Pack(Duration(seconds=3))
    packed = Any.pack(Duration(seconds=3))
    assert packed == Any.convertFrom(plain)
    assert packed.is_(Duration) and not packed.is_(timestamp_pb2.Timestamp)
    assert packed.unpack(Duration) == Duration(seconds=3)
    assert packed.unpackSameTypeAs(Duration()) == Duration(seconds=3)
    assert packed.unpack(known.DurationProto.Duration).seconds == 3
    large = wrappers_pb2.BytesValue(value=bytes(100_000))
    assert Any.parseFrom(bytes(Any.pack(large))).unpack(type(large)) == large
    for other in Any.pack(Note()), packed.replace(value=b"\x08"):
        with pytest.raises(Exception) as caught:
            other.unpack(Duration)
        assert caught.typename == "InvalidProtocolBufferException"
    for wrong in Duration(), Note(), Note.Builder, str, onnx_builders.Message:
        with pytest.raises(TypeError, match="expected a message class"):
            packed.is_(wrong)
    with pytest.raises(TypeError):
        Any.pack(Duration)


@pytest.mark.parametrize("messages", [False, True])
@pytest.mark.parametrize("lists", [False, True])
@pytest.mark.parametrize(
    "paths",
    [
        [],
        ["name", "dependency", "message_type"],
        ["options", "options.go_package"],
        ["options.go_package", "source_code_info"],
    ],
)
def test_a_mask_merges_as_in_plain_protobuf(known, paths, messages, lists):
    Plain, File = (
        m.FileDescriptorProto for m in (descriptor_pb2, known.DescriptorProtos)
    )
    source = Plain(name="new", package="new", dependency=["a"], message_type=[{}])
    source.options.go_package = "go"
    destination = Plain(name="old", dependency=["b"], source_code_info={})
    destination.options.java_package = "java"
    mask = known.FieldMaskProto.FieldMask(paths=paths)
    merged = mask.merge(
        File.convertFrom(source),
        File.convertFrom(destination),
        replaceMessageFields=messages,
        replaceRepeatedFields=lists,
    )
    plain, trimmed = field_mask_pb2.FieldMask(paths=paths), Plain()
    plain.MergeMessage(source, destination, messages, lists)
    plain.MergeMessage(source, trimmed)
    assert merged.convertTo(Plain) == destination
    assert mask.trim(File.convertFrom(source)).convertTo(Plain) == trimmed


@pytest.mark.parametrize(
    "path",
    ["", "*", "nope", "name.", "name.x", "options.goPackage", "message_type.name"]
    + [pytest.param("options." * 100_000, id="long")],
)
def test_a_path_that_the_type_lacks_is_refused_even_where_nothing_is_set(known, path):
    plain = field_mask_pb2.FieldMask(paths=[path])
    assert not plain.IsValidForDescriptor(descriptor_pb2.FileDescriptorProto.DESCRIPTOR)
    mask = known.FieldMaskProto.FieldMask(paths=["options", path])
    with pytest.raises(ValueError, match="bad path") as caught:
        mask.trim(known.DescriptorProtos.FileDescriptorProto())
    assert len(str(caught.value)) < 500


def test_a_mask_takes_only_messages_of_one_class(known, Note, Box):
    mask = known.FieldMaskProto.FieldMask(paths=["text"])
    assert mask.trim(Note(text="hi", rank=1)) == Note(text="hi")
    for wrong in None, Box(), Note.newBuilder(), Note, duration_pb2.Duration():
        with pytest.raises(TypeError):
            mask.merge(Note(), wrong)
        with pytest.raises(TypeError):
            mask.merge(wrong, Note())
