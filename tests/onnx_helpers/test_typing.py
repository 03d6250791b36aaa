"""What mypy, pyright and jedi make of each function of `helpers`."""

import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import jedi
import numpy as np
import pytest

import onnx_builders
from onnx_builders import helpers
from tests.support.bindings import write_files
from tests.type_checking.conftest import quick_jedi  # noqa: F401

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
    "make_node('F', [], [], g=P3.GraphProto(), cls=P3.NodeProto)": "P3.NodeProto",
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
    "load('m', Old.GraphProto)",
    "save(model.toBuilder(), 'm')",
    "save(graph, 'm')",
    "save(model, 'm', external_data=True)",
    "to_array(model)",
    "to_array(tensor).no_such_method()",
    "from_array([1])",
    "make_attribute('k', None)",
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


OTHER_PACKAGE = """\
from {package} import OnnxProto3 as Old

assert_type(h.load("m", Old.ModelProto), Old.ModelProto)
assert_type(h.make_attribute("k", 1, cls=Old.AttributeProto), Old.AttributeProto)
assert_type(h.from_array(sizes, cls=Old.TensorProto), Old.TensorProto)
old_info = h.make_tensor_value_info("x", 1, None, cls=Old.ValueInfoProto)
assert_type(old_info, Old.ValueInfoProto)
"""

SETTINGS = {
    "mypy": ["--strict", "--config-file=mypy.ini", "--cache-dir", os.devnull],
    "pyright": ["--pythonpath", sys.executable],
}

# Of `onnx`, the calls above use only its generated classes.
MYPY_INI = """\
[mypy]
[mypy-onnx.*]
follow_imports = skip
[mypy-onnx,onnx.onnx_pb,onnx.onnx_ml_pb2]
follow_imports = normal
"""


@pytest.mark.parametrize("checker", SETTINGS)
def test_a_checker_infers_each_result_and_finds_each_mistake(
    tmp_path, package, checker
):
    """The bodies of the helpers are checked in `tests/type_checking`."""
    right = [f"assert_type(h.{call}, {kind})" for call, kind in RESULTS.items()]
    start = START + OTHER_PACKAGE.format(package=package.__name__)
    lines = [*start.splitlines(), *right, *(f"h.{call}" for call in MISTAKES)]
    write_files(tmp_path, {"user.py": "\n".join(lines), "mypy.ini": MYPY_INI})
    for each in onnx_builders, package:
        (tmp_path / each.__name__).symlink_to(Path(each.__file__).parent)
    command = [sys.executable, "-m", checker, *SETTINGS[checker], "user.py"]
    output = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True
    ).stdout
    found = re.findall(r"(\w+)\.py:(\d+)[\d: -]+error", output)
    assert {name for name, _ in found} == {"user"}, output
    assert {lines[int(at) - 1] for _, at in found} == set(lines[-len(MISTAKES) :])


@pytest.fixture
def ask(quick_jedi):  # noqa: F811
    """Gives one script of all the lines, and the place where each of them ends."""
    options = {
        "project": jedi.Project(HOME),
        "environment": jedi.InterpreterEnvironment(),
    }

    def script_of(lines):
        script = jedi.Script(START + "\n".join(lines), **options)
        return script, list(enumerate(map(len, lines), START.count("\n") + 1))

    return script_of


def test_jedi_completes_after_each_call(ask):
    assert {call.partition("(")[0] for call in RESULTS} == set(helpers.__all__)
    names = {"Ml": onnx_builders.OnnxMl, "P3": onnx_builders.OnnxProto3, "np": np}
    members = {}
    for call, kind in RESULTS.items():
        if kind not in ("Any", "None"):
            cls = eval(kind.partition("[")[0].partition(" |")[0], names)
            members[call] = next(n for n in reversed(vars(cls)) if n[0].islower())
    # jedi gives up on a script after some 300 steps, so each gets only a few calls.
    for first in range(0, len(members), 16):
        calls = list(members)[first : first + 16]
        script, ends = ask([f"h.{call}.{members[call][:-1]}" for call in calls])
        for call, end in zip(calls, ends, strict=True):
            assert members[call] in {each.name for each in script.complete(*end)}, call


def test_jedi_lists_only_the_helpers_and_says_what_each_raises(ask):
    script, (*calls, last) = ask([*(f"h.{name}()" for name in helpers.__all__), "h."])
    listed = {each.name for each in script.complete(*last) if each.name[0] != "_"}
    assert listed == set(helpers.__all__)
    for name, (line, end) in zip(helpers.__all__, calls, strict=True):
        wanted = inspect.getdoc(getattr(helpers, name))
        assert "Raises `" in wanted
        signatures = script.get_signatures(line, end - 1)
        assert {each.docstring(raw=True) for each in signatures} == {wanted}
