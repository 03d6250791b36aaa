"""The search and the switch in Firefox. Chromium's tests cover them in depth."""

import pytest

from tests.site.browsers import firefox


@pytest.fixture(scope="module")
def fox(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("profile"), pytest.skip) as launched:
        yield launched


def switch_to(fox, module):
    fox.click(".switch summary")
    fox.click(f'.switch a[href*="/{module}/"]')


def test_the_search_lists_results_and_opens_the_first(fox, shipped):
    fox.open(f"{shipped.folder.as_uri()}/index.html")
    fox.type("#search-input", f"onnx.load{fox.ENTER}")
    fox.expect_address("helpers/index.html#load")
    fox.type("#search-input", "setOpT")
    assert fox.text("[role=option] code") == "NodeProto.Builder.setOpType"
    fox.click("[role=option]")
    fox.expect_address("OnnxMl/NodeProto.Builder.html#setOpType")


def test_the_switch_keeps_the_place_through_a_release_that_lacks_it(fox, shipped):
    fox.open(f"{shipped.folder.as_uri()}/OnnxMl/TensorAnnotation.html")
    fox.run("document.getElementById('getTensorName').scrollIntoView()")
    switch_to(fox, "v1_0.Onnx")
    assert fox.text("h1") == "There is no TensorAnnotation in v1_0.Onnx"
    switch_to(fox, "OnnxMl")
    fox.expect_address("OnnxMl/TensorAnnotation.html#getTensorName")
    assert fox.text("#page-notice") == ""


def test_the_notice_of_a_missing_member_can_be_closed(fox, shipped):
    fox.open(f"{shipped.folder.as_uri()}/OnnxMl/NodeProto.html#getOverload")
    switch_to(fox, "v1_0.Onnx")
    assert fox.text("#page-notice").startswith("There is no getOverload")
    fox.click("#page-notice button")
    assert fox.text("#page-notice") == ""


def test_reload_returns_to_the_reader_s_place(fox, shipped):
    top = "return Math.round(window.setOpType.getBoundingClientRect().top)"
    fox.open(f"{shipped.folder.as_uri()}/OnnxMl/NodeProto.Builder.html#getName")
    before = fox.run(f"window.setOpType.scrollIntoView(); scrollBy(0, 30); {top}")
    fox.reload()
    assert fox.run(top) == before
