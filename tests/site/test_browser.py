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
    page.get_by_role("link", name="v1_0.OnnxMlProto3").click()
    expect_address(page, "v1_0.OnnxMlProto3/GraphProto.html#getInitializerOrBuilder")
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
    expect(page.get_by_role("status")).to_have_text("No results")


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
        for text in ("h1", "main a", ".note", ".builder", ".interface", ".enum"):
            front = luminance(text, "color")
            assert max(front, back) / min(front, back) >= 4.5, text
