import pytest

from tests.support.bindings import FIXTURES, generate


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("editing"), FIXTURES / "every_kind")
