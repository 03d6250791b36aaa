"""Messages of `_pb2` modules and of proto-plus, where ours are expected."""

import asyncio
import subprocess
import sys

import proto
import protovalidate
import pytest
from google.protobuf import descriptor_pb2, empty_pb2
from google.protobuf.message_factory import GetMessageClass
from grpc import StatusCode

from tests.services.servers import asyncio_channel, blocking_channel, fails, implemented
from tests.support.bindings import generate, generate_text, write_files

__protobuf__ = proto.module(package="plus", manifest={"Pin"})

PLUS = """syntax = "proto3"; package plus; import "google/protobuf/any.proto";
    message Pin { string text = 1; } message Box { google.protobuf.Any held = 1; }"""
USER = """syntax = "proto3"; import "buf/validate/validate.proto";
    message User {
      string email = 1 [(buf.validate.field).string.email = true];
      int32 age = 2 [(buf.validate.field).cel = {id: "old", expression: "this < 150"}];
      repeated User friends = 3;
    }"""


class Pin(proto.Message):
    text = proto.Field(proto.STRING, number=1)
    # Newer than our class, and named like the method that unwraps a message.
    pb = proto.Field(proto.INT32, number=2)


def echo(ours, theirs):
    return implemented(
        ours,
        lambda _, word, context: theirs.Word(text=word.text),
        lambda _, count, context: iter([theirs.Word(text="a"), ours.Word(text="b")]),
        lambda _, words, context: theirs.Count(n=len([*words])),
        lambda _, words, context: iter([empty_pb2.Empty()]),
    )


def test_stubs_and_handlers_send_pb2_messages_of_the_right_type(ours, theirs):
    word, words = ours.Word(text="hi"), [theirs.Word(), ours.Word()]
    with blocking_channel(ours, echo(ours, theirs)) as channel:
        stub = ours.blocking(channel)
        assert stub.sayBack(theirs.Word(text="hi")) == word
        assert [each.text for each in stub.repeat(theirs.Count())] == ["a", "b"]
        assert stub.countUp(iter(words)) == ours.Count(n=2)
        with fails(StatusCode.INTERNAL):
            stub.sayBack(theirs.Count())
        with fails(StatusCode.INTERNAL):
            list(stub.chat(iter([])))

    async def run():
        async with asyncio_channel(ours, echo(ours, theirs)) as channel:
            stub = ours.asyncio(channel)
            assert await stub.sayBack(theirs.Word(text="hi")) == word
            assert await stub.countUp(words) == ours.Count(n=2)
            with fails(StatusCode.INTERNAL, "Count"):
                await stub.sayBack(theirs.Count())

    asyncio.run(run())


def test_proto_plus_messages_convert_both_ways_and_fit_an_any(tmp_path):
    plus = generate_text(tmp_path, {"plus.proto": PLUS}).Plus
    theirs = Pin(text="é", pb=3)
    pin = plus.Pin.convertFrom(theirs)
    assert pin.text == "é" and bytes(pin) == Pin.serialize(theirs)
    back = pin.convertTo(Pin)
    assert type(back) is Pin and back == theirs
    held = type(plus.Box().held).pack(theirs)
    assert held.unpack(Pin) == theirs and held.unpack(plus.Pin) == pin
    for wrong in (
        lambda: plus.Box.convertFrom(theirs),
        lambda: plus.Box().convertTo(Pin),
        lambda: plus.Pin.convertFrom(Pin),
        lambda: pin.convertTo(theirs),
        lambda: pin.convertTo(proto.Message),
    ):
        with pytest.raises(TypeError):
            wrong()


def test_protovalidate_checks_a_message_that_has_no_pb2_module(tmp_path):
    # The package has its schema only as a descriptor.
    rules = protovalidate.ViolationPb.desc().file
    files = [each.proto.to_binary() for each in (*rules.dependencies, rules)]
    imports = descriptor_pb2.FileDescriptorSet()
    for data in files:
        imports.file.add().MergeFromString(data)
    write_files(tmp_path, {"rules.binpb": imports.SerializeToString(), "u.proto": USER})
    protoc = sys.executable, "-m", "grpc_tools.protoc", "--include_imports", "-I."
    options = "--descriptor_set_in=rules.binpb", "--descriptor_set_out=user.binpb"
    subprocess.run([*protoc, *options, "u.proto"], cwd=tmp_path, check=True)
    User = generate(tmp_path, tmp_path / "user.binpb").U.User

    PlainUser = GetMessageClass(User.getDescriptor())
    protovalidate.validate(User(email="ann@example.com").convertTo(PlainUser))
    wrong = User(email="ann", friends=[User(email="bo@example.com", age=200)])
    with pytest.raises(protovalidate.ValidationError) as caught:
        protovalidate.validate(wrong.convertTo(PlainUser))
    broken = {each.proto.rule_id for each in caught.value.violations}
    assert broken == {"string.email", "old"}
