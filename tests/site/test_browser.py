"""Links, the keyboard, the diagram and the layout, in headless Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.site.browsers import UNCOVERED, expect_address, search

MENU_FAULTS = """[...document.querySelectorAll(".switch :is(summary, nav, a)")]
  .filter((each) => {
    const { left, right } = each.getBoundingClientRect();
    const cut = each.matches("nav") && each.scrollWidth > each.clientWidth;
    return left < 0 || right > 320 || cut;
  }).map((each) => each.textContent)"""


@pytest.mark.parametrize("size", [(1280, 720), (320, 640)])
def test_a_link_to_a_member_shows_it_with_its_field_s_heading(visit, size):
    for member, field in {
        "clearDeviceConfigurations": "device_configurations",
        "getAttributeList": "attribute",
        "clearAttribute": "attribute",
        "setOpType": "op_type",
    }.items():
        page = visit(f"Onnx/NodeProto.Builder.html#{member}", size=size)
        for selector in (f"#field-{field} h3", f"#{member}"):
            page.wait_for_function(UNCOVERED, arg=page.query_selector(selector))


def test_the_keyboard_copies_a_link_to_a_member(visit):
    page = visit("Onnx/NodeProto.html")
    page.get_by_role("link", name="Copy a link to getOpType", exact=True).focus()
    page.keyboard.press("Enter")
    expect(page.locator("#page-notice")).to_have_text("Copied the link.")
    page.keyboard.press("/")
    page.keyboard.press("Control+v")
    expect(page.get_by_role("combobox")).to_have_value(f"{page.url}#getOpType")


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

    for key in ("/", "Tab", "ArrowDown", "Enter"):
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
        "v1_0.Onnx/no-message-onnx.NodeDeviceConfigurationProto.html",
    ):
        page = visit(path, size=(320, 640))
        assert search(page, "getQuantParameter").texts
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = 1)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, path
        assert page.evaluate(MENU_FAULTS) == [], path


def test_text_has_the_contrast_that_wcag_asks_for(visit):
    def luminance(selector, name):
        script = f"s => getComputedStyle(document.querySelector(s)).{name}"
        colour = page.evaluate(script, selector)
        parts = [int(each) / 255 for each in re.findall(r"\d+", colour)]
        r, g, b = (
            ((c + 0.055) / 1.055) ** 2.4 if c > 0.04 else c / 12.92 for c in parts
        )
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05

    page = visit("Onnx/TypeProto.html")
    texts = "h1, main a, .note, .builder, .interface, .enum, .event, .link".split(", ")
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        for ground in ("body", ".facts"):
            back = luminance(ground, "backgroundColor")
            assert (back < 0.5) == (scheme == "dark")
            for text in texts:
                front = luminance(text, "color")
                assert max(front, back) / min(front, back) >= 4.5, text
