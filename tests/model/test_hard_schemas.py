import csv
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.model import linting
from tests.model.generating import Generated, compile_folder
from tests.model.reachability import check_every_declaration
from tests.model.variants import VARIANTS
from tests.support.bindings import FIXTURES, write_files
from tests.type_checking import checkers

HARD = FIXTURES / "hard_schemas"
FOLDERS = {p.name.replace("-", "_"): p for p in sorted(HARD.iterdir()) if p.is_dir()}
MORE = {f"more_{name}": texts for name, texts in VARIANTS.items()}

each_schema = pytest.mark.parametrize("name", [*FOLDERS, *MORE])


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    """A subpackage for each schema, so that one run of mypy serves them all."""
    scratch = tmp_path_factory.mktemp("hard")
    folders = FOLDERS | {n: write_files(scratch / n, t) for n, t in MORE.items()}
    with ThreadPoolExecutor(4) as pool:
        compiled = pool.map(compile_folder, folders.values())
    return Generated(scratch, dict(zip(folders, compiled, strict=True)))


def test_every_listed_kind_has_its_folder():
    lines = (HARD / "KINDS.tsv").read_text("utf-8").splitlines()
    kinds = [row["case"] for row in csv.DictReader(lines, delimiter="\t")]
    assert sorted(kinds) == [folder.name for folder in FOLDERS.values()]


@each_schema
def test_every_declaration_is_reachable_and_round_trips(generated, name):
    check_every_declaration(generated, name)


@each_schema
def test_the_code_is_as_black_writes_it(generated, name):
    linting.check_black_changes_nothing(generated.folder / name)


def test_the_code_passes_strict_mypy(generated):
    assert linting.mypy_errors(generated.folder) == []


def test_classes_that_name_themselves_in_their_bases_pass_pyright(generated):
    extendable = ("more_builtins", "more_groups_and_extensions")
    paths = [f"{generated.folder.name}/{name}" for name in extendable]
    assert checkers.pyright(generated.folder.parent, paths) == []
