"""`orbuilder docs`: its sources, its options and what it does to the folder."""

from tests.site.reading import build_site, text_of
from tests.support.bindings import orbuilder, read_files, write_files

SHOP = """
syntax = "proto3";
package shop;
message Cart { repeated Item items = 1; Cart saved = 2; map<string, Kind> kinds = 3; }
message Item { oneof price { int32 cents = 1; Cart bundle = 2; } }
enum Kind { NONE = 0; }
"""
SMALL = 'syntax = "proto3"; package shop; message Cart {}'


def config(*targets):
    return "".join(f"[[tool.orbuilder.targets]]\n{each}\n" for each in targets)


def test_the_output_depends_on_neither_the_folder_nor_the_process(tmp_path):
    outputs = []
    for seed in "12":
        source = write_files(tmp_path / seed / "in", {"shop.proto": SHOP})
        site = build_site(tmp_path / seed, source, env={"PYTHONHASHSEED": seed})
        outputs.append(read_files(site.folder))
    assert outputs[0] == outputs[1]


def test_check_reports_drift_and_a_new_run_removes_only_stale_pages(tmp_path):
    source = write_files(tmp_path / "in", {"shop.proto": SHOP})
    folder = write_files(build_site(tmp_path, source).folder, {"mine.html": "mine"})
    assert orbuilder("docs", source, "-o", folder, "--check").returncode == 0
    before = read_files(folder)
    write_files(source, {"shop.proto": SMALL})
    result = orbuilder("docs", source, "-o", folder, "--check")
    assert result.returncode == 1
    assert "Item.html (no longer generated)" in result.stdout
    assert read_files(folder) == before
    pages = build_site(tmp_path, source).pages
    assert "Shop/Item.html" not in pages
    assert pages["mine.html"] == "mine"


def test_the_config_s_targets_need_an_output_folder(tmp_path):
    target = 'sources = ["shop.proto"]\noutput = "out"'
    write_files(tmp_path, {"pyproject.toml": config(target), "shop.proto": SMALL})
    result = orbuilder("docs", cwd=tmp_path)
    assert result.returncode == 2
    assert "-o DIR" in result.stderr
    assert not (tmp_path / "out").exists()


def test_outputs_that_repeat_a_module_name_share_one_site(tmp_path):
    targets = config(
        'sources = ["old"]\noutput = "client/gen"',
        'sources = ["new"]\noutput = "server/gen"',
        'sources = ["new"]\noutput = "tools"\nsubpackage = "v2"',
    )
    files = {"pyproject.toml": targets, "old/shop.proto": SMALL, "new/shop.proto": SHOP}
    site = build_site(tmp_path, cwd=write_files(tmp_path, files))
    switch = site.switch("client_gen.Shop/Cart.html")
    assert list(switch) == ["client_gen.Shop", "server_gen.Shop", "tools.v2.Shop"]
    assert "getItems" not in site.members(switch["client_gen.Shop"])
    assert "getItems" in site.members(switch["server_gen.Shop"])
    assert site.broken_links() == []
    assert "from gen import Shop" in site.pages["client_gen.Shop/index.html"]
    assert "from tools.v2.Shop import Cart" in site.pages["tools.v2.Shop/Cart.html"]


def test_the_import_lines_name_the_package_or_say_that_they_do_not(tmp_path):
    source = write_files(tmp_path / "in", {"eu/shop.proto": SHOP})
    pages = build_site(tmp_path, source).pages
    assert "Declares Cart, Item, Kind." in text_of(pages["index.html"])
    module = text_of(pages["eu.Shop/index.html"])
    assert "from your_package.eu import Shop" in module
    assert "your_package stands for" in module
    site = build_site(tmp_path, source, "--package", "app.gen")
    assert "from app.gen.eu.Shop import Cart" in site.pages["eu.Shop/Cart.html"]
    assert not any("your_package" in page for page in site.pages.values())
    result = orbuilder("docs", source, "-o", site.folder, "--package", "my-app")
    assert result.returncode == 2
    assert "cannot import 'my-app'" in result.stderr


def test_a_template_can_be_extended_and_a_style_sheet_replaced(tmp_path):
    layout = (
        '{% extends "orbuilder/layout.html.j2" %}'
        "{% block brand %}Shop API{% endblock %}"
    )
    files = {"t/layout.html.j2": layout, "t/site.css": "a {}\n", "shop.proto": SMALL}
    write_files(tmp_path, files)
    site = build_site(tmp_path, "shop.proto", "--templates", "t", cwd=tmp_path)
    assert all(">Shop API</a>" in page for page in site.pages.values())
    assert (site.folder / "assets/site.css").read_text().endswith("*/\na {}\n")


def test_two_targets_cannot_both_have_templates_for_the_site(tmp_path):
    targets = (
        f'sources = ["s.proto"]\noutput = "o{n}"\ntemplates = "{n}"' for n in "ab"
    )
    files = {"pyproject.toml": config(*targets), "s.proto": SMALL}
    write_files(tmp_path, files | {"a/home.html.j2": "a", "b/enum.py.j2": ""})
    assert build_site(tmp_path, cwd=tmp_path).pages["index.html"].endswith("-->\na")
    write_files(tmp_path, {"b/home.html.j2": "b"})
    result = orbuilder("docs", "-o", "site", cwd=tmp_path)
    assert result.returncode == 2
    assert "choose one with --templates" in result.stderr
