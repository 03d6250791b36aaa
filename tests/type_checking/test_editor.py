import tomllib

import jedi
import pytest

from orbuilder.onnx.releases import BUNDLED
from tests.type_checking import editors

NOTES = tomllib.loads((BUNDLED / "notes.toml").read_text("utf-8"))
CHAIN = "Onnx.ModelProto.newBuilder().getGraphBuilder().addNodeBuilder()."

pytestmark = pytest.mark.usefixtures("quick_jedi")


def script_for(code):
    return jedi.Script(
        f"from onnx_builders import OnnxMl as Onnx\n{code}",
        project=jedi.Project(editors.SHIPPED),
        environment=jedi.InterpreterEnvironment(),
    )


def test_completion_follows_a_chain_of_builders():
    names = {each.name for each in script_for(CHAIN).complete()}
    assert {"setOpType", "addInput", "getOpType", "op_type", "build"} <= names
    assert "setIrVersion" not in names and "addNode" not in names


@pytest.mark.parametrize("member", ["setOpType", "getOpType", "op_type"])
def test_a_completion_shows_the_fields_comment_and_declaration(member):
    (found,) = (each for each in script_for(CHAIN).complete() if each.name == member)
    assert NOTES["onnx.NodeProto.op_type"] in found.docstring()
    assert "optional string op_type = 4;" in found.docstring()


def test_a_built_message_completes_to_getters_and_no_setter():
    completions = script_for(CHAIN + 'setName("a").build().').complete()
    names = {each.name for each in completions}
    assert "getOpType" in names and "setOpType" not in names


def test_going_to_a_definition_finds_the_generated_method():
    (found,) = script_for(CHAIN + "setOpType").goto()
    assert found.module_path.name == "OnnxMl.py"
    assert found.get_line_code().strip().startswith("def setOpType(")
