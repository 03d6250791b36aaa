"""Schemas and configs as other editors and systems save them."""

import os

import pytest

from tests.support.project import Project, config, schema

SHOP = schema(
    "// Une commande passée,\n// à régler.\n"
    "message Order {\n  /* Numéro\n   * unique */\n  Money price = 1; // En €\n}",
    "common/units.proto",
)
# Its first line is an import, which a byte order mark must not hide.
UNITS = 'import "common/empty.proto";\npackage shop;\nmessage Money {}\n'


def files(protos="protos", output="out"):
    target = f'# Les schémas\nsources = ["{protos}"]\noutput = "{output}"'
    return {
        "pyproject.toml": config(target),
        f"{protos}/shop.proto": SHOP,
        f"{protos}/common/units.proto": UNITS,
        f"{protos}/common/empty.proto": "",
    }


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("clean"), files())
    project.generate()
    return project.read()


def test_accented_comments_become_docstrings(clean):
    assert "Une commande passée,\n    à régler." in clean["Shop.py"].decode()


@pytest.mark.parametrize(
    "save",
    [lambda text: text.encode("utf-8-sig"), lambda text: text.replace("\n", "\r\n")],
    ids=["BOM", "CRLF"],
)
def test_the_way_a_file_is_saved_changes_nothing(tmp_path, clean, save):
    project = Project(tmp_path, {name: save(text) for name, text in files().items()})
    project.generate()
    assert project.read() == clean
    project.generate("protos/common/units.proto", "-o", "part")
    assert project.modules("part") == {"common/Units", "common/Empty"}


@pytest.mark.parametrize("folder", ["mes schémas (copie)", f"a{os.pathsep}b=c", "-@x"])
def test_spaces_accents_and_signs_in_paths_change_nothing(tmp_path, clean, folder):
    project = Project(tmp_path / "Projets d'été", files(folder, "code généré"))
    project.generate()
    assert project.read("code généré") == clean


def test_spaces_and_accents_in_a_file_name_give_an_importable_module(tmp_path):
    project = Project(tmp_path, {"menu d'été.proto": schema("message Dish {}")})
    project.generate("menu d'été.proto", "-o", "out")
    (module,) = project.modules()
    script = f"import out; print(ascii(out.{module}.getDescriptor().name))"
    assert project.python(script) == ascii("menu d'été.proto")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("protos/shop.proto", SHOP.encode("utf-16"), ":1: the file is UTF-16"),
        ("protos/shop.proto", SHOP.replace("\n", "\r"), ":1: lines end in CR alone"),
        ("pyproject.toml", "# é".encode("utf-16"), ": the file is not UTF-8"),
        ("pyproject.toml", "# é".encode("cp1252"), ": the file is not UTF-8"),
    ],
    ids=["UTF-16 schema", "CR schema", "UTF-16 config", "Windows-1252 config"],
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, name, content, expected):
    assert name + expected in Project(tmp_path, files() | {name: content}).refused()


def test_a_comment_that_is_not_utf8_is_pointed_out(tmp_path):
    project = Project(tmp_path, files() | {"protos/shop.proto": SHOP.encode("cp1252")})
    assert "shop.proto has a comment that is not UTF-8" in project.generate().err
    assert "Une commande pass\ufffde" in project.read()["Shop.py"].decode()


def test_a_replacement_character_in_a_comment_is_valid_text(tmp_path):
    schema = SHOP.replace("passée", "pass\ufffde")
    project = Project(tmp_path, files() | {"protos/shop.proto": schema})
    assert project.generate().err == ""
    assert "Une commande pass\ufffde" in project.read()["Shop.py"].decode()
