import functools
import gc
import shutil
from pathlib import Path

import jedi
import parso.grammar
import pytest

import onnx_builders
from tests.support.bindings import generate, orbuilder, write_files
from tests.type_checking import cases, editors


@pytest.fixture(scope="package")
def project(tmp_path_factory):
    """A user's folder, with the shipped bindings and a generated package in it."""
    folder = tmp_path_factory.mktemp("project").resolve()
    shutil.copytree(Path(onnx_builders.__file__).parent, folder / "onnx_builders")
    write_files(folder, {"shop.proto": cases.SCHEMA})
    result = orbuilder("generate", "shop.proto", "-o", "shops", cwd=folder)
    assert result.returncode == 0, result.stderr
    return folder


@pytest.fixture(scope="package")
def notes(project):
    return generate(project, write_files(project / "in", {"notes.proto": cases.NOTES}))


@pytest.fixture(scope="package")
def pyright_server(project, notes):
    """It sees only the packages that were there when it started."""
    with editors.pyright_in(project) as server:
        yield server


@pytest.fixture(params=["jedi", "pyright"])
def editor(request, project, quick_jedi):
    if request.param == "jedi":
        return editors.Jedi(project)
    return request.getfixturevalue("pyright_server")


@pytest.fixture
def quick_jedi(tmp_path, monkeypatch):
    """Half of jedi's time goes on storing its trees and on searching them for garbage.

    Parallel tests would also read each other's half-written files in its cache.
    """
    save = functools.partial(_without_pickling, parso.grammar.try_to_save_module)
    monkeypatch.setattr(parso.grammar, "try_to_save_module", save)
    monkeypatch.setattr(jedi.settings, "cache_directory", str(tmp_path))
    gc.disable()
    yield
    gc.enable()


def _without_pickling(save, *arguments, **options):
    save(*arguments, **options | {"pickling": False})
