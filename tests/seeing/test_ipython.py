"""Display and completion, by IPython's own code."""

import inspect
import sys

import pytest
from IPython.core.completer import IPCompleter, provisionalcompleter
from IPython.lib.pretty import pretty

from onnx_builders import OnnxMl as Onnx
from onnx_builders import differences, outline


@pytest.fixture(scope="module")
def offered(model, shop):
    line = shop.Shop.Order.Line()
    order = shop.Shop.Order(extras={"a": line})
    names = {"model": model, "nodes": model.graph.node, "builder": model.toBuilder()}
    names |= {"order": order, "extras": order.extras, "line": line}
    completer = IPCompleter(namespace=names, global_namespace={})
    # These two need a running shell.
    completer.disable_matchers = [
        f"IPCompleter.{name}_matcher" for name in ("magic", "custom_completer")
    ]

    def complete(text):
        with provisionalcompleter():
            return {each.text for each in completer.completions(text, len(text))}

    return complete


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("model.", "graph"),
        ("model.graph.node[0].", "op_type"),
        ("model.graph.node[0].op", "op_type"),
        ("model.graph.node[0].input[0].", "startswith"),
        ("model.graph.input[0].type.tensor_type.shape.dim[1].", "dim_value"),
        ("model.getGraph().getNodeList()[0].", "op_type"),
        ("model.graph.node.", "index"),
        ("nodes.", "index"),
        ("nodes[0].", "op_type"),
        ("builder.graph.node[0].", "op_type"),
        ("builder.getGraphBuilder().getNodeBuilder(0).setName('a').", "setOpType"),
        ("order.extras['a'].", "note"),
        ("extras['a'].", "note"),
        ("line.toBuilder().", "setCount"),
    ],
)
def test_completion_offers_what_works_there_and_nothing_else(offered, text, name):
    names = offered(text)
    assert name in names
    wrong = {"append", "add", "fget", "SerializeToString", "HasField", "setGrams"}
    assert not names & wrong and not any(each.startswith("_") for each in names)


def test_no_private_name_is_offered_even_after_an_underscore(offered):
    for text in "model._", "builder._", "nodes._", "extras._":
        names = offered(text)
        assert "__repr__" in names and names <= {*dir(list), "__module__"}


def test_only_jedi_sees_its_hook(model, monkeypatch):
    assert inspect.unwrap(Onnx.NodeProto) is Onnx.NodeProto
    monkeypatch.delitem(sys.modules, "jedi", raising=False)
    assert inspect.unwrap(model) is model


def test_a_message_displays_as_an_outline_that_fits_a_screen(model, real_model):
    node = model.graph.node[0]
    assert pretty(model) == outline(model)
    assert pretty(node.toBuilder()) == outline(node.toBuilder())
    assert pretty([node]) == f"[{node!r}]"
    text = pretty(real_model)
    assert len(text.splitlines()) <= 60 and "sequence_length" in text
    assert pretty(differences(node, node.replace(name="x"))) == "name: 'n0' -> 'x'"


def test_a_list_or_a_map_displays_its_first_items_a_line_each(model, shop):
    lines = pretty(model.graph.node).splitlines()
    assert lines[1] == f" {model.graph.node[1]!r}," and lines[20:] == [" ... 280 more]"]
    assert pretty(model.graph.node[0].input) == "['t0']"
    assert pretty(Onnx.TensorProto(string_data=[bytes(999)]).string_data) == (
        "[<999 bytes>]"
    )
    Order = shop.Shop.Order
    extras = Order(extras={str(n): Order.Line() for n in range(99)}).extras
    assert pretty(extras).endswith("': Order.Line(),\n ... 79 more}")
