"""What mypy, pyright and jedi make of each function of `helpers`."""

import inspect
import shutil
from pathlib import Path

import jedi
import numpy as np
import pytest

import onnx_builders
from onnx_builders import helpers
from tests.type_checking import checkers

HOME = Path(onnx_builders.__file__).parents[1]

START = """\
import io
from typing import Any, assert_type

import numpy as np
import onnx

from onnx_builders import OnnxMl as Ml
from onnx_builders import OnnxProto3 as P3
from onnx_builders import helpers as h

node, tensor, graph = Ml.NodeProto(), Ml.TensorProto(), Ml.GraphProto()
info, model, opset = Ml.ValueInfoProto(), Ml.ModelProto(), Ml.OperatorSetIdProto()
FLOAT, sizes = onnx.TensorProto.FLOAT, np.array([2, 3])
attributes: dict[str, Any] = {}
made: Ml.NodeProto = h.make_node("F", [], [], **attributes)
"""

RESULTS = {
    "load('m')": "Ml.ModelProto",
    "load(io.BytesIO(), P3.ModelProto)": "P3.ModelProto",
    "load(open('m', 'rb'), trusted_folder='.')": "Ml.ModelProto",
    "save(model, open('m', 'wb'))": "None",
    "from_array(h.to_array(tensor, base_dir='.'))": "Ml.TensorProto",
    "to_array(tensor).tobytes()": "bytes",
    "make_tensor('w', FLOAT, sizes, np.ones((2, 3)))": "Ml.TensorProto",
    "make_tensor('w', tensor.data_type, tensor.dims, [[1.0]])": "Ml.TensorProto",
    "make_tensor('w', 1, (), b'', raw=True, cls=P3.TensorProto)": "P3.TensorProto",
    "make_tensor_value_info('x', FLOAT, sizes)": "Ml.ValueInfoProto",
    "make_tensor_value_info('x', 1, ['n', None, 3])": "Ml.ValueInfoProto",
    "make_tensor_value_info('x', 1, h.shape_of(info))": "Ml.ValueInfoProto",
    "make_tensor_value_info('x', 1, tensor.dims)": "Ml.ValueInfoProto",
    "make_attribute('k', sizes, '', onnx.AttributeProto.INTS)": "Ml.AttributeProto",
    "make_node('F', node.input, ('y',), k=sizes, g=graph, n=None)": "Ml.NodeProto",
    "make_node('F', onnx.NodeProto().input, [])": "Ml.NodeProto",
    "make_node('F', [], [], to=FLOAT, cls=P3.NodeProto)": "P3.NodeProto",
    "make_graph(graph.node, 'g', [info], [], [tensor])": "Ml.GraphProto",
    "make_graph([P3.NodeProto()], 'g', [], [], cls=P3.GraphProto)": "P3.GraphProto",
    "make_opsetid('', np.int64(21))": "Ml.OperatorSetIdProto",
    "make_opsetid('', 21, cls=P3.OperatorSetIdProto)": "P3.OperatorSetIdProto",
    "make_function('d', 'F', ['x'], [], [node], [opset])": "Ml.FunctionProto",
    "make_function('', '', [], [], [], [], cls=P3.FunctionProto)": "P3.FunctionProto",
    "make_model(graph, opset_imports=[opset], ir_version=10)": "Ml.ModelProto",
    "make_model(P3.GraphProto(), cls=P3.ModelProto)": "P3.ModelProto",
    "make_graph([P3.NodeProto()], 'g', [], [])": "Any",
    "make_node('F', [], [], body=P3.GraphProto())": "Any",
    "make_value_info('x', info.type)": "Ml.ValueInfoProto",
    "make_tensor_type_proto(FLOAT, ['n'])": "Ml.TypeProto",
    "make_sparse_tensor_type_proto(1, None, cls=P3.TypeProto)": "P3.TypeProto",
    "make_sequence_type_proto(info.type)": "Ml.TypeProto",
    "make_optional_type_proto(info.type)": "Ml.TypeProto",
    "make_map_type_proto(7, info.type)": "Ml.TypeProto",
    "too_new(model, P3.ModelProto)[0].path": "str",
    "get_attribute(node, 'k', int)": "int",
    "get_attribute(node.toBuilder(), 'k', str, 'a')": "str",
    "get_attribute(node, 'k', float, None)": "float | None",
    "get_attribute(node, 'k', list[int])": "list[int]",
    "get_attribute(node, 'k', list[int], [])[0]": "int",
    "get_attribute(node, 'k', Ml.TensorProto)": "Ml.TensorProto",
    "get_attribute(node, 'k', list[Ml.GraphProto])[0]": "Ml.GraphProto",
    "get_attribute_value(node.attribute[0])": "Any",
    "with_attribute(node, 'k', [1, 2])": "Ml.NodeProto",
    "with_attribute(P3.NodeProto(), 'k', None)": "P3.NodeProto",
    "dtype_of(info)": "np.dtype[Any] | None",
    "shape_of(tensor)": "tuple[int, ...]",
    "shape_of(info)": "tuple[int | str | None, ...] | None",
}

MISTAKES = [
    "load(open('m'))",
    "load(b'')",
    "save(model, open('m', 'w'))",
    "make_tensor('w', np.float32, [1], [1])",
    "make_tensor('w', 1, [1.5], [1])",
    "make_tensor('w', 1, [], 1)",
    "make_tensor_value_info('x', 1, 'NC')",
    "make_tensor_value_info('x', 1, [1.5])",
    "make_node('Neg', 'x', ['y'])",
    "make_node('Neg', [info], ['y'])",
    "make_node('Neg', [], [], k=node)",
    "make_node('Neg', [], [], cls=Ml.GraphProto)",
    "make_graph([node], 'g', ['x'], [])",
    "make_graph([node], 'g', [], [], [info])",
    "make_graph([P3.NodeProto()], 'g', [], [], cls=Ml.NodeProto)",
    "make_value_info('x', tensor)",
    "too_new(model, Ml.GraphProto)",
    "make_graph([onnx.NodeProto()], 'g', [], [])",
    "make_opsetid(21, '')",
    "make_function('d', 'F', [], [], [node], [21])",
    "make_model(graph.toBuilder())",
    "make_model(graph, opset_import=[opset])",
    "get_attribute(graph, 'k', int)",
    "get_attribute(node, 'k', Ml.NodeProto)",
    "get_attribute(node, 'k', int, None) + 1",
    "with_attribute(node.toBuilder(), 'k', 1)",
    "load('m', load_external_data=False)",
    "save(model, 'm', save_as_external_data=True)",
    "dtype_of(node)",
    "shape_of(node)",
    "shape_of(info)[0]",
]


@pytest.mark.parametrize("checker", [checkers.mypy, checkers.pyright])
def test_a_checker_infers_each_result_and_finds_each_mistake(tmp_path, checker):
    right = [f"assert_type(h.{call}, {kind})" for call, kind in RESULTS.items()]
    lines = [*START.splitlines(), *right, *(f"h.{call}" for call in MISTAKES)]
    (tmp_path / "user.py").write_text("\n".join(lines))
    shutil.copytree(HOME / "onnx_builders", tmp_path / "onnx_builders")
    findings = checker(tmp_path, ["user.py", "onnx_builders/_runtime/onnx"])
    assert {finding.path.name for finding in findings} == {"user.py"}
    flagged = {lines[finding.line - 1] for finding in findings}
    assert flagged == set(lines[-len(MISTAKES) :])


@pytest.fixture
def script_for(tmp_path, monkeypatch):
    monkeypatch.setattr(jedi.settings, "cache_directory", str(tmp_path))
    options = {
        "project": jedi.Project(HOME),
        "environment": jedi.InterpreterEnvironment(),
    }
    return lambda code: jedi.Script(START + code, **options)


def test_jedi_completes_after_each_call(script_for):
    assert {call.partition("(")[0] for call in RESULTS} == set(helpers.__all__)
    names = {"Ml": onnx_builders.OnnxMl, "P3": onnx_builders.OnnxProto3, "np": np}
    for call, kind in RESULTS.items():
        if kind not in ("Any", "None"):
            cls = eval(kind.partition("[")[0].partition(" |")[0], names)
            member = next(name for name in reversed(vars(cls)) if name[0].islower())
            found = script_for(f"h.{call}.{member[:-1]}").complete()
            assert member in {each.name for each in found}, call


def test_jedi_lists_only_the_helpers_and_says_what_each_raises(script_for):
    listed = {each.name for each in script_for("h.").complete() if each.name[0] != "_"}
    assert listed == set(helpers.__all__)
    for name in listed:
        wanted = inspect.getdoc(getattr(helpers, name))
        assert "Raises `" in wanted
        signatures = script_for(f"h.{name}(").get_signatures()
        assert {each.docstring(raw=True) for each in signatures} == {wanted}
