import shutil
import tempfile
from collections import defaultdict
from types import SimpleNamespace

import pytest

from tests.diff.cases import CASES, RETYPINGS, TYPES, write_cases
from tests.diff.oracles import message_class, pool_of
from tests.diff.support import diff
from tests.support.bindings import write_files
from tests.support.flavors import flavors_compiled_once  # noqa: F401


@pytest.fixture(scope="session")
def table(tmp_path_factory):
    """All the cases, compared in one run: their two folders, and changes by module."""
    old, new = write_cases(tmp_path_factory.mktemp("cases"), CASES)
    changes = defaultdict(list)
    for change in diff(old, new):
        (module,) = change["modules"]
        changes[module].append(change)
    return SimpleNamespace(old=old, new=new, changes=changes)


@pytest.fixture(scope="session")
def classes(table):
    """The old and the new class of a case's message."""
    pools = pool_of(table.old), pool_of(table.new)
    return lambda case: [message_class(pool, f"{case}.M") for pool in pools]


@pytest.fixture(scope="session")
def retypings(tmp_path_factory):
    """A message with a field for each change of type, and each field's change."""
    folder = tmp_path_factory.mktemp("retypings")
    for at, side in enumerate(("old", "new")):
        fields = "".join(
            f"{types[at]} {name} = {number};\n"
            for number, (name, types) in enumerate(RETYPINGS.items(), 1)
        )
        text = f'edition = "2023"; message M {{ {fields} }}{TYPES}'
        write_files(folder / side, {"types.proto": text})
    changes = diff(folder / "old", folder / "new")
    assert len(changes) == len(RETYPINGS)
    by_name = {change["name"].removeprefix("M."): change for change in changes}
    return SimpleNamespace(folder=folder, changes=by_name)


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """The working folder, with an awkward name. No scratch folder may be left."""
    if not shutil.which("git"):
        pytest.skip("needs git")
    for name in ("my répo", "scratch"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "my répo")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "none"))
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    yield
    assert not list((tmp_path / "scratch").iterdir())
