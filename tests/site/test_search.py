"""The search box, in headless Chromium, from `file://`."""

import pytest
from playwright.sync_api import expect

from onnx_builders.OnnxMl import NodeProto
from tests.site.browsers import expect_address, search


def test_search_finds_classes_accessors_and_fields_in_this_flavour_first(visit):
    page = visit("OnnxMl/index.html")
    for query, best in {
        "nodeproto": "NodeProto message, OnnxMl",
        "setOpT": "NodeProto.Builder.setOpType OnnxMl",
        "raw_data": "TensorProto.raw_data OnnxMl",
        "GraphProto.getName": "GraphProto.getName OnnxMl",
        "v1_0 ModelProto": "ModelProto message, v1_0.Onnx, ONNX 1.0.1",
        "DenotationConst": "DenotationConstProto message, v1_2.Onnx",
        "parseJson": "Message.parseJson runtime",
    }.items():
        assert search(page, query).texts[0] == best
    page.get_by_role("combobox").fill("<img src=x>[")
    expect(page.locator("#search-status")).to_have_text("No results")


SEARCHES = {
    "index.html": {
        "load": "helpers/index.html#load",
        "to_array": "helpers/index.html#to_array",
        "onnx_builders.helpers.save(model, path)": "helpers/index.html#save",
        "walk(model, NodeProto)": "package-root/index.html#walk",
        "NodeProto.replace": "OnnxMl/NodeProto.html#replace",
        "helpers": "helpers/index.html",
        "ModelProto": "OnnxMl/ModelProto.html",
        "Onnx.ModelProto": "Onnx/ModelProto.html",
        "OperatorProto": "OnnxOperatorsMl/OperatorProto.html",
        "onnx.load": "helpers/index.html#load",
        "onnx.save_model(model, path)": "helpers/index.html#save",
        "onnx.helper.make_node": "helpers/index.html#make_node",
        "onnx.numpy_helper.to_array": "helpers/index.html#to_array",
        "onnx.ModelProto": "OnnxMl/ModelProto.html",
        "onnx.TensorProto.FLOAT": "OnnxMl/TensorProto.DataType.html#FLOAT",
        "ModelProto.SerializeToString": "OnnxMl/ModelProto.html#toByteArray",
        "ModelProto.parseFrom": "OnnxMl/ModelProto.html#parseFrom",
        "NodeProto.Builder.getName": "OnnxMl/NodeProto.Builder.html#getName",
        "NodeProtoOrBuilder.getName": "OnnxMl/NodeProtoOrBuilder.html#getName",
        "NodeProto.Builder": "OnnxMl/NodeProto.Builder.html",
        "TensorProto.DataType.forNumber": "OnnxMl/TensorProto.DataType.html#forNumber",
        "TypeProto.Tensor.Builder.build": "OnnxMl/TypeProto.Tensor.Builder.html#build",
        "OnnxMl.ModelProto": "OnnxMl/ModelProto.html",
        "OnnxOperatorsMl": "OnnxOperatorsMl/index.html",
        "v1_2.Onnx.NodeProto.parseFrom": "v1_2.Onnx/NodeProto.html#parseFrom",
        "addInput(ValueInfoProto value)": "OnnxMl/GraphProto.Builder.html#addInput",
        "public OnnxMl.NodeProto.Builder addInput(java.lang.String value)": (
            "OnnxMl/NodeProto.Builder.html#addInput"
        ),
        "NodeProto.Builder#addAllInput(Iterable<String> values)": (
            "OnnxMl/NodeProto.Builder.html#addAllInput"
        ),
        "public static ModelProto parseFrom(byte[] data) throws IOException": (
            "runtime/Message.html#parseFrom"
        ),
        "model.getGraph().getInitializerList()": (
            "OnnxMl/GraphProto.html#getInitializerList"
        ),
    },
    "OnnxMlProto3/NodeProto.Builder.html": {
        "getName": "OnnxMlProto3/NodeProto.Builder.html#getName",
        "build": "OnnxMlProto3/NodeProto.Builder.html#build",
        "parseFrom": "OnnxMlProto3/NodeProto.html#parseFrom",
        "addInput(String value)": "OnnxMlProto3/NodeProto.Builder.html#addInput",
        "NodeProto.getName": "OnnxMlProto3/NodeProto.html#getName",
        "GraphProto.getName": "OnnxMlProto3/GraphProto.html#getName",
        "onnx.ModelProto": "OnnxMlProto3/ModelProto.html",
        "OperatorProto": "OnnxOperatorsMlProto3/OperatorProto.html",
    },
    "v1_0.Onnx/index.html": {"OperatorProto": "v1_0.OnnxOperators/OperatorProto.html"},
}


@pytest.mark.parametrize("path", SEARCHES)
def test_search_opens_that_member_on_that_class_in_this_flavour(visit, path):
    page = visit(path)
    found = {query: search(page, query).addresses[0] for query in SEARCHES[path]}
    assert found == SEARCHES[path]


def test_search_offers_no_other_class_in_place_of_the_one_that_was_named(visit):
    page = visit("index.html")
    for query in ("GraphProto.getOpType", "v1_0.Onnx.NodeProto.getOverload"):
        assert search(page, query).note == "No results"


def test_the_box_says_that_the_index_is_loading(visit):
    page = visit("index.html")
    # In one turn of the page's event loop, before which no script can arrive.
    said = page.get_by_role("combobox").evaluate("""box => {
          box.value = "NodeProto";
          box.focus();
          const note = document.getElementById("search-note");
          return note.checkVisibility() && note.textContent;
        }""")
    assert said == "Loading the index…"
    expect(page.get_by_role("option").first).to_contain_text("NodeProto")


def test_a_list_that_was_closed_while_loading_stays_closed(visit):
    page = visit("index.html")
    page.get_by_role("combobox").evaluate("""box => new Promise((done) => {
          box.value = "NodeProto";
          box.focus();
          box.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
          document.getElementById("search-index").addEventListener("load", done);
        })""")
    expect(page.locator("#search-popup")).to_be_hidden()


def test_searching_does_not_scroll_the_page(visit):
    page = visit("Onnx/NodeProto.Builder.html")
    page.evaluate("scrollTo(0, 2000)")
    page.keyboard.type("/get")
    expect(page.get_by_role("option").first).to_be_visible()
    page.keyboard.type("Name")
    page.keyboard.press("ArrowUp")
    expect(page.get_by_role("option", selected=True)).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("scrollY") == 2000


def test_each_name_of_another_library_finds_ours(visit):
    page = visit("index.html")
    search(page, "load")
    found = page.get_by_role("combobox").evaluate("""box =>
          Object.entries(window["orbuilder-index"].synonyms).map(([theirs, ours]) => {
            box.value = theirs;
            box.dispatchEvent(new Event("input"));
            return [ours, document.querySelector("[role=option] code")?.textContent];
          })""")
    assert len(found) > 20
    for ours, first in found:
        if "Extension" in ours:
            continue  # ONNX has none.
        assert str(first).split(".")[-1] == ours.split(".")[-1]


# In one turn of the page's event loop, before which no script can arrive.
ENTER_AT_ONCE = """(box, more) => {
  box.value = "NodeProto";
  box.focus();
  box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  if (more) box.dispatchEvent(new Event("input"));
}"""


def test_enter_is_kept_while_the_index_loads_unless_the_reader_types_on(visit):
    page = visit("index.html")
    page.get_by_role("combobox").evaluate(ENTER_AT_ONCE, True)
    expect(page.get_by_role("option").first).to_be_visible()
    expect(page.get_by_role("combobox")).to_be_focused()
    page = visit("helpers/index.html")
    page.get_by_role("combobox").evaluate(ENTER_AT_ONCE, False)
    expect_address(page, "OnnxMl/NodeProto.html")


def test_a_deprecated_result_is_marked(visit, outdated):
    page = visit("index.html", outdated)
    for query, best in {
        "setOldBox": "Shelf.Builder.setOldBox deprecated Old",
        "setNewBox": "Shelf.Builder.setNewBox Old",
        "Hook": "Shelf.Hook deprecated message, Old",
        "ELM": "Wood.ELM deprecated Old",
        "fetch": "Store.fetch deprecated rpc, Old",
    }.items():
        assert search(page, query).texts[0] == best


def test_a_habit_gets_the_advice_of_the_runtime_s_error_and_no_false_lead(visit):
    def error_of(subject, name):
        with pytest.raises(AttributeError) as caught:
            getattr(subject, name)
        return str(caught.value)

    page, node = visit("index.html"), NodeProto()
    for name, leads in {
        "CopyFrom": set(),
        "HasField": set(),
        "WhichOneof": set(),
        "MergeFromString": set(),
        "ClearField": {"replace"},
    }.items():
        found = search(page, f"node.{name}('name')")
        errors = (error_of(each, name) for each in (node, node.toBuilder()))
        assert [text.partition(" ")[2] for text in found.advice] == [
            text.partition(" ")[2] for text in errors
        ]
        assert {address.partition("#")[2] for address in found.addresses} == leads
    assert search(page, "copyfrom").advice == search(page, "CopyFrom").advice
    found = search(page, "node.input.append('x')")
    assert found.advice[0].endswith(error_of(node.input, "append")) and not found.texts
    expect(page.locator("#search-advice")).to_be_visible()
    found = search(page, "hasField")
    assert found.addresses[0].endswith("#hasField") and not found.advice


def test_a_release_s_number_finds_the_pages_that_stand_for_it(visit, every):
    page = visit("index.html", every)
    for release, folder in {
        "1.17": "v1_16",
        "v1_17": "v1_16",
        "ONNX 1.16.2": "v1_16",
        "1.7": "v1_7",
        "1.10": "v1_10",
    }.items():
        found = search(page, f"{release} NodeProto")
        assert found.addresses[0] == f"{folder}.OnnxMl/NodeProto.html"
    assert search(page, "1.99 NodeProto").note == "No results"
