import shutil
from pathlib import Path

import pytest

import onnx_builders
from tests.support.bindings import orbuilder, write_files
from tests.type_checking import cases


@pytest.fixture(scope="package")
def project(tmp_path_factory):
    """A user's folder, with the shipped bindings and a generated package in it."""
    folder = tmp_path_factory.mktemp("project").resolve()
    shutil.copytree(Path(onnx_builders.__file__).parent, folder / "onnx_builders")
    write_files(folder, {"shop.proto": cases.SCHEMA})
    result = orbuilder("generate", "shop.proto", "-o", "shops", cwd=folder)
    assert result.returncode == 0, result.stderr
    return folder
