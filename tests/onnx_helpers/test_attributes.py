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
        helpers.make_attribute("k", OnnxProto3.GraphProto(), cls=OnnxMl.AttributeProto)


@pytest.mark.parametrize(
    "old, new, expected",
    [
        (0.5, 1, 1.0),
        (0.5, np.int64(1), 1.0),
        ([0.5], range(2), [0.0, 1.0]),
        (1, 0.5, 0.5),
        (0.5, [1], [1]),
        ([0.5], ["a"], ["a"]),
    ],
)
def test_whole_numbers_keep_a_float_attribute_a_float(old, new, expected):
    node = helpers.with_attribute(helpers.make_node("A", [], [], k=old), "k", new)
    assert bytes(node) == helper.make_node("A", [], [], k=expected).SerializeToString()


def test_an_empty_list_keeps_the_attribute_s_type():
    node = helpers.with_attribute(helpers.make_node("A", [], [], k=[1]), "k", [])
    assert node.attribute == [OnnxMl.AttributeProto(name="k", type=Type.INTS)]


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


@pytest.mark.parametrize(
    "value",
    [-1, 0.1, "é", [1], (1, 2), [1, 2.5], [True], ["a"], MESSAGES[0], MESSAGES[1]],
)
def test_an_attribute_without_a_doc_string_has_the_bytes_of_onnx(value):
    expected = helper.make_attribute("k", value).SerializeToString()
    assert bytes(helpers.make_attribute("k", converted(value))) == expected


def node_with(name="n", **attributes):
    return OnnxMl.NodeProto.convertFrom(
        helper.make_node("Op", [], ["y"], name, **attributes)
    )


@pytest.mark.parametrize("value", [0, 0.5, "é", b"\xff", *MESSAGES])
def test_an_attribute_is_read_as_the_kind_that_is_asked_for(value):
    node, wanted = node_with(one=value, two=[value, value]), converted(value)
    kind = type(wanted)
    one = helpers.get_attribute(node, "one", kind, None)
    two = helpers.get_attribute(node.toBuilder(), "two", list[kind])
    assert (type(one), one, type(two), two) == (kind, wanted, list, [wanted] * 2)
    for name, other in ("one", list[kind]), ("two", kind):
        with pytest.raises(TypeError, match=f"Op node 'n', attribute '{name}'"):
            helpers.get_attribute(node, name, other, None)


def test_every_flavour_s_attributes_are_read(flavour):
    node = flavour.NodeProto.convertFrom(node_with(axis=0, value=MESSAGES[0]))
    assert helpers.get_attribute(node, "axis", int) == 0
    assert helpers.get_attribute(node, "value", flavour.TensorProto).name == "t"


def test_a_missing_attribute_gives_the_default_or_names_the_node():
    assert helpers.get_attribute(node_with(), "k", int, None) is None
    with pytest.raises(KeyError, match="Op node 'n' has no attribute 'k'; it has axis"):
        helpers.get_attribute(node_with(axis=1), "k", int)
    with pytest.raises(KeyError, match="the Op node that gives 'y'"):
        helpers.get_attribute(node_with(""), "k", int)


@pytest.mark.parametrize(
    "kind",
    [bool, list, tuple[int], "int", 1, OnnxMl.NodeProto, OnnxProto3.TensorProto],
)
def test_a_kind_that_no_attribute_has_is_refused(kind):
    with pytest.raises(TypeError, match="'n', attribute 'k': kind must be"):
        helpers.get_attribute(node_with(), "k", kind, None)


def test_an_attribute_that_cannot_be_read_names_its_node():
    with pytest.raises(TypeError, match="holds int, not float"):
        helpers.get_attribute(node_with(k=1), "k", float)
    with pytest.raises(ValueError, match="'n', attribute 'k'.*utf-8"):
        helpers.get_attribute(node_with(k=b"\xff"), "k", str)
    referring = OnnxMl.AttributeProto(name="k", ref_attr_name="alpha", type=Type.INT)
    with pytest.raises(ValueError, match="'n', attribute 'k'.*'alpha'"):
        helpers.get_attribute(
            OnnxMl.NodeProto(name="n", attribute=[referring]), "k", int
        )


@pytest.mark.parametrize(
    "value, kind",
    [(0, int), (0.5, float), ("a", str), ([2, 3], list[int]), (["a"], list[str])],
)
def test_an_attribute_without_a_type_goes_by_its_field(flavour, value, kind):
    theirs = helper.make_node("F", [], [], k=value)
    theirs.attribute[0].ClearField("type")
    node = flavour.NodeProto.convertFrom(theirs)
    assert helpers.get_attribute(node, "k", kind) == value
    with pytest.raises(TypeError, match="not TensorProto"):
        helpers.get_attribute(node, "k", flavour.TensorProto)


def test_an_attribute_without_a_type_or_a_field_is_an_empty_list():
    node = OnnxMl.NodeProto(attribute=[OnnxMl.AttributeProto(name="k")])
    assert helpers.get_attribute(node, "k", list[int]) == []
    with pytest.raises(TypeError, match="holds no value, not int"):
        helpers.get_attribute(node, "k", int)


def test_an_attribute_is_set_in_place_added_or_removed(flavour):
    def made(**attributes):
        return flavour.NodeProto.convertFrom(
            helper.make_node("F", [], [], **attributes)
        )

    node = made(a=1, b=2, c=3)
    assert helpers.with_attribute(node, "b", ["x"]) == made(a=1, b=["x"], c=3)
    assert helpers.with_attribute(node, "d", 0.5) == made(a=1, b=2, c=3, d=0.5)
    assert helpers.with_attribute(node, "a", None) == made(b=2, c=3)
    assert helpers.with_attribute(node, "d", None) is node
    twice = node.replace(attribute=[*node.attribute, node.attribute[0]])
    assert helpers.with_attribute(twice, "a", 0) == made(a=0, b=2, c=3)


def test_with_attribute_takes_and_refuses_what_make_attribute_does():
    node = OnnxMl.NodeProto()
    (empty,) = helpers.with_attribute(node, "k", [], attr_type=Type.INTS).attribute
    assert empty.convertTo(onnx.AttributeProto) == helper.make_attribute(
        "k", [], attr_type=onnx.AttributeProto.INTS
    )
    with pytest.raises(ValueError, match="attr_type"):
        helpers.with_attribute(node, "k", [])
    with pytest.raises(TypeError, match="name is a str"):
        helpers.with_attribute(node, 1, None)
    with pytest.raises(TypeError, match=r"build\(\)"):
        helpers.with_attribute(node.toBuilder(), "k", 1)
