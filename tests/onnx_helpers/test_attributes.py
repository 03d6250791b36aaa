import numpy as np
import onnx
import pytest
from google.protobuf.message import Message
from onnx import helper

from onnx_builders import OnnxMl, OnnxProto3, helpers, v1_0

Type = OnnxMl.AttributeProto.AttributeType
MESSAGES = [
    onnx.TensorProto(name="t"),
    onnx.GraphProto(name="g"),
    onnx.SparseTensorProto(dims=[1]),
    onnx.TypeProto(denotation="d"),
]
PLAIN = [-3, True, np.int8(4), 0.1, np.float32(2), "é", b"\xff", [1, True], (1, 2.5)]
LISTS = [["a", b"b"], range(3), np.arange(3), np.ones(2, np.float32)]


def converted(value):
    if isinstance(value, list):
        return [converted(item) for item in value]
    if isinstance(value, Message):
        return getattr(OnnxMl, type(value).__name__).convertFrom(value)
    return value


@pytest.mark.parametrize(
    "value", [0, 0.0, "", *PLAIN, *LISTS, *MESSAGES, *([m, m] for m in MESSAGES)]
)
def test_an_attribute_is_made_and_read_as_onnx_does(value):
    expected = helper.make_attribute("k", value, "why")
    attribute = helpers.make_attribute("k", converted(value), "why")
    assert bytes(attribute) == expected.SerializeToString()
    result = helpers.get_attribute_value(attribute)
    wanted = converted(helper.get_attribute_value(expected))
    assert (type(result), result) == (type(wanted), wanted)


@pytest.mark.parametrize(
    "value, kind",
    [([], Type.INTS), ([], Type.GRAPHS), ([1, 2], Type.FLOATS), (1, Type.INT)],
)
def test_attr_type_settles_the_type(value, kind):
    expected = helper.make_attribute("k", value, attr_type=int(kind))
    attribute = helpers.make_attribute(
        "k", iter(value) if value == [] else value, None, kind
    )
    assert bytes(attribute) == expected.SerializeToString()


def test_every_flavour_has_attributes(flavour):
    for value in PLAIN:
        expected = helper.make_attribute("k", value)
        attribute = helpers.make_attribute("k", value, cls=flavour.AttributeProto)
        assert attribute == flavour.AttributeProto.convertFrom(expected)
        result = helpers.get_attribute_value(attribute.toBuilder())
        assert result == helper.get_attribute_value(expected)


@pytest.mark.parametrize(
    "value, kind, error",
    [
        ([], None, ValueError),
        (1, 99, ValueError),
        (None, None, TypeError),
        ([1, "a"], None, TypeError),
        ([[1]], None, TypeError),
        (OnnxMl.NodeProto(), None, TypeError),
        (1, Type.FLOAT, TypeError),
        (1, Type.INTS, TypeError),
        ([1.5], Type.INTS, TypeError),
    ],
)
def test_a_value_that_fits_no_type_is_refused(value, kind, error):
    with pytest.raises(error, match="attribute 'k'"):
        helpers.make_attribute("k", value, attr_type=kind)


def test_a_message_of_another_flavour_is_told_how_to_convert():
    with pytest.raises(TypeError, match="convertFrom"):
        helpers.make_attribute("k", OnnxProto3.GraphProto())


def test_an_attribute_without_a_type_has_no_value():
    assert helpers.get_attribute_value(OnnxMl.AttributeProto(name="k")) is None


def test_a_reference_to_a_function_attribute_has_no_value():
    attribute = OnnxMl.AttributeProto(name="k", ref_attr_name="alpha", type=Type.INT)
    with pytest.raises(ValueError, match="'alpha'"):
        helpers.get_attribute_value(attribute)


@pytest.mark.parametrize("module", [v1_0.Onnx, v1_0.OnnxMlProto3])
def test_an_old_release_refuses_a_later_attribute_type(module):
    cls = module.AttributeProto
    with pytest.raises(ValueError, match="release without"):
        helpers.make_attribute("k", module.TypeProto(), cls=cls)
    later = cls.convertFrom(helper.make_attribute("k", onnx.TypeProto()))
    with pytest.raises(ValueError, match="release without"):
        helpers.get_attribute_value(later)
