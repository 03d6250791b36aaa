"""Links, paths, the switch, and text that must stay text."""

import re
from html.parser import HTMLParser
from pathlib import PureWindowsPath

from tests.site.reading import build_site
from tests.support.bindings import write_files


class Outline(HTMLParser):
    """Collects a page's tags and text, and requires each tag to be closed in turn."""

    def __init__(self, page):
        super().__init__()
        self.open, self.tags, self.text = [], [], ""
        self.feed(page)
        assert self.open == []

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        if tag not in ("br", "input", "link", "meta", "wbr"):
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.text += data


def test_no_link_is_broken_or_leaves_the_site(shipped):
    assert len(shipped.pages) > 1000
    assert shipped.broken_links() == []


def test_every_class_has_a_uses_page(shipped):
    for (_, name), path in shipped.class_pages().items():
        assert (path.replace(".html", "-uses.html") in shipped.pages) == bool(name)


def test_the_switch_offers_each_flavour_and_each_release_once(shipped):
    flavours = {"Onnx", "OnnxMl", "OnnxProto3", "OnnxMlProto3"}
    for page in ("index.html", "NodeProto.Builder-uses.html"):
        modules = flavours | {"v1_2.Onnx", "v1_0.Onnx"}
        assert shipped.switch(f"Onnx/{page}") == {m: f"{m}/{page}" for m in modules}
    assert "v1_0.OnnxMlProto3" in shipped.switch("OnnxMlProto3/NodeProto.html")


def test_the_switch_follows_a_type_that_moved_and_marks_one_that_is_not_there(shipped):
    switch = shipped.switch("Onnx/FunctionProto.html")
    assert switch["v1_2.OnnxOperators"] == "v1_2.OnnxOperators/FunctionProto.html"
    assert switch["v1_0.Onnx"] == "v1_0.Onnx/index.html#FunctionProto"
    switch = shipped.switch("v1_2.Onnx/DenotationConstProto.html")
    assert switch["Onnx"] == "Onnx/index.html#DenotationConstProto"
    switch = shipped.switch("OnnxDataProto3/index.html")
    assert switch["v1_0.OnnxMlProto3"] == "v1_0.OnnxMlProto3/index.html#OnnxDataProto3"


def test_comments_defaults_and_file_names_stay_text(tmp_path):
    comments = [
        "<key, value> &amp; </p></code> --> {{ 1 + 1 }}",
        "<script>alert(1)</script>",
        '<img src=x onerror="alert(1)">',
    ]
    schema = f"""
        syntax = "proto2";
        // {comments[0]}
        package p;
        // {comments[1]}
        message M {{
          // - {comments[1]}
          //     {comments[2]}

          // `{comments[2]}`
          optional M m = 1;
          // a\rb\x1bc
          optional string s = 2 [default = "</code><script>"];
        }}
    """
    source = write_files(tmp_path / "in", {"a&lt;'b.proto": schema})
    site = build_site(tmp_path, source)
    outlines = [Outline(page) for page in site.pages.values()]
    for outline in outlines:
        assert outline.tags.count("script") == 2
        assert "img" not in outline.tags
    text = "".join(outline.text for outline in outlines)
    for expected in (*comments, '"</code><script>"', "a&lt;'b.proto", "a␍b␛c"):
        assert expected in text


def test_paths_are_safe_and_distinct_on_any_disk(tmp_path):
    names = ["index", "Index", "Item", "ITEM", "Aux", "nul", "_Hidden"]
    names += ["L" * 300 + "a", "L" * 300 + "b"]
    messages = "".join(f"message {name} {{ Item item = 1; }}" for name in names)
    files = {
        "shop.proto": f'syntax = "proto3"; {messages}',
        "assets.proto": 'syntax = "proto3"; message A {}',
        "runtime.proto": 'syntax = "proto3"; message Message {}',
        "con.proto": 'syntax = "proto3"; message C {}',
        "index/html.proto": 'syntax = "proto3"; message H {}',
    }
    site = build_site(tmp_path, write_files(tmp_path / "in", files))
    paths = [path.relative_to(site.folder) for path in site.folder.rglob("*")]
    assert len({str(path).lower() for path in paths}) == len(paths)
    for path in paths:
        assert re.fullmatch(r"[A-Za-z0-9][\w.-]{0,99}", path.name, re.ASCII)
        assert PureWindowsPath(path).name.split(".")[0].upper() not in (
            "AUX",
            "CON",
            "NUL",
        )
    assert {("Shop", name) for name in names} <= set(site.class_pages())
    assert site.broken_links() == []
