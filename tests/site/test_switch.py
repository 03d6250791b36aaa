"""The menu of flavours and releases, in headless Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.site.browsers import expect_address


def switch_to(page, module):
    """Quicker than the mouse, which the first test uses."""
    link = page.locator(".switch a", has_text=re.compile(f"^{module} ")).first
    link.dispatch_event("click")
    page.wait_for_url(re.compile(f"/{module}/"))


def test_search_then_follow_a_use_then_switch_flavour(visit):
    page = visit("index.html")
    page.get_by_role("combobox").press_sequentially("tensorprotoorb")
    page.get_by_role("option").first.click()
    expect_address(page, "OnnxMl/TensorProtoOrBuilder.html")

    page.get_by_role("link", name="Uses of TensorProtoOrBuilder").click()
    expect(page.locator("h1")).to_contain_text("Uses of TensorProtoOrBuilder")
    page.get_by_role("link", name="getInitializerOrBuilder", exact=True).first.click()
    expect_address(page, "OnnxMl/GraphProto.html#getInitializerOrBuilder")

    # That release is not shipped in this flavour, yet the way back leads to it.
    for module in ("v1_0.Onnx", "OnnxMl"):
        page.locator(".switch summary").click()
        page.get_by_role("link", name=re.compile(f"^{module} ")).first.click()
        expect_address(page, f"{module}/GraphProto.html#getInitializerOrBuilder")
        expect(page.locator(":target")).to_be_in_viewport()
        expect(page.locator("#page-notice")).to_have_text("")


def test_a_missing_member_is_reported_and_found_on_the_way_back(visit):
    page = visit("Onnx/NodeProto.html#getOverload")
    notice = page.locator("#page-notice")
    switch_to(page, "v1_0.Onnx")
    expect(notice).to_have_text("There is no getOverload in v1_0.Onnx.NodeProto.")
    page.get_by_role("button", name="Close the notice").click()
    expect(notice).to_have_text("")
    switch_to(page, "Onnx")
    expect_address(page, "Onnx/NodeProto.html#getOverload")
    expect(notice).to_have_text("")

    visit("Onnx/NodeProto.html#field-overload")
    switch_to(page, "v1_0.Onnx")
    expect(notice).to_have_text("There is no overload in v1_0.Onnx.NodeProto.")
    page.keyboard.press("Escape")
    expect(notice).to_have_text("")
    switch_to(page, "Onnx")
    expect_address(page, "Onnx/NodeProto.html#field-overload")
    expect(notice).to_have_text("")


@pytest.mark.parametrize(
    "start, lacking",
    [
        ("Onnx/TensorAnnotation.Builder.html#setTensorName", ["v1_0.Onnx"]),
        ("Onnx/TensorAnnotation-uses.html", ["v1_2.Onnx", "v1_0.Onnx"]),
        ("OnnxData/SequenceProto.html#getName", ["v1_0.Onnx"]),
        ("OnnxData/index.html", ["v1_0.Onnx"]),
    ],
)
def test_what_a_release_lacks_opens_again_on_the_way_back(visit, start, lacking):
    page = visit(start)
    for module in lacking:
        switch_to(page, module)
        expect(page.locator("h1")).to_contain_text("There is no ")
    switch_to(page, start.partition("/")[0])
    expect_address(page, start)
    expect(page.locator("body")).not_to_contain_text("There is no ")


def test_the_flavour_outlasts_a_release_that_lacks_it(visit):
    page = visit("OnnxMlProto3/NodeProto.html#getName")
    switch_to(page, "v1_2.Onnx")
    switch_to(page, "v1_0.OnnxMlProto3")
    expect_address(page, "v1_0.OnnxMlProto3/NodeProto.html#getName")


def test_the_links_of_a_page_that_says_there_is_none_keep_the_member(visit):
    page = visit("OnnxMl/TensorAnnotation.html#getTensorName")
    switch_to(page, "v1_0.Onnx")
    page.locator(".elsewhere a").first.click()
    expect_address(page, "OnnxMl/TensorAnnotation.html#getTensorName")


@pytest.mark.parametrize("width", [1280, 320])
def test_the_switch_keeps_the_member_that_the_reader_scrolled_to(visit, width):
    page = visit("Onnx/NodeProto.Builder.html#getInputList", size=(width, 640))
    page.locator("#setOpType").evaluate("member => member.scrollIntoView()")
    # Playwright's own click may scroll first, as a reader's does not.
    for selector in (".switch summary", '.switch a[href*="/v1_0.Onnx/"]'):
        box = page.locator(selector).bounding_box()
        page.mouse.click(box["x"] + 9, box["y"] + 9)
    expect_address(page, "v1_0.Onnx/NodeProto.Builder.html#setOpType")
    expect(page.locator("#setOpType")).to_be_in_viewport()
