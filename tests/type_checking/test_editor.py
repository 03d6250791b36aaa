import tomllib

import jedi
import pytest

from orbuilder.onnx.releases import BUNDLED

NOTES = tomllib.loads((BUNDLED / "notes.toml").read_text("utf-8"))
CHAIN = "Onnx.ModelProto.newBuilder().getGraphBuilder().addNodeBuilder()."


@pytest.fixture(scope="module")
def script_for(project):
    def script_for(code):
        return jedi.Script(
            f"from onnx_builders import Onnx\n{code}",
            project=jedi.Project(project),
            environment=jedi.InterpreterEnvironment(),
        )

    return script_for


def test_completion_follows_a_chain_of_builders(script_for):
    names = {each.name for each in script_for(CHAIN).complete()}
    assert {"setOpType", "addInput", "getOpType", "op_type", "build"} <= names
    assert "setIrVersion" not in names and "addNode" not in names


@pytest.mark.parametrize("member", ["setOpType", "getOpType", "op_type"])
def test_a_completion_shows_the_fields_comment_and_declaration(script_for, member):
    (found,) = (each for each in script_for(CHAIN).complete() if each.name == member)
    assert NOTES["onnx.NodeProto.op_type"] in found.docstring()
    assert "optional string op_type = 4;" in found.docstring()


def test_a_built_message_completes_to_getters_and_no_setter(script_for):
    completions = script_for(CHAIN + 'setName("a").build().').complete()
    names = {each.name for each in completions}
    assert "getOpType" in names and "setOpType" not in names


def test_going_to_a_definition_finds_the_generated_method(script_for):
    (found,) = script_for(CHAIN + "setOpType").goto()
    assert found.module_path.name == "Onnx.py"
    assert found.get_line_code().strip().startswith("def setOpType(")
