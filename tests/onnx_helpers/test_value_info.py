import numpy as np
import pytest
from onnx import helper

from onnx_builders import OnnxMl, helpers, v1_0

FLOAT = OnnxMl.TensorProto.DataType.FLOAT


@pytest.mark.parametrize("shape", [None, [], [0], (3, "batch", None, "")])
def test_value_info_is_that_of_onnx_in_every_flavour(flavour, shape):
    cls = flavour.ValueInfoProto
    made = helpers.make_tensor_value_info("x", FLOAT, shape, "why", cls=cls)
    assert made == cls.convertFrom(helper.make_tensor_value_info("x", 1, shape, "why"))


def test_dimensions_take_denotations_and_numpy_sizes():
    made = helpers.make_tensor_value_info("x", 7, np.array([2, 3]), "", ["A", "B"])
    expected = helper.make_tensor_value_info("x", 7, [2, 3], "", ["A", "B"])
    assert bytes(made) == expected.SerializeToString()


@pytest.mark.parametrize(
    "arguments, error, cause",
    [
        ((FLOAT, "NC"), TypeError, "each dimension"),
        ((FLOAT, [1.5]), TypeError, "dim_value"),
        ((np.float32, [1]), TypeError, "elem_type"),
        ((FLOAT, [1], "", ["A", "B"]), ValueError, "differ in length"),
    ],
)
def test_a_wrong_argument_is_named(arguments, error, cause):
    with pytest.raises(error, match=cause):
        helpers.make_tensor_value_info("x", *arguments)


def test_an_old_release_refuses_denotations():
    cls = v1_0.Onnx.ValueInfoProto
    with pytest.raises(ValueError, match="release without denotations"):
        helpers.make_tensor_value_info("x", FLOAT, [1], "", ["A"], cls=cls)


@pytest.mark.parametrize("shape", [None, (), (0,), (3, "batch", None)])
def test_a_shape_is_read_as_onnx_made_it(flavour, shape):
    info = flavour.ValueInfoProto.convertFrom(
        helper.make_tensor_value_info("x", 1, shape)
    )
    assert helpers.shape_of(info) == helpers.shape_of(info.toBuilder()) == shape


def test_only_a_tensor_has_a_shape():
    def shape_of(info):
        return helpers.shape_of(OnnxMl.ValueInfoProto.convertFrom(info))

    assert shape_of(helper.make_sparse_tensor_value_info("x", 1, [2])) == (2,)
    assert shape_of(helper.make_tensor_sequence_value_info("x", 1, [2])) is None
    assert shape_of(helper.make_empty_tensor_value_info("x")) is None
    shape = helpers.shape_of(helpers.from_array(np.ones((2, 3))))
    assert (type(shape), shape) == (tuple, (2, 3))
    with pytest.raises(TypeError, match="ValueInfoProto or onnx.TensorProto"):
        helpers.shape_of(OnnxMl.NodeProto())


def test_every_dtype_is_that_of_onnx():
    for number in helper.get_all_tensor_dtypes():
        sparse = helper.make_sparse_tensor_value_info("x", number, None)
        for value in (
            OnnxMl.TensorProto(data_type=number),
            helpers.make_tensor_value_info("x", number, None).toBuilder(),
            OnnxMl.ValueInfoProto.convertFrom(sparse),
        ):
            assert helpers.dtype_of(value) == helper.tensor_dtype_to_np_dtype(number)


def test_only_a_tensor_of_a_known_type_has_a_dtype(flavour):
    info = helpers.make_tensor_value_info("x", 7, None, cls=flavour.ValueInfoProto)
    assert helpers.dtype_of(info) == np.int64
    sequence = helper.make_tensor_sequence_value_info("x", 1, None)
    for value in (
        flavour.ValueInfoProto.convertFrom(sequence),
        flavour.ValueInfoProto(),
        flavour.TensorProto(),
        OnnxMl.TensorProto(data_type=999),
    ):
        assert helpers.dtype_of(value) is None
    with pytest.raises(TypeError, match="ValueInfoProto or onnx.TensorProto"):
        helpers.dtype_of(flavour.NodeProto())
