"""Each maker gets the same arguments as its namesake in `onnx.helper`."""

import types

import numpy as np
import onnx
import pytest
from onnx import helper

from onnx_builders import OnnxMl, OnnxProto3, helpers, v1_0
from tests.onnx_helpers import models

T = onnx.TensorProto
NUMERIC = sorted(set(T.DataType.values()) - {T.UNDEFINED, T.STRING})


def assert_same(make):
    assert bytes(make(helpers)) == make(helper).SerializeToString()


def parts(h):
    node = h.make_node("Neg", ["x"], ["y"])
    info = h.make_tensor_value_info("x", T.FLOAT, [2])
    tensor = h.make_tensor("w", T.FLOAT, [2], [1, 2])
    graph = h.make_graph([node], "g", [info], [info], [tensor])
    opset = h.make_opsetid("", 21)
    function = h.make_function("d", "F", ["x"], ["y"], [node], [opset])
    return types.SimpleNamespace(**locals())


@pytest.mark.parametrize("text", [None, "", "é"])
def test_a_node_has_the_bytes_of_onnx(text):
    assert_same(lambda h: h.make_node("Op", ("a", ""), [], text, text, text, text))


def test_keywords_become_attributes_in_onnx_s_order():
    plain = {"z": 1, "A": 0.5, "s": "é", "no": None, "on": True, "pads": np.arange(2)}
    assert_same(
        lambda h: h.make_node(
            "Op", [], ["y"], **plain, body=parts(h).graph, value=parts(h).tensor
        )
    )


@pytest.mark.parametrize("text", [None, "", "é"])
def test_a_graph_a_function_and_a_model_have_the_bytes_of_onnx(text):
    def graph(h):
        p = parts(h)
        sparse = onnx.SparseTensorProto(dims=[2])
        if h is helpers:
            sparse = OnnxMl.SparseTensorProto.convertFrom(sparse)
        rest = [p.tensor], text, [p.info], [sparse]
        return h.make_graph(iter([p.node]), text or "", [], [p.info], *rest)

    def function(h):
        p, default = parts(h), h.make_attribute("k", 1)
        rest = ["a"], [default], text, text, [p.info]
        return h.make_function("", "F", ["x"], ["y"], [p.node], [p.opset], *rest)

    def model(h):
        p = parts(h)
        names = "producer_name", "producer_version", "domain", "doc_string"
        fields = dict.fromkeys(names if text is not None else (), text)
        fields |= {"ir_version": 10, "model_version": 0, "functions": [p.function]}
        return h.make_model(p.graph, opset_imports=[p.opset], **fields)

    for make in graph, function, model:
        assert_same(make)


@pytest.mark.parametrize("keywords", [{}, {"opset_imports": []}, {"ir_version": 7}])
def test_a_model_has_onnx_s_default_versions(keywords):
    assert_same(lambda h: h.make_model(parts(h).graph, **keywords))


def test_the_makers_of_types_have_the_bytes_of_onnx():
    def types_of(h):
        for shape, names in (None, None), ([], None), ([2, "n", None], ["A", "B", ""]):
            yield (tensor := h.make_tensor_type_proto(T.FLOAT, shape, names))
            yield h.make_sparse_tensor_type_proto(T.INT8, shape, names)
            yield h.make_optional_type_proto(h.make_sequence_type_proto(tensor))
            yield h.make_value_info("y", h.make_map_type_proto(T.INT64, tensor))
            yield h.make_value_info("", tensor, "é")

    theirs = [each.SerializeToString() for each in types_of(helper)]
    assert list(map(bytes, types_of(helpers))) == theirs


def test_each_maker_follows_the_flavour_of_its_parts():
    P3 = OnnxProto3
    kind, tensor, graph = P3.TypeProto(), P3.TensorProto(), P3.GraphProto()
    for made, cls in (
        (helpers.make_attribute("k", tensor), P3.AttributeProto),
        (helpers.make_node("If", [], [], a=1, b=[2], c=graph), P3.NodeProto),
        (helpers.make_graph([], "g", (), [P3.ValueInfoProto()]), P3.GraphProto),
        (
            helpers.make_function("", "F", [], [], [P3.NodeProto()], []),
            P3.FunctionProto,
        ),
        (helpers.make_model(graph), P3.ModelProto),
        (helpers.make_value_info("x", kind), P3.ValueInfoProto),
        (helpers.make_sequence_type_proto(kind), P3.TypeProto),
        (helpers.make_optional_type_proto(kind), P3.TypeProto),
        (helpers.make_map_type_proto(T.INT64, kind), P3.TypeProto),
    ):
        assert type(made) is cls
    assert helpers.make_attribute("k", iter([graph] * 2)).graphs == [graph] * 2
    assert helpers.make_graph([], "g", [], [], iter([tensor])).initializer == [tensor]


def test_a_model_of_each_flavour_is_made_and_runs(flavour):
    info = helpers.make_tensor_value_info("y", T.FLOAT, [2], cls=flavour.ValueInfoProto)
    value = helpers.make_tensor("v", T.FLOAT, [2], [1, 2], cls=flavour.TensorProto)
    node = helpers.make_node("Constant", [], ["y"], value=value, cls=flavour.NodeProto)
    graph = helpers.make_graph([node], "g", [], [info], cls=flavour.GraphProto)
    opsets = [helpers.make_opsetid("", 13, cls=flavour.OperatorSetIdProto)]
    cls = flavour.ModelProto
    model = helpers.make_model(graph, opset_imports=opsets, ir_version=7, cls=cls)
    assert type(model) is cls and models.run(bytes(model)) == [1, 2]
    assert helpers.make_model(graph, cls=cls).ir_version == flavour.Version.IR_VERSION


@pytest.mark.parametrize("data_type", NUMERIC, ids=T.DataType.Name)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_tensor_of_each_type_has_the_bytes_of_onnx(data_type):
    dtype, name = helper.tensor_dtype_to_np_dtype(data_type), T.DataType.Name(data_type)
    values = [0, 1, 1, 0, 1]
    if name.startswith("INT"):
        values += [-1, -2]
    elif name.startswith("COMPLEX"):
        values += [1 - 2j, 0.1j]
    elif "FLOAT" in name or name == "DOUBLE":
        values += [-0.0, 0.1, -3.0, 0.75, 1e-42, 449, 1e38, 1e300, -np.inf, np.nan]
    array = np.array(values).astype(dtype)
    raw = onnx.numpy_helper.from_array(array).raw_data
    for arguments in (
        ([len(values)], values),
        ([1, len(values)], [values]),
        (np.array(array.shape), array),
        ([], values[1:2]),
        ([0, 2], []),
        (array.shape, array, True),
        (array.shape, raw, True),
    ):
        assert_same(lambda h, a=arguments: h.make_tensor("", data_type, *a))


@pytest.mark.parametrize("values", [["é", b"\xff"], np.array([["a", "bc"]])])
def test_a_tensor_of_strings_has_the_bytes_of_onnx(values):
    assert_same(lambda h: h.make_tensor("s", T.STRING, [2], values))


@pytest.mark.parametrize(
    "arguments, error, cause",
    [
        ((T.FLOAT, [3], [1, 2]), ValueError, "'t'.*3 values, not 2"),
        ((T.FLOAT, [-1, -1], [1]), ValueError, "negative"),
        ((T.FLOAT, [1], b"abc", True), ValueError, "4 bytes, not 3"),
        ((T.FLOAT, [1], [1], True), TypeError, "bytes or a NumPy array"),
        ((T.FLOAT, [1], b"1234"), TypeError, "raw=True"),
        ((T.STRING, [1], b"a", True), TypeError, "strings"),
        ((T.STRING, [1], [1]), TypeError, "str or bytes"),
        ((T.UINT8, [1], [256]), ValueError, "256"),
        ((T.UNDEFINED, [1], [1]), ValueError, "data type"),
        ((np.float32, [1], [1]), TypeError, "data_type"),
        ((T.FLOAT, [1.0], [1]), TypeError, "dims"),
    ],
)
def test_values_that_do_not_fit_a_tensor_are_refused(arguments, error, cause):
    with pytest.raises(error, match=cause):
        helpers.make_tensor("t", *arguments)


def test_a_wrong_part_is_named():
    with pytest.raises(TypeError, match="input"):
        helpers.make_node("Neg", "x", ["y"])
    with pytest.raises(TypeError, match="attribute 'k'"):
        helpers.make_node("Neg", [], [], k=object())
    with pytest.raises(TypeError, match="convertFrom"):
        helpers.make_graph([OnnxProto3.NodeProto()], "g", [OnnxMl.ValueInfoProto()], [])
    with pytest.raises(TypeError, match="convertFrom"):
        helpers.make_model(onnx.GraphProto())
    with pytest.raises(TypeError, match="onnx.TypeProto"):
        helpers.make_sequence_type_proto(None)
    with pytest.raises(TypeError, match="onnx.NodeProto class"):
        helpers.make_node("Neg", [], [], cls=OnnxMl.GraphProto)


def test_an_old_release_refuses_what_came_later():
    old = v1_0.Onnx
    for make in (
        lambda: helpers.make_node("F", [], [], overload="o", cls=old.NodeProto),
        lambda: helpers.make_model(old.GraphProto(), functions=[], cls=old.ModelProto),
        lambda: helpers.make_optional_type_proto(old.TypeProto()),
        lambda: helpers.make_function("", "", [], [], [old.NodeProto()], []),
        lambda: helpers.make_tensor("t", T.INT4, [1], [1], cls=old.TensorProto),
    ):
        with pytest.raises(ValueError, match="release without"):
            make()
