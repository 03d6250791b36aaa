import pytest

from tests.site.reading import build_site
from tests.support.bindings import ROOT


@pytest.fixture(scope="session")
def shipped(tmp_path_factory):
    """The site of every shipped module, from the project's own targets."""
    return build_site(tmp_path_factory.mktemp("shipped"), cwd=ROOT)
