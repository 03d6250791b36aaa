"""How far the search for an import goes, and what is said when it finds nothing."""

import re
import shlex
import sys

import pytest

from tests.support.project import Project, config, schema

MONEY = schema("message Amount { int64 cents = 1; }")
STRAY = schema("message Amount { string text = 1; }")
PRICED = "message Order { Amount price = 1; }"
SHOP = schema(PRICED, "money.proto")


def advised(message):
    """The options that an error says to add."""
    return shlex.split(" ".join(re.findall(r"(?m): add (-.+)$", message)))


@pytest.mark.parametrize(
    ("marks", "cwd"),
    [
        (["work/app/pyproject.toml"], "."),
        (["work/app/.git/HEAD", "pyproject.toml"], "."),
        (["work/app/.git", ".git/HEAD"], "."),
        (["work/app/pyproject.toml", "pyproject.toml"], "work/app"),
        ([], "work/app"),
        (["elsewhere/notes.txt"], "elsewhere"),
    ],
)
def test_a_schema_above_the_project_is_not_imported(tmp_path, marks, cwd):
    files = {"money.proto": STRAY, "work/app/protos/shop.proto": SHOP}
    project = Project(tmp_path, files | dict.fromkeys(marks, ""))
    result = project.run("generate", project / "work/app/protos", "-o", "out", cwd=cwd)
    assert result.code == 2
    assert "money.proto is outside the schema's project" in result.err
    assert advised(result.err) == ["-I", str(tmp_path)]


def test_a_repository_is_searched_past_the_pyproject_of_one_of_its_packages(tmp_path):
    files = {".git/HEAD": "", "app/pyproject.toml": "", "app/shop.proto": SHOP}
    project = Project(tmp_path, files | {"money.proto": MONEY})
    project.generate("shop.proto", "-o", "../out", cwd="app")
    assert project.modules() == {"Money", "app/Shop"}


@pytest.fixture(scope="module")
def common(tmp_path_factory):
    files = {"p/money.proto": MONEY, "p/acme/cash.proto": schema("message Coin {}")}
    project = Project(tmp_path_factory.mktemp("common"), files)
    project.generate("p", "-o", "common")
    return project


@pytest.mark.parametrize(
    ("other", "modules"),
    [(None, {"Shop"}), ("units.proto", {"protos/Shop", "Units"})],
    ids=["alone", "in a root that another import needs"],
)
def test_an_extern_wins_over_a_guessed_root(
    tmp_path, monkeypatch, common, other, modules
):
    monkeypatch.syspath_prepend(common.folder)
    files = {
        "pyproject.toml": config('sources=["protos"]\noutput="out"\nextern=["common"]'),
        "protos/shop.proto": schema(PRICED, "money.proto", *filter(None, [other])),
        "money.proto": "not even a schema",
        "units.proto": "",
    }
    project = Project(tmp_path, files)
    project.generate()
    assert project.modules() - {"Money"} == modules
    shop = ".".join(max(modules, key=len).split("/"))
    script = (
        f"import sys; sys.path.append({str(common.folder)!r}); import common, out\n"
        f"print(type(out.{shop}.Order().price) is common.Money.Amount)"
    )
    assert project.python(script) == "True"
    assert project.run("diff", "protos", "protos") == (0, "no changes\n", "")


def test_an_extern_is_still_held_to_a_folder_that_the_user_gave(
    tmp_path, monkeypatch, common
):
    monkeypatch.syspath_prepend(common.folder)
    project = Project(tmp_path, {"protos/shop.proto": SHOP, "lib/money.proto": STRAY})
    message = project.refused("protos", "-Ilib", "--extern", "common", "-o", "out")
    assert "money.proto differs in" in message


def test_an_import_of_the_file_s_own_folder_places_it_beside_an_extern(
    tmp_path, monkeypatch, common
):
    monkeypatch.syspath_prepend(common.folder)
    files = {"acme/shop.proto": schema("", "acme/cash.proto"), "acme/cash.proto": "?"}
    project = Project(tmp_path, files)
    project.generate("acme/shop.proto", "--extern", "common", "-o", "out")
    assert "acme/Shop" in project.modules()


def test_the_error_gives_the_include_folder_of_an_installed_package(tmp_path):
    text = schema("", "google/api/annotations.proto", "google/type/date.proto")
    project = Project(tmp_path, {"shop.proto": text})
    options = advised(project.refused("shop.proto", "-o", "out"))
    assert len(options) == 2
    assert project.run("diff", "shop.proto", "shop.proto", *options).code == 0


@pytest.mark.parametrize("kept", ["wheel/include/lib/money.proto", "lib/money_pb2.py"])
def test_the_error_finds_a_schema_however_a_wheel_keeps_it(tmp_path, monkeypatch, kept):
    site = Project(tmp_path / "site packages", {"wheel/include/lib/money.proto": MONEY})
    if kept.endswith(".py"):
        protoc = sys.executable, "-m", "grpc_tools.protoc", "-Iwheel/include"
        site.output_of(*protoc, "--python_out=.", "lib/money.proto")
    site.write({"wheel-1.dist-info/RECORD": f"{kept},,\n"})
    monkeypatch.syspath_prepend(site.folder)
    monkeypatch.setenv("PYTHONPATH", str(site.folder))
    project = Project(tmp_path / "app", {"a.proto": schema(PRICED, "lib/money.proto")})
    options = advised(project.refused("a.proto", "-o", "out"))
    project.generate("a.proto", *options, "-o", "out")
    assert project.modules() == {"A", "lib/Money"}
