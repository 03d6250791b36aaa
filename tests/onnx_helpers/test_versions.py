"""The helpers with older releases, and with a fork."""

from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import helper

from onnx_builders import OnnxMl, helpers, v1_0, v1_2
from orbuilder.onnx.checkouts import stale_schemas
from orbuilder.onnx.opsets import opsets
from tests.onnx_helpers import models
from tests.support.bindings import generate, write_files
from tests.support.command import orbuilder

T = onnx.TensorProto
TABLE = {row[0]: row[1:] for row in helper.VERSION_TABLE}
SCHEMAS = {
    f"onnx/{path.name}": path.read_text("utf-8")
    for path in Path(onnx.__file__).parent.glob("onnx*.proto")
}


def forked(text):
    return text.replace("FLOAT8E8M0 = 24;", "FIXED8 = 24; PACKED3 = 100;")


@pytest.fixture(scope="module")
def fork(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("fork")
    core = {name: forked(SCHEMAS[name]) for name in ["onnx/onnx.proto"]}
    checkout = write_files(scratch / "checkout", core)
    return generate(scratch, "--onnx", checkout, "--flavor", "proto2").Onnx


def test_each_release_has_the_opsets_that_onnx_lists():
    for version, (ir_version, *expected) in TABLE.items():
        found = opsets(version + ".0" * (2 - version.count(".")), ir_version)
        assert list(found.values()) == [*expected, 0][:3], version


def test_files_of_no_stated_release_get_an_opset_that_their_ir_version_has():
    assert opsets(None, 10)[""] == TABLE["1.16.0"][1]
    assert opsets("7.0.0", 10)[""] == TABLE["1.17.0"][1]
    assert opsets(None, onnx.IR_VERSION)[""] == onnx.defs.onnx_opset_version()


@pytest.mark.parametrize("version", ["1.7.0", "1.12.0"])
def test_a_model_gets_its_own_release_s_versions(releases, version):
    graph = getattr(releases, f"v1_{version.split('.')[1]}").OnnxMl.GraphProto()
    for functions in helpers, releases.helpers:
        model = functions.make_model(graph)
        assert (model.ir_version, model.opset_import[0].version) == TABLE[version][:2]


def too_new(model, cls):
    return dict(helpers.too_new(models.ours(model), cls))


def test_all_that_is_too_new_for_a_release_is_listed(releases):
    sparse = helper.make_sparse_tensor_type_proto(T.FLOAT8E5M2, None)
    mapped = helper.make_map_type_proto(
        T.UINT4, helper.make_sequence_type_proto(sparse)
    )
    branch = onnx.GraphProto(input=[helper.make_tensor_value_info("x", T.INT4, None)])
    graph = onnx.GraphProto(
        node=[helper.make_node("If", [], [], overload="o", then_branch=branch)],
        initializer=[T(data_type=T.BFLOAT16), T(data_type=T.INT4)],
        output=[helper.make_value_info("y", mapped)],
    )
    imports = [("", 18), ("ai.onnx", 17), ("ai.onnx.ml", 4), ("mine", 99)]
    imports = [helper.make_opsetid(*each) for each in imports]
    function = onnx.FunctionProto(opset_import=imports[:1])
    model = onnx.ModelProto(
        ir_version=9, graph=graph, opset_import=imports, functions=[function]
    )
    output = "graph.output[0].type.map_type"
    assert too_new(model, releases.v1_12.OnnxMl.ModelProto) == {
        "ir_version": 9,
        "opset_import[0].version": 18,
        "opset_import[2].version": 4,
        "functions[0].opset_import[0].version": 18,
        "graph.node[0].overload": "o",
        "graph.node[0].attribute[0].g.input[0].type.tensor_type.elem_type": T.INT4,
        "graph.initializer[1].data_type": T.INT4,
        f"{output}.key_type": T.UINT4,
        f"{output}.value_type.sequence_type.elem_type.sparse_tensor_type.elem_type": 19,
    }
    assert too_new(model, OnnxMl.ModelProto) == {}


@pytest.mark.parametrize("old", [v1_0.Onnx, v1_0.OnnxMlProto3, v1_2.Onnx])
def test_a_data_type_is_listed_once_where_it_was_an_enum(old):
    model = onnx.ModelProto(graph=onnx.GraphProto(initializer=[T(data_type=16)]))
    found = helpers.too_new(models.ours(model), old.ModelProto)
    assert found == [("graph.initializer[0].data_type", 16)]


def test_a_fork_s_data_type_is_not_taken_for_upstream_s(fork, path):
    cls = fork.TensorProto
    fixed = helpers.make_tensor("w", 24, [3], b"abc", raw=True, cls=cls)
    for convert in (
        lambda: helpers.make_tensor("w", 24, [3], [1, 3, 5], cls=cls),
        lambda: helpers.make_tensor("w", 24, [3], np.ones(3, "b"), raw=True, cls=cls),
        lambda: helpers.to_array(fixed),
    ):
        with pytest.raises(ValueError, match="FIXED8"):
            convert()
    with pytest.raises(ValueError, match="without a data type for float8_e8m0fnu"):
        helpers.from_array(np.ones(1, helper.tensor_dtype_to_np_dtype(24)), cls=cls)
    assert helpers.dtype_of(fixed) is None
    model = helpers.make_model(helpers.make_graph([], "g", [], [], [fixed]))
    found = helpers.too_new(model, OnnxMl.ModelProto)
    assert found == [("graph.initializer[0].data_type", 24)]


@pytest.mark.parametrize("number", [24, 100])
def test_a_fork_s_data_type_takes_any_raw_bytes(fork, path, number):
    data = bytes(range(250)) * 6
    tensor = helpers.make_tensor("w", number, [4000], data, True, cls=fork.TensorProto)
    model = helpers.make_model(helpers.make_graph([], "g", [], [], [tensor]))
    helpers.save(model, path, external_data="w")
    assert onnx.load(path).graph.initializer[0].raw_data == data
    assert path.stat().st_size < 200 and helpers.load(path, fork.ModelProto) == model


def test_a_template_that_is_ahead_of_its_schemas_is_not_called_unchanged(tmp_path):
    assert not list(stale_schemas(write_files(tmp_path, SCHEMAS)))
    template = "onnx/onnx.in.proto"
    write_files(tmp_path, {template: forked(SCHEMAS[template])})
    result = orbuilder("diff", "latest", tmp_path, "--flavor", "ml")
    assert (result.returncode, result.stdout) == (2, "")
    assert "onnx.in.proto declares 'FIXED8 = 24' and 1 more" in result.stderr
