"""Which pyproject.toml is the config, where there are several."""

import pytest

from orbuilder.config import nearest_pyproject
from tests.support.bindings import write_files
from tests.support.project import TARGET, config


@pytest.mark.parametrize(
    "nearer, is_taken",
    [
        ('[project]\nname = "web"\ndependencies = ["orbuilder"]', False),
        ("[tool.black]\n[tool.hatch.build.targets.wheel]", False),
        ("[tool.orbuilder]", False),
        ("name = {{ a template }}", False),
        (config(TARGET), True),
        # A mistake must be reported, and not lead to the targets of another file.
        ('[tool.orbuilder]\nsources = ["protos"]', True),
        (config(TARGET).replace("orbuilder", "orbuildr"), True),
        (config("sources = ["), True),
        (config(TARGET).encode("utf-16"), True),
    ],
)
def test_the_search_passes_a_file_without_settings(
    tmp_path, monkeypatch, nearer, is_taken
):
    files = {"pyproject.toml": config(TARGET), "packages/web/pyproject.toml": nearer}
    write_files(tmp_path, files)
    monkeypatch.chdir(tmp_path / "packages/web")
    folder = tmp_path / "packages/web" if is_taken else tmp_path
    assert nearest_pyproject().resolve() == folder / "pyproject.toml"
