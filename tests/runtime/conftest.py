"""These tests need only `protobuf` and NumPy, so CI runs them on several back ends."""

import importlib

import pytest

from tests.support.bindings import FIXTURES, generate


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("runtime"), FIXTURES / "runtime")


@pytest.fixture(scope="session")
def Box(package):
    return package.Two.Box


@pytest.fixture(scope="session")
def Note(package):
    return package.Three.Note


@pytest.fixture(scope="session")
def limits(package):
    return importlib.import_module("._runtime.limits", package.__name__)


@pytest.fixture
def registry(package):
    registry = package.ExtensionRegistry.newInstance()
    package.Guests.registerAllExtensions(registry)
    return registry
