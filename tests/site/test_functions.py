"""The home page, and the pages of the helpers and of the package's root."""

import inspect
import re
import typing
from collections.abc import Callable, Iterator

import onnx
import pytest

import onnx_builders
from onnx_builders import helpers
from orbuilder import runtime
from orbuilder.cli.main import main
from orbuilder.model import reserved
from orbuilder.site.background import SourceModule
from orbuilder.site.source_modules import source_entry
from tests.site.reading import Site, build_site, text_of
from tests.support.bindings import write_files


def exported(module, test):
    found = {name: getattr(module, name) for name in module.__all__}
    return {name: value for name, value in found.items() if test(value)}


@pytest.mark.parametrize(
    "path, module",
    [("helpers/index.html", helpers), ("package-root/index.html", onnx_builders)],
)
def test_each_function_has_its_parameters_and_its_docstring(shipped, path, module):
    functions, listed = exported(module, inspect.isfunction), shipped.members(path)
    assert {name for name in listed if "(" in listed[name][0]} == set(functions)
    words = re.sub(r"\W", "", text_of(shipped.pages[path]))
    for name, function in functions.items():
        forms = typing.get_overloads(function) or [function]
        assert [re.findall(r"(\w+): ", text) for text in listed[name]] == [
            list(inspect.signature(form).parameters) for form in forms
        ]
        assert not re.search(r"\b_\w", " ".join(listed[name])), "a private name"
        assert re.sub(r"\W", "", inspect.getdoc(function)) in words


def test_the_root_page_follows_the_list_of_exports(tmp_path, monkeypatch):
    kind = typing.TypeVar("kind")

    def find(root: runtime.Message, /, test: Callable[[kind], bool]) -> Iterator[kind]:
        """Each part that passes."""

    monkeypatch.setattr(runtime, "find", find, raising=False)
    monkeypatch.setattr(reserved, "EXPORTS", (*reserved.EXPORTS, "find"))
    source = write_files(tmp_path / "in", {"a.proto": 'syntax = "proto3";'})
    assert main(["docs", str(source), "-o", str(tmp_path / "site")]) == 0
    site = Site(tmp_path / "site")
    assert site.members("package-root/index.html")["find"] == [
        "find(root: Message, /, test: Callable[[kind], bool]) -> Iterator[kind]"
    ]
    assert "Each part that passes." in site.pages["package-root/index.html"]
    assert "<code>find</code>" in site.pages["index.html"]
    assert site.broken_links() == []


def test_the_root_page_lists_the_exported_classes(shipped):
    section = shipped.section("package-root/index.html", "root-classes")
    listed = set(map(text_of, re.findall("<dt>(.*?)</dt>", section)))
    assert listed == set(exported(onnx_builders, inspect.isclass))


@pytest.mark.parametrize("module", ["OnnxMl", "Onnx", "OnnxProto3", "v1_0.Onnx"])
def test_a_helper_is_a_use_of_what_it_takes_and_returns_in_any_flavour(shipped, module):
    path = f"{module}/ModelProto-uses.html"
    assert ("../helpers/index", "load") in shipped.uses(path, "returning")
    assert ("../helpers/index", "save") in shipped.uses(path, "taking")
    for name in ("TensorProto", "TensorProto.Builder", "TensorProtoOrBuilder"):
        taking = shipped.uses(f"{module}/{name}-uses.html", "taking")
        assert ("../helpers/index", "to_array") in taking
        assert ("../helpers/index", "save") not in taking


def test_the_site_leads_to_the_classes_that_the_helpers_return(shipped):
    home, scope = shipped.pages["index.html"], {}
    exec(text_of(shipped.fact("index.html", "Import")), scope)
    module = scope.popitem()[1]
    assert type(helpers.make_node("Relu", ["x"], ["y"])) is module.NodeProto
    name = module.__name__.rpartition(".")[2]
    assert (
        re.search(r'href="(\w*Onnx\w*)/', home.partition('id="folder-')[2])[1] == name
    )
    assert next(iter(shipped.switch("Onnx/NodeProto.html"))) == name
    advice = text_of(shipped.section("index.html", "home-import"))
    assert all(word in advice for word in ("TypeError", "proto3", "release", "cls="))
    for other, mixes in {name: True, "OnnxData": True, "Onnx": False}.items():
        assert ("#home-import" in shipped.pages[f"{other}/index.html"]) != mixes


def test_a_signature_is_read_from_source_with_its_aliases_seen_through():
    files = {
        "tools.py": "from ._inner import hints as _h\n"
        "def f(a: _h.Tree, /, b=1, *c: int, d: 'x' = None, **e: _t.Any) -> None: ...",
        "_inner/hints.py": "Tree: TypeAlias = int | list[Tree]",
    }
    [member] = source_entry(SourceModule("tools", files, {}, "")).members
    [call] = member.calls
    assert [(name, str(ref), default) for name, ref, default in call.arguments] == [
        ("a", "int | list[Tree]", ""),
        ("/", "None", ""),
        ("b", "Any", "1"),
        ("*c", "int", ""),
        ("d", "'x'", "None"),
        ("**e", "Any", ""),
    ]


def test_a_site_without_onnx_has_no_helpers(tmp_path):
    source = write_files(tmp_path / "in", {"helpers.proto": 'syntax = "proto3";'})
    site = build_site(tmp_path, source)
    assert "Helpers/index.html" in site.pages and "helpers/index.html" not in site.pages
    assert "ONNX" not in "".join(site.pages.values())


def test_the_home_page_has_the_release_and_import_lines_that_work(shipped):
    home = shipped.pages["index.html"]
    assert f">ONNX {onnx.__version__}</h2>" in home
    rows = re.findall(r'<dd>(.*?)<code class="import">(.*?)</code>', home)
    assert len(rows) == 2
    for _, line in rows:
        exec(line, {})
    for purpose in re.findall("<dd>(.*?)</dd>", home.partition('id="home-shared"')[2]):
        assert len(text_of(purpose).split()) > 4
    for (module, name), path in shipped.class_pages().items():
        exec(text_of(shipped.fact(path, "Import")), scope := {})
        eval(name or module.rpartition(".")[2], scope)
