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


def at_the_end(editor, code):
    """Opens the code, and gives the place where it ends."""
    text = f"from shops.ShopOuterClass import Order, Shop\n{code}"
    editor.open(text + "\n")
    return text.count("\n"), len(text.rpartition("\n")[2])


@pytest.mark.parametrize("code", ["order: Order", "Order()"])
def test_hovering_over_a_class_or_its_constructor_shows_the_fields(editor, code):
    line, column = at_the_end(editor, code)
    shown = editor.hover(line, column - 3)
    assert "placed (Timestamp): When it was placed.\n" in shown
    assert "payment (oneof): card | iban | from_. How it is paid." in shown


def test_hovering_over_a_constructor_shows_a_deprecated_keyword(editor):
    line, column = at_the_end(editor, "Shop()")
    assert "fax (str): Deprecated." in editor.hover(line, column - 3)


def test_a_oneof_is_offered_and_explained(editor):
    assert "payment" in editor.completions(*at_the_end(editor, "Order().toBuilder()."))
    line, column = at_the_end(editor, "Order().payment")
    assert "How it is paid. Never empty." in editor.hover(line, column - 1)


def test_completion_reaches_the_value_of_a_oneof(editor):
    code = "if (paid := Order().payment) and paid[0] == 'card':\n    paid[1]."
    assert "last4" in editor.completions(*at_the_end(editor, code))
