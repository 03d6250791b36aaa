import shutil
import sys

import pytest

from tests.model.linting import check_black_changes_nothing
from tests.support.bindings import FIXTURES
from tests.support.project import Project, schema

SOURCES = ("kinds3.proto", "clashes.proto", "more")
MORE = {
    "more/menu.proto": schema(
        "// Café, crème brûlée, 抹茶.\n"
        "message Menu { map<string, Dish> dishes_by_their_name_on_the_card = 1; }",
        "dishes/dish.proto",
    ),
    "more/dishes/dish.proto": schema("message Dish {}"),
}


def generated(folder, cwd, names, **environment):
    protos = shutil.copytree(FIXTURES / "every_kind", folder / "protos")
    Project(protos, MORE)
    sources = [name if cwd == "protos" else protos / name for name in names]
    command = (sys.executable, "-m", "orbuilder", "generate", *sources)
    Project(folder / cwd).output_of(*command, "-o", folder / "out", **environment)
    return Project(folder)


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    return generated(folder, "protos", SOURCES, PYTHONHASHSEED="1")


@pytest.mark.parametrize(
    ("seed", "cwd", "names", "locale"),
    [("2", "protos", SOURCES, "C"), ("3", "else/where", SOURCES[::-1], "C.UTF-8")],
)
def test_output_is_the_same_for_any_hash_seed_folder_order_and_locale(
    first, tmp_path, seed, cwd, names, locale
):
    environment = {"PYTHONHASHSEED": seed, "LC_ALL": locale, "PYTHONUTF8": "0"}
    assert generated(tmp_path, cwd, names, **environment).read() == first.read()


def test_black_accepts_the_output(first):
    check_black_changes_nothing(first / "out")
