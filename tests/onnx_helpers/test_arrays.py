import math

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from onnx_builders import OnnxMl, helpers, v1_0
from tests.onnx_helpers import models

Tensor = OnnxMl.TensorProto
NUMERIC = sorted(set(onnx.TensorProto.DataType.keys()) - {"UNDEFINED", "STRING"})
SHAPES = [(), (0,), (2, 0), (1,), (2,), (3,), (5,), (2, 3), (7, 9, 5)]


def sample(type_name, shape):
    """Random bit patterns, so NaNs and the extremes are among them."""
    dtype = helper.tensor_dtype_to_np_dtype(onnx.TensorProto.DataType.Value(type_name))
    narrow = {"BOOL": 1, "INT2": 2, "INT4": 4, "FLOAT4": 4, "FLOAT6": 6}
    bits = narrow.get(type_name.removeprefix("U").partition("E")[0], 8)
    size = math.prod(shape) * dtype.itemsize
    codes = np.random.default_rng(0).integers(2**bits, size=size, dtype=np.uint8)
    return codes.view(dtype).reshape(shape)


def assert_same(left, right):
    assert (left.dtype, left.shape) == (right.dtype, right.shape)
    assert left.tobytes() == right.tobytes()


@pytest.mark.parametrize("type_name", NUMERIC)
def test_raw_data_agrees_with_onnx_both_ways(type_name):
    for shape in SHAPES:
        for array in sample(type_name, shape), sample(type_name, shape).T:
            expected = numpy_helper.from_array(array, "x")
            assert bytes(helpers.from_array(array, "x")) == expected.SerializeToString()
            result = helpers.to_array(Tensor.convertFrom(expected))
            assert_same(result, numpy_helper.to_array(expected))
            assert not result.flags.writeable


@pytest.mark.parametrize("type_name", NUMERIC)
def test_typed_fields_are_read_as_onnx_reads_them(type_name):
    number = onnx.TensorProto.DataType.Value(type_name)
    for shape in SHAPES:
        array = sample(type_name, shape)
        with np.errstate(all="ignore"):
            tensor = helper.make_tensor("x", number, shape, array.ravel())
        assert not tensor.raw_data
        result = helpers.to_array(Tensor.convertFrom(tensor))
        assert_same(result, numpy_helper.to_array(tensor))


@pytest.mark.parametrize(
    "array",
    [
        np.array([["a", "é"], ["", "日本"]]).T,
        np.array(["a", b"b"], object),
        np.array("one"),
        np.array([], object),
    ],
)
def test_strings_agree_with_onnx(array):
    expected = numpy_helper.from_array(array)
    tensor = helpers.from_array(array)
    assert tensor.convertTo(onnx.TensorProto) == expected
    assert helpers.to_array(tensor).dtype == object
    assert helpers.to_array(tensor).tolist() == numpy_helper.to_array(expected).tolist()


@pytest.mark.parametrize(
    "array", [np.arange(6, dtype=">i4"), np.arange(9.0)[::-2], np.float32(2.5)]
)
def test_any_layout_of_an_array_gives_its_values(array):
    tensor = helpers.from_array(array).convertTo(onnx.TensorProto)
    assert numpy_helper.to_array(tensor).tolist() == array.tolist()


def test_every_flavour_converts_arrays(flavour):
    tensor = helpers.from_array(np.eye(2), "x", cls=flavour.TensorProto)
    assert type(tensor) is flavour.TensorProto
    assert tensor.convertTo(onnx.TensorProto) == numpy_helper.from_array(np.eye(2), "x")
    assert helpers.to_array(tensor.toBuilder()).tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("mapped", [False, True])
def test_a_loaded_weight_goes_to_an_array_and_back_without_a_copy(path, mapped):
    onnx.save(models.adder(), path)
    tensor = helpers.load(path, mapped=mapped).graph.initializer[0]
    array = helpers.to_array(tensor)
    assert np.shares_memory(array, np.asarray(tensor.getRawDataView()))
    with pytest.raises(ValueError):
        array.flags.writeable = True
    square = array.reshape(128, -1)
    assert np.shares_memory(array, helpers.to_array(helpers.from_array(square)))
    for part in square.T, square[1:], array[::-1]:
        assert_same(helpers.to_array(helpers.from_array(part)), part)


def test_a_tensor_does_not_change_with_its_array():
    memory = bytearray(models.LARGE * 4)
    tensors = [
        helpers.from_array(np.frombuffer(source, np.float32))
        for source in (memory, memoryview(memory).toreadonly())
    ]
    memory[0] = 1
    assert not any(helpers.to_array(tensor).any() for tensor in tensors)


@pytest.mark.parametrize(
    "fields, cause",
    [
        ({}, "undefined"),
        ({"data_type": 999}, "unknown"),
        ({"data_type": 1, "dims": [2], "raw_data": bytes(7)}, "8 bytes in raw_data"),
        ({"data_type": 22, "dims": [2**40], "raw_data": b"x"}, "bytes in raw_data"),
        ({"data_type": 1, "dims": [2], "float_data": [1]}, "2 items in float_data"),
        ({"data_type": 8, "dims": [2]}, "2 items in string_data"),
        ({"data_type": 8, "string_data": [b"\xff"]}, "utf-8"),
        ({"data_type": 1, "dims": [-1, -1], "raw_data": bytes(4)}, "negative"),
        ({"data_type": 1, "data_location": 1}, "external_data=True"),
        ({"data_type": 1, "segment": Tensor.Segment()}, "segment"),
    ],
)
def test_a_tensor_that_gives_no_array_is_named_with_the_cause(fields, cause):
    with pytest.raises(ValueError, match=f"tensor 'x'.*{cause}"):
        helpers.to_array(Tensor(name="x", **fields))


@pytest.mark.parametrize(
    "array", [[1, 2], np.array([None]), np.zeros(1, "M8[s]"), np.zeros(1, "i1,i1")]
)
def test_what_onnx_cannot_hold_is_refused(array):
    with pytest.raises(TypeError, match="array"):
        helpers.from_array(array)


def test_an_old_release_refuses_a_later_data_type():
    with pytest.raises(ValueError, match="release without a data type for bfloat16"):
        helpers.from_array(sample("BFLOAT16", (1,)), cls=v1_0.Onnx.TensorProto)


def test_a_name_of_none_is_left_out():
    theirs = numpy_helper.from_array(np.ones(2), None)
    assert bytes(helpers.from_array(np.ones(2), None)) == theirs.SerializeToString()


def test_a_masked_array_is_taken_only_if_nothing_is_masked():
    whole, holed = (np.ma.array([1.0, 2.0], mask=[0, last]) for last in (0, 1))
    theirs = numpy_helper.from_array(whole)
    assert bytes(helpers.from_array(whole)) == theirs.SerializeToString()
    for make in (
        lambda: helpers.from_array(holed),
        lambda: helpers.make_tensor("w", 11, [2], holed),
        lambda: helpers.make_tensor("w", 11, [2], holed, raw=True),
    ):
        with pytest.raises(ValueError, match="masked elements"):
            make()
