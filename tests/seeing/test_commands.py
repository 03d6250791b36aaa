"""`orbuilder show` and `orbuilder compare`."""

import json
import os
import sys
import threading

import numpy as np
import onnx
import pytest
from google.protobuf import any_pb2, json_format, text_format

from onnx_builders import OnnxMl as Onnx
from onnx_builders import differences, helpers, outline, transform
from tests.support.project import Project


@pytest.fixture(scope="module")
def renamed(model):
    return transform(model, Onnx.NodeProto, lambda n: n.replace(name=n.name + "é"))


@pytest.fixture(scope="module")
def project(tmp_path_factory, model, renamed, shop):
    Order = shop.Shop.Order
    order = Order(extras={"a].b": Order.Line(count=7), "c": Order.Line()})
    order = order.toBuilder().setExtension(shop.Shop.gift, Order.Line(note="bow"))
    files = {
        "a.onnx": bytes(model),
        "b é.onnx": bytes(renamed),
        "cut.onnx": bytes(model)[:-99],
        "order": bytes(order.setScan(bytes(10**5)).build()),
        "empty": b"",
        "broken.py": "1 / 0",
    }
    return Project(tmp_path_factory.mktemp("files"), files)


def shown(project, *arguments):
    result = project.run("show", *arguments)
    assert (result.code, result.err) == (0, "")
    return result.out.removesuffix("\n")


def test_show_prints_the_outline_of_a_part(project, model):
    assert shown(project, "a.onnx") == outline(model)
    options = "--path", "graph", "--depth", "2", "--items", "1"
    assert shown(project, "a.onnx", *options) == outline(model.graph, 2, 1)
    assert "'n299é'" in shown(project, "b é.onnx", "--path", "graph.node[-1]")
    assert shown(project, "a.onnx", "--path", "graph.node[3].input[0]") == (
        "NodeProto\n  input: ['t3']"
    )
    nodes = Onnx.GraphProto(node=model.graph.node)
    assert shown(project, "a.onnx", "--path", "graph.node") == outline(nodes)


def test_text_and_json_hold_all_of_it(project):
    expected = onnx.load(project / "a.onnx").graph
    options = "a.onnx", "--path", "graph.node", "--format"
    text, document = (shown(project, *options, each) for each in ("text", "json"))
    assert text_format.Parse(text, onnx.GraphProto()).node == expected.node
    assert json.loads(document)["node"] == json_format.MessageToDict(expected)["node"]


@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "cp1252"])
@pytest.mark.parametrize("form", ["text", "json"])
def test_text_and_json_read_back_and_steer_no_terminal(tmp_path, form, encoding):
    expected = onnx.ModelProto(ir_version=9, doc_string="é😀 \x1b[2J \x9b2J\x7f1")
    project = Project(tmp_path, {"m.onnx": expected.SerializeToString()})
    command = "orbuilder", "show", "m.onnx", "--format", form
    text = project.output_of(*command, PYTHONIOENCODING=encoding)
    parse = json_format.Parse if form == "json" else text_format.Parse
    assert parse(text, onnx.ModelProto()) == expected
    assert text.replace("\n", "").isprintable()
    assert ("é" in text) == (encoding == "utf-8")


def test_an_any_without_a_json_form_is_refused_in_plain_text(tmp_path, shop):
    held = any_pb2.Any(type_url="x/\x1b[2Jno.Such")
    project = Project(tmp_path, {"any": held.SerializeToString()})
    kind = f"{shop.__name__}.google.protobuf.AnyProto.Any"
    error = project.refused("any", "--type", kind, "--format=json", command="show")
    assert error.endswith("x/\\x1b[2Jno.Such'; use --format text\n")


def test_any_generated_class_can_be_named(project, shop):
    kind = "--type", f"{shop.__name__}.Shop.Order"
    assert "scan: <100,000 bytes>" in shown(project, "order", *kind)
    assert shown(project, "empty", *kind) == "Order"
    for path, line in [
        ("extras['a].b']", "count: 7"),
        ("(shop.gift).note", "note: 'bow'"),
    ]:
        assert shown(project, "order", *kind, "--path", path) == f"Order.Line\n  {line}"
    result = project.run("compare", "empty", "order", *kind, "--ignore", "extras")
    assert result.code == 1 and result.out.startswith("scan: None -> <100,000 bytes>")
    assert "cut.onnx: " in project.refused("cut.onnx", *kind, command="show")
    options = "order", *kind, "--path", "extras['x']"
    assert "no such key" in project.refused(*options, command="show")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
def test_a_pipe_is_read(tmp_path, shop):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[b"\x0a\x01a"], daemon=True).start()
    kind = f"{shop.__name__}.Shop.Order"
    assert shown(Project(tmp_path), "pipe", "--type", kind) == "Order\n  note: 'a'"


def test_compare_prints_the_report_and_says_whether_they_differ(
    project, model, renamed
):
    both = "compare", "a.onnx", "b é.onnx"
    assert project.run(*both) == (1, f"{differences(model, renamed)}\n", "")
    assert len(project.run(*both, "--all").out.splitlines()) == 300
    assert project.run(*both, "--ignore", "domain, name") == (0, "no differences\n", "")
    assert project.run("compare", "a.onnx", "a.onnx").code == 0


def test_compare_reads_external_weights_and_show_does_not(tmp_path):
    for name, value in ("a", 0), ("b", 1):
        weights = [helpers.from_array(np.full(2000, value, "b"), "w")]
        graph = helpers.make_graph([], "g", [], [], weights)
        (tmp_path / name).mkdir()
        plain = helpers.make_model(graph).convertTo(onnx.ModelProto)
        path = tmp_path / name / "m.onnx"
        onnx.save(plain, path, save_as_external_data=True, location="w.bin")
    project, both = Project(tmp_path), ("a/m.onnx", "b/m.onnx")
    result = project.run("compare", *both)
    assert result.code == 1 and "graph.initializer[0].raw_data" in result.out
    (tmp_path / "b/w.bin").unlink()
    assert "w.bin" in project.refused(*both, command="compare")
    assert project.run("compare", *both, "--no-external-data").code == 0
    assert "'w.bin'" in shown(project, "b/m.onnx")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("show none.onnx", "none.onnx: No such file"),
        ("show .", "directory"),
        ("show cut.onnx", "cut.onnx"),
        ("show empty", "empty"),
        ("show a.onnx --type nothing.Here", "No module named 'nothing'"),
        ("show a.onnx --type onnx_builders.OnnxMl.Model", "no attribute 'Model'"),
        ("show a.onnx --type onnx_builders.OnnxMl", "not a generated message class"),
        ("show a.onnx --type onnx.ModelProto", "not a generated message class"),
        ("show a.onnx --type onnx_builders.UnknownFieldSet", "not a generated message"),
        ("show a.onnx --type TensorProto", "in full"),
        ("show a.onnx --type broken.Order", "division by zero"),
        ("show a.onnx --path graph.nodes[0]", "did you mean 'node'?"),
        ("show a.onnx --path graph.node[300]", "it has 300"),
        ("show a.onnx --path graph.node['a']", "no such item"),
        ("show a.onnx --path graph.node[a]", "expected a number"),
        ("show a.onnx --path graph.node.name", "give an index"),
        ("show a.onnx --path graph[0]", "not a list"),
        ("show a.onnx --path graph.name.x", "has no fields"),
        ("show a.onnx --path graph.input[0].type.map_type", "not set"),
        ("show a.onnx --path graph..node", "expected a path"),
        ("show a.onnx --depth -1", "negative"),
        ("show a.onnx --items 1 --format json", "--items goes with"),
        ("compare a.onnx cut.onnx", "cut.onnx"),
        ("compare a.onnx a.onnx --ignore docstring", "mean 'doc_string'?"),
    ],
)
def test_bad_input_is_refused_with_its_cause(project, line, complaint):
    code, out, err = project.run(*line.split())
    assert (code, out) == (2, "") and complaint in err and err.count("\n") == 1


def test_show_imports_nothing_of_the_generator(project):
    script = """import sys; from orbuilder.cli.main import main
assert main(["show", "a.onnx"]) == 0
assert not {"jinja2", "orbuilder.runtime", "orbuilder.targets"} & sys.modules.keys()"""
    assert "Relu" in project.python(script)
