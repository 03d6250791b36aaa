"""The shipped modules' site in headless Chromium, from `file://`."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture
def visit(browser, shipped):
    """Opens a page. A console message or a request beyond the site fails the test."""
    page = browser.new_page()
    root, faults, requests = shipped.folder.as_uri(), [], []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))

    def visit(path):
        page.goto(f"{root}/{path}")
        return page

    yield visit
    page.close()
    assert faults == []
    assert [url for url in requests if not url.startswith((root, "data:"))] == []


def expect_address(page, ending):
    expect(page).to_have_url(re.compile(f"/{re.escape(ending)}$"))
    page.wait_for_load_state()


def test_search_then_follow_a_use_then_switch_flavour(visit):
    page = visit("index.html")
    page.get_by_role("combobox").press_sequentially("tensorprotoorb")
    page.get_by_role("option").first.click()
    expect_address(page, "Onnx/TensorProtoOrBuilder.html")

    page.get_by_role("link", name="Uses of TensorProtoOrBuilder").click()
    expect(page.locator("h1")).to_contain_text("Uses of TensorProtoOrBuilder")
    page.get_by_role("link", name="getInitializerOrBuilder", exact=True).first.click()
    expect_address(page, "Onnx/GraphProto.html#getInitializerOrBuilder")

    page.locator(".switch summary").click()
    page.get_by_role("link", name="v1_0.Onnx").click()
    expect_address(page, "v1_0.Onnx/GraphProto.html#getInitializerOrBuilder")
    expect(page.locator(":target")).to_be_in_viewport()


def test_search_finds_classes_accessors_and_fields_in_this_flavour_first(visit):
    page = visit("OnnxMl/index.html")
    for query, best in {
        "nodeproto": "NodeProto message, OnnxMl",
        "setOpT": "NodeProto.Builder.setOpType OnnxMl",
        "raw_data": "TensorProto.raw_data OnnxMl",
        "GraphProto.getName": "GraphProto.getName OnnxMl",
        "v1_0 ModelProto": "ModelProto message, v1_0.Onnx",
        "DenotationConst": "DenotationConstProto message, v1_2.Onnx",
        "parseJson": "Message.parseJson runtime",
    }.items():
        page.get_by_role("combobox").fill(query)
        expect(page.get_by_role("option").first).to_have_text(best)
    page.get_by_role("combobox").fill("<img src=x>[")
    expect(page.locator("#search-status")).to_have_text("No results")


SEARCHES = {
    "index.html": {
        "load": "helpers/index.html#load",
        "to_array": "helpers/index.html#to_array",
        "onnx_builders.helpers.save(model, path)": "helpers/index.html#save",
        "walk(model, NodeProto)": "package-root/index.html#walk",
        "NodeProto.replace": "Onnx/NodeProto.html#replace",
        "helpers": "helpers/index.html",
        "ModelProto.parseFrom": "Onnx/ModelProto.html#parseFrom",
        "NodeProto.Builder.getName": "Onnx/NodeProto.Builder.html#getName",
        "NodeProtoOrBuilder.getName": "Onnx/NodeProtoOrBuilder.html#getName",
        "NodeProto.Builder": "Onnx/NodeProto.Builder.html",
        "TensorProto.DataType.forNumber": "Onnx/TensorProto.DataType.html#forNumber",
        "TypeProto.Tensor.Builder.build": "Onnx/TypeProto.Tensor.Builder.html#build",
        "OnnxMl.ModelProto": "OnnxMl/ModelProto.html",
        "OnnxOperatorsMl": "OnnxOperatorsMl/index.html",
        "v1_2.Onnx.NodeProto.parseFrom": "v1_2.Onnx/NodeProto.html#parseFrom",
        "addInput(ValueInfoProto value)": "Onnx/GraphProto.Builder.html#addInput",
        "public Onnx.NodeProto.Builder addInput(java.lang.String value)": (
            "Onnx/NodeProto.Builder.html#addInput"
        ),
        "NodeProto.Builder#addAllInput(Iterable<String> values)": (
            "Onnx/NodeProto.Builder.html#addAllInput"
        ),
        "public static ModelProto parseFrom(byte[] data) throws IOException": (
            "runtime/Message.html#parseFrom"
        ),
        "model.getGraph().getInitializerList()": (
            "Onnx/GraphProto.html#getInitializerList"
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
    page, found = visit(path), {}
    for query in SEARCHES[path]:
        page.get_by_role("combobox").fill(query)
        address = page.get_by_role("option").first.get_attribute("href", timeout=5000)
        found[query] = address.removeprefix("../")
    assert found == SEARCHES[path]


def test_search_offers_no_other_class_in_place_of_the_one_that_was_named(visit):
    page = visit("index.html")
    for query in ("GraphProto.getOpType", "v1_0.Onnx.NodeProto.getOverload"):
        page.get_by_role("combobox").fill(query)
        expect(page.locator("#search-status")).to_have_text("No results")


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


UNCOVERED = """element => {
  const { left, top } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(left + 12, top + 8));
}"""


@pytest.mark.parametrize("size", [(1280, 720), (320, 640)])
def test_a_link_to_a_member_shows_it_with_its_field_s_heading(visit, size):
    page = visit("index.html")
    page.set_viewport_size({"width": size[0], "height": size[1]})
    for member, field in {
        "clearDeviceConfigurations": "device_configurations",
        "getAttributeList": "attribute",
        "clearAttribute": "attribute",
        "setOpType": "op_type",
    }.items():
        visit(f"Onnx/NodeProto.Builder.html#{member}")
        for selector in (f"#field-{field} h3", f"#{member}"):
            page.wait_for_function(
                UNCOVERED, arg=page.query_selector(selector), timeout=3000
            )


def test_the_keyboard_copies_a_link_to_a_member(visit):
    page = visit("Onnx/NodeProto.html")
    page.get_by_role("link", name="Copy a link to getOpType", exact=True).focus()
    page.keyboard.press("Enter")
    expect(page.locator("#page-notice")).to_have_text("Copied the link.")
    page.keyboard.press("/")
    page.keyboard.press("Control+v")
    expect(page.get_by_role("combobox")).to_have_value(f"{page.url}#getOpType")


@pytest.mark.parametrize(
    "path, notice",
    [
        (
            "NodeProto.html#getOverload",
            "There is no getOverload in v1_0.Onnx.NodeProto.",
        ),
        (
            "NodeProto.html#field-overload",
            "There is no overload in v1_0.Onnx.NodeProto.",
        ),
        (
            "TensorAnnotation.html#getTensorName",
            "There is no TensorAnnotation in v1_0.Onnx.",
        ),
        ("NodeProto.html#getOpType", ""),
    ],
)
def test_switching_release_says_what_is_not_there(visit, path, notice):
    page = visit(f"Onnx/{path}")
    page.locator(".switch summary").click()
    page.get_by_role("link", name="v1_0.Onnx").click()
    page.wait_for_url("**/v1_0.Onnx/*")
    expect(page.locator("#page-notice")).to_have_text(notice)


def test_the_keyboard_skips_searches_and_switches(visit):
    page = visit("Onnx/NodeProto.html")
    box, options = page.get_by_role("combobox"), page.get_by_role("option")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("main")).to_be_focused()

    page.keyboard.type("/op_type")
    expect(box).to_have_value("op_type")
    expect(box).to_have_attribute("aria-expanded", "true")
    expect(options.first).to_be_visible()
    page.keyboard.press("Escape")
    expect(options).to_have_count(0)
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp"):
        page.keyboard.press(key)
    chosen = page.get_by_role("option", selected=True)
    expect(box).to_have_attribute("aria-activedescendant", chosen.get_attribute("id"))
    page.keyboard.press("Enter")
    expect_address(page, "OnnxOperators/OperatorProto.html#op_type")

    for key in ("/", "Tab", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect_address(page, "OnnxOperatorsMl/OperatorProto.html#op_type")


def test_the_diagram_picks_out_a_message_s_arrows_and_links_to_it(visit):
    page = visit("Onnx/index.html")
    box = page.locator(".diagram").get_by_label("TensorShapeProto", exact=True)
    box.focus()
    expect(page.locator(".arrow.lit")).to_have_count(3)
    box.click()
    expect_address(page, "Onnx/TensorShapeProto.html")


def test_nothing_overflows_a_phone(visit):
    for path in (
        "index.html",
        "Onnx/index.html",
        "Onnx/NodeDeviceConfigurationProtoOrBuilder-uses.html",
        "OnnxMlProto3/TensorAnnotation.Builder.html",
        "v1_0.OnnxOperatorsMlProto3/OperatorProto.html",
        "Onnx/TensorProto.DataType.html",
        "runtime/index.html",
        "helpers/index.html",
        "package-root/index.html",
        "Onnx/Version.html",
    ):
        page = visit(path)
        page.set_viewport_size({"width": 320, "height": 640})
        page.get_by_role("combobox").fill("getQuantParameter")
        expect(page.get_by_role("option").first).to_be_visible()
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = 1)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, path


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_the_contrast_that_wcag_asks_for(visit, scheme):
    def luminance(selector, name):
        script = f"e => getComputedStyle(e).{name}"
        colour = page.locator(selector).first.evaluate(script)
        parts = [int(each) / 255 for each in re.findall(r"\d+", colour)]
        r, g, b = (
            ((c + 0.055) / 1.055) ** 2.4 if c > 0.04 else c / 12.92 for c in parts
        )
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05

    page = visit("Onnx/TypeProto.html")
    page.emulate_media(color_scheme=scheme)
    for ground in ("body", ".facts"):
        back = luminance(ground, "backgroundColor")
        assert (back < 0.5) == (scheme == "dark")
        for text in (
            "h1",
            "main a",
            ".note",
            ".builder",
            ".interface",
            ".enum",
            ".event",
            ".link",
        ):
            front = luminance(text, "color")
            assert max(front, back) / min(front, back) >= 4.5, text
