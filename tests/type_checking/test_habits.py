"""What a habit from `onnx`, and so from `google.protobuf`, is told."""

import inspect
import pydoc
import re

import jedi
import onnx
import pytest
from google.protobuf.message import Message as GoogleMessage

from onnx_builders import OnnxMl as Onnx
from tests.support.bindings import generate, write_files

METHODS = [name for name in vars(GoogleMessage) if name[0].isupper()]
NODE = Onnx.NodeProto(name="a", input=["x"])


def complaint(code, **names):
    with pytest.raises(AttributeError) as caught:
        exec(code, {"Onnx": Onnx, "onnx": onnx, "node": NODE, **names})
    return str(caught.value)


@pytest.mark.parametrize(
    ("habit", "advice"),
    [
        ("node.name = 'b'", "replace(name=...) or toBuilder().setName(...).build()"),
        ("del node.name", "replace(name=None) or toBuilder().clearName().build()"),
        ("node.toBuilder().op_type = 'b'", "use setOpType(...)"),
        ("node.toBuilder().input = []", "use clearInput().addAllInput(...)"),
        ("node.input.append('y')", "Builder"),
        ("node.SerializeToString()", "toByteArray()"),
        ("node.HasField('name')", "hasName()"),
        ("Onnx.TypeProto().WhichOneof('value')", "the oneof's property, as .value"),
        ("Onnx.TypeProto().value = 1", "with toBuilder().<the set method of a field"),
        ("del Onnx.TypeProto().value", "with toBuilder().clearValue().build()"),
        ("node.toBuilder().CopyFrom(node)", "clear().mergeFrom(other)"),
        ("Onnx.ModelProto.FromString(b'')", "parseFrom(data)"),
        ("Onnx.TensorProto.FLOAT", "use TensorProto.DataType.FLOAT"),
        ("Onnx.TensorProto().EXTERNAL", "use TensorProto.DataLocation.EXTERNAL"),
        ("Onnx.AttributeProto.INTS", "use AttributeProto.AttributeType.INTS"),
        ("Onnx.TensorProto.DataType.Name(1)", "forNumber(number).name"),
        ("Onnx.TensorProto.DataType.Value('FLOAT')", "valueOf(name)"),
    ],
)
def test_a_habit_is_told_what_to_write(habit, advice):
    assert advice in complaint(habit)


@pytest.mark.parametrize("target", [NODE, NODE.toBuilder()], ids=["message", "builder"])
def test_every_method_of_a_google_message_is_answered(target):
    assert len(METHODS) > 15
    for name in METHODS:
        assert f"has no {name}: use " in complaint(f"it.{name}", it=target)


def test_every_field_is_answered_with_methods_that_exist():
    for descriptor in onnx.ModelProto.DESCRIPTOR.file.message_types_by_name.values():
        builder = getattr(Onnx, descriptor.name).newBuilder()
        for field in descriptor.fields:
            text = complaint(f"it.{field.name} = 1", it=builder)
            names = re.findall(r"(\w+)\(", text)
            assert len(names) == (2 if field.is_repeated else 1)
            for name in names:
                assert f"`{field.name}`" in getattr(builder, name).__doc__


def test_nothing_offers_a_habit(quick_jedi):
    habits = {*METHODS, "FLOAT"}
    tensor = Onnx.TensorProto()
    for target in tensor, tensor.toBuilder(), Onnx.TensorProto:
        notebook = jedi.Interpreter("it.", [{"it": target}])
        offered = {each.name for each in notebook.complete()}
        assert "getDims" in offered and not habits & offered
        assert not habits & {name for name, _ in inspect.getmembers(target)}
    assert "SerializeToString" not in pydoc.render_doc(Onnx.TensorProto)


def test_correct_code_passes_through_no_hook():
    for cls in Onnx.TensorProto, Onnx.TensorProto.Builder:
        assert type(cls) is type and type(cls.name) is property
        assert not hasattr(cls, "__getattr__")
        assert cls.__setattr__ is object.__setattr__


def test_the_names_of_a_schema_come_first(tmp_path):
    schema = """syntax = "proto3";
    message M {
      enum E { Name = 0; label = 1; }
      int32 CopyFrom = 1;
      int32 replace = 2;
      map<string, int32> stock = 3;
    }"""
    folder = write_files(tmp_path / "schemas", {"odd.proto": schema})
    M = generate(tmp_path, folder).Odd.M
    assert M(CopyFrom=3).CopyFrom == 3 and M.E.Name == 0
    assert "use M.E.label" in complaint("M.label", M=M)
    assert "clearStock().putAllStock(...)" in complaint("M().stock = {}", M=M)
    ours = re.search(r"(\w+)\(replace=", complaint("M().replace = 1", M=M))[1]
    assert getattr(M(), ours)(replace=1).replace == 1
