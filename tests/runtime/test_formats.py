import copy
import json

import pytest
from google.protobuf import json_format, timestamp_pb2
from google.protobuf.internal import api_implementation

from onnx_builders import Onnx, OnnxMl, OnnxProto3, v1_0
from tests.support.wire import google_class, number, record


def test_json_is_that_of_plain_protobuf(Note):
    note = Note(text="é", data=b"\xff", scores={"b": 1, "a": 2}, thread=[Note(rank=0)])
    plain = google_class(Note).FromString(bytes(note))
    assert json.loads(note.toJson()) == json_format.MessageToDict(plain)
    assert Note.parseJson(json_format.MessageToJson(plain)) == note


def test_well_known_types_have_their_json_forms(package, Note):
    Envelope, Any = package.Three.Envelope, package.google.protobuf.AnyProto.Any
    document = {
        "detail": {"@type": "type.googleapis.com/three.Note", "text": "hi"},
        "at": "1970-01-01T00:00:01.500Z",
        "extra": {"list": [1.5, None, "x"]},
    }
    envelope = Envelope.parseJson(json.dumps(document))
    assert json.loads(envelope.toJson()) == document
    assert envelope.detail == Any.pack(Note(text="hi"))
    assert envelope.detail.is_(Note) and envelope.detail.unpack(Note).text == "hi"
    assert envelope.at.convertTo(timestamp_pb2.Timestamp).ToMilliseconds() == 1500
    with pytest.raises(package.InvalidProtocolBufferException, match="three.Note"):
        envelope.detail.unpack(Envelope)


def test_text_shows_unknown_fields_and_sorts_maps(Note):
    note = Note.parseFrom(bytes(Note(scores={"b": 1, "a": 2})) + number(99, 5))
    assert str(note).index('"a"') < str(note).index('"b"') < str(note).index("99: 5")
    assert Note.parseText(note.toText()) == Note(scores={"a": 2, "b": 1})


@pytest.mark.parametrize("text", ["{", '{"nope": 1}', '{"rank": "x"}', "[]", b"\xff"])
def test_bad_json_or_text_is_an_invalid_protocol_buffer(package, Note, text):
    for parse in (Note.parseJson, Note.parseText):
        with pytest.raises(package.InvalidProtocolBufferException):
            parse(text)


def test_text_saved_with_a_bom_and_crlf_reads_the_same(Note):
    assert Note.parseJson('\ufeff{\r\n"text": "é"}\r\n'.encode()) == Note(text="é")
    assert Note.parseText('\ufefftext: "é"\r\n'.encode()) == Note(text="é")


def test_repr_stays_short_however_large_the_message(Box):
    leaf = Box(data=bytes(10**7), label="x" * 10**5, sizes=range(10**4))
    box = Box(inner=leaf, boxes=[leaf] * 1000, notes={str(n): "" for n in range(999)})
    assert len(repr(box)) < 600 and len(repr(box.toBuilder())) < 600
    assert repr(Box(label="a", tags=["b"])) == "Box(label='a', tags=['b'])"


def test_messages_match_patterns_and_copy_as_themselves():
    node = OnnxMl.NodeProto(op_type="Add", input=["a", "b"])
    match node:
        case OnnxMl.NodeProto(op_type="Add", input=[_, second]):
            assert second == "b"
        case _:
            pytest.fail("no match")
    assert copy.copy(node) is node == copy.deepcopy(node)
    builder = node.toBuilder()
    copy.copy(builder).clear()
    assert builder.build() == node
    with pytest.raises(TypeError):
        hash(builder)


def test_conversion_keeps_fields_that_the_target_lacks():
    node = OnnxMl.NodeProto(op_type="Add", overload="fast")
    old = v1_0.Onnx.NodeProto.convertFrom(node)
    assert old.getUnknownFields().getField(8).getLengthDelimitedList() == [b"fast"]
    assert old.convertTo(OnnxProto3.NodeProto).overload == "fast"
    assert Onnx.NodeProto.convertFrom(node.convertTo(google_class(type(old)))).overload
    assert node != node.convertTo(Onnx.NodeProto)


def test_conversion_refuses_another_type():
    for convert in (
        lambda: OnnxMl.GraphProto.convertFrom(OnnxMl.NodeProto()),
        lambda: OnnxMl.GraphProto.convertFrom(b""),
        lambda: OnnxMl.NodeProto().convertTo(timestamp_pb2.Timestamp),
        lambda: OnnxMl.NodeProto().convertTo(dict),
    ):
        with pytest.raises(TypeError):
            convert()


def test_a_json_name_may_be_the_name_of_another_field(package):
    Crossed = package.Three.Crossed
    message = Crossed(name="1", id="2", key="3", label="4")
    as_declared = {"id": "1", "uid": "2", "code": "3", "key": "4"}
    assert json.loads(message.toJson()) == as_declared
    assert Crossed.parseJson(json.dumps(as_declared)) == message


def test_fields_that_share_a_json_name_both_survive_json(package):
    message = package.Two.Awkward(a=1, a_=2)
    assert json.loads(message.toJson()) == {"a": 1, "a_": 2}
    assert message.parseJson(message.toJson()) == message


def test_a_field_may_be_named_like_a_method_that_protobuf_s_converters_call(package):
    Awkward, Any = package.Two.Unprintable, package.google.protobuf.AnyProto.Any
    message = Awkward(HasField="x", ListFields=Awkward(DESCRIPTOR=[1]))
    text = 'HasField: "x"\nListFields {\n  DESCRIPTOR: 1\n}\n'
    assert str(message) == text and Awkward.parseText(text) == message
    document = {"HasField": "x", "ListFields": {"DESCRIPTOR": [1]}}
    assert message.toDict() == document and Awkward.parseDict(document) == message
    held = package.Three.Envelope(detail=Any.pack(message))
    assert "DESCRIPTOR: 1" in held.toText() and held.parseText(held.toText()) == held
    assert held.toDict()["detail"].items() > document.items()
    if api_implementation.Type() == "upb":
        assert held.parseJson(held.toJson()) == held


def test_a_map_key_that_is_not_utf8_is_printed_beside_one_that_is(Box):
    entries = (record(17, record(1, key) + record(2, b"v")) for key in (b"\xff", b"a"))
    box = Box.parseFrom(b"".join(entries))
    assert box.toDict() == {"notes": {"a": "v", "\ufffd": "v"}}
    assert Box.parseText(box.toText()).notes == {"a": "v", "\ufffd": "v"}


def test_an_any_with_corrupt_bytes_prints_as_its_two_fields(package):
    Envelope, Any = package.Three.Envelope, package.google.protobuf.AnyProto.Any
    envelope = Envelope(detail=Any(type_url="x/three.Note", value=b"\xff"))
    assert 'type_url: "x/three.Note"' in str(envelope)
    assert Envelope.parseText(envelope.toText()) == envelope


def test_an_unknown_field_set_knows_whether_it_is_empty(Note):
    assert Note(text="known").getUnknownFields().isEmpty()
    assert not Note.parseFrom(number(99, 0)).getUnknownFields().isEmpty()
