import shutil

import pytest

from tests.support.project import ORDER, TARGET, Project, config


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    files = {"protos/shop.proto": ORDER, "pyproject.toml": config(TARGET)}
    project = Project(tmp_path_factory.mktemp("first_run"), files)
    project.generate()
    return project


@pytest.fixture
def project(first_run, tmp_path):
    """A project whose bindings in `out/` are up to date."""
    return Project(shutil.copytree(first_run.folder, tmp_path / "project"))
