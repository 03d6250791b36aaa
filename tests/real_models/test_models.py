import functools

import onnx
import pytest

from onnx_builders import Onnx, OnnxMl, OnnxMlProto3, v1_0
from tests.support.rebuild import java_stem


@pytest.fixture(scope="module")
def official(model_bytes):
    return onnx.ModelProto.FromString(model_bytes)


@functools.cache
def fields_of(descriptor):
    """Each field, with the names of its getter and of its test for presence."""
    stems = ((field, java_stem(field)) for field in descriptor.fields)
    return [
        (
            (field, f"get{stem}List", None)
            if field.is_repeated
            else (field, f"get{stem}", f"has{stem}")
        )
        for field, stem in stems
    ]


def assert_reads_alike(ours, theirs):
    for field, getter, has in fields_of(theirs.DESCRIPTOR):
        value, expected = getattr(ours, field.name), getattr(theirs, field.name)
        assert getattr(ours, getter)() == value, field.full_name
        if has:
            present = theirs.HasField(field.name)
            assert getattr(ours, has)() == present, field.full_name
        if not field.message_type:
            expected = list(expected) if field.is_repeated else expected
            assert value == expected, field.full_name
        elif field.is_repeated:
            for pair in zip(value, expected, strict=True):
                assert_reads_alike(*pair)
        elif present:
            assert_reads_alike(value, expected)


def through_builders(message):
    """The message, after it and each one inside has been a builder."""
    builder = message.toBuilder()
    for field, value in message.getAllFields().items():
        if field.message_type and field.is_repeated:
            for index, child in enumerate(value):
                builder.setRepeatedField(field, index, through_builders(child))
        elif field.message_type:
            builder.setField(field, through_builders(value))
    return builder.build()


def test_every_field_reads_as_onnx_reads_it(model_bytes, official):
    assert_reads_alike(OnnxMl.ModelProto.parseFrom(model_bytes), official)


@pytest.mark.parametrize("module", [Onnx, OnnxMl], ids=["plain", "ml"])
def test_the_bytes_are_those_that_onnx_writes(module, model_bytes, official):
    written = module.ModelProto.parseFrom(model_bytes).toByteArray()
    # Named, so that pytest does not try to show two models side by side.
    is_same = written == official.SerializeToString()
    assert is_same


def test_the_bytes_stay_so_when_every_level_is_rebuilt(model_bytes, official):
    written = through_builders(OnnxMl.ModelProto.parseFrom(model_bytes)).toByteArray()
    is_same = written == official.SerializeToString()
    assert is_same


def test_the_proto3_flavour_reads_the_same_nodes(model_bytes, official):
    nodes = OnnxMlProto3.ModelProto.parseFrom(model_bytes).graph.node
    assert [(n.op_type, n.input, n.output) for n in nodes] == [
        (n.op_type, list(n.input), list(n.output)) for n in official.graph.node
    ]


def test_an_edit_through_the_first_release_loses_no_field(model_bytes):
    builder = through_builders(v1_0.Onnx.ModelProto.parseFrom(model_bytes)).toBuilder()
    builder.setProducerName("edited").getGraphBuilder().getNodeBuilder(0).setName("0")
    expected = onnx.ModelProto.FromString(model_bytes)
    expected.producer_name, expected.graph.node[0].name = "edited", "0"
    edited = onnx.ModelProto.FromString(builder.build().toByteArray())
    is_same = edited.SerializeToString() == expected.SerializeToString()
    assert is_same
