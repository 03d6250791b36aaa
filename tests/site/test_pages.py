"""Links, paths, the switch, and text that must stay text."""

import re
from html.parser import HTMLParser
from pathlib import PureWindowsPath

from orbuilder import runtime
from tests.site.reading import build_site, text_of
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
    assert not [path for path, page in shipped.pages.items() if '="http' in page]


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
    def lacking(path, module):
        page = shipped.pages[shipped.switch(path)[module]]
        return re.search("<h1>There is no (.*)</h1>", page)[1]

    path = "Onnx/FunctionProto.html"
    moved = shipped.switch(path)["v1_2.OnnxOperators"]
    assert moved == "v1_2.OnnxOperators/FunctionProto.html"
    assert lacking(path, "v1_0.Onnx") == "FunctionProto in v1_0.Onnx"
    path = "v1_2.Onnx/DenotationConstProto.html"
    assert lacking(path, "Onnx") == "DenotationConstProto in Onnx"
    path, module = "OnnxDataProto3/index.html", "v1_0.OnnxMlProto3"
    assert lacking(path, module) == f"OnnxDataProto3 beside {module}"


def test_no_page_says_that_a_class_is_missing_from_a_module_that_has_it(shipped):
    claims = re.findall(
        r"<h1>There is no (\S+) in (\S+)</h1>", "".join(shipped.pages.values())
    )
    assert len(claims) > 100
    assert {(module, name) for name, module in claims}.isdisjoint(shipped.class_pages())


def test_each_class_of_ours_in_a_signature_is_a_link(shipped):
    unlinked = set()
    for path, page in shipped.pages.items():
        if path.startswith(("OnnxMl/", "helpers/", "package-root/", "runtime/")):
            for signature in re.findall(r"</b>(.*?)</code>", page):
                text = text_of(re.sub(r"<a .*?</a>", "", signature))
                unlinked.update(re.findall(r"(?<![.\w])[A-Z]\w*[a-z]\w*", text))
    assert "Iterable" in unlinked
    assert unlinked.isdisjoint(runtime.__all__)
    item = shipped.pages["OnnxMl/ModelProto.html"].split('<li id="parseFrom">')[1]
    assert "InvalidProtocolBufferException</a>" in item.partition("</li>")[0]
    assert "ImmutableList</a>[" in shipped.pages["OnnxMl/NodeProto.html"]


def test_what_is_deprecated_is_marked_in_every_list(outdated):
    def marked(path, anchor):
        section = outdated.section(path, anchor)
        struck = re.findall(r'class="struck"[^>]*>(?:<tspan[^>]*>)?([\w.]+)', section)
        return {*struck, *re.findall(r"(\w+) \(?deprecated", text_of(section))}

    summary = marked("Old/Shelf.Builder.html", "member-summary")
    assert {"old_box", "getOldBox", "setOldBox", "clearOldBox"} <= summary
    assert not [name for name in summary if "new" in name.lower()]
    assert "Deprecated" in outdated.group("Old/Wood.html", "value-ELM")
    assert "Shelf.Hook" in marked("Old/Shelf.html", "nested-classes")
    assert {"Box", "Shelf.Hook"} <= marked("Old/index.html", "module-messages")
    diagram = marked("Old/index.html", "module-diagram")
    assert {"Box", "old_box"} <= diagram and not {"Shelf", "new_box"} & diagram
    assert "Box" in marked("index.html", "folder-")
    for path in ("Old/Box-uses.html", "Old/Shelf-uses.html"):
        uses = re.findall(r"<b>(\w+)</b>(.*?)</code>", outdated.pages[path])
        for name, rest in uses:
            if re.search("(?i)(old|new)_?box|fetch", name):
                assert (">deprecated<" in rest) == ("new" not in name.lower()), name
        assert {"getOldBox", "fetch"} & set(dict(uses))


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
