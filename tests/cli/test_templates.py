import pytest

from tests.support.project import TARGET, config

WITH_SCHEMA_NAME = """\
{% include "orbuilder/module.py.j2" %}
SCHEMA   =   '{{ module.file }}'
"""


@pytest.mark.parametrize("name", ["module.py.j2", "python/module.py.j2"])
def test_one_template_is_replaced_and_the_rest_stay_ours(project, name):
    before = project.read()
    project.write({f"mine/{name}": WITH_SCHEMA_NAME}).generate("--templates", "mine")
    after = project.read()
    assert {name for name in after if after[name] != before[name]} == {"Shop.py"}
    assert after["Shop.py"].endswith(b'\nSCHEMA = "shop.proto"\n')
    script = "from out import Shop; print(Shop.SCHEMA, Shop.Order(id=7).getId())"
    assert project.python(script) == "shop.proto 7"


def test_the_config_can_name_the_templates(project):
    target = config(TARGET + '\ntemplates = "mine"')
    project.write({"mine/module.py.j2": WITH_SCHEMA_NAME, "pyproject.toml": target})
    project.generate(cwd="protos")
    assert b'SCHEMA = "shop.proto"' in project.read()["Shop.py"]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("modul.py.j2", "", "did you mean 'module.py.j2'?"),
        ("sites.css", "", "did you mean 'site.css'?"),
        ("reader.py.j2", "\n{% if %}", "mine/reader.py.j2:2: TemplateSyntaxError"),
        ("reader.py.j2", "{{ nope }}", "mine/reader.py.j2:1: UndefinedError: 'nope'"),
        ("reader.py.j2", "def (", "the templates made invalid Python for Shop.py"),
        ("reader.py.j2", b"# caf\xe9\n", "error: mine/reader.py.j2: the file is not U"),
    ],
)
def test_a_bad_override_is_named(project, name, text, expected):
    project.write({f"mine/{name}": text})
    assert expected in project.refused("--templates", "mine")


def test_a_missing_folder_is_named(project):
    assert "gone: no such folder of templates" in project.refused("--templates", "gone")


@pytest.mark.parametrize("name", ["site.css", "html/search.js"])
def test_a_style_sheet_or_script_can_be_the_only_override(project, name):
    project.write({f"mine/{name}": "/* mine */\n"})
    assert project.run("docs", "-o", "site", "--templates", "mine").code == 0
    asset = project.read("site/assets")[name.removeprefix("html/")]
    assert asset.endswith(b"\n/* mine */\n")


def test_a_style_sheet_that_is_not_utf8_is_named(project):
    project.write({"mine/site.css": b"/* caf\xe9 */"})
    message = project.refused("-o", "site", "--templates", "mine", command="docs")
    assert "mine/site.css: the file is not UTF-8" in message
